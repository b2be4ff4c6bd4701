//! Judges a behaviour that repeats for ever, straight from the definitions.
//!
//! The search for such behaviours uses an automaton and a graph. This module shares no code with
//! the search on purpose: it is the second opinion on each counterexample that the search finds.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::fairness::{Fairness, Label, conditions};
use super::program::Next;
use super::temporal::{Claim, Claims};
use super::{ASSERTION, Machine, State, Step, Trace};
use crate::control::Stop;
use crate::guard::fault::{Panic, guard};
use crate::model::formula::Formula;

/// Why a claim doesn't hold of a behaviour.
pub(crate) struct Refuted {
    pub(crate) property: &'static str,
    pub(crate) reason: String,
    /// The panic of a condition that decides the claim. `None` if the claim is false regardless.
    pub(crate) panic: Option<Panic>,
}

/// The states of a trace that cycles back to the state at `start`, without the repeated last state.
pub(crate) fn distinct_states(trace: &Trace, start: usize) -> Vec<&State> {
    let count = trace.transitions.len().max(start + 1);
    trace.states().take(count).collect()
}

/// The step from the state at this index, if it changes that state.
fn change_after(trace: &Trace, index: usize) -> Option<&Step> {
    let next = trace.transitions.get(index)?;
    (next.target != *trace.state(index)).then_some(&next.step)
}

impl Machine {
    /// Judges one of `claims` on a trace that repeats from the state at `start`.
    pub(crate) fn refute(
        &self,
        claims: &Claims,
        claim: &Claim,
        trace: &Trace,
        start: usize,
    ) -> Result<Option<Refuted>, Stop> {
        let Claim { title, formula, .. } = claim;
        let subject = format!("{title}, which is {}", claims.text(formula));
        let states = distinct_states(trace, start).into_iter().enumerate();
        let states = Vec::from_iter(states.map(|(index, state)| {
            let target = trace.transitions.get(index).map_or(state, |it| &it.target);
            (state, (change_after(trace, index), target.value()))
        }));
        Ok(match guard(|| judge(claims, formula, &states, start))? {
            Judgement::Holds => None,
            Judgement::False => Some(Refuted {
                property: self.info.properties[claim.property].name,
                reason: format!("{subject}, is false of this behaviour"),
                panic: None,
            }),
            Judgement::Depends { atom, state, panic } => Some(Refuted {
                property: ASSERTION,
                reason: format!(
                    "{subject}, depends on `{}` in state {}, where evaluating {title} panics: {panic}",
                    claims.predicates[atom].text,
                    state + 1,
                ),
                panic: Some(panic),
            }),
        })
    }

    /// Why fairness allows a trace to repeat from the state at `start`, or else the name of a
    /// condition that forbids it.
    pub(crate) fn fairness(
        &self,
        trace: &Trace,
        start: usize,
    ) -> Result<Result<Fairness, String>, Stop> {
        let mut moves = Vec::new();
        let mut enabled = Vec::new();
        let mut taken = Vec::new();
        for (index, state) in distinct_states(trace, start)
            .into_iter()
            .enumerate()
            .skip(start)
        {
            let first = moves.len();
            self.each_move(state, &mut |origin, step, _| {
                moves.push((Label::new(origin, Some(&step)), step));
                ControlFlow::Continue(())
            })?;
            let next = change_after(trace, index);
            let own = moves[first..].iter();
            let followed = own.clone().filter(|(_, step)| next == Some(step));
            enabled.push(Vec::from_iter(own.map(|(label, _)| label.clone())));
            taken.push(Vec::from_iter(followed.map(|(label, _)| label.clone())));
        }
        let conditions = conditions(&trace.initial, &Vec::from_iter(enabled.iter().flatten()));
        let mut reasons = Vec::new();
        for condition in &conditions {
            match condition.reason(&enabled, &taken, start) {
                Some(reason) => reasons.push((condition.name.clone(), reason)),
                None => return Ok(Err(condition.name.clone())),
            }
        }
        moves.retain(|(label, _)| {
            !conditions.iter().any(|condition| condition.covers(label))
                && !taken.iter().flatten().any(|it| it.origin == label.origin)
        });
        let optional = BTreeSet::from_iter(moves.into_iter().map(|(_, step)| step));
        Ok(Ok(Fairness {
            reasons,
            optional: Vec::from_iter(optional),
        }))
    }
}

