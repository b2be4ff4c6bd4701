//! Raft's leader election and log replication, over a network that loses and reorders messages.

pub mod bench;
mod mapping;
mod protocol;
pub mod system;

pub use mapping::{explain, validate};
pub use protocol::raft::*;
