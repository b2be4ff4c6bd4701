//! The protocol.

spec_runtime::spec! {
    /// Raft as etcd's library runs it: elections, replication, `Ready` batches, restarts, and
    /// changes of membership by one node at a time.
    ///
    /// A node works in memory and queues what it sends. `ready` saves its state and only then
    /// releases the queue, so a crash loses both together. Even its vote for itself, and its
    /// acknowledgement of its own log, take that route. A change of membership counts from when it
    /// is applied, not from when it is appended.
    ///
    /// A leader may send any part of its log at any time, which covers all of etcd's flow control.
    pub mod etcd_raft {
        /// A node's id.
        type Node = u64;
        /// The number of an election.
        type Term = u64;
        /// A position in a log, counted from 1.
        type Index = usize;

        /// What a node is in its term.
        enum Role { Follower, Candidate, Leader }

        /// A change of membership.
        enum Change { Add(Node), Remove(Node) }

        /// What a log holds. Clients' data is left out.
        struct Entry { term: Term, change: Option<Change> }

        /// What travels between nodes.
        struct Message { from: Node, to: Node, term: Term, body: Body }

        /// What a message says.
        enum Body {
            /// Asks for a vote, and shows the candidate's last entry.
            Vote { last_term: Term, last: Index },
            /// Answers that.
            Voted { granted: bool },
            /// Offers the entries that follow the one at `after`.
            Append { after: Index, after_term: Term, commit: Index, entries: Seq<Entry> },
            /// The sender's log agrees with the leader's this far.
            Appended { up_to: Index },
            /// The sender lacks the entry at `after`, and suggests where to go back to.
            Refused { after: Index, hint: Index, hint_term: Term },
            /// Shows that the leader is alive.
            Heartbeat { commit: Index },
            /// Answers that.
            Alive,
        }

        /// What survives a crash.
        struct Disk { term: Term, vote: Option<Node>, commit: Index, log: Seq<Entry> }

        /// Every node that may ever be a member.
        const nodes: Set<Node> = set![1, 2, 3];
        /// The first members. Their logs begin with an entry that adds each; other logs are empty.
        const founders: Seq<Node> = seq![1, 2];
        /// Model checking stops at a later term. Founders begin in term 1.
        const max_term: Term = 2;
        /// Model checking stops at more entries than this after the founders'.
        const max_entries: usize = 1;
        /// Model checking stops at more changes of membership than this among them.
        const max_changes: usize = 1;
        /// Model checking stops at more messages than this, queued or in flight.
        const max_messages: usize = 1;
        /// A bug: a node's vote isn't saved, so that it can vote again after a restart.
        const forget_vote: bool = false;
        assume !founders.is_empty() && founders.iter().all(|founder| nodes.contains(founder));

        let first_entries: Seq<Entry> =
            founders.iter().map(|founder| Entry { term: 1, change: Some(Change::Add(*founder)) }).collect();

        /// The messages in flight, which may arrive in any order or never.
        var net: Bag<Message> = bag![];

        /// For the invariants: everyone who has won an election.
        var elected: Set<(Term, Node)> = set![];
        /// For the invariants: every entry that was ever committed.
        var committed: Seq<Entry> = first_entries;
        /// For the invariants: how far the leader of each term committed.
        var committed_in: Map<Term, Index> = map![1 => founders.len()];

        /// The network drops a message.
        action lose(msg: Message in net) {
            net.remove(&msg);
        }

        process node(me: Node in nodes) {
            var role: Role = Role::Follower;
            var log: Seq<Entry> = if founders.contains(&me) { first_entries } else { seq![] };
            var term: Term = term_at(&log, log.len());
            var vote: Option<Node> = None;
            /// Whether it has heard from the leader of its term.
            var knows_leader: bool = false;
            var commit: Index = log.len();
            /// The last change of membership that it has applied.
            var applied: Index = log.len();
            var voters: Set<Node> = voters_after(&log, applied);
            /// As a candidate, who has answered, and whether with a vote.
            var ballots: Map<Node, bool> = map![];
            /// As a leader, how far each voter has acknowledged its log.
            var acked: Map<Node, Index> = map![];
            /// As a leader, what must be committed before it may propose a change.
            var inherited: Index = 0;
            /// What it has sent since its last `ready`.
            var outbox: Seq<Message> = seq![];
            var disk: Disk = Disk { term, vote: None, commit, log: log.clone() };

            /// Stands for election in a new term.
            action campaign {
                await role != Role::Leader && voters.contains(&me);
                await next_change(commit) == None;
                become_follower(term + 1);
                role = Role::Candidate;
                vote = Some(me);
            }

            /// Asks a voter for its vote. Its own it simply gives.
            action request_vote(to: Node in voters) {
                await role == Role::Candidate && !ballots.contains_key(&to);
                if to == me {
                    send(me, Body::Voted { granted: true });
                } else {
                    send(to, Body::Vote { last_term: term_at(&log, log.len()), last: log.len() });
                }
            }

            /// Wins the election.
            action become_leader {
                await role == Role::Candidate;
                let (votes, majority) = (ballots_of(true), quorum());
                await votes >= majority;
                become_follower(term);
                (role, knows_leader, inherited) = (Role::Leader, true, log.len());
                elected.insert((term, me));
            }

            /// Gives up leading, as one does that is removed or cut off.
            action resign {
                await role == Role::Leader;
                become_follower(term);
            }

            /// Appends a client's entry, or the empty one that begins a term.
            action propose {
                append(None);
            }

            /// Appends a change of membership, once all earlier ones have been applied.
            action propose_change(change: Change in sample(useful_changes())) {
                await commit >= inherited && next_change(log.len()) == None;
                append(Some(change));
            }

            /// Tells itself that its log is this long, which is so once the message is released.
            action acknowledge_own_log {
                await role == Role::Leader;
                send(me, Body::Appended { up_to: log.len() });
            }

            /// Sends the `count` entries that follow the one at `after`.
            action replicate(
                to: Node in voters,
                after: Index in sample(acked_by(to)..=log.len()),
                count: usize in sample([log.len() - after]),
            ) {
                await role == Role::Leader && to != me;
                await after <= log.len() && count <= log.len() - after;
                let entries = (after..after + count).map(|position| log[position].clone()).collect();
                send(to, Body::Append { after, after_term: term_at(&log, after), commit, entries });
            }

            /// Sends a heartbeat. It checks no log, so it commits only what `to` is known to have.
            action heartbeat(to: Node in voters) {
                await role == Role::Leader && to != me;
                send(to, Body::Heartbeat { commit: commit.min(acked_by(to)) });
            }

            /// Commits what a majority has acknowledged, if it ends in an entry of this term.
            action advance_commit {
                await role == Role::Leader && !voters.is_empty();
                let mut progress: Vec<Index> = voters.iter().map(|voter| acked_by(*voter)).collect();
                progress.sort_unstable();
                let shared = progress[voters.len() - quorum()];
                if shared > commit && term_at(&log, shared) == term {
                    commit = shared;
                    committed_in.insert(term, commit);
                    for position in committed.len()..commit {
                        committed.push(log[position].clone());
                    }
                }
            }

            /// Applies the next change of membership that a `Ready` batch has handed out.
            action apply_change {
                await let Some((index, change)) = next_change(disk.commit);
                applied = index;
                change.apply(&mut voters);
                acked.retain(|voter, _| voters.contains(voter));
            }

            /// Takes a message. A later term makes it a follower; one of an earlier term is dropped.
            action receive(msg: Message in net) {
                await msg.to == me;
                net.remove(&msg);
                if msg.term > term {
                    become_follower(msg.term);
                }
                if msg.term == term {
                    handle(msg.from, msg.body);
                }
            }

            /// Saves its state, and then releases what it has sent.
            action ready {
                disk = Disk { term, vote: vote.filter(|_| !forget_vote), commit, log: log.clone() };
                for msg in outbox {
                    net.insert(msg);
                }
                outbox.clear();
            }

            /// Crashes, and starts again from its disk with the membership as of some entry.
            action restart(members_at: Index in sample([applied])) {
                await members_at <= disk.commit;
                (term, vote, commit, log) = (disk.term, disk.vote, disk.commit, disk.log.clone());
                become_follower(term);
                outbox.clear();
                applied = members_at;
                voters = voters_after(&log, applied);
            }

            macro handle(from: Node, body: Body) {
                match body {
                    Body::Vote { last_term, last } => {
                        let is_free = vote == Some(from) || vote.is_none() && !knows_leader;
                        let granted = is_free && (last_term, last) >= (term_at(&log, log.len()), log.len());
                        if granted {
                            vote = Some(from);
                        }
                        send(from, Body::Voted { granted });
                    }
                    Body::Voted { granted } if role == Role::Candidate => {
                        ballots.entry(from).or_insert(granted);
                        if voters.len() - ballots_of(false) < quorum() {
                            become_follower(term);
                        }
                    }
                    Body::Append { after, after_term, commit: leader_commit, entries } if role != Role::Leader => {
                        follow_leader();
                        let answer = take_entries(after, after_term, leader_commit, entries);
                        send(from, answer);
                    }
                    Body::Heartbeat { commit: leader_commit } if role != Role::Leader => {
                        follow_leader();
                        assert!(leader_commit <= log.len(), "told to commit entries that it lacks");
                        commit = commit.max(leader_commit);
                        send(from, Body::Alive);
                    }
                    Body::Appended { up_to }
                        if role == Role::Leader && voters.contains(&from) && up_to > acked_by(from) => {
                        acked.insert(from, up_to);
                    }
                    _ => {}
                }
            }

            macro take_entries(after: Index, after_term: Term, leader_commit: Index, entries: Seq<Entry>) -> Body {
                if after < commit {
                    Body::Appended { up_to: commit }
                } else if after > log.len() || term_at(&log, after) != after_term {
                    let could_match = |index: &Index| term_at(&log, *index) <= after_term;
                    let hint = (0..=after.min(log.len())).rev().find(could_match).unwrap_or(0);
                    Body::Refused { after, hint, hint_term: term_at(&log, hint) }
                } else {
                    let mut up_to = after;
                    for entry in entries {
                        up_to += 1;
                        // Only a real conflict cuts the log, or a late message would undo a newer one.
                        if up_to > log.len() || term_at(&log, up_to) != entry.term {
                            log.truncate(up_to - 1);
                            log.push(entry);
                        }
                    }
                    commit = commit.max(leader_commit.min(up_to));
                    Body::Appended { up_to }
                }
            }

            macro become_follower(in_term: Term) {
                if in_term != term {
                    (term, vote) = (in_term, None);
                }
                (role, knows_leader, inherited) = (Role::Follower, false, 0);
                ballots.clear();
                acked.clear();
            }

            macro follow_leader() {
                become_follower(term);
                knows_leader = true;
            }

            macro append(change: Option<Change>) {
                await role == Role::Leader && voters.contains(&me);
                log.push(Entry { term, change });
            }

            macro send(to: Node, body: Body) {
                outbox.push(Message { from: me, to, term, body });
            }

            fn quorum() -> usize {
                voters.len() / 2 + 1
            }

            fn ballots_of(granted: bool) -> usize {
                voters.iter().filter(|voter| ballots.get(*voter) == Some(&granted)).count()
            }

            fn acked_by(voter: Node) -> Index {
                acked.get(&voter).copied().unwrap_or(0)
            }

            /// The first change that it hasn't applied, if that is no later than `last`.
            fn next_change(last: Index) -> Option<(Index, Change)> {
                (applied + 1..=last).find_map(|index| Some((index, log[index - 1].change.clone()?)))
            }

            fn useful_changes() -> Set<Change> {
                let toggle = |n: &Node| if voters.contains(n) { Change::Remove(*n) } else { Change::Add(*n) };
                nodes.iter().filter(|n| voters != set![**n]).map(toggle).collect()
            }
        }

        impl Change {
            /// Changes a set of voters.
            pub fn apply(&self, members: &mut Set<Node>) {
                match self {
                    Self::Add(id) => members.insert(*id),
                    Self::Remove(id) => members.remove(id),
                };
            }
        }

        fn term_at(entries: &Seq<Entry>, index: Index) -> Term {
            if index == 0 { 0 } else { entries[index - 1].term }
        }

        fn voters_after(entries: &Seq<Entry>, last: Index) -> Set<Node> {
            let mut members = set![];
            for change in entries.iter().take(last).filter_map(|entry| entry.change.as_ref()) {
                change.apply(&mut members);
            }
            members
        }

        fn holds_committed(n: Node, last: Index) -> bool {
            last <= committed.len().min(node[n].log.len()) && node[n].log[..last] == committed[..last]
        }

        /// Whether two logs are the same up to the last index at which their terms are. What both
        /// have committed is left to `committed_entries_stay`.
        fn logs_match(a: Node, b: Node) -> bool {
            let pairs = node[a].log.as_slice().iter().zip(node[b].log.as_slice());
            let mut differing = pairs.skip(node[a].commit.min(node[b].commit)).skip_while(|(x, y)| x == y);
            differing.all(|(x, y)| x.term != y.term)
        }

        invariant one_leader_per_term: elected.iter().zip(elected.iter().skip(1)).all(|(a, b)| a.0 != b.0);
        invariant log_matching: forall!(a in nodes, b in nodes => implies!(a < b, logs_match(a, b)));
        invariant leader_completeness: forall!(n in nodes => implies!(
            node[n].role == Role::Leader,
            holds_committed(n, committed_in.range(..=node[n].term).map(|(_, last)| *last).max().unwrap_or(0))
        ));
        invariant committed_entries_stay: forall!(n in nodes => holds_committed(n, node[n].commit));
        reachable replicated: forall!(n in founders => node[n].commit > founders.len());

        constraint few_messages: net.len() + node.values().map(|n| n.outbox.len()).sum::<usize>() <= max_messages;
        constraint few_terms_and_entries: forall!(n in nodes => node[n].term <= max_term
            && node[n].log.len() <= founders.len() + max_entries
            && node[n].log.iter().filter(|entry| entry.change.is_some()).count() <= founders.len() + max_changes);
    }
}
