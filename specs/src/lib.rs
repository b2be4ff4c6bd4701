//! The bundled specs, a module for each system.

pub mod blocking_queue;
pub mod ccf_consistency;
pub mod ccf_raft;
pub mod commit;
pub mod commit_proof;
pub mod cosmos;
pub mod counter;
pub mod etcd_raft;
pub mod ewd998;
pub mod filter;
mod header;
pub mod lease;
pub mod paxos;
pub mod peterson;
pub mod raft;
pub mod snapshot_store;
pub mod ticket_counter;
pub mod two_phase;
