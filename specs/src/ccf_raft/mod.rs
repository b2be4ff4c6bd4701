//! Raft as the Confidential Consortium Framework runs it, with two bugs that lost committed data.

mod prepared;
mod protocol;

pub use protocol::ccf_raft::*;
