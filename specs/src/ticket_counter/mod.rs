//! "Take a number and add one": linearizable with compare-and-swap, and not with a read and then a
//! write.

mod protocol;
pub mod system;

pub use protocol::ticket_counter::*;
