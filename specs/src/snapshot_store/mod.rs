//! A key-value store with snapshot isolation.

mod transactions;

pub use transactions::snapshot_store::*;
