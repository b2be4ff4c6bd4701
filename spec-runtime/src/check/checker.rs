//! The options of a model-checking run.

use std::time::Duration;

use super::report::CheckReport;
use super::search::Limits;
use crate::Model;
use crate::step::fault::StepLimits;

/// Configures and runs the model checker. [`Model::checker`] makes one.
///
/// By default it checks every property and for deadlock, on all cores. Reaching any limit gives
/// [`Verdict::Incomplete`](crate::Verdict::Incomplete), never a pass.
#[must_use = "nothing is checked until `run` is called"]
pub struct Checker<M: Model> {
    pub(super) spec: M,
    pub(super) options: Options,
}

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) threads: usize,
    pub(super) only: Option<Vec<String>>,
    pub(super) deadlock: bool,
    pub(super) limits: Limits,
    pub(super) step_limits: StepLimits,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 0,
            only: None,
            deadlock: true,
            limits: Limits::default(),
            step_limits: StepLimits::DEFAULT,
        }
    }
}

impl Options {
    pub(super) fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            chosen => chosen,
        }
    }
}

impl<M: Model> Checker<M> {
    pub(crate) fn new(spec: M) -> Self {
        Self {
            spec,
            options: Options::default(),
        }
    }

    /// How many threads search; 0, the default, is one for each core. Verdicts, counts and the
    /// length of a counterexample don't depend on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = threads;
        self
    }

    /// Checks just these properties; the report has the others as not checked. Deadlock and
    /// assertions are still checked, so `["deadlock"]` selects nothing more than those.
    pub fn only(mut self, properties: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let names = properties.into_iter().map(|name| name.as_ref().to_owned());
        self.options.only = Some(names.collect());
        self
    }

    /// Whether a state with no step is a violation, unless every process is `Done`. On by default.
    pub fn deadlock(mut self, check: bool) -> Self {
        self.options.deadlock = check;
        self
    }

    /// Stops once there are more distinct states than this. There is no limit by default.
    pub fn max_states(mut self, states: u64) -> Self {
        self.options.limits.states = states;
        self
    }

    /// Explores behaviours of at most this many states; a million by default.
    pub fn max_depth(mut self, depth: usize) -> Self {
        self.options.limits.depth = depth;
        self
    }

    /// Stops after this long. There is no limit by default.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.options.limits.time = Some(time);
        self
    }

    /// Stops before the search's own data passes this many bytes. The default is half of the
    /// memory that is free.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.options.limits.memory = Some(bytes);
        self
    }

    /// Stops at a state whose encoding has grown by more than this many bytes since the initial
    /// states; 32 KiB by default. It catches a collection that grows for ever.
    pub fn max_state_growth(mut self, bytes: usize) -> Self {
        self.options.limits.state_growth = bytes;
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

    /// Runs the check.
    pub fn run(self) -> CheckReport<M> {
        super::run::run(&self)
    }
}
