//! A multi-version [`Store`] of counters, and [`run`] to set client threads on it.

mod store;
mod threads;

use serde::{Deserialize, Serialize};

pub use store::Store;
pub use threads::run;

/// How a store is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Config {
    /// The number of clients.
    pub clients: u8,
    /// The number of keys.
    pub keys: u8,
    /// How many transactions each client runs.
    pub rounds: u8,
}

/// A line of the log. Clients and keys are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The header.
    Start(Config),
    /// A transaction began.
    Begin {
        /// Whose it is.
        client: u8,
    },
    /// A transaction added one to a key.
    Increment {
        /// Whose it is.
        client: u8,
        /// The key.
        key: u8,
        /// What it wrote.
        value: u32,
    },
    /// A transaction ended.
    End {
        /// Whose it is.
        client: u8,
        /// Whether its writes were published.
        committed: bool,
    },
}
