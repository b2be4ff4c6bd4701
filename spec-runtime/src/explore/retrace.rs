//! Turns what a search found into a counterexample, by taking the spec's steps again in their
//! detailed form. A violation that doesn't happen again is an error, and is never shown.

use super::refinement::in_refinement;
use super::{Expander, Exploration};
use crate::control::{CheckError, Stop, unhurried};
use crate::machine::{Bounds, Refutation, Select, State, Trace, Violation, break_if};
use crate::search::{Broken, Expand, Finding, walk};

/// The counterexample at the end of a search's `route`.
pub(crate) fn retrace(
    exploration: &Exploration<'_>,
    finding: Finding,
    route: &[usize],
) -> Result<Refutation, Stop> {
    let retraced = unhurried(|| {
        let trace = match route {
            [] => excluded_start(exploration, finding.broken)?,
            [first, rest @ ..] => follow(&mut Expander::new(exploration), *first, rest)?,
        };
        conclude(exploration, trace, finding)
    });
    retraced.map_err(|stop| match stop {
        Stop::Error(CheckError::Nondeterministic) if exploration.symmetry.is_some() => {
            let cause = "a counterexample is gone when replayed without renaming";
            CheckError::NotSymmetric(cause.to_owned()).into()
        }
        stop => stop,
    })
}

/// An initial state whose violation the search found without expanding it.
fn excluded_start(exploration: &Exploration<'_>, broken: Broken) -> Result<Trace, Stop> {
    let mut is_culprit = |state: &State| on_entering(exploration, None, state, broken).is_some();
    let found = exploration.machine.find_initial(&mut is_culprit)?;
    Ok(Trace::new(found.ok_or(CheckError::Nondeterministic)?))
}

/// The behaviour that begins in the initial state at position `first`, and goes on to the
/// successors at the other positions.
fn follow(expander: &mut Expander<'_>, first: usize, positions: &[usize]) -> Result<Trace, Stop> {
    // The search stopped evaluating each `reachable` at its witness; it might panic after that.
    expander.tally().unreached.clear();
    let mut start = None;
    let mut passed = 0;
    expander.start(&mut |state, _| {
        start = (passed == first).then(|| state.to_vec());
        passed += 1;
        break_if(start.is_some())
    })?;
    let start = start.ok_or(CheckError::Nondeterministic)?;
    let mut targets = Vec::new();
    walk(expander, &start, &mut |_, _, batch| {
        let position = *positions.get(targets.len())?;
        targets.push(batch.state(position)?.to_vec());
        Some(position)
    })?;
    if targets.len() < positions.len() {
        return Err(CheckError::Nondeterministic.into());
    }
    let machine = &expander.exploration().machine;
    let initial = machine.find_initial(&mut |state| expander.encode(state) == start)?;
    let mut trace = Trace::new(initial.ok_or(CheckError::Nondeterministic)?);
    for target in targets {
        machine.extend(&mut trace, Select::All, &mut |_, it| {
            expander.encode(&it.target) == target
        })?;
    }
    Ok(trace)
}

/// Ends a behaviour with the violation in its last state, or one step on.
pub(crate) fn conclude(
    exploration: &Exploration<'_>,
    mut trace: Trace,
    Finding { after_step, broken }: Finding,
) -> Result<Refutation, Stop> {
    let last = trace.last().clone();
    let mut violation = None;
    if after_step {
        exploration
            .machine
            .extend(&mut trace, Select::All, &mut |_, it| {
                if it.target != last {
                    violation = on_entering(exploration, Some(&last), &it.target, broken);
                }
                violation.is_some()
            })?;
    } else {
        let as_initial = || {
            on_entering(exploration, None, &last, broken).filter(|_| trace.transitions.is_empty())
        };
        violation = in_state(exploration, None, &last, broken)
            .or_else(as_initial)
            .or_else(|| on_leaving(exploration, &last, broken));
    }
    let violation = violation.ok_or(CheckError::Nondeterministic)?;
    Ok(exploration.machine.refutation(trace, violation))
}

/// Keeps a violation only if it matches what the search found.
fn matching(broken: Broken, found: Result<Option<Violation>, Stop>) -> Option<Violation> {
    found.ok()?.filter(|violation| match (violation, broken) {
        (Violation::Property { index, .. }, Broken::Property(expected)) => *index == expected,
        (Violation::Panic { .. }, Broken::Assertion)
        | (Violation::Deadlock(_), Broken::Deadlock)
        | (Violation::Unrefined(_), Broken::Refinement(_)) => true,
        _ => false,
    })
}

fn in_state(
    exploration: &Exploration<'_>,
    old: Option<&State>,
    state: &State,
    broken: Broken,
) -> Option<Violation> {
    let machine = &exploration.machine;
    let selection = &machine.selection;
    if let Some(index) = selection
        .sought
        .filter(|it| broken == Broken::Property(*it))
    {
        let holds = matches!(machine.judge(&[index], old, state), Ok(None));
        return holds.then_some(Violation::Property {
            index,
            reason: None,
            why: None,
        });
    }
    let lists = [
        &selection.transitions,
        &selection.invariants,
        &selection.reachables,
        &selection.constraints,
    ];
    let mut properties = lists.into_iter().flatten().chain(&selection.sought);
    (properties.find_map(|property| matching(broken, machine.judge(&[*property], old, state))))
        .or_else(|| matching(broken, machine.claims.judge(state.value())))
}

fn on_entering(
    exploration: &Exploration<'_>,
    old: Option<&State>,
    state: &State,
    broken: Broken,
) -> Option<Violation> {
    in_state(exploration, old, state, broken).or_else(|| {
        let mut refinements = exploration.refinements.iter().enumerate();
        refinements.find_map(|(index, refinement)| {
            let judged = refinement.judge(old, state);
            let is_other = matches!(broken, Broken::Refinement(other) if other != index);
            matching(broken, judged).filter(|_| !is_other)
        })
    })
}

/// The violation that shows when a state's steps are listed, or its abstract steps for fairness.
fn on_leaving(exploration: &Exploration<'_>, state: &State, broken: Broken) -> Option<Violation> {
    let onward = exploration.machine.onward(state, Bounds::None);
    matching(broken, onward.map(Result::err)).or_else(|| {
        exploration.refinements.iter().find_map(|refinement| {
            let list = || {
                refinement.moves(state.value(), None);
                None
            };
            matching(broken, in_refinement(list))
        })
    })
}
