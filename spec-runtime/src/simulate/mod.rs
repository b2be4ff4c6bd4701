//! Simulation: random walks, for a spec with too many states to explore them all.

mod shorten;
mod walks;

use crate::control::{Budget, CheckError, Limit, Stop};
use crate::explore::report::Simulated;
use crate::explore::{CheckSummary, Exploration, Scope, Subject, Verdict, audit_initial_states};
use crate::machine::Trace;
use crate::model::info::PropertyKind::{Invariant, Reachable, Transition};
use crate::search::Tally;
use crate::search::monitor::Monitor;
use crate::walk::{WalkPlan, Walker};

/// Gives the behaviour that every walk begins with, if the user has chosen one.
pub(crate) type Prefix<'a> = dyn Fn() -> Result<Option<Trace>, Stop> + 'a;

pub(crate) fn run(subject: &Subject<'_>, plan: &WalkPlan, prefix: &Prefix<'_>) -> CheckSummary {
    CheckSummary::of(&subject.spec, &subject.options.limits, |summary, budget| {
        simulate(subject, plan, prefix, summary, budget)
    })
}

fn simulate(
    subject: &Subject<'_>,
    plan: &WalkPlan,
    prefix: &Prefix<'_>,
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
    let walker = Walker::new(plan, subject.spec.info).map_err(Verdict::Error)?;
    let (prefix, threads) = (prefix()?, subject.options.threads);
    let monitor = Monitor::new(budget);
    let take = || walks::take(&exploration, threads, walker, prefix.as_ref(), &monitor);
    let walked = monitor.watch(take)?;

    let tally = Tally {
        taken: walked.coverage.steps,
        arms: walked.coverage.arms,
        unreached: walked.unreached,
        ..Tally::default()
    };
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
