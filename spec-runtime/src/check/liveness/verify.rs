//! Replays a lasso and judges it from the definitions, using neither the graph nor the automaton.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::lasso::Lasso;
use super::obligations::{Obligation, Obligations, Subject};
use crate::Model;
use crate::check::counterexample::{Counterexample, Ending, Excuse, Forever};
use crate::check::expander::Expander;
use crate::check::fairness::Condition;
use crate::check::replay::{find_initial, follow};
use crate::check::rules::Rules;
use crate::model::formula::Formula;
use crate::step::attempt::{Outcome, Select, attempt};
use crate::step::fault::guard;
use crate::step::stepper::Origin;
use crate::story::step_name;
use crate::value::comparison::same;
use crate::value::comparison::same_option;

/// The lasso as a counterexample, if it is a fair behaviour of the spec that breaks the obligation.
pub(super) fn counterexample<M: Model>(
    rules: &Rules<'_, M>,
    expander: &mut Expander<'_, M>,
    obligation: &Obligation,
    lasso: &Lasso,
) -> Option<Counterexample<M>> {
    let initial = find_initial::<M>(&rules.env, |state| {
        expander.identify(state) == lasso.initial
    })?;
    let mut behaviour = Counterexample::starting_at(initial);
    for (origin, target) in lasso.prefix.iter().chain(&lasso.cycle) {
        follow(&rules.env, &mut behaviour, |old, taken, state| {
            taken == *origin && !same(state, old) && expander.identify(state) == *target
        })?;
    }
    let (states, start) = (behaviour.states(), lasso.prefix.len());
    same_option(states.last(), states.get(start)).then_some(())?;
    // The cycle's last state is its first again.
    let distinct = &states[..start + lasso.cycle.len().max(1)];
    let judge = || match &obligation.subject {
        Subject::Claim { title, .. } => {
            let holds = |atom: usize, state: &M::State| {
                (rules.obligations.predicates[atom].1.test)(&rules.env, state)
            };
            let text = obligation
                .formula
                .clone()
                .map(&mut |atom| rules.obligations.predicates[atom].1.text);
            let is_false = !truth(&obligation.formula, distinct, start, &holds)[0];
            is_false.then(|| format!("{title}, which is {text}, is false of this behaviour"))
        }
        Subject::AbstractFairness {
            refinement,
            condition,
            ..
        } => {
            let refinement = &rules.refinements[*refinement];
            let condition = &refinement.conditions()[*condition];
            let enabled: Vec<_> = distinct[start..]
                .iter()
                .map(|state| refinement.moves(state, None))
                .collect();
            let taken: Vec<_> = states[start..]
                .windows(2)
                .map(|step| refinement.moves(&step[0], Some(&step[1])))
                .collect();
            let (spec, name) = (refinement.name(), &condition.name);
            let is_unfair = excuse(condition, &enabled, &taken, start).is_none();
            is_unfair.then(|| {
                format!("in {spec}, fairness obliges {name} to take a step, and it never does")
            })
        }
    };
    let claim = guard(judge).ok()??;

    let moves: Vec<_> = distinct[start..]
        .iter()
        .map(|state| moves::<M>(&rules.env, state))
        .collect::<Option<_>>()?;
    let enabled: Vec<Vec<_>> = moves
        .iter()
        .map(|moves| moves.iter().map(|(origin, _)| *origin).collect())
        .collect();
    let taken: Vec<_> = lasso
        .cycle
        .iter()
        .map(|(origin, _)| vec![*origin])
        .collect();
    let conditions = &rules.obligations.conditions;
    let excused = |condition: &Condition| {
        Some((
            condition.name.clone(),
            excuse(condition, &enabled, &taken, start)?,
        ))
    };
    let fairness = conditions.iter().map(excused).collect::<Option<_>>()?;
    let is_optional = |origin: Origin| {
        !conditions.iter().any(|condition| condition.covers(origin))
            && !taken.contains(&vec![origin])
    };
    let optional: BTreeSet<_> = moves
        .iter()
        .flatten()
        .filter(|(origin, _)| is_optional(*origin))
        .map(|(_, step)| step)
        .collect();
    let optional = optional.into_iter().map(step_name::<M>).collect();
    Some(behaviour.end(Ending::Forever(Forever {
        start,
        claim,
        fairness,
        optional,
    })))
}

/// What a behaviour that repeats for ever shows of a temporal property.
pub(crate) enum Cycle {
    Violates,
    Satisfies,
    /// It is no fair behaviour, by the condition of this name.
    Unfair(String),
}

