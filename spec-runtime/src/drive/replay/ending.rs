//! The violations that show only at the end of a behaviour: a deadlock, a step that would panic
//! next, and a cycle.

use crate::Behaviour;
use crate::control::{Limit, Stop};
use crate::drive::Followed;
use crate::drive::failure::{Cause, Failure};
use crate::drive::run::Run;
use crate::explore::{Abstraction, Refinement};
use crate::guard::fault::guard;
use crate::machine::temporal::Claims;
use crate::machine::{
    ASSERTION, Bounds, DEADLOCK, During, Lasso, Machine, REFINEMENT, Trace, Violation,
};
use crate::model::info::{PropertyKind, SpecInfo};

/// Whether a replay would have found the behaviour to break the property of this name.
pub(super) fn can_judge(
    spec: &SpecInfo,
    behaviour: &Behaviour,
    name: &str,
    is_refining: bool,
) -> bool {
    let property = spec
        .properties
        .iter()
        .find(|property| property.name == name);
    match (property.map(|it| it.kind), behaviour.repeats_from) {
        (Some(PropertyKind::Temporal), _)
        | (Some(PropertyKind::Invariant | PropertyKind::Transition), None) => true,
        (None, None) => matches!(name, DEADLOCK | ASSERTION) || (is_refining && name == REFINEMENT),
        (None, Some(_)) => name == ASSERTION,
        _ => false,
    }
}

/// Ends a behaviour at its first state that the abstract spec doesn't allow, if it has one.
pub(super) fn unrefined(
    abstraction: &Abstraction<'_>,
    Followed { trace, requests }: &mut Followed,
) -> Result<Option<Cause>, Stop> {
    let refinement = Refinement::new(abstraction)?;
    for steps in 0..=trace.transitions.len() {
        let old = steps.checked_sub(1).map(|before| trace.state(before));
        if let Some(violation) = refinement.judge(old, trace.state(steps))? {
            trace.transitions.truncate(steps);
            requests.retain(|request| request.taken.start < steps);
            requests
                .iter_mut()
                .for_each(|it| it.taken.end = it.taken.end.min(steps));
            return Ok(Some(Cause::Violated(violation)));
        }
    }
    Ok(None)
}

/// Finds a possible last state that shows the saved violation, or else breaks the saved cycle.
pub(super) fn judge(
    machine: &Machine,
    behaviour: &Behaviour,
    run: &Run,
) -> Result<Option<Failure>, Stop> {
    let Some(name) = behaviour.violates.as_deref() else {
        return Ok(None);
    };
    let start = behaviour.repeats_from.map(|number| number - 1);
    let mut unfit = None;
    for position in 0..run.states().len() {
        let trace = run.followed(position).trace;
        let violation = match (name, start) {
            (DEADLOCK, None) => machine.onward(trace.last(), Bounds::None)?.err(),
            (ASSERTION, None) => panic_at_end(machine, &trace)?,
            _ => None,
        };
        let cause = match violation {
            Some(violation) => Some(Cause::Violated(violation)),
            None => temporal(machine, &trace, name, start)?,
        };
        match cause {
            Some(cause @ Cause::NoCycle(_)) => unfit = unfit.or(Some(cause.at(position))),
            Some(cause) => return Ok(Some(cause.at(position))),
            None => {}
        }
    }
    Ok(unfit)
}

/// Looks for a panic in what only the checker runs: next steps, constraints and `reachable`s.
fn panic_at_end(machine: &Machine, trace: &Trace) -> Result<Option<Violation>, Stop> {
    if let Err(violation) = machine.enabled(trace.last(), Bounds::Constraints)? {
        return Ok(Some(violation));
    }
    let conditions = [
        &machine.selection.reachables[..],
        &machine.selection.constraints,
    ]
    .concat();
    machine.first_panic(&conditions, trace.before_last(), trace.last())
}

/// Judges the temporal property of this name, or each of them for an `assertion`. The behaviour
/// may repeat for ever from the state at the index `start`.
fn temporal(
    machine: &Machine,
    trace: &Trace,
    name: &str,
    start: Option<usize>,
) -> Result<Option<Cause>, Stop> {
    let mut is_unjudged = false;
    for (index, property) in machine.info.properties.iter().enumerate() {
        if property.kind != PropertyKind::Temporal || ![property.name, ASSERTION].contains(&name) {
            continue;
        }
        let judged =
            Claims::new(machine.info, &*machine.program, &[index]).and_then(|claims| match start {
                Some(start) => judge_cycle(machine, &claims, trace, start),
                None => judge_states(&claims, trace),
            });
        match judged {
            Ok(Some(Cause::Violated(found)))
                if ![name, ASSERTION].contains(&found.property(machine.info)) => {}
            Ok(Some(cause)) => return Ok(Some(cause)),
            Ok(None) => {}
            Err(stop @ Stop::Limit(Limit::Time(_) | Limit::Interrupted)) => return Err(stop),
            Err(_) => is_unjudged = true,
        }
    }
    match is_unjudged {
        true => Err(Limit::Unjudged(name.to_owned()).into()),
        false => Ok(None),
    }
}

/// Judges a saved cycle. Unlike the checker, a replay must explain why a cycle no longer counts.
fn judge_cycle(
    machine: &Machine,
    claims: &Claims,
    trace: &Trace,
    start: usize,
) -> Result<Option<Cause>, Stop> {
    if trace.states().nth(start) != Some(trace.last()) {
        let why = format!("the steps don't lead back to state {}", start + 1);
        return Ok(Some(Cause::NoCycle(why)));
    }
    let fairness = match machine.fairness(trace, start)? {
        Ok(fairness) => fairness,
        Err(who) => {
            return Ok(Some(Cause::NoCycle(format!(
                "fairness obliges {who} to take a step"
            ))));
        }
    };
    let mut violation = None;
    for claim in &claims.all {
        let Some(refuted) = machine.refute(claims, claim, trace, start)? else {
            continue;
        };
        let Some(panic) = refuted.panic else {
            let lasso = Lasso {
                property: refuted.property,
                start,
                reason: refuted.reason,
                fairness,
                waits: Default::default(),
            };
            return Ok(Some(Cause::Violated(Violation::Lasso(Box::new(lasso)))));
        };
        let during = During::Property(claim.title.clone());
        violation = Some(Violation::Panic { during, panic });
    }
    Ok(violation.map(Cause::Violated))
}

/// A finite behaviour can break only a plain condition under an `always`. If another condition
/// panics in the last state, the trace can't show whether the panic matters, so this fails.
fn judge_states(claims: &Claims, trace: &Trace) -> Result<Option<Cause>, Stop> {
    for state in trace.states() {
        if let Some(violation) = claims.judge(state.value())? {
            return Ok(Some(Cause::Violated(violation)));
        }
    }
    for atom in &claims.recorded {
        let last = trace.last().value();
        guard(|| (claims.predicates[*atom].test)(last, (None, last)))?;
    }
    Ok(None)
}
