//! Two-phase commit with a manager that counts votes, over a network that repeats messages.

mod mapping;
mod protocol;
pub mod system;

pub use mapping::{explain, validate};
pub use protocol::two_phase::*;
