//! Simulation: random walks, for a spec with too many states to explore them all.

mod shorten;
mod walks;

use std::hash::{BuildHasher, RandomState};

use crate::control::{Budget, CheckError, Limit, WalkPlan};
use crate::explore::report::Simulated;
use crate::explore::{
    CheckSummary, Expander, Exploration, Scope, Subject, Verdict, audit_initial_states,
};
use crate::model::info::PropertyKind::{Invariant, Reachable, Transition};
use crate::search::Expand;
use crate::search::monitor::Monitor;

/// A thousand walks, with a new seed.
pub(crate) fn default_plan() -> WalkPlan {
    WalkPlan {
        // A 32-bit seed is short enough to type, and exact as a JSON number.
        seed: RandomState::new().hash_one(()) >> 32,
        walks: 1_000,
        depth: 100,
    }
}

pub(crate) fn run(subject: &Subject<'_>, plan: WalkPlan) -> CheckSummary {
    CheckSummary::of(&subject.spec, &subject.options.limits, |summary, budget| {
        simulate(subject, plan, summary, budget)
    })
}

fn simulate(
    subject: &Subject<'_>,
    plan: WalkPlan,
    summary: &mut CheckSummary,
    budget: &Budget,
) -> Result<(), Verdict> {
    if plan.walks == 0 || plan.depth == 0 {
        return Err(Verdict::Error(CheckError::NoWalks));
    }
    let exploration = Exploration::new(
        subject,
        &[Invariant, Reachable, Transition],
        &Scope::all_of(subject),
    )?;
    audit_initial_states(&exploration.machine)?;
    let monitor = Monitor::new(budget);
    let mut expanders = Expander::audited(&exploration, subject.options.threads, false, usize::MAX);
    let walked = monitor.watch(|| walks::take(Expander::each(&mut expanders), plan, &monitor))?;

    let mut tally = exploration.empty_tally();
    expanders
        .iter_mut()
        .for_each(|expander| tally.add(expander.tally()));
    summary.record_safety(&exploration, &tally, false);
    summary.depth = walked.depth;
    summary.simulated = Some(Simulated {
        seed: plan.seed,
        walks: walked.walks,
        states: walked.states,
    });
    let Some((finding, route)) = walked.found else {
        return Err(monitor
            .stopped()
            .unwrap_or(Limit::Walks(plan.walks).into())
            .into());
    };
    Err(summary.refuted_by(shorten::counterexample(&exploration, finding, &route)?))
}
