//! Raft for real: a [`Replica`], and a [`Cluster`] of them on threads with a lossy network.

mod cluster;
mod replica;

use serde::{Deserialize, Serialize};

pub use cluster::Cluster;
pub use replica::Replica;

/// What travels between servers, which are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Packet {
    /// Its sender.
    pub from: u8,
    /// Its receiver.
    pub to: u8,
    /// The sender's term.
    pub term: u8,
    /// What it says.
    #[serde(flatten)]
    pub rpc: Rpc,
}

/// A request or an answer. An entry is the term that it was added in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(tag = "rpc", rename_all = "snake_case")]
pub enum Rpc {
    /// A candidate asks for a vote.
    RequestVote {
        /// Its entries.
        log: Vec<u8>,
    },
    /// The vote is granted.
    Vote,
    /// A leader sends its entries.
    Append {
        /// All of them.
        log: Vec<u8>,
        /// How many are committed.
        commit: usize,
    },
    /// A follower has stored them.
    Stored {
        /// How many there were.
        length: usize,
    },
}

/// A line of the log. Nothing is logged of a packet that is lost or ignored.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The header.
    Start {
        /// The size of the cluster.
        servers: u8,
    },
    /// A server stood for election.
    TimedOut {
        /// Its number.
        server: u8,
        /// Its new term.
        term: u8,
    },
    /// A server won its election.
    Elected {
        /// Its number.
        server: u8,
        /// Its term.
        term: u8,
    },
    /// A leader added an entry.
    Proposed {
        /// Its number.
        server: u8,
        /// How many entries it has now.
        length: usize,
    },
    /// A leader committed entries.
    Committed {
        /// Its number.
        server: u8,
        /// How many are committed now.
        length: usize,
    },
    /// A request was sent.
    Sent(Packet),
    /// The receiver of this packet moved on to its term.
    SteppedDown(Packet),
    /// A request was granted.
    Answered {
        /// What was received.
        request: Packet,
        /// What was sent back.
        answer: Packet,
        /// How many entries the server now knows to be committed.
        commit: usize,
    },
    /// An answer told its receiver something new.
    Counted(Packet),
}

impl Event {
    /// The packet that is to be sent for this event.
    pub fn outgoing(&self) -> Option<&Packet> {
        match self {
            Self::Sent(packet) | Self::Answered { answer: packet, .. } => Some(packet),
            _ => None,
        }
    }
}
