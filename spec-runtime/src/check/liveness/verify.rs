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
use crate::guard::fault::{Fault, Panic, guard};
use crate::model::formula::Formula;
use crate::model::step::attempt::{Outcome, Select, attempt};
use crate::model::step::stepper::Origin;
use crate::story::step_name;
use crate::value::comparison::same;
use crate::value::comparison::same_option;

/// The lasso as a counterexample, with the name of what it violates, if it is a fair behaviour of
/// the spec on which the obligation is false or depends on a panic. It runs spec code.
pub(super) fn counterexample<M: Model>(
    rules: &Rules<'_, M>,
    expander: &mut Expander<'_, M>,
    obligation: &Obligation,
    lasso: &Lasso,
) -> Option<(&'static str, Counterexample<M>)> {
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
    let (violated, claim) = match &obligation.subject {
        Subject::Claim { title } => {
            let (obligations, formula) = (&rules.obligations, &obligation.formula);
            let subject = format!("{title}, which is {}", obligations.text(formula));
            match judge(obligations, &rules.env, formula, distinct, start) {
                Judgement::Holds => return None,
                Judgement::False => (
                    obligation.property,
                    format!("{subject}, is false of this behaviour"),
                ),
                Judgement::Depends { atom, state, panic } => {
                    let (text, number) = (obligations.predicates[atom].text, state + 1);
                    let claim = format!(
                        "{subject}, depends on `{text}` in state {number}, \
                         where evaluating {title} panics: {panic}"
                    );
                    ("assertion", claim)
                }
            }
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
            let claim =
                format!("in {spec}, fairness obliges {name} to take a step, and it never does");
            (obligation.property, is_unfair.then_some(claim)?)
        }
    };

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
    let forever = Forever {
        start,
        claim,
        fairness,
        optional,
    };
    Some((violated, behaviour.end(Ending::Forever(forever))))
}

/// What a behaviour that repeats for ever shows of a temporal property.
pub(crate) enum Cycle {
    Violates,
    Satisfies,
    /// That depends on a condition which panics.
    Panics(Panic),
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
    let mut cycle = (!obligations.all.is_empty()).then_some(Cycle::Satisfies);
    for obligation in &obligations.all {
        match guard(|| judge(&obligations, env, &obligation.formula, distinct, start)).ok()? {
            Judgement::Holds => {}
            Judgement::False => return Some(Cycle::Violates),
            Judgement::Depends { panic, .. } => cycle = Some(Cycle::Panics(panic)),
        }
    }
    cycle
}

/// What the states of a finite behaviour show of a temporal property, unless spec code fails. They
/// satisfy it if they break no plain condition under an `always`.
///
/// If another of its conditions panics in the last state, they can't show whether that matters.
pub(crate) fn judge_states<M: Model>(
    env: &M::Env,
    property: usize,
    states: &[M::State],
) -> Option<Cycle> {
    let obligations = guard(|| Obligations::<M>::new(env, &states[0], &[property], &[])).ok()?;
    let is_broken = |state| obligations.broken_in(env, state).is_some();
    match guard(|| states.iter().any(is_broken)) {
        Ok(true) => return Some(Cycle::Violates),
        Err(Fault::Panic(panic)) => return Some(Cycle::Panics(panic)),
        other => other.ok()?,
    };
    let last = states.last()?;
    let has_value = |atom: &usize| obligations.value(*atom, env, last).is_ok();
    (guard(|| obligations.recorded.iter().all(has_value)) == Ok(true)).then_some(Cycle::Satisfies)
}

enum Judgement {
    Holds,
    False,
    /// It holds or not by what this atom would have given in the state at this index.
    Depends {
        atom: usize,
        state: usize,
        panic: Panic,
    },
}

/// Judges a formula on states of which those from `start` on repeat for ever.
fn judge<M: Model>(
    obligations: &Obligations<M>,
    env: &M::Env,
    formula: &Formula<usize>,
    states: &[M::State],
    start: usize,
) -> Judgement {
    let (mut atoms, mut values, mut panics) = (Vec::new(), Vec::new(), Vec::new());
    let formula = formula.clone().map(&mut |atom| {
        atoms.push(atom);
        atoms.len() - 1
    });
    for (index, state) in states.iter().enumerate() {
        values.push(Vec::from_iter(atoms.iter().map(|atom| {
            obligations.value(*atom, env, state).map_err(|panic| {
                panics.push((*atom, index, panic));
                panics.len() - 1
            })
        })));
    }
    // Whether it holds if just the first few panics get the benefit of the doubt.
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
    // Whether `value` is met from each state on.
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
