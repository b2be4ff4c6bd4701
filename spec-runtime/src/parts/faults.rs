//! A bound on how much may go wrong.

use serde::{Deserialize, Serialize};
use spec_macros::RankedValue;

/// How many more crashes, losses or partitions may happen. Each of them does `await faults.spend();`.
///
/// It keeps a model small, and lets a system make progress once the faults have run out.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RankedValue, Serialize, Deserialize,
)]
pub struct FaultBudget {
    left: u32,
}

impl FaultBudget {
    /// A budget of this many faults.
    pub const fn new(faults: u32) -> Self {
        Self { left: faults }
    }

    /// Spends one fault, and returns whether there was one left.
    #[must_use = "write `await` before this, so that a fault blocks once the budget is spent"]
    pub fn spend(&mut self) -> bool {
        let had_one = !self.is_empty();
        self.left -= u32::from(had_one);
        had_one
    }

    /// Whether every fault is spent.
    pub const fn is_empty(&self) -> bool {
        self.left == 0
    }
}