enum Judgement {
    Holds,
    False,
    /// The result depends on this atom, which panicked in the state at this index.
    Depends {
        atom: usize,
        state: usize,
        panic: Panic,
    },
}

/// Judges a formula on states of which those from `start` on repeat for ever.
fn judge(
    claims: &Claims,
    formula: &Formula<usize>,
    states: &[(&State, Next<'_>)],
    start: usize,
) -> Judgement {
    let mut atoms = Vec::new();
    let mut values = Vec::new();
    let mut panics = Vec::new();
    let formula = formula.clone().map(&mut |atom| {
        atoms.push(atom);
        atoms.len() - 1
    });
    for (index, (state, next)) in states.iter().enumerate() {
        values.push(Vec::from_iter(atoms.iter().map(|atom| {
            claims.value(*atom, state.value(), *next).map_err(|panic| {
                panics.push((*atom, index, panic));
                panics.len() - 1
            })
        })));
    }
    // Whether the formula holds if only the first `count` panics are read in its favour.
    let holds_excusing = |count: usize| {
        let value = |atom: usize, row: &Vec<Result<bool, usize>>, helpful: bool| {
            row[atom].unwrap_or_else(|number| (number < count) == helpful)
        };
        truth(&formula, true, &values, start, &value)[0]
    };
    let counts = Vec::from_iter(0..=panics.len());
    match counts.partition_point(|count| !holds_excusing(*count)) {
        0 => Judgement::Holds,
        needed if needed > panics.len() => Judgement::False,
        needed => {
            let (atom, state, panic) = panics.swap_remove(needed - 1);
            Judgement::Depends { atom, state, panic }
        }
    }
}

/// Whether the formula holds from each state, where the states from `start` on repeat for ever.
/// `helpful` is the value of this part that helps the whole formula to hold.
fn truth<S>(
    formula: &Formula<usize>,
    helpful: bool,
    states: &[S],
    start: usize,
    holds: &dyn Fn(usize, &S, bool) -> bool,
) -> Vec<bool> {
    let of = |formula| truth(formula, helpful, states, start, holds);
    let against = |formula| truth(formula, !helpful, states, start, holds);
    let pairs = |a: Vec<bool>, b: Vec<bool>, join: fn(bool, bool) -> bool| -> Vec<bool> {
        a.into_iter().zip(b).map(|(a, b)| join(a, b)).collect()
    };
    // For each state, whether `value` occurs there or later.
    let meets = |truths: Vec<bool>, value: bool| -> Vec<bool> {
        let last = truths.iter().rposition(|truth| *truth == value);
        (0..truths.len())
            .map(|from| last.is_some_and(|last| last >= from.min(start)))
            .collect()
    };
    let not = |truths: Vec<bool>| -> Vec<bool> { truths.into_iter().map(|truth| !truth).collect() };
    match formula {
        Formula::Atom(atom) => states
            .iter()
            .map(|state| holds(*atom, state, helpful))
            .collect(),
        Formula::Not(inner) => not(against(inner)),
        Formula::And(a, b) => pairs(of(a), of(b), |a, b| a && b),
        Formula::Or(a, b) => pairs(of(a), of(b), |a, b| a || b),
        Formula::Always(inner) => not(meets(of(inner), false)),
        Formula::Eventually(inner) => meets(of(inner), true),
        Formula::LeadsTo(a, b) => not(meets(
            pairs(against(a), meets(of(b), true), |a, b| !a || b),
            false,
        )),
    }
}
