//! The time and memory that a check may take.

use std::time::{Duration, Instant};

use crate::Limit;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    time: Option<(Instant, Duration)>,
    /// The limit for the whole check.
    memory: u64,
    /// What is left of it for this part.
    share: u64,
}

impl Budget {
    pub(crate) fn starting_now(time: Option<Duration>, memory: u64) -> Self {
        Self {
            time: time.map(|time| (Instant::now(), time)),
            memory,
            share: memory,
        }
    }

    /// The budget of each of `parts` that run at once.
    pub(crate) fn divided(self, parts: usize) -> Self {
        Self {
            share: self.share / parts.max(1) as u64,
            ..self
        }
    }

    /// What is left while `bytes` are held elsewhere.
    pub(crate) fn less(self, bytes: usize) -> Self {
        Self {
            share: self.share.saturating_sub(bytes as u64),
            ..self
        }
    }

    /// Whether work that holds `bytes` may go on.
    pub(crate) fn check(&self, bytes: usize) -> Result<(), Limit> {
        // A table that is full doubles before the next check. The cap keeps indices within `u32`.
        if (bytes as u64).saturating_mul(2) > self.share.min(1 << 35) {
            return Err(Limit::Memory(self.memory));
        }
        match self.time {
            Some((start, time)) if start.elapsed() >= time => Err(Limit::Time(time)),
            _ => Ok(()),
        }
    }
}
