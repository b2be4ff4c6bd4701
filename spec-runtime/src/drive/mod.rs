//! Driving an implementation from its spec, and replaying saved behaviours.
//!
//! A `driver` applies one step at a time to the `system`, and keeps the `run` that explains what it
//! observed. What differs between random `walks`, a covering `tour` and a `replay` is only who
//! picks the next step. All of it is `async`; the plain methods poll it once.

mod driver;
mod failure;
mod hosted;
mod outputs;
pub(crate) mod replay;
pub(crate) mod report;
mod run;
mod shrink;
mod stopwatch;
pub(crate) mod system;
mod tally;
mod tour;
mod walks;

pub(crate) use driver::Driving;
pub(crate) use failure::Cause;
pub(crate) use hosted::Hosted;
pub use replay::Replay;
pub use report::DriveReport;
pub(crate) use run::Followed;
pub(crate) use system::{Pending, System};
pub use tour::Tour;
pub(crate) use tour::{Reason, Unseen};
pub(crate) use walks::{Systems, Walks};

/// Adds `drive`, `drive_async` and their options to a builder. It has the field `driving`, and its
/// `start` begins the run.
macro_rules! drive_methods {
    ($(#[$doc:meta])*) => {
        /// Names labels and actions, such as `node.send`, that the implementation takes by itself.
        /// Driving never asks for them. The mapping takes them when an observation shows them.
        pub fn outputs(mut self, steps: impl IntoIterator<Item: AsRef<str>>) -> Self {
            let names = steps.into_iter().map(|name| name.as_ref().to_owned());
            self.driving.outputs.extend(names);
            self
        }

        /// Ends driving, as incomplete, once a call to the implementation has taken this long. The
        /// report has the steps that led to it.
        ///
        /// A call that blocks the driver's own thread can't be ended. Its steps are printed to
        /// stderr then, as they are after ten seconds if there is no limit.
        pub fn max_step_time(mut self, time: std::time::Duration) -> Self {
            self.driving.step_time = Some(time);
            self
        }

        $(#[$doc])*
        ///
        /// `new_system` builds the implementation, afresh for each behaviour. `apply` makes it take
        /// one step, and returns what was observed. `explain` is a mapping as for
        /// [logs](crate::Model::validator), so the spec follows what the implementation really did.
        pub fn drive<S, E: std::fmt::Debug>(
            self,
            mut new_system: impl FnMut(&M::State) -> S,
            mut apply: impl FnMut(&mut S, &M::Step) -> E,
            explain: impl Fn(&E, &$crate::Matcher<M>) -> $crate::Matched,
        ) -> $crate::DriveReport<M> {
            $crate::drive::system::finish(self.drive_async(
                async |state: &M::State| new_system(state),
                async |system: &mut S, step: &M::Step| apply(system, step),
                explain,
            ))
        }

        /// As [`drive`](Self::drive), for an implementation that is `async`. It works on any
        /// executor. The future isn't `Send`, so await it where it is made.
        pub async fn drive_async<S, E: std::fmt::Debug>(
            self,
            new_system: impl AsyncFnMut(&M::State) -> S,
            apply: impl AsyncFnMut(&mut S, &M::Step) -> E,
            explain: impl Fn(&E, &$crate::Matcher<M>) -> $crate::Matched,
        ) -> $crate::DriveReport<M> {
            let mut system = $crate::drive::system::Closures::<M, _, _, _, _, _>::new(new_system, apply, explain);
            $crate::DriveReport::new(self.start(&mut system).await)
        }
    };
}

pub(crate) use drive_methods;
