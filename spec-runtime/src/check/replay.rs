//! From what the search found to a counterexample, by taking the spec's steps again in their
//! detailed form. A violation that doesn't happen again is an error, and is never shown.

use std::ops::ControlFlow;

use super::counterexample::{Counterexample, Ending};
use super::expander::Expander;
use super::rules::{Broken, Rules};
use super::search::{Batch, Expand, Finding};
use crate::Model;
use crate::guard::fault::{Fault, guard};
use crate::guard::limits::unhurried;
use crate::model::step::attempt::{Attempt, Outcome, Select, attempt};
use crate::model::step::start::initial_states;
use crate::model::step::stepper::Origin;
use crate::story::step_name;
use crate::value::comparison::same;

/// The counterexample at the end of the search's `route`, if the spec does the same again.
pub(super) fn counterexample<M: Model>(
    rules: &Rules<'_, M>,
    expander: &mut Expander<'_, M>,
    finding: Finding,
    route: &[usize],
) -> Option<Counterexample<M>> {
    unhurried(|| retrace(rules, expander, finding, route))
}

fn retrace<M: Model>(
    rules: &Rules<'_, M>,
    expander: &mut Expander<'_, M>,
    finding: Finding,
    route: &[usize],
) -> Option<Counterexample<M>> {
    let Some((first, rest)) = route.split_first() else {
        let is_culprit = |state: &M::State| initial_ending(rules, state, finding.broken).is_some();
        let state = find_initial::<M>(&rules.env, is_culprit)?;
        let ending = initial_ending(rules, &state, finding.broken)?;
        return Some(Counterexample::starting_at(state).end(ending));
    };
    let mut kept = nth_initial(expander, *first)?;
    let initial = find_initial::<M>(&rules.env, |state| expander.encode(state) == kept)?;
    let mut behaviour = Counterexample::starting_at(initial);
    let mut batch = Batch::default();
    for position in rest {
        batch.clear();
        expander.expand(&kept, &mut batch).ok()?;
        kept = batch.state(*position)?.to_vec();
        follow(&rules.env, &mut behaviour, |_, _, state| {
            expander.encode(state) == kept
        })?;
    }
    conclude(rules, behaviour, finding)
}

fn nth_initial(expander: &mut dyn Expand, mut position: usize) -> Option<Vec<u8>> {
    let mut found = None;
    let mut count_down = |state: &[u8], _: &[u8]| {
        if position == 0 {
            found = Some(state.to_vec());
            return ControlFlow::Break(());
        }
        position -= 1;
        ControlFlow::Continue(())
    };
    expander.start(&mut count_down).ok()?;
    found
}

