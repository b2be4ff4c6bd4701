//! What the checker and the simulator both let a user choose.

use std::time::Instant;

use super::search::Limits;
use crate::guard::limits::StepLimits;
use crate::guard::watchdog::Budget;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(super) threads: usize,
    pub(crate) only: Option<Vec<String>>,
    pub(super) deadlock: bool,
    pub(crate) limits: Limits,
    pub(super) step_limits: StepLimits,
    /// Whether the limit on memory is where a search turns to the disk, and not where it stops.
    pub(super) may_spill: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 0,
            only: None,
            deadlock: true,
            limits: Limits::default(),
            step_limits: StepLimits::DEFAULT,
            may_spill: false,
        }
    }
}

impl Options {
    /// The limits on the steps of a run that begins now.
    pub(crate) fn starting_now(&self) -> StepLimits {
        let budget = Budget {
            time: self.limits.time.map(|time| (Instant::now(), time)),
            memory: self.limits.memory.filter(|_| !self.may_spill),
        };
        StepLimits {
            budget: Some(budget),
            ..self.step_limits
        }
    }

    pub(super) fn thread_count(&self) -> usize {
        /// More than any machine has cores for; each thread has buffers of its own.
        const MAX_THREADS: usize = 4096;
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            chosen => chosen.min(MAX_THREADS),
        }
    }
}

/// The setters of a builder that has `options`.
macro_rules! option_setters {
    () => {
        /// How many threads to use; 0, the default, is one for each core. Verdicts, counts of states
        /// and the length of a safety counterexample don't depend on it.
        pub fn threads(mut self, threads: usize) -> Self {
            self.options.threads = threads;
            self
        }

        /// Checks just these properties; the report has the others as not checked. Deadlock and
        /// assertions are still checked, so `["deadlock"]` selects nothing more than those.
        pub fn only(mut self, properties: impl IntoIterator<Item: AsRef<str>>) -> Self {
            let names = properties.into_iter().map(|name| name.as_ref().to_owned());
            self.options.only.get_or_insert_default().extend(names);
            self
        }

        /// Whether a state with no step is a violation, unless every process is `Done`. On by
        /// default.
        pub fn deadlock(mut self, check: bool) -> Self {
            self.options.deadlock = check;
            self
        }

        /// Stops after this long. There is no limit by default.
        pub fn max_time(mut self, time: std::time::Duration) -> Self {
            self.options.limits.time = Some(time);
            self
        }

        /// Stops at a loop that turns more often than this within one step; ten million by default.
        pub fn max_loop_turns(mut self, turns: u64) -> Self {
            self.options.step_limits.loop_turns = turns;
            self
        }

        /// Stops at a step with more paths than this; ten million by default.
        pub fn max_paths(mut self, paths: u64) -> Self {
            self.options.step_limits.paths = paths;
            self
        }
    };
}

pub(super) use option_setters;
