//! The fuel of a search that goes through the whole log to prove something.

use crate::matching::Walker;

/// Such a search may be slow while it gets further. So it gets back only some fuel for each event,
/// and all of its work counts against its turn.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    tank: u64,
    per_event: u64,
    refunded: u64,
}

impl Allowance {
    pub(super) fn new(tank: u64, per_event: u64) -> Self {
        Self {
            tank,
            per_event,
            refunded: 0,
        }
    }

    pub(super) fn refund(&mut self, walker: &Walker, events: usize) {
        let refund = (self.tank - walker.fuel()).min(self.per_event.saturating_mul(events as u64));
        walker.refuel(walker.fuel() + refund);
        self.refunded += refund;
    }

    pub(super) fn spent(&self, walker: &Walker) -> u64 {
        (self.tank - walker.fuel()).saturating_add(self.refunded)
    }
}
