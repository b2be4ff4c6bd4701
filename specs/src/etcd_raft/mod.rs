//! Raft as etcd's library runs it, and the trace logs that the library writes.

mod context;
mod format;
mod mapping;
mod protocol;

pub use format::Line;
pub use mapping::validate;
pub use protocol::etcd_raft::*;
