//! Two-phase commit for real: a [`Manager`] and [`Participant`]s, and [`run`] to give each a thread.

mod roles;
mod threads;

use serde::{Deserialize, Serialize};

pub use roles::{Manager, Participant};
pub use threads::{Plan, run};

/// A line of a node's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Line {
    /// The node's Lamport clock.
    pub time: u64,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

/// What a node did. Participants are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The header, which each node writes.
    Start {
        /// The number of participants.
        rms: u8,
    },
    /// A participant sent its vote to commit.
    Prepared {
        /// Its number.
        rm: u8,
    },
    /// A participant sent its vote again.
    Resent {
        /// Its number.
        rm: u8,
    },
    /// A participant aborted on its own.
    Refused {
        /// Its number.
        rm: u8,
    },
    /// The manager received a vote.
    Counted {
        /// Whose it is.
        rm: u8,
    },
    /// The manager sent its decision.
    Decided {
        /// Whether it is to commit.
        commit: bool,
    },
    /// A participant received the decision.
    Learned {
        /// Its number.
        rm: u8,
        /// Whether it has committed.
        commit: bool,
    },
}
