//! A state from which both bugs are a short search away.
//!
//! Server 0 led term 1, and gave its entry to both others. On the way, server 1 rejected two
//! heartbeats, and the second rejection is still in flight. Server 1 then led term 2, but its entry
//! got nowhere. Server 0 has just won term 3, which server 1 has yet to hear of.

use spec_runtime::prelude::*;

use super::{Channels, Id, Message, Progress, Server, Term};

pub(super) fn prepared_servers() -> Map<Id, Server> {
    let server = |term: Term, log: Seq<Term>, followers: &[Id]| Server {
        term,
        log,
        commit: 0,
        followers: Map::from_fn(followers.iter().copied(), |_| Progress {
            sent: 1,
            matched: 0,
        }),
    };
    map![
        0 => server(3, seq![1, 3], &[1, 2]),
        1 => server(2, seq![1, 2], &[0, 2]),
        2 => server(3, seq![1], &[]),
    ]
}

pub(super) fn prepared_channels() -> Channels {
    map![(1, 0) => seq![Message::Reject { term: 0, index: 0 }]]
}
