//! Raft's leader election and log replication, over a network that loses and reorders messages.

mod protocol;

pub use protocol::raft::*;
