//! Whether remembering pays.
//!
//! Running a step in order to remember it costs more than just running it. How many misses that
//! allows depends on what the spec's steps cost, so while there are many, a few states of each
//! window are also expanded from their bytes, and the times are compared.

use std::mem::take;
use std::time::Duration;

/// Remembering is reviewed after each window of states. The first windows are short, so that a
/// small model loses little.
const SHORT_WINDOW: u64 = 1024;
const SHORT_WINDOWS: u32 = 24;
const WINDOW: u64 = 4096;

/// With less than one miss in this many, it always pays, and no clock has a say.
const FEW_MISSES: u64 = 16;

/// With less than one hit in this many, it never pays, and again no clock has a say.
const FEW_HITS: u64 = 16;

/// One state in this many is timed from its bytes.
const SAMPLED: u64 = 86;

/// Remembering must take at most this share of the time, to be worth its memory.
const BREAK_EVEN: f64 = 0.9;
/// A window of nothing but misses counts as no worse than this, and one with fewer in proportion,
/// in case the thread was kept waiting.
const WORST_RATIO: f64 = 4.0;
/// Learning may lose the time of this many windows, and of this share of all windows so far.
const FIRST_LOSS: f64 = 6.0;
const LATER_LOSS: f64 = 0.125;

/// The account of remembering steps, on one thread.
#[derive(Default)]
pub(super) struct Account {
    /// Whether the last window had so few misses that this one needn't be timed.
    pub(super) is_sure: bool,
    /// The time that this window's states have taken.
    pub(super) spent: Duration,
    /// The time of some of this window's states when expanded from bytes, and their number.
    plain: (Duration, u32),
    windows: u32,
    /// How much time has been lost and not won back, in windows.
    loss: f64,
}

impl Account {
    /// How many states the current window has.
    pub(super) fn window(&self) -> u64 {
        if self.windows < SHORT_WINDOWS {
            SHORT_WINDOW
        } else {
            WINDOW
        }
    }

    /// Whether some states should be expanded from bytes now, at this point in the window.
    pub(super) fn wants_sample(&self, expanded: u64) -> bool {
        !self.is_sure && u64::from(self.plain.1) * SAMPLED < expanded
    }

    pub(super) fn add_sample(&mut self, time: Duration, states: u32) {
        self.plain = (self.plain.0 + time, self.plain.1 + states);
    }

    /// Ends a window in which steps were `asked` for, and had to be `run`. Says whether to go on.
    pub(super) fn review(&mut self, asked: u64, run: u64) -> bool {
        let (spent, (plain, count)) = (take(&mut self.spent), take(&mut self.plain));
        self.is_sure = run * FEW_MISSES <= asked;
        let ratio = if asked.saturating_sub(run) * FEW_HITS < asked {
            WORST_RATIO
        } else if self.is_sure || plain.is_zero() {
            0.0
        } else {
            let measured = spent.div_duration_f64(plain) * f64::from(count) / self.window() as f64;
            measured.min(1.0 + (WORST_RATIO - 1.0) * run as f64 / asked as f64)
        };
        self.windows = self.windows.saturating_add(1);
        self.loss = (self.loss + ratio - BREAK_EVEN).max(0.0);
        self.loss <= FIRST_LOSS + LATER_LOSS * f64::from(self.windows)
    }
}

/// A property that misses more often than once in this many is evaluated without being remembered.
const PROPERTY_MISSES: u64 = 4;
const LONGEST_REST: u32 = 64;

/// Whether one property is remembered for now. It rests for ever longer while that doesn't pay.
#[derive(Default)]
pub(super) struct Rest {
    pub(super) asked: u64,
    pub(super) run: u64,
    windows_left: u32,
    last_length: u32,
}

impl Rest {
    #[inline(always)]
    pub(super) fn is_resting(&self) -> bool {
        self.windows_left > 0
    }

    pub(super) fn review(&mut self) {
        let (asked, run) = (take(&mut self.asked), take(&mut self.run));
        if self.is_resting() {
            self.windows_left -= 1;
        } else if run * PROPERTY_MISSES > asked {
            self.last_length = (2 * self.last_length + 1).min(LONGEST_REST);
            self.windows_left = self.last_length;
        } else {
            self.last_length = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After how many windows it gives up, if each takes so many times as long as plain expansion.
    fn gives_up_after(ratios: impl IntoIterator<Item = u32>, misses: u64) -> Option<usize> {
        let mut account = Account::default();
        ratios.into_iter().position(|ratio| {
            account.add_sample(Duration::from_micros(160), 16);
            account.spent = Duration::from_micros(account.window()) * ratio;
            !account.review(100, misses)
        })
    }

    #[test]
    fn it_gives_up_on_a_lasting_loss_but_not_on_learning_or_a_stall() {
        // The ratios are in tenths.
        assert!(gives_up_after([30; 100], 50).is_some_and(|windows| windows < 5));
        assert!(gives_up_after([12; 100], 80).is_some_and(|windows| windows < 50));
        assert_eq!(
            gives_up_after([20, 17, 14, 11].into_iter().chain([6; 100]), 30),
            None
        );
        assert_eq!(
            gives_up_after([6, 1_000, 6, 6, 6, 6, 6, 6].repeat(20), 30),
            None
        );
        assert_eq!(gives_up_after([1_000; 100], 5), None);
        assert!(gives_up_after([1; 100], 99).is_some_and(|windows| windows < 5));
    }
}
