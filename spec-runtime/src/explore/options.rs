//! What the checker and the simulator both let a user choose.

use crate::control::Limits;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) threads: usize,
    pub(crate) only: Option<Vec<String>>,
    pub(crate) deadlock: bool,
    pub(crate) limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 0,
            only: None,
            deadlock: true,
            limits: Limits::default(),
        }
    }
}

/// The setters of a builder. The argument is the path of its [`Options`].
macro_rules! option_setters {
    ($($field:ident).+) => {
        /// How many threads to use; 0, the default, is one for each core. Verdicts, state counts
        /// and the length of a safety counterexample don't depend on it.
        pub fn threads(mut self, threads: usize) -> Self {
            self.$($field).+.threads = threads;
            self
        }

        /// Checks just these properties; the report has the others as not checked. Deadlock and
        /// assertions are still checked, so `["deadlock"]` selects nothing more than those.
        pub fn only(
            mut self,
            properties: impl IntoIterator<Item: AsRef<str>>, // `[]` has no type; write `["assertion"]`.
        ) -> Self {
            let names = properties.into_iter().map(|name| name.as_ref().to_owned());
            self.$($field).+.only.get_or_insert_default().extend(names);
            self
        }

        /// Whether a state with no step is a violation, unless every process is `Done`. On by
        /// default.
        pub fn deadlock(mut self, check: bool) -> Self {
            self.$($field).+.deadlock = check;
            self
        }

        $crate::control::budget_setters!($($field).+.limits);

        /// Calls `observer` about ten times a second, on another thread, in place of showing
        /// progress on the terminal.
        /// If it panics, the run stops and passes the panic on. `drive` doesn't call it.
        pub fn on_progress(mut self, observer: impl Fn(&$crate::Progress) + Send + Sync + 'static) -> Self {
            self.$($field).+.limits.observer = Some($crate::control::Observer::new(observer));
            self
        }

        /// Stops at a loop that turns more often than this within one step; ten million by default.
        pub fn max_loop_turns(mut self, turns: u64) -> Self {
            self.$($field).+.limits.step.loop_turns = turns;
            self
        }

        /// Stops at a step with more paths than this; ten million by default.
        pub fn max_paths(mut self, paths: u64) -> Self {
            self.$($field).+.limits.step.paths = paths;
            self
        }
    };
}

pub(crate) use option_setters;
