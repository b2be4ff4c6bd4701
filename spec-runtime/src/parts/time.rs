//! Time that is finite for a checker, and real for a log.

use serde::{Deserialize, Serialize};
use spec_macros::RankedValue;

/// A countdown, in whatever unit the spec chooses.
///
/// It holds only the time that is left, so it has few values however long a behaviour runs.
///
/// ```
/// use spec_runtime::parts::Timer;
///
/// let mut lease = Timer::deadline(5);
/// lease.start(100);
/// assert!(lease.elapse(94) && !lease.is_due());
/// assert!(lease.elapse(11) && lease.is_due());
/// assert!(!lease.elapse(1));
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RankedValue, Serialize, Deserialize,
)]
pub struct Timer {
    /// It is negative once the timer is late.
    left: Option<i64>,
    slack: u64,
    is_deadline: bool,
}

impl Timer {
    /// A stopped timer that may fire up to `slack` early, and any amount late.
    pub const fn new(slack: u64) -> Self {
        Self {
            left: None,
            slack,
            is_deadline: false,
        }
    }

    /// A stopped timer that may fire up to `slack` early, and at most `slack` late.
    pub const fn deadline(slack: u64) -> Self {
        Self {
            is_deadline: true,
            ..Self::new(slack)
        }
    }

    /// Starts counting down from `duration`, whether or not it was running.
    pub fn start(&mut self, duration: u64) {
        self.left = Some(0_i64.saturating_add_unsigned(duration));
    }

    /// Stops it. A step that handles a timer must stop it or start it again.
    pub fn stop(&mut self) {
        self.left = None;
    }

    /// Whether it has been started, and not stopped since.
    pub const fn is_running(&self) -> bool {
        self.left.is_some()
    }

    /// Whether it is running, and may fire now.
    pub fn is_due(&self) -> bool {
        self.time_left().is_some_and(|left| left <= self.slack)
    }

    /// If it is running, the time until it is meant to fire.
    pub fn time_left(&self) -> Option<u64> {
        self.left.map(|left| left.try_into().unwrap_or(0))
    }

    /// Lets time pass. Returns `false` if that takes a deadline further than its slack allows.
    #[must_use = "write `await` before this, so that time can't pass a deadline"]
    pub fn elapse(&mut self, time: u64) -> bool {
        let Some(left) = &mut self.left else {
            return true;
        };
        *left = left.saturating_sub_unsigned(time);
        if !self.is_deadline {
            // How late it is makes no difference, and would have no bound.
            *left = (*left).max(0);
        }
        left.saturating_add_unsigned(self.slack) >= 0
    }
}

/// How far time passes in one step. A report gives such steps little room.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RankedValue, Serialize, Deserialize,
)]
pub enum Lapse {
    /// By this much, as a checker has it.
    By(u64),
    /// Up to this timestamp, as a log has it.
    To(u64),
}

/// Turns a log's timestamps into the time between them.
///
/// [`Lapse::By`] leaves it as it is, so it adds no states to a check.
///
/// ```
/// use spec_runtime::parts::{Lapse, Time};
///
/// let mut time = Time::new(5);
/// assert_eq!(time.advance(Lapse::To(1_000)), Some(0));
/// assert_eq!(time.advance(Lapse::To(1_030)), Some(30));
/// assert_eq!(time.advance(Lapse::To(1_025)), Some(0));
/// assert_eq!(time.advance(Lapse::To(1_024)), None);
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RankedValue, Serialize, Deserialize,
)]
pub struct Time {
    latest: Option<u64>,
    skew: u64,
}

impl Time {
    /// The time of nodes whose clocks differ by at most `skew`. It begins at the first timestamp.
    pub const fn new(skew: u64) -> Self {
        Self { latest: None, skew }
    }

    /// The time that passes, or `None` for a timestamp that is more than the skew behind the latest.
    #[must_use = "give the result to each timer's `elapse`"]
    pub fn advance(&mut self, lapse: Lapse) -> Option<u64> {
        let to = match lapse {
            Lapse::By(time) => return Some(time),
            Lapse::To(to) => to,
        };
        let before = self.latest.unwrap_or(to);
        self.latest = Some(before.max(to));
        (before.saturating_sub(to) <= self.skew).then(|| to.saturating_sub(before))
    }
}
