//! Simulation: random walks, for a spec with too many states to explore them all.

mod shorten;
mod walks;

use std::hash::{BuildHasher, RandomState};

use super::audit::audit_initial_states;
use super::expander::{Expander, Reduction, total_tally};
use super::options::{Options, option_setters};
use super::report::{CheckError, CheckReport, Limit, Simulated, Verdict};
use super::rules::Rules;
use super::run::record_safety;
use super::search::monitor::Monitor;
use super::search::{Expand, Identities};
use crate::Model;
pub(crate) use walks::Plan;

/// Configures and runs random walks. [`Model::simulator`] makes one.
///
/// Walks check invariants, transitions, assertions and deadlock, and stay within the constraints.
/// Finding nothing proves nothing, so the verdict is never [`Verdict::Holds`]; use
/// [`CheckReport::assert_no_violation`].
#[must_use = "nothing is checked until `run` is called"]
pub struct Simulator<M: Model> {
    pub(crate) spec: M,
    pub(crate) options: Options,
    pub(crate) plan: Plan,
}

impl<M: Model> Simulator<M> {
    pub(crate) fn new(spec: M) -> Self {
        // Short enough to type, and exact as a JSON number.
        let seed = RandomState::new().hash_one(()) >> 32;
        Self {
            spec,
            options: Options::default(),
            plan: Plan {
                seed,
                walks: 1_000,
                depth: 100,
            },
        }
    }

    option_setters!();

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
        CheckReport::of(&self.spec, &self.options, |report| self.simulate(report))
    }

    fn simulate(&self, report: &mut CheckReport<M>) -> Result<(), Verdict> {
        let Plan { seed, walks, depth } = self.plan;
        if walks == 0 || depth == 0 {
            return Err(Verdict::Error(CheckError::NoWalks));
        }
        let rules = Rules::new(&self.spec, &self.options, &[], None)?;
        let (monitor, identities) = (Monitor::new(&self.options.limits), Identities::new(false));
        let reduction = Reduction {
            symmetry: None,
            view: None,
            identities: &identities,
        };
        audit_initial_states::<M>(&rules.env)?;
        let threads = self.options.thread_count();
        let mut expanders = Expander::audited(&rules, reduction, threads, false);
        let erased = expanders
            .iter_mut()
            .map(|expander| expander as &mut dyn Expand)
            .collect();
        let walked = monitor.watch(|| walks::take(erased, self.plan, &monitor))?;

        record_safety(
            &mut report.summary,
            &rules,
            &total_tally(&rules, &expanders),
            false,
        );
        report.summary.depth = walked.depth;
        report.summary.simulated = Some(Simulated {
            seed,
            walks: walked.walks,
            states: walked.states,
        });
        let Some((finding, route)) = walked.found else {
            report.summary.stopped_at = expanders.iter().find_map(|each| each.stopped_at);
            report.summary.unrepeatable = expanders.iter().find_map(|it| it.unrepeatable.clone());
            return Err(monitor
                .stopped()
                .unwrap_or(Verdict::Incomplete(Limit::Walks(walks))));
        };
        expanders[0].audits = None;
        let shortened = shorten::counterexample(&rules, &mut expanders[0], finding, &route);
        report.counterexample =
            Some(shortened.ok_or(Verdict::Error(CheckError::Nondeterministic))?);
        Err(Verdict::Violated(finding.broken.name(M::INFO)))
    }
}
