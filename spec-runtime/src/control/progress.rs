//! How far a long run has got, for a callback or for the terminal.

use std::fmt::{self, Debug, Display, Formatter};
use std::io::{IsTerminal, Write};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Once};
use std::time::Duration;

use crate::text::Count;

const QUIET_START: Duration = Duration::from_secs(1);
const SLOW: Duration = Duration::from_secs(5);

const UNOPTIMISED: &str = "
note: this check runs unoptimised. These lines in the workspace's Cargo.toml make it many times faster:

    [profile.dev]
    opt-level = 2
";

/// How far a check or a simulation has got. It displays as one line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The states found so far. A simulation counts repeats.
    pub states: u64,
    /// How many of the states found are still to be explored.
    pub queue: u64,
    /// The length of the longest behaviour so far.
    pub depth: usize,
    /// The time since the run began.
    pub elapsed: Duration,
}

impl Display for Progress {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} s: {} states, {}/s, depth {}, queue {}",
            self.elapsed.as_secs(),
            Count(self.states),
            Count((self.states as f64 / self.elapsed.as_secs_f64()) as u64),
            self.depth,
            Count(self.queue),
        )
    }
}

type Callback = dyn Fn(&Progress) + Send + Sync;

/// A user's progress callback. The wrapper keeps the builders that hold it unwind-safe.
pub(crate) struct Observer(AssertUnwindSafe<Arc<Callback>>);

impl Observer {
    pub(crate) fn new(callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self(AssertUnwindSafe(Arc::new(callback)))
    }

    pub(super) fn tell(&self, progress: &Progress) {
        (self.0.0)(progress);
    }
}

impl Clone for Observer {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl Debug for Observer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

/// Keeps one line of stderr up to date, and erases it in the end.
#[derive(Default)]
pub(super) struct Terminal {
    has_line: bool,
    has_shown_notice: bool,
}

impl Terminal {
    pub(super) fn show(&mut self, progress: &Progress, notice: Option<&String>) {
        static SUGGESTION: Once = Once::new();
        if progress.elapsed < QUIET_START {
            return;
        }
        if cfg!(unoptimised) && progress.elapsed >= SLOW {
            SUGGESTION.call_once(|| self.say(UNOPTIMISED));
        }
        if let Some(notice) = notice.filter(|_| !self.has_shown_notice) {
            self.say(notice);
            self.has_shown_notice = true;
        }
        // The test harness captures `eprint!`, which keeps a passing test quiet.
        if std::io::stderr().is_terminal() {
            eprint!("\r{progress}\x1b[K");
            self.has_line = true;
        }
    }

    /// Prints past the test harness's capture, since a slow test usually passes.
    fn say(&self, text: &str) {
        let erase = if self.has_line { "\r\x1b[K" } else { "" };
        let _ = writeln!(std::io::stderr(), "{erase}{text}");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.has_line {
            eprint!("\r\x1b[K");
        }
    }
}