/// Judges a behaviour whose last state is that at `start` again, unless spec code fails.
pub(crate) fn judge_cycle<M: Model>(
    env: &M::Env,
    property: usize,
    states: &[M::State],
    steps: &[M::Step],
    start: usize,
) -> Option<Cycle> {
    let obligations = guard(|| Obligations::<M>::new(env, &states[0], &[property], &[])).ok()?;
    let distinct = &states[..steps.len().max(start + 1)];
    let (mut enabled, mut taken) = (Vec::new(), Vec::new());
    for (index, state) in distinct.iter().enumerate().skip(start) {
        let moves = moves::<M>(env, state)?;
        let step = steps
            .get(index)
            .filter(|_| !same(&states[index + 1], state));
        taken.push(Vec::from_iter(
            moves
                .iter()
                .filter(|(_, one)| same_option(Some(one), step))
                .map(|(origin, _)| *origin),
        ));
        enabled.push(Vec::from_iter(moves.into_iter().map(|(origin, _)| origin)));
    }
    let is_unmet = |condition: &&Condition| excuse(condition, &enabled, &taken, start).is_none();
    if let Some(condition) = obligations.conditions.iter().find(is_unmet) {
        return Some(Cycle::Unfair(condition.name.clone()));
    }
    let holds = |atom: usize, state: &M::State| (obligations.predicates[atom].1.test)(env, state);
    let is_true = |obligation: &Obligation| truth(&obligation.formula, distinct, start, &holds)[0];
    let is_satisfied = guard(|| obligations.all.iter().all(is_true)).ok()?;
    (!obligations.all.is_empty()).then_some(if is_satisfied {
        Cycle::Satisfies
    } else {
        Cycle::Violates
    })
}

/// The steps that change this state.
fn moves<M: Model>(env: &M::Env, state: &M::State) -> Option<Vec<(Origin, M::Step)>> {
    let mut moves = Vec::new();
    let tried = attempt::<M>(env, state, Select::All, false, &mut |tried| {
        if matches!(&tried.outcome, Outcome::Reached(target) if !same(target, state)) {
            moves.push((tried.origin, tried.step));
        }
        ControlFlow::Continue(())
    });
    tried.ok().map(|()| moves)
}

/// Why a cycle satisfies a condition, given what is enabled in each of its states and what each of
/// its steps takes. Its first state has the index `start`.
fn excuse(
    condition: &Condition,
    enabled: &[Vec<Origin>],
    taken: &[Vec<Origin>],
    start: usize,
) -> Option<Excuse> {
    let has = |origins: &Vec<Origin>| origins.iter().any(|origin| condition.covers(*origin));
    if let Some(step) = taken.iter().position(has) {
        Some(Excuse::TakenInto(start + step + 1))
    } else if !enabled.iter().any(has) {
        Some(Excuse::NeverEnabled)
    } else {
        let disabled = enabled.iter().position(|origins| !has(origins));
        disabled
            .filter(|_| !condition.strong)
            .map(|state| Excuse::DisabledIn(start + state))
    }
}

/// Whether the formula holds from each state, where the states from `start` on repeat for ever.
fn truth<S>(
    formula: &Formula<usize>,
    states: &[S],
    start: usize,
    holds: &dyn Fn(usize, &S) -> bool,
) -> Vec<bool> {
    let of = |formula| truth(formula, states, start, holds);
    let pairs = |a: Vec<bool>, b: Vec<bool>, join: fn(bool, bool) -> bool| -> Vec<bool> {
        a.into_iter().zip(b).map(|(a, b)| join(a, b)).collect()
    };
    // Whether `value` is met from each state on.
    let meets = |truths: Vec<bool>, value: bool| -> Vec<bool> {
        let last = truths.iter().rposition(|truth| *truth == value);
        (0..truths.len())
            .map(|from| last.is_some_and(|last| last >= from.min(start)))
            .collect()
    };
    let not = |truths: Vec<bool>| -> Vec<bool> { truths.into_iter().map(|truth| !truth).collect() };
    match formula {
        Formula::Atom(atom) => states.iter().map(|state| holds(*atom, state)).collect(),
        Formula::Not(inner) => not(of(inner)),
        Formula::And(a, b) => pairs(of(a), of(b), |a, b| a && b),
        Formula::Or(a, b) => pairs(of(a), of(b), |a, b| a || b),
        Formula::Always(inner) => not(meets(of(inner), false)),
        Formula::Eventually(inner) => meets(of(inner), true),
        Formula::LeadsTo(a, b) => not(meets(
            pairs(of(a), meets(of(b), true), |a, b| !a || b),
            false,
        )),
    }
}
