//! The line that a long run keeps up to date.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use crate::text::Count;

pub(crate) struct Progress {
    pub(crate) states: u64,
    pub(crate) queue: u64,
    pub(crate) depth: usize,
    pub(crate) elapsed: Duration,
}

impl Display for Progress {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rate = Count((self.states as f64 / self.elapsed.as_secs_f64()) as u64);
        let (states, queue, seconds) = (
            Count(self.states),
            Count(self.queue),
            self.elapsed.as_secs(),
        );
        write!(
            f,
            "{seconds} s: {states} states, {rate}/s, depth {}, queue {queue}",
            self.depth
        )
    }
}

/// What a slow run says if it wasn't optimised.
pub(crate) const UNOPTIMISED: &str = "
note: this check runs unoptimised. These lines in the workspace's Cargo.toml make it many times faster:

    [profile.dev]
    opt-level = 2

";
