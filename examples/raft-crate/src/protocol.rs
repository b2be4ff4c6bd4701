//! The spec.

pub use protocol::*;

spec_runtime::spec! {
    /// Elections and replication as the `raft` crate does them, without snapshots, pre-votes or
    /// changes of membership. An entry is only the term that it was added in.
    mod protocol {
        use spec_runtime::parts::{Envelope, Network, NetworkKind};

        type Id = u64;
        type Term = u64;
        /// A position in a log, counted from 1. It is also the length of the log up to there.
        type Index = usize;
        type Packet = Envelope<Id, Message>;

        #[derive(Copy, Serialize, Deserialize)]
        enum Role { Follower, Candidate, Leader }

        /// Names an entry, and with it all the entries before.
        #[derive(Copy, Serialize, Deserialize)]
        struct Mark { term: Term, index: Index }

        #[derive(Serialize, Deserialize)]
        struct Message { term: Term, body: Body }

        #[derive(Serialize, Deserialize)]
        enum Body {
            RequestVote { last: Mark, committed: Mark },
            Grant,
            Refuse { committed: Mark },
            Append { after: Mark, entries: Seq<Term>, commit: Index },
            Accept { index: Index },
            Reject,
            Heartbeat { commit: Index },
            Alive,
        }

        const nodes: Id = 3;
        let quorum: usize = nodes as usize / 2 + 1;

        var net: Network<Id, Message> = Network::new(NetworkKind::UNORDERED.lossy());

        action lose(packet: Packet in net.losable()) { net.lose(&packet); }

        process node(me: Id in 1..=nodes) {
            #[durable] var term: Term = 0;
            #[durable] var vote: Option<Id> = None;
            #[durable] var log: Seq<Term> = seq![];
            #[durable] var commit: Index = 0;
            var role: Role = Role::Follower;
            var knows_leader: bool = false;
            /// As a candidate, how each node has answered.
            var ballots: Map<Id, bool> = map![];
            /// As a leader, how much of its log each other node is known to have.
            var matched: Map<Id, Index> = map![];

            action campaign {
                await role != Role::Leader;
                follow(term + 1);
                role = Role::Candidate;
                vote = Some(me);
                ballots.insert(me, true);
                for to in peers() {
                    send(to, Body::RequestVote { last: mark(log.len()), committed: mark(commit) });
                }
            }

            action propose {
                await role == Role::Leader;
                log.push(term);
            }

            action heartbeat {
                await role == Role::Leader;
                for to in peers() {
                    send(to, Body::Heartbeat { commit: commit.min(matched[to]) });
                }
            }

            /// An output. A leader may send any stretch of its log at any time, so the crate's flow
            /// control needs no spec.
            action send_entries(
                to: Id in matched.keys(),
                after: Index in sample([matched[to]]),
                until: Index in sample([log.len()]),
            ) {
                await after <= until && until <= log.len();
                let entries = log.iter().take(until).skip(after).copied().collect();
                send(to, Body::Append { after: mark(after), entries, commit });
            }

            action restart { crash; }

            action receive(packet: Packet in net.deliverable_to(me)) {
                net.receive(&packet);
                let Envelope { from, body: message, .. } = packet;
                if message.term < term {
                    return;
                }
                if message.term > term {
                    follow(message.term);
                }
                match message.body {
                    Body::RequestVote { last, committed } => answer_candidate(from, last, committed),
                    Body::Grant => count_ballot(from, true),
                    Body::Refuse { committed } => {
                        if role == Role::Candidate {
                            count_ballot(from, false);
                            learn_commit(committed);
                        }
                    }
                    Body::Append { after, entries, commit: theirs } => {
                        heed_leader();
                        append(from, after, entries, theirs);
                    }
                    Body::Accept { index } => {
                        if role == Role::Leader && index > matched[from] {
                            matched[from] = index;
                            advance_commit();
                        }
                    }
                    Body::Heartbeat { commit: theirs } => {
                        heed_leader();
                        commit = commit.max(theirs);
                        send(from, Body::Alive);
                    }
                    // These only tell a leader what is worth sending.
                    Body::Reject | Body::Alive => {}
                }
            }

            macro answer_candidate(from: Id, last: Mark, committed: Mark) {
                let is_free = vote == Some(from) || (vote.is_none() && !knows_leader);
                if !is_free {
                    refuse(from, committed);
                } else if last < mark(log.len()) {
                    refuse(from, committed);
                } else {
                    vote = Some(from);
                    send(from, Body::Grant);
                }
            }

            macro refuse(to: Id, committed: Mark) {
                send(to, Body::Refuse { committed: mark(commit) });
                learn_commit(committed);
            }

            /// Unlike the paper, the crate passes on what is committed in elections too.
            macro learn_commit(committed: Mark) {
                if role != Role::Leader && committed.index > commit && has(committed) {
                    commit = committed.index;
                }
            }

            macro count_ballot(from: Id, is_granted: bool) {
                if role == Role::Candidate {
                    ballots.entry(from).or_insert(is_granted);
                    let granted = ballots.values().filter(|it| **it).count();
                    if granted >= quorum {
                        follow(term);
                        role = Role::Leader;
                        knows_leader = true;
                        matched = Map::from_fn(peers(), |_| 0);
                        log.push(term);
                    } else if ballots.len() - granted > nodes as usize - quorum {
                        follow(term);
                    }
                }
            }

            macro append(leader: Id, after: Mark, entries: Seq<Term>, committed: Index) {
                if after.index < commit {
                    send(leader, Body::Accept { index: commit });
                } else if has(after) {
                    let index = after.index + entries.len();
                    for (position, entry) in entries.into_iter().enumerate() {
                        let at = after.index + position;
                        if log.get(at).is_some_and(|own| *own != entry) {
                            log.truncate(at);
                        }
                        if at == log.len() {
                            log.push(entry);
                        }
                    }
                    commit = commit.max(committed.min(index));
                    send(leader, Body::Accept { index });
                } else {
                    send(leader, Body::Reject);
                }
            }

            /// Only an entry of its own term commits by being copied: figure 8 of the Raft paper.
            macro advance_commit() {
                let mut copies = Vec::from_iter(matched.values().copied().chain([log.len()]));
                copies.sort_unstable();
                let index = copies[copies.len() - quorum];
                if index > commit && mark(index).term == term {
                    commit = index;
                }
            }

            macro heed_leader() {
                follow(term);
                knows_leader = true;
            }

            macro follow(new_term: Term) {
                vote = vote.filter(|_| new_term == term);
                term = new_term;
                role = Role::Follower;
                knows_leader = false;
                ballots.clear();
                matched.clear();
            }

            macro send(to: Id, body: Body) { net.send(me, to, Message { term, body }); }

            fn peers() -> Set<Id> { (1..=nodes).filter(|id| *id != me).collect() }

            fn mark(index: Index) -> Mark {
                Mark { term: index.checked_sub(1).map_or(0, |at| log[at]), index }
            }

            fn has(entry: Mark) -> bool { entry.index <= log.len() && mark(entry.index) == entry }
        }

        fn leads(id: Id) -> bool { node[id].role == Role::Leader }

        invariant one_leader_per_term: !exists!(a in 1..=nodes, b in a + 1..=nodes =>
            leads(a) && leads(b) && node[a].term == node[b].term);

        invariant committed_entries_agree: forall!(a in 1..=nodes, b in a + 1..=nodes =>
            forall!(at in 0..node[a].commit.min(node[b].commit) => node[a].log[at] == node[b].log[at]));

        reachable deposed_leader: exists!(a in 1..=nodes, b in 1..=nodes =>
            leads(a) && leads(b) && node[a].term < node[b].term);
    }
}
