//! Driving an implementation from its spec, and replaying saved behaviours.
//!
//! A `driver` applies one step at a time to the `system`, and keeps the `run` that explains what it
//! observed. What differs between random `walks`, a covering `tour` and a `replay` is only who
//! picks the next step. All of it is `async`; the plain methods poll it once.

mod driver;
mod failure;
pub(crate) mod replay;
pub(crate) mod report;
mod run;
mod shrink;
pub(crate) mod system;
mod tour;
mod walks;

pub(crate) use failure::Cause;
pub use replay::Replay;
pub use report::DriveReport;
pub(crate) use run::Followed;
pub(crate) use system::{Pending, System};
pub use tour::Tour;
pub(crate) use walks::walks;

/// Adds `drive` and `drive_async` to a builder whose `start` begins the run.
macro_rules! drive_methods {
    ($(#[$doc:meta])*) => {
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
