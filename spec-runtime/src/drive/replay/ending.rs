//! The violations that show only at the end of a behaviour: a deadlock, a step that would panic
//! next, and a cycle.

use crate::check::{Cycle, judge_cycle};
use crate::drive::course::{Bounds, Course};
use crate::drive::report::{Cause, Halt};
use crate::drive::run::{Run, Thread};
use crate::model::info::{PropertyInfo, PropertyKind};
use crate::step::fault::{Fault, guard};
use crate::validate::report::BreachKind;
use crate::value::comparison::same;
use crate::value::comparison::same_option;
use crate::{Behaviour, Model};

/// Whether a replay would have found the behaviour to break the property of this name.
pub(super) fn can_judge<M: Model>(behaviour: &Behaviour, name: &str) -> bool {
    let mut properties = M::INFO.properties.iter();
    let kind = properties
        .find(|property| property.name == name)
        .map(|property| property.kind);
    match (kind, behaviour.repeats_from) {
        (Some(PropertyKind::Temporal), Some(_))
        | (Some(PropertyKind::Invariant | PropertyKind::Transition), None) => true,
        (None, None) => matches!(name, "deadlock" | "assertion"),
        _ => false,
    }
}

/// The position of a last state in which the saved violation shows, or in which the cycle breaks.
pub(super) fn judge<M: Model>(
    course: &Course<M>,
    behaviour: &Behaviour,
    run: &Run<M>,
) -> Result<Option<(usize, Cause<M>)>, Halt> {
    let Some(name) = behaviour.violates.as_deref() else {
        return Ok(None);
    };
    let mut unfit = None;
    for (position, state) in run.states().into_iter().enumerate() {
        let cause = match (name, behaviour.repeats_from) {
            (_, Some(number)) => cycle(course, run, position, name, number - 1)?,
            ("deadlock", None) => match course.offers(state, Bounds::None)? {
                Err(breach) => Some(Cause::Broken(breach)),
                Ok(offers) => {
                    (offers.is_empty() && !M::terminated(state)).then_some(Cause::Deadlock)
                }
            },
            // What panicked may have been a constraint, on the next step.
            ("assertion", None) => (course.offers(state, Bounds::Constraints)?.err())
                .or_else(|| panicking_condition(course, &run.thread(position)))
                .map(Cause::Broken),
            _ => None,
        };
        match cause {
            Some(cause @ Cause::NoCycle(_)) => unfit = unfit.or(Some((position, cause))),
            Some(cause) => return Ok(Some((position, cause))),
            None => {}
        }
    }
    Ok(unfit)
}

/// The checker also evaluates these, which the steps of a replay don't.
fn panicking_condition<M: Model>(course: &Course<M>, thread: &Thread<M>) -> Option<BreachKind> {
    let (env, state) = (&*course.follower.env, thread.last());
    let old = thread
        .taken()
        .nth_back(1)
        .map_or(&thread.initial, |(_, old)| old);
    M::INFO
        .properties
        .iter()
        .enumerate()
        .find_map(|(index, property)| {
            let tested = guard(|| match property.kind {
                PropertyKind::Reachable | PropertyKind::Constraint => {
                    M::test(env, index, state, state);
                }
                PropertyKind::StepConstraint if !same(old, state) => {
                    M::test(env, index, old, state);
                }
                PropertyKind::Temporal => {
                    let mut claims = Vec::new();
                    M::claims(env, index, &mut claims);
                    claims.into_iter().for_each(|claim| {
                        drop(claim.formula.map(&mut |atom| (atom.test)(env, state)))
                    });
                }
                _ => {}
            });
            match tested {
                Err(Fault::Panic(panic)) => Some(BreachKind::PropertyPanic(index, panic)),
                _ => None,
            }
        })
}

fn cycle<M: Model>(
    course: &Course<M>,
    run: &Run<M>,
    position: usize,
    name: &str,
    start: usize,
) -> Result<Option<Cause<M>>, Halt> {
    let is_it =
        |property: &PropertyInfo| property.name == name && property.kind == PropertyKind::Temporal;
    let Some(property) = M::INFO.properties.iter().position(is_it) else {
        return Ok(None);
    };
    let thread = run.thread(position);
    let (steps, mut states): (Vec<_>, Vec<_>) = thread.taken().cloned().unzip();
    states.insert(0, thread.initial);
    if !same_option(states.get(start), states.last()) {
        return Ok(Some(Cause::NoCycle(format!(
            "the steps don't lead back to state {}",
            start + 1
        ))));
    }
    match judge_cycle::<M>(&course.follower.env, property, &states, &steps, start) {
        Some(Cycle::Violates) => Ok(Some(Cause::Forever(
            start,
            M::INFO.properties[property].name,
        ))),
        Some(Cycle::Satisfies) => Ok(None),
        Some(Cycle::Unfair(who)) => Ok(Some(Cause::NoCycle(format!(
            "fairness obliges {who} to take a step"
        )))),
        None => Err(Halt::Unjudged(name.to_owned())),
    }
}
