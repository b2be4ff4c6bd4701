//! A bounded buffer whose threads wait and notify, and can all fall asleep.

mod mapping;
mod monitor;
pub mod system;

pub use mapping::{explain, validate};
pub use monitor::blocking_queue::*;
