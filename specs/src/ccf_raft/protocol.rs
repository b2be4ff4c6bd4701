//! The protocol.

use super::prepared::{prepared_channels, prepared_servers};

spec_runtime::spec! {
    /// CCF's variant of Raft's replication, over channels that keep order but lose messages.
    ///
    /// A leader sends entries without waiting for answers. A follower that can't attach one
    /// rejects it, with a guess at where their logs agree, and the leader goes back to there.
    ///
    /// Neither bug is in the voting, so an election is one step. An entry is only the term that it
    /// was added in, any entry can be committed as CCF's signatures can, and a message holds at
    /// most one.
    pub mod ccf_raft {
        /// A member of the cluster.
        type Id = u8;
        /// The number of an election.
        type Term = u8;
        /// A position in a log, counted from 1.
        type Index = usize;
        /// The messages from one server to another, oldest first, if there are any.
        type Channels = Map<(Id, Id), Seq<Message>>;

        /// What a server knows.
        struct Server {
            /// The latest term that it has heard of.
            term: Term,
            /// Its entries, oldest first.
            log: Seq<Term>,
            /// How many of them it knows to be committed.
            commit: Index,
            /// The other servers, if it leads this term, and else nothing.
            followers: Map<Id, Progress>,
        }

        /// What a leader knows of a follower.
        struct Progress {
            /// The next message carries on from here.
            sent: Index,
            /// The follower has the leader's entries up to here.
            matched: Index,
        }

        /// What travels between servers.
        enum Message {
            /// The entry that follows the one at `after`, or none for a heartbeat.
            Append {
                term: Term,
                after: Index,
                after_term: Term,
                entry: Option<Term>,
                committed: Index,
            },
            /// The follower has the leader's entries up to `index`.
            Accept { term: Term, index: Index },
            /// The logs can't agree beyond `index`. Here `term` is that of the follower's entry
            /// there, and not its current one, so nothing tells how old a rejection is.
            Reject { term: Term, index: Index },
        }

        /// The number of servers.
        const servers: Id = 3;
        /// Whether to start in term 3, with logs that differ and an old rejection in flight.
        const prepared: bool = true;
        /// No election is held after this term.
        const max_term: Term = 4;
        /// A leader with this many entries accepts no more from clients.
        const max_log: Index = 2;
        /// A leader sends nothing while this many messages are in flight.
        const max_msgs: usize = 2;
        /// A bug: a leader takes the index in a rejection for what the follower has.
        const match_on_reject: bool = false;
        /// A bug: a follower drops all that follows a message's starting point, conflict or not.
        const truncate_early: bool = false;
        assume servers >= 2 && (servers == 3 || !prepared);
        let cluster: Set<Id> = (0..servers).collect();
        let quorum: usize = cluster.len() / 2 + 1;
        let majorities: Set<Set<Id>> =
            cluster.subsets().into_iter().filter(|s| s.len() == quorum).collect();

        /// The cluster.
        var server: Map<Id, Server> = if prepared {
            prepared_servers()
        } else {
            Map::from_fn(0..servers, |_| Server::unused())
        };
        /// The network.
        var net: Channels = if prepared { prepared_channels() } else { map![] };

        /// A server wins the votes of a majority whose logs are no newer, and adds an entry.
        /// A leader may stand again, as CCF's step down when they are cut off.
        action elect(me: Id in cluster, voters: Set<Id> in majorities) {
            await voters.contains(&me);
            await forall!(v in voters => server[v].recency() <= server[me].recency());
            let latest = voters.iter().map(|v| server[v].term).fold(0, Term::max);
            await latest < max_term;
            for v in voters {
                follow(v, latest + 1);
            }
            let sent = server[me].log.len();
            let others = cluster.iter().copied().filter(|s| *s != me);
            server[me].followers = Map::from_fn(others, |_| Progress { sent, matched: 0 });
            server[me].log.push(latest + 1);
        }

        /// A leader adds an entry for a client.
        action propose(me: Id in cluster) {
            await server[me].leads() && server[me].log.len() < max_log;
            server[me].log.push(server[me].term);
        }

        /// A leader sends the next entry, or a heartbeat, and assumes that it will arrive.
        action replicate(me: Id in cluster, to: Id in server[me].followers.keys()) {
            await net.values().map(Seq::len).sum::<usize>() < max_msgs;
            let after = server[me].followers[to].sent;
            let entry = server[me].log.get(after).copied();
            let (term, committed) = (server[me].term, server[me].commit);
            let after_term = server[me].term_at(after);
            send(me, to, Message::Append { term, after, after_term, entry, committed });
            server[me].followers[to].sent = after + usize::from(entry.is_some());
        }

        /// A follower has the entry that a message starts from, and takes the one that it brings.
        action accept(me: Id in cluster, from: Id in senders(me)) {
            await let Message::Append { term, after, after_term, entry, committed } =
                receive(from, me);
            heed(me, term, after);
            await server[me].has(after, after_term);
            let conflicts = entry.is_some_and(|new| !server[me].has(after + 1, new));
            if conflicts || truncate_early {
                server[me].log.truncate(after);
                server[me].log.extend(entry);
            }
            let index = after + usize::from(entry.is_some());
            server[me].commit = server[me].commit.max(committed.min(index));
            send(me, from, Message::Accept { term, index });
        }

        /// A follower lacks that entry.
        action reject(me: Id in cluster, from: Id in senders(me)) {
            await let Message::Append { term, after, after_term, .. } = receive(from, me);
            heed(me, term, after);
            await !server[me].has(after, after_term);
            let index = server[me].last_possible_match(after, after_term);
            send(me, from, Message::Reject { term: server[me].term_at(index), index });
        }

        /// A leader learns how much of its log a follower has.
        action note_accept(me: Id in cluster, from: Id in senders(me)) {
            await let Message::Accept { term, index } = receive(from, me);
            await server[me].leads() && term == server[me].term;
            server[me].followers[from].matched = server[me].followers[from].matched.max(index);
        }

        /// A leader goes back to where a rejection points, however old that is.
        action note_reject(me: Id in cluster, from: Id in senders(me)) {
            await let Message::Reject { term, index } = receive(from, me);
            await server[me].leads();
            let Progress { sent, matched } = server[me].followers[from].clone();
            let guess = server[me].last_possible_match(index, term).min(sent);
            server[me].followers[from] = if match_on_reject {
                Progress { sent: guess, matched: index }
            } else {
                Progress { sent: guess.max(matched), matched }
            };
        }

        /// A leader commits up to an entry of its own term that a majority has.
        action commit(me: Id in cluster, index: Index in 1..=server[me].log.len()) {
            await server[me].leads() && index > server[me].commit;
            await server[me].term_at(index) == server[me].term;
            let copies = 1 + server[me].followers.values().filter(|f| f.matched >= index).count();
            await copies >= quorum;
            server[me].commit = index;
        }

        /// The network drops a message, or its receiver has no use for it.
        action lose(link: (Id, Id) in net.keys(), slot: usize in 0..net[link].len()) {
            take(link, slot);
        }

        /// A follower listens to no earlier term's leader, and never goes back on a commit.
        macro heed(me: Id, term: Term, after: Index) {
            await term >= server[me].term && after >= server[me].commit;
            follow(me, term);
        }

        macro follow(me: Id, term: Term) {
            server[me].term = term;
            server[me].followers.clear();
        }

        macro send(from: Id, to: Id, message: Message) {
            net.entry((from, to)).or_default().push(message);
        }

        macro receive(from: Id, to: Id) -> Message {
            take((from, to), 0)
        }

        macro take(link: (Id, Id), slot: usize) -> Message {
            let message = net[link].remove(slot);
            if net[link].is_empty() {
                net.remove(&link);
            }
            message
        }

        fn senders(me: Id) -> Seq<Id> {
            net.keys().filter(|(_, to)| *to == me).map(|(from, _)| *from).collect()
        }

        impl Server {
            /// One that has never run.
            fn unused() -> Self {
                Self { term: 0, log: seq![], commit: 0, followers: map![] }
            }

            /// Whether it takes itself for the leader.
            fn leads(&self) -> bool {
                !self.followers.is_empty()
            }

            /// The term of an entry in its log, or 0 before the first.
            fn term_at(&self, index: Index) -> Term {
                if index == 0 { 0 } else { self.log[index - 1] }
            }

            /// Whether its log has an entry of this term at this index.
            fn has(&self, index: Index, term: Term) -> bool {
                index <= self.log.len() && self.term_at(index) == term
            }

            /// Of two logs, the newer ends in a later term, or else is longer.
            fn recency(&self) -> (Term, Index) {
                (self.term_at(self.log.len()), self.log.len())
            }

            /// How far its log could agree with one that ends at this index and term.
            fn last_possible_match(&self, index: Index, term: Term) -> Index {
                self.log.iter().take(index).take_while(|own| **own <= term).count()
            }
        }

        /// Whether `b` has committed another entry in the place of one that `a` committed.
        fn overwrote(a: Id, b: Id) -> bool {
            let shared = server[a].commit.min(server[b].commit);
            exists!(i in 1..=shared => server[a].term_at(i) != server[b].term_at(i))
        }

        /// A receiver would ignore such a message, so the search loses it before it comes to that.
        constraint no_outdated_append: forall!(link in net.keys(), message in net[link] =>
            !matches!(message, Message::Append { term, .. } if term < server[link.1].term));

        /// Once another entry is committed in its place, no election can bring an entry back.
        invariant no_committed_entry_lost: !exists!(a in cluster, b in cluster => overwrote(a, b));
        /// The search gets as far as a loss would need: two leaders have each committed.
        reachable successive_commits: exists!(a in cluster, b in cluster =>
            server[a].leads() && server[b].leads() && 0 < server[a].commit
                && server[a].commit < server[b].commit);
    }
}
