//! A model-checking run from start to report.

use super::audit::{audit_initial_states, surely_audited};
use super::checker::Checker;
use super::expander::{Expander, Reduction};
use super::liveness::Explored;
use super::report::{CheckError, CheckReport, Limit, PropertyVerdict, Summary, Verdict};
use super::rules::Rules;
use super::search::monitor::Monitor;
use super::search::{End, Expand, Identities, Outcome, Resources, Tally, search};
use super::{growth, replay, scale};
use crate::Model;

/// Fills in the report. An error is any verdict but holds.
pub(super) fn check<M: Model>(
    checker: &Checker<'_, M>,
    report: &mut CheckReport<M>,
) -> Result<(), Verdict> {
    let temporal = checker
        .liveness
        .as_ref()
        .map(|liveness| liveness.obligations);
    let rules = Rules::new(
        &checker.spec,
        &checker.options,
        &checker.abstractions,
        temporal,
    )?;
    if let Some(property) = rules
        .temporal_names()
        .next()
        .filter(|_| checker.symmetry.is_some() || checker.view.is_some())
    {
        return Err(Verdict::Error(CheckError::ReducedLiveness(property)));
    }
    let (monitor, identities) = (
        Monitor::new(&checker.options.limits),
        Identities::new(checker.exact),
    );
    let reduction = Reduction {
        symmetry: checker.symmetry,
        view: checker.view.as_deref(),
        identities: &identities,
    };
    let threads = checker.options.thread_count();
    let mut expanders = Expander::audited(&rules, reduction, threads, checker.full_audit);
    let liveness = (checker.liveness.as_ref()).filter(|_| rules.obligations.needs_graph());
    let verdict = monitor.watch(|| {
        audit_initial_states::<M>(&rules.env)?;
        let resources = if checker.scale.is_used() {
            let spare = &mut Expander::new(&rules, reduction);
            scale::resources(checker, &rules, spare, &monitor, &mut report.summary)?
        } else {
            Resources::default()
        };
        let erased = expanders
            .iter_mut()
            .map(|expander| expander as &mut dyn Expand)
            .collect();
        let outcome = search(erased, &identities, &monitor, resources)?;
        let tally = outcome.tally.clone();
        if !checker.exact {
            report.summary.collision_chance =
                ((outcome.states as f64).powi(2) / 2_f64.powi(65)).min(1.0);
        }
        // More threads audit more states, but a report shouldn't depend on their number.
        let audited = surely_audited(checker.full_audit, checker.symmetry.is_some());
        report.summary.rests_on_a_sample =
            matches!(outcome.end, End::Exhausted) && audited.min(tally.audited) < outcome.states;
        report.summary.stopped_at = expanders.iter().find_map(|each| each.stopped_at);
        report.summary.unrepeatable = expanders.iter().find_map(|it| it.unrepeatable.clone());
        expanders[0].audits = None;
        judge_safety(&rules, &mut expanders[0], outcome, report)?;
        let is_bounded = tally.cut_off && !checker.bounded_liveness;
        if let Some(liveness) = liveness {
            let holds = match is_bounded {
                true => PropertyVerdict::Incomplete,
                false => PropertyVerdict::Holds,
            };
            (liveness.check)(
                &rules,
                &mut expanders,
                &monitor,
                Explored::Whole { holds },
                report,
            )?;
        }
        match tally.unreached.first() {
            Some(property) => Err(Verdict::Violated(M::INFO.properties[*property].name)),
            None if is_bounded && liveness.is_some() => Err(Verdict::Incomplete(Limit::Constraint)),
            None => Ok(()),
        }
    });
    if let (Err(Verdict::Incomplete(_)), Some(liveness)) = (&verdict, liveness) {
        (liveness.check)(&rules, &mut expanders, &monitor, Explored::Part, report)?;
    }
    verdict
}

fn judge_safety<M: Model>(
    rules: &Rules<'_, M>,
    expander: &mut Expander<'_, M>,
    Outcome {
        end,
        states,
        depth,
        tally,
        sample,
        disk,
    }: Outcome,
    report: &mut CheckReport<M>,
) -> Result<(), Verdict> {
    let (summary, is_complete) = (&mut report.summary, matches!(end, End::Exhausted));
    if is_complete && states == 0 {
        return Err(Verdict::Error(CheckError::NoInitialState));
    }
    (summary.distinct_states, summary.depth) = (states, depth);
    (summary.bytes_written, summary.bytes_sent) = (tally.bytes_written, tally.bytes_sent);
    record_safety(summary, rules, &tally, is_complete);
    let close = |is_decided| disk.and_then(|disk| disk.close(is_decided));
    match end {
        End::Exhausted => {
            close(true);
            Ok(())
        }
        End::Found { finding, route } => {
            let replayed = replay::counterexample(rules, expander, finding, &route);
            report.counterexample = Some(replayed.ok_or_else(|| expander.failure_to_replay())?);
            close(true);
            Err(Verdict::Violated(finding.broken.name(M::INFO)))
        }
        End::Stopped(verdict) => {
            summary.checkpoint = close(false);
            // A stop with a checkpoint is a break in a long run, and no sign of an endless one.
            let is_stuck = summary.stopped_at.is_some()
                || matches!(
                    verdict,
                    Verdict::Error(_) | Verdict::Incomplete(Limit::Step(_))
                );
            if summary.checkpoint.is_none() && !is_stuck {
                summary.growing =
                    growth::growing(&mut Expander::new(rules, expander.reduction()), &sample);
            }
            Err(verdict)
        }
    }
}

/// Gives each property its verdict after the safety search, but for one with a counterexample.
pub(super) fn record_safety<M: Model>(
    summary: &mut Summary,
    rules: &Rules<'_, M>,
    tally: &Tally,
    is_complete: bool,
) {
    let (selection, name) = (&rules.selection, |property: &usize| {
        M::INFO.properties[*property].name
    });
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
        summary.set(name(property), unbroken);
    }
    for property in &selection.reachables {
        let is_reached = !tally.unreached.contains(property);
        summary.set(
            name(property),
            if is_reached {
                PropertyVerdict::Holds
            } else {
                unreached
            },
        );
    }
    if !rules.refinements.is_empty() {
        summary.set("refinement", unbroken);
    }
    for property in rules.temporal_names() {
        let verdict = match rules.obligations.is_invariant(property) {
            true => unbroken,
            false => PropertyVerdict::Incomplete,
        };
        summary.set(property, verdict);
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
