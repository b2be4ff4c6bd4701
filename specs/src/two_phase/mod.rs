//! Two-phase commit with a manager that counts votes, over a network that repeats messages.

pub mod bench;
mod mapping;
mod protocol;
pub mod system;

pub use mapping::{explain, validate};
pub use protocol::two_phase::*;
