//! The limits of a history's check, and the share of its memory that one part of it may take.

use std::sync::LazyLock;

use crate::control::{Budget, Limit, Limits, memory};

pub(super) fn default_limits() -> Limits {
    /// This is found once, since a spec may check a history in every state.
    static MEMORY: LazyLock<u64> = LazyLock::new(|| memory::free().min(2 << 30));
    Limits {
        memory: Some(*MEMORY),
        ..Limits::default()
    }
}

/// The setters of a checker that has `limits`.
macro_rules! limit_setters {
    () => {
        $crate::control::budget_setters!(limits);

        /// Stops before it needs more bytes than this, beside the history itself. The default is
        /// 2 GiB, or what is free if that is less.
        pub fn max_memory(mut self, bytes: u64) -> Self {
            self.limits.memory = Some($crate::control::memory::within_hard_limits(bytes, 0));
            self
        }
    };
}

pub(super) use limit_setters;

#[derive(Clone, Copy)]
pub(crate) struct Allowance<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl<'a> Allowance<'a> {
    pub(crate) fn whole(budget: &'a Budget) -> Self {
        let bytes = budget.limits.memory.unwrap_or(u64::MAX);
        Self { budget, bytes }
    }

    /// The allowance for each of `parts` searches that run at once.
    pub(crate) fn divided(self, parts: usize) -> Self {
        let bytes = self.bytes / parts.max(1) as u64;
        Self { bytes, ..self }
    }

    /// The allowance that is left while `held` bytes are kept elsewhere.
    pub(crate) fn less(self, held: usize) -> Self {
        let bytes = self.bytes.saturating_sub(held as u64);
        Self { bytes, ..self }
    }

    pub(crate) fn elapsed(&self) -> std::time::Duration {
        self.budget.elapsed()
    }

    /// Whether work that holds this many bytes may go on.
    pub(crate) fn check(&self, held: usize) -> Result<(), Limit> {
        // A table that is full doubles before the next check. The cap keeps indices within `u32`.
        if (held as u64).saturating_mul(2) > self.bytes.min(1 << 35) {
            return Err(Limit::Memory(Self::whole(self.budget).bytes));
        }
        self.budget.check()
    }
}
