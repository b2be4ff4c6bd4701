//! A model-checking run from start to report.

use std::ops::ControlFlow;
use std::time::Instant;

use super::checker::Checker;
use super::expander::{Expander, Tally};
use super::report::{CheckError, CheckReport, Limit, PropertyVerdict, Summary, Verdict};
use super::rules::{Rules, verdict_of};
use super::search::{End, Expand, Outcome, search};
use super::{growth, replay};
use crate::Model;
use crate::step::fault::with_limits;
use crate::step::start::initial_states;
use crate::value::Repr;

pub(super) fn run<M: Model>(checker: &Checker<M>) -> CheckReport<M> {
    let start = Instant::now();
    let summary = Summary::new(&checker.spec, Verdict::Holds);
    let mut report = CheckReport {
        summary,
        counterexample: None,
    };
    if let Err(verdict) = with_limits(checker.options.step_limits, || check(checker, &mut report)) {
        report.summary.verdict = verdict;
    }
    report.summary.elapsed = start.elapsed();
    report
}

fn check<M: Model>(checker: &Checker<M>, report: &mut CheckReport<M>) -> Result<(), Verdict> {
    let options = &checker.options;
    let rules = Rules::new(&checker.spec, options)?;
    let example = any_initial_state(&rules)?;
    let mut expanders: Vec<_> = (0..options.thread_count())
        .map(|_| Expander::new(&rules, &example))
        .collect();
    let erased = expanders
        .iter_mut()
        .map(|expander| expander as &mut dyn Expand)
        .collect();
    let Outcome {
        end,
        states,
        depth,
        samples,
    } = search(erased, &options.limits, options.step_limits);

    let mut tally = Tally::new(&rules);
    expanders
        .iter()
        .for_each(|expander| tally.merge(expander.tally()));
    let summary = &mut report.summary;
    (summary.distinct_states, summary.depth) = (states, depth);
    summary.collision_chance = (states as f64).powi(2) / 2_f64.powi(65);
    if matches!(end, End::Exhausted) && states == 0 {
        return Err(Verdict::Error(CheckError::NoInitialState));
    }
    record_safety(summary, &rules, &tally, matches!(end, End::Exhausted));
    match end {
        End::Exhausted => {}
        End::Found { finding, route } => {
            let replayed = replay::counterexample(&rules, &mut expanders[0], finding, &route);
            report.counterexample =
                Some(replayed.ok_or(Verdict::Error(CheckError::Nondeterministic))?);
            return Err(violated(summary, finding.broken.name(M::INFO)));
        }
        End::Stopped(verdict) => {
            let mut decode = |bytes: &Vec<u8>| expanders[0].decode(bytes).datum();
            let samples: Vec<Vec<_>> = samples
                .iter()
                .map(|level| level.iter().map(&mut decode).collect())
                .collect();
            summary.growing = growth::growing(M::INFO, &samples);
            return Err(verdict);
        }
    }
    if let Some(property) = tally.unreached.first() {
        return Err(violated(summary, M::INFO.properties[*property].name));
    }
    if !rules.selection.temporal.is_empty() {
        return Err(Verdict::Incomplete(Limit::Temporal));
    }
    Ok(())
}

pub(super) fn any_initial_state<M: Model>(rules: &Rules<M>) -> Result<M::State, Verdict> {
    let mut first = None;
    let mut keep = |state| {
        first = Some(state);
        ControlFlow::Break(())
    };
    initial_states::<M>(&rules.env, &mut keep).map_err(verdict_of)?;
    first.ok_or(Verdict::Error(CheckError::NoInitialState))
}

pub(super) fn violated(summary: &mut Summary, property: &'static str) -> Verdict {
    summary.set(property, PropertyVerdict::Violated);
    Verdict::Violated(property)
}

/// Gives each safety property its verdict, but for one that a counterexample shows violated.
pub(super) fn record_safety<M: Model>(
    summary: &mut Summary,
    rules: &Rules<M>,
    tally: &Tally,
    is_complete: bool,
) {
    let selection = &rules.selection;
    let unbroken = if is_complete {
        PropertyVerdict::Holds
    } else {
        PropertyVerdict::Incomplete
    };
    let unreached = if is_complete {
        PropertyVerdict::Violated
    } else {
        PropertyVerdict::Incomplete
    };
    for property in selection.invariants.iter().chain(&selection.transitions) {
        summary.set(M::INFO.properties[*property].name, unbroken);
    }
    for property in &selection.reachables {
        let verdict = if tally.unreached.contains(property) {
            unreached
        } else {
            PropertyVerdict::Holds
        };
        summary.set(M::INFO.properties[*property].name, verdict);
    }
    summary.set(
        "deadlock",
        if selection.deadlock {
            unbroken
        } else {
            PropertyVerdict::NotChecked
        },
    );
    summary.set_taken(tally.taken.clone());
}