pub(super) fn find_initial<M: Model>(
    env: &M::Env,
    mut wanted: impl FnMut(&M::State) -> bool,
) -> Option<M::State> {
    let mut found = None;
    let mut visit = |state| {
        found = wanted(&state).then_some(state);
        if found.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    initial_states::<M>(env, &mut visit).ok()?;
    found
}

/// Extends a behaviour by the first step for which `wanted(old, origin, state)` holds.
pub(super) fn follow<M: Model>(
    env: &M::Env,
    behaviour: &mut Counterexample<M>,
    mut wanted: impl FnMut(&M::State, Origin, &M::State) -> bool,
) -> Option<()> {
    let (old, mut found) = (behaviour.last(), None);
    let mut observe = |Attempt {
                           step,
                           origin,
                           choices,
                           outcome,
                           ..
                       }| match outcome {
        Outcome::Reached(state) if wanted(old, origin, &state) => {
            found = Some((step, choices, state));
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    };
    attempt::<M>(env, old, Select::All, true, &mut observe).ok()?;
    let (step, choices, state) = found?;
    behaviour.push(step, choices, state);
    Some(())
}

/// Ends a behaviour with the violation in its last state, or one step on.
pub(super) fn conclude<M: Model>(
    rules: &Rules<'_, M>,
    mut behaviour: Counterexample<M>,
    Finding { after_step, broken }: Finding,
) -> Option<Counterexample<M>> {
    let mut ending = None;
    if after_step {
        follow(&rules.env, &mut behaviour, |old, _, state| {
            ending = (!same(old, state))
                .then(|| step_ending(rules, old, state, broken))
                .flatten();
            ending.is_some()
        })?;
    } else {
        let last = behaviour.last();
        ending = state_ending(rules, last, broken)
            .or_else(|| stuck_ending(rules, last, broken))
            .or_else(|| abstract_ending(rules, last).filter(|_| broken == Broken::Assertion));
    }
    Some(behaviour.end(ending?))
}

/// The ending if one of these properties is what is `broken`, by being false or by panicking.
fn property_ending<M: Model>(
    rules: &Rules<'_, M>,
    properties: &[usize],
    (old, state): (&M::State, &M::State),
    broken: Broken,
) -> Option<Ending> {
    properties.iter().find_map(|property| {
        match guard(|| M::test(&rules.env, *property, old, state)) {
            Ok(false) if broken == Broken::Property(*property) => Some(Ending::Property),
            Err(fault) if broken == Broken::Assertion => {
                panic_ending(M::INFO.properties[*property].name, fault)
            }
            _ => None,
        }
    })
}

fn state_ending<M: Model>(
    rules: &Rules<'_, M>,
    state: &M::State,
    broken: Broken,
) -> Option<Ending> {
    let selection = &rules.selection;
    let lists = [
        &selection.invariants,
        &selection.reachables,
        &selection.constraints,
    ];
    lists
        .into_iter()
        .find_map(|properties| property_ending(rules, properties, (state, state), broken))
        .or_else(|| always_ending(rules, state, broken))
}

/// The ending if a plain condition under `always` is what is `broken`.
fn always_ending<M: Model>(
    rules: &Rules<'_, M>,
    state: &M::State,
    broken: Broken,
) -> Option<Ending> {
    let obligations = &rules.obligations;
    obligations.invariants.iter().find_map(|invariant| {
        match guard(|| obligations.keeps(invariant, &rules.env, state)) {
            Ok(false) if broken == Broken::Property(invariant.property) => {
                Some(Ending::Claim(obligations.describe(invariant)))
            }
            Err(fault) if broken == Broken::Assertion => panic_ending(&invariant.title, fault),
            _ => None,
        }
    })
}

fn step_ending<M: Model>(
    rules: &Rules<'_, M>,
    old: &M::State,
    state: &M::State,
    broken: Broken,
) -> Option<Ending> {
    let lists = [
        &rules.selection.transitions,
        &rules.selection.step_constraints,
    ];
    let across = lists
        .into_iter()
        .find_map(|properties| property_ending(rules, properties, (old, state), broken));
    across
        .or_else(|| state_ending(rules, state, broken))
        .or_else(|| refinement_ending(rules, Some(old), state, broken))
}

fn initial_ending<M: Model>(
    rules: &Rules<'_, M>,
    state: &M::State,
    broken: Broken,
) -> Option<Ending> {
    state_ending(rules, state, broken).or_else(|| refinement_ending(rules, None, state, broken))
}

/// The ending if a refinement is what is `broken`, at an initial state or else by a step from `old`.
fn refinement_ending<M: Model>(
    rules: &Rules<'_, M>,
    old: Option<&M::State>,
    state: &M::State,
    broken: Broken,
) -> Option<Ending> {
    rules
        .refinements
        .iter()
        .enumerate()
        .find_map(|(index, refinement)| {
            let judge = || {
                let holds = old.map_or_else(
                    || refinement.is_initial(state),
                    |old| refinement.allows(old, state),
                );
                (!holds && broken == Broken::Refinement(index)).then(|| Ending::Unrefined {
                    spec: refinement.name(),
                    variables: refinement.variables(state),
                    changes: old.map(|old| refinement.changes(old, state)),
                })
            };
            guard(judge).unwrap_or_else(|fault| {
                panic_ending("refinement", fault).filter(|_| broken == Broken::Assertion)
            })
        })
}

/// The ending if listing the abstract steps from this state, for their fairness, panics.
fn abstract_ending<M: Model>(rules: &Rules<'_, M>, state: &M::State) -> Option<Ending> {
    rules.refinements.iter().find_map(|refinement| {
        panic_ending("refinement", guard(|| refinement.moves(state, None)).err()?)
    })
}

fn panic_ending(property: &str, fault: Fault) -> Option<Ending> {
    let Fault::Panic(panic) = fault else {
        return None;
    };
    Some(Ending::Panic {
        during: format!("evaluating {property}"),
        choices: Vec::new(),
        panic,
    })
}

/// The ending if the steps from `state` deadlock or panic.
fn stuck_ending<M: Model>(
    rules: &Rules<'_, M>,
    state: &M::State,
    broken: Broken,
) -> Option<Ending> {
    let (mut refusals, mut moves, mut panicked) = (Vec::new(), false, None);
    let tried = attempt::<M>(&rules.env, state, Select::All, true, &mut |tried| {
        let during = step_name::<M>(&tried.step);
        match tried.outcome {
            Outcome::Refused(refusal, _) => refusals.push((during, refusal)),
            Outcome::Failed(Fault::Panic(panic)) => {
                panicked = Some(Ending::Panic {
                    during,
                    choices: tried.choices,
                    panic,
                });
                return ControlFlow::Break(());
            }
            Outcome::Reached(_) | Outcome::Failed(_) => moves = true,
        }
        ControlFlow::Continue(())
    });
    match (broken, tried) {
        (Broken::Assertion, Ok(())) => panicked,
        (Broken::Assertion, Err(Fault::Panic(panic))) => {
            let during = "listing an action's choices".to_owned();
            Some(Ending::Panic {
                during,
                choices: Vec::new(),
                panic,
            })
        }
        (Broken::Deadlock, Ok(())) if !moves && panicked.is_none() => {
            Some(Ending::Deadlock(refusals))
        }
        _ => None,
    }
}
