//! The options of random walks. Simulation takes the walks in the spec alone, and driving takes
//! them with an implementation beside it.

use crate::control::WalkPlan;
use crate::drive::report::DriveSummary;
use crate::drive::{self, Pending, System, drive_methods};
use crate::explore::{Options, Subject, new_kernel, option_setters};
use crate::machine::Spec;
use crate::{CheckReport, Model, simulate};

/// Configures and runs random walks. [`Model::simulator`] makes one.
///
/// Walks check invariants, transitions, assertions and deadlock, and stay within the constraints.
/// Finding nothing proves nothing, so the verdict is never [`Holds`](crate::Verdict::Holds); use
/// [`CheckReport::assert_no_violation`].
#[must_use = "nothing is checked until `run` is called"]
pub struct Simulator<M: Model> {
    spec: M,
    options: Options,
    plan: WalkPlan,
}

impl<M: Model> Simulator<M> {
    pub(crate) fn new(spec: M) -> Self {
        Self {
            spec,
            options: Options::default(),
            plan: simulate::default_plan(),
        }
    }

    option_setters!(options);

    /// The same seed gives the same walks and counterexample, on any number of threads. By default
    /// each run draws a new one, which its report shows.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// How many walks to take; 1,000 by default.
    pub fn walks(mut self, walks: u64) -> Self {
        self.plan.walks = walks;
        self
    }

    /// How many states a walk has at most, the initial one included; 100 by default.
    pub fn depth(mut self, depth: usize) -> Self {
        self.plan.depth = depth;
        self
    }

    /// Takes the walks.
    pub fn run(self) -> CheckReport<M> {
        let subject = Subject {
            options: self.options,
            ..Subject::new(Spec::of(&self.spec), new_kernel::<M>)
        };
        CheckReport::new(simulate::run(&subject, self.plan))
    }

    drive_methods! {
        /// Takes the walks with an implementation beside the spec, one walk at a time. The first
        /// failure is shrunk to a short one.
    }

    fn start<'a>(&'a self, system: &'a mut dyn System) -> Pending<'a, DriveSummary> {
        let Options { only, limits, .. } = &self.options;
        drive::walks(
            Spec::of(&self.spec),
            only.as_deref(),
            limits,
            self.plan,
            system,
        )
    }
}
