//! A key-value store with snapshot isolation.

pub mod bench;
mod mapping;
pub mod system;
mod transactions;

pub use mapping::{explain, validate};
pub use transactions::snapshot_store::*;
