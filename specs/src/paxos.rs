//! Single-decree Paxos, and the spec of consensus that it refines.

pub use paxos::*;

spec_runtime::spec! {
    /// One value is chosen, once.
    pub mod consensus {
        /// How many values may be proposed.
        const values: u8 = 2;
        var chosen: Set<u8> = set![];

        action decide(value: u8 in 0..values) {
            await chosen.is_empty();
            chosen.insert(value);
        }
    }
}

spec_runtime::spec! {
    /// Single-decree Paxos, with a proposer for each ballot.
    mod paxos {
        use spec_runtime::parts::{Envelope, Network, NetworkKind, is_majority};

        symmetric!(
            /// An acceptor.
            pub Id
        );
        #[derive(Copy)]
        enum Node { Proposer(u8), Acceptor(Id) }
        /// Votes are ordered by their ballots.
        #[derive(Copy)]
        struct Vote { ballot: u8, value: u8 }
        enum Message { Prepare(u8), Promise(Option<Vote>), Accept(Vote) }

        /// How many acceptors there are.
        const acceptors: u8 = 3;
        /// How many ballots there are.
        const ballots: u8 = 2;
        /// How many values may be proposed.
        const values: u8 = 2;
        /// The bug: a proposer picks any value, though an acceptor has told it of a vote.
        const ignore_votes: bool = false;
        let everyone: Set<Node> = Id::all(acceptors).into_iter().map(Node::Acceptor).collect();

        /// A message may arrive late, twice or never.
        var net: Network<Node, Message> = Network::new(NetworkKind::UNORDERED.lossy().duplicating());

        process proposer(ballot: u8 in 1..=ballots) {
            var promised_by: Set<Node> = set![];
            var latest: Option<Vote> = None;

            'prepare: net.broadcast(Node::Proposer(ballot), everyone, Message::Prepare(ballot));
            'collect: while !is_majority(&promised_by, &everyone) {
                with m in net.deliverable_to(Node::Proposer(ballot));
                net.receive(&m);
                await let Message::Promise(vote) = m.body;
                promised_by.insert(m.from);
                latest = latest.max(vote);
            }
            // Any value that an earlier ballot may have chosen is that of the latest vote.
            with value in 0..values;
            await ignore_votes || latest.is_none_or(|vote| vote.value == value);
            net.broadcast(Node::Proposer(ballot), everyone, Message::Accept(Vote { ballot, value }));
        }

        process acceptor(me: Id in Id::all(acceptors)) {
            var promised: u8 = 0;
            /// The protocol needs only the last. The others say what was chosen.
            var votes: Set<Vote> = set![];

            action receive(m: Envelope<Node, Message> in net.deliverable_to(Node::Acceptor(me))) {
                net.receive(&m);
                match m.body {
                    Message::Prepare(number) if number > promised => {
                        promised = number;
                        net.send(m.to, m.from, Message::Promise(votes.last().copied()));
                    }
                    Message::Accept(vote) if vote.ballot >= promised => {
                        promised = vote.ballot;
                        votes.insert(vote);
                    }
                    _ => {}
                }
            }
        }

        fn voters(vote: &Vote) -> Set<Node> {
            let cast = acceptor.iter().filter(|(_, it)| it.votes.contains(vote));
            cast.map(|(id, _)| Node::Acceptor(*id)).collect()
        }

        /// The values that a majority has voted for in one ballot.
        pub fn chosen() -> Set<u8> {
            let votes = acceptor.values().flat_map(|it| &it.votes);
            votes.filter(|vote| is_majority(&voters(vote), &everyone)).map(|vote| vote.value).collect()
        }

        watch chosen: chosen();
        invariant agreement: chosen().len() <= 1;
        reachable decided: !chosen().is_empty();
    }
}

/// The refinement mapping, under which each step of Paxos is one of [`consensus`] or changes nothing.
///
/// ```
/// use spec_runtime::Model;
/// use specs::paxos::{Spec, as_consensus, consensus};
///
/// let spec = Spec { acceptors: 2, ..Spec::default() };
/// let checker = spec.checker().refines(consensus::Spec::default(), |it| as_consensus(&spec, it));
/// checker.run().assert_ok();
/// ```
pub fn as_consensus(spec: &Spec, state: &State) -> consensus::State {
    let chosen = spec.chosen(state);
    consensus::State { chosen }
}
