//! Two-phase commit with a manager that counts votes, over a network that repeats messages.

mod protocol;

pub use protocol::two_phase::*;
