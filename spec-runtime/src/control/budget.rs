//! The limits that a user chose for a run, and how much of them the run has spent.

use std::panic::{catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::progress::Terminal;
use super::{Cancel, Limit, Observer, Progress, memory};

/// How often the progress of a run is polled.
const POLL: Duration = Duration::from_millis(100);

/// The limits of a run. Each engine ignores the limits that don't apply to it.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) memory: Option<u64>,
    /// Whether a search that reaches `memory` moves data to disk instead of stopping.
    pub(crate) may_spill: bool,
    pub(crate) states: u64,
    pub(crate) depth: usize,
    /// How many bytes longer than the initial states' a state's encoding may be.
    pub(crate) state_growth: usize,
    pub(crate) step: StepLimits,
    pub(crate) cancels: Vec<Cancel>,
    /// The progress callback. Without it, progress is shown on the terminal.
    pub(crate) observer: Option<Observer>,
}

/// The adjustable bounds on the work within one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepLimits {
    pub(crate) loop_turns: u64,
    pub(crate) paths: u64,
}

impl StepLimits {
    pub(crate) const DEFAULT: Self = Self {
        loop_turns: 10_000_000,
        paths: 10_000_000,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: None,
            memory: None,
            may_spill: false,
            states: u64::MAX,
            depth: 1_000_000,
            state_growth: 32 << 10,
            step: StepLimits::DEFAULT,
            cancels: Vec::new(),
            observer: None,
        }
    }
}

impl Limits {
    pub(crate) fn start(&self) -> Arc<Budget> {
        Arc::new(Budget {
            limits: self.clone(),
            start: Instant::now(),
            abandoned: Cancel::new(),
            first_resident: OnceLock::new(),
            stopped_at: OnceLock::new(),
            unrepeatable: OnceLock::new(),
            notice: OnceLock::new(),
        })
    }
}

/// The limits of a run that is under way. Its threads share it.
pub(crate) struct Budget {
    pub(crate) limits: Limits,
    start: Instant,
    /// Cancelled once the observer has panicked, so that the run ends and passes the panic on.
    abandoned: Cancel,
    /// The process's memory when [`Self::check_growth`] first looked.
    first_resident: OnceLock<u64>,
    /// The line of the step that was running when time or memory ran out.
    pub(crate) stopped_at: OnceLock<u32>,
    /// The step or property that the audit found to be nondeterministic, and in which state.
    pub(crate) unrepeatable: OnceLock<Vec<String>>,
    /// A message to show with the progress, without waiting for the end of a long run.
    pub(crate) notice: OnceLock<String>,
}

/// What a run used of its budget, for its report.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) elapsed: Duration,
    /// The line of the step that was running when a limit ended the run.
    pub(crate) stopped_at: Option<u32>,
}

impl Budget {
    /// Only an incomplete run reports `stopped_at`: a limit may stop a step and leave a verdict.
    pub(crate) fn usage(&self, is_incomplete: bool) -> Usage {
        Usage {
            elapsed: self.elapsed(),
            stopped_at: self.stopped_at.get().copied().filter(|_| is_incomplete),
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// Fails once the run is cancelled or out of time.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Limit> {
        if self.abandoned.is_cancelled() || self.limits.cancels.iter().any(Cancel::is_cancelled) {
            return Err(Limit::Interrupted);
        }
        match self.limits.time {
            Some(time) if self.elapsed() >= time => Err(Limit::Time(time)),
            _ => Ok(()),
        }
    }

    /// Fails if the run, which holds `held` bytes, may not hold `wanted`. Otherwise it returns how
    /// many bytes the run may hold before asking again, since measuring free memory is slow.
    pub(crate) fn check_memory(&self, held: u64, wanted: u64) -> Result<u64, Limit> {
        const STRIDE: u64 = 8 << 20;
        match self.memory_limit(held) {
            limit if wanted > limit => Err(Limit::Memory(limit)),
            limit => Ok(limit.min(wanted + STRIDE)),
        }
    }

    /// Fails once the process has grown by more than the run may hold. It is for a run whose states
    /// share their parts, so that their sizes can't be added up.
    pub(crate) fn check_growth(&self) -> Result<(), Limit> {
        let resident = memory::resident().unwrap_or_default();
        let held = resident.saturating_sub(*self.first_resident.get_or_init(|| resident));
        self.check_memory(held, held).map(drop)
    }

    /// The most bytes that the run may hold, given that it holds `held`.
    pub(crate) fn memory_limit(&self, held: u64) -> u64 {
        match self.limits.memory {
            Some(asked) => memory::within_hard_limits(asked, held),
            None => held.saturating_add(memory::free()) / 2,
        }
    }

    /// Runs `work`, while another thread calls `look` ten times a second and reports its counts.
    pub(crate) fn watch<T>(
        &self,
        look: &(dyn Fn() -> Progress + Sync),
        work: impl FnOnce() -> T,
    ) -> T {
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let watcher = scope.spawn(move || self.poll(look, &ended));
            let result = work();
            drop(running);
            match watcher.join().and_then(|observed| observed) {
                Ok(()) => result,
                Err(payload) => resume_unwind(payload),
            }
        })
    }

    /// Returns the observer's panic, if it had one.
    fn poll(&self, look: &dyn Fn() -> Progress, ended: &mpsc::Receiver<()>) -> thread::Result<()> {
        let wait =
            (self.limits.time).map_or(POLL, |time| time.clamp(Duration::from_millis(1), POLL));
        let mut terminal = Terminal::default();
        let mut observed = Ok(());
        while ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
            let progress = look();
            match &self.limits.observer {
                Some(_) if observed.is_err() => {}
                Some(observer) => {
                    observed = catch_unwind(|| observer.tell(&progress))
                        .inspect_err(|_| self.abandoned.cancel());
                }
                None => terminal.show(&progress, self.notice.get()),
            }
        }
        observed
    }
}

/// The setters that every builder has. The argument is the path of its [`Limits`].
macro_rules! budget_setters {
    ($($field:ident).+) => {
        /// Stops after this long, as incomplete. There is no limit by default.
        pub fn max_time(mut self, time: std::time::Duration) -> Self {
            self.$($field).+.time = Some(time);
            self
        }

        /// Stops, as incomplete, once this handle is cancelled. A further call adds another.
        pub fn cancel_with(mut self, cancel: &$crate::Cancel) -> Self {
            self.$($field).+.cancels.push(cancel.clone());
            self
        }
    };
}

pub(crate) use budget_setters;
