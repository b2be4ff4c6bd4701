//! The protocol.

spec_runtime::spec! {
    /// Raft: servers elect a leader for each term, and an entry is committed once the leader has
    /// copied it to a majority.
    ///
    /// Two things are simpler than in the paper. An entry is only the term that it was added in,
    /// and a leader always sends its whole log. A request that would be refused gets no answer: it
    /// stays in flight until it is lost.
    pub mod raft {
        symmetric!(
            /// A member of the cluster.
            pub Server
        );

        /// The number of an election.
        type Term = u8;

        /// What a server is in its current term.
        enum Role { Follower, Candidate, Leader }

        /// What travels between servers.
        struct Message {
            /// Its sender.
            from: Server,
            /// Its receiver.
            to: Server,
            /// The sender's term.
            term: Term,
            /// What it says.
            body: Body,
        }

        /// The two requests and their answers.
        enum Body {
            /// A candidate asks for a vote, and shows its log.
            RequestVote { entries: Seq<Term> },
            /// The vote is granted.
            Vote,
            /// A leader sends its log, and how many entries of it are committed.
            Append { entries: Seq<Term>, committed: usize },
            /// The follower has this many of the leader's entries.
            Appended { length: usize },
        }

        /// The number of servers.
        const servers: u8 = 3;
        /// No election is started after this term.
        const max_term: Term = 1;
        /// A leader with this many entries accepts no more.
        const max_log: usize = 1;
        /// No request is sent while this many messages are in flight.
        const max_msgs: usize = 2;
        /// A bug: half of the servers, rounded down, pass for a majority.
        const half_quorum: bool = false;
        let cluster: Set<Server> = Server::all(servers);
        let quorum: usize = cluster.len() / 2 + if half_quorum { 0 } else { 1 };
        let none_matched: Map<Server, usize> = Map::from_fn(Server::all(servers), |_| 0);

        /// The messages in flight, which may arrive in any order.
        var net: Set<Message> = set![];

        /// The network drops a message, or its receiver does.
        action lose(msg: Message in net) {
            net.remove(&msg);
        }

        process server(me: Server in cluster) {
            /// What it is in this term.
            var role: Role = Role::Follower;
            /// The latest term that it knows of.
            var term: Term = 0;
            /// Who has its vote in this term.
            var voted_for: Option<Server> = None;
            /// As a candidate, whose votes it has.
            var votes: Set<Server> = set![];
            /// Its entries, oldest first.
            var log: Seq<Term> = seq![];
            /// How many entries it knows to be committed.
            var commit: usize = 0;
            /// As a leader, how many of its entries each other server is known to have.
            var matched: Map<Server, usize> = none_matched.clone();

            /// Stands for election in a new term.
            action time_out {
                await role != Role::Leader && term < max_term;
                role = Role::Candidate;
                term += 1;
                voted_for = Some(me);
                votes = set![me];
            }

            /// Asks a server whose vote it lacks.
            action request_vote(to: Server in cluster) {
                await role == Role::Candidate && !votes.contains(&to);
                request(to, Body::RequestVote { entries: log.clone() });
            }

            /// Votes, at most once in a term, for a candidate whose log is as new as its own.
            action grant_vote(msg: Message in net) {
                await is_current(&msg);
                await let Body::RequestVote { entries } = &msg.body;
                await voted_for.is_none_or(|chosen| chosen == msg.from);
                await recency(entries) >= recency(&log);
                voted_for = Some(msg.from);
                answer(msg, Body::Vote);
            }

            /// Receives a vote.
            action count_vote(msg: Message in net) {
                await is_current(&msg) && msg.body == Body::Vote && role == Role::Candidate;
                votes.insert(msg.from);
                net.remove(&msg);
            }

            /// Wins the election.
            action become_leader {
                await role == Role::Candidate && votes.len() >= quorum;
                role = Role::Leader;
                votes.clear();
            }

            /// Adds an entry for a client.
            action propose {
                await role == Role::Leader && log.len() < max_log;
                log.push(term);
            }

            /// Sends its log to another server.
            action replicate(to: Server in cluster) {
                await role == Role::Leader && to != me;
                request(to, Body::Append { entries: log.clone(), committed: commit });
            }

            /// Follows the leader of its term, and adopts that leader's log.
            action accept_entries(msg: Message in net) {
                await is_current(&msg) && role != Role::Leader;
                await let Body::Append { entries, committed } = &msg.body;
                role = Role::Follower;
                votes.clear();
                // A late message must not take back entries that a newer one brought.
                if !starts_with(&log, entries) {
                    log = entries.clone();
                }
                commit = commit.max(*committed);
                let length = entries.len();
                answer(msg, Body::Appended { length });
            }

            /// Learns how much of its log a follower has.
            action record_match(msg: Message in net) {
                await is_current(&msg) && role == Role::Leader;
                await let Body::Appended { length } = msg.body;
                matched[msg.from] = matched[msg.from].max(length);
                net.remove(&msg);
            }

            /// Commits the first `length` entries. The last must be of its own term: a later leader
            /// could replace an older one, even though a majority has it.
            action advance_commit(length: usize in commit + 1..=log.len()) {
                await role == Role::Leader && log[length - 1] == term;
                let copies = cluster.iter().filter(|s| **s == me || matched[*s] >= length).count();
                await copies >= quorum;
                commit = length;
            }

            /// Sees a later term. The message stays in flight, to be handled in that term.
            action step_down(msg: Message in net) {
                await msg.to == me && msg.term > term;
                role = Role::Follower;
                term = msg.term;
                voted_for = None;
                votes.clear();
                matched = none_matched.clone();
            }

            /// Whether a message is for this server, and of its term.
            fn is_current(msg: &Message) -> bool {
                msg.to == me && msg.term == term
            }

            macro request(to: Server, body: Body) {
                await net.len() < max_msgs;
                net.insert(Message { from: me, to, term, body });
            }

            macro answer(msg: Message, body: Body) {
                net.remove(&msg);
                net.insert(Message { from: me, to: msg.from, term, body });
            }
        }

        /// Of two logs, the newer ends in a later term, or else is longer.
        fn recency(entries: &Seq<Term>) -> (Term, usize) {
            (entries.last().copied().unwrap_or(0), entries.len())
        }

        fn starts_with(entries: &Seq<Term>, prefix: &Seq<Term>) -> bool {
            prefix.len() <= entries.len() && prefix.iter().zip(entries).all(|(a, b)| a == b)
        }

        fn are_rivals(a: Server, b: Server) -> bool {
            a != b
                && server[a].role == Role::Leader
                && server[b].role == Role::Leader
                && server[a].term == server[b].term
        }

        /// Whether both have the same entries, as far as both have committed.
        fn agree(a: Server, b: Server) -> bool {
            let shared = server[a].commit.min(server[b].commit);
            forall!(i in 0..shared => server[a].log[i] == server[b].log[i])
        }

        invariant one_leader_per_term: !exists!(a in cluster, b in cluster => are_rivals(a, b));
        invariant committed_agree:
            forall!(s in cluster => server[s].commit <= server[s].log.len())
                && forall!(a in cluster, b in cluster => agree(a, b));
    }
}
