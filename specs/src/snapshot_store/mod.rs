//! A key-value store with snapshot isolation.

mod mapping;
pub mod system;
mod transactions;

pub use mapping::{explain, validate};
pub use transactions::snapshot_store::*;
