//! A bounded buffer whose threads wait and notify, and can all fall asleep.

mod monitor;

pub use monitor::blocking_queue::*;
