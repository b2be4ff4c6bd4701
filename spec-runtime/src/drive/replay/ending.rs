//! The violations that show only at the end of a behaviour: a deadlock, a step that would panic
//! next, and a cycle.

use crate::check::{Cycle, judge_cycle, judge_states};
use crate::drive::course::{Bounds, Course};
use crate::drive::report::{Cause, Halt};
use crate::drive::run::{Run, Thread};
use crate::guard::fault::{Fault, guard};
use crate::model::info::{PropertyInfo, PropertyKind};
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
        (Some(PropertyKind::Temporal), _)
        | (Some(PropertyKind::Invariant | PropertyKind::Transition), None) => true,
        (None, None) => matches!(name, "deadlock" | "assertion"),
        (None, Some(_)) => name == "assertion",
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
        let thread = || run.thread(position);
        let cause = match (name, behaviour.repeats_from) {
            (_, Some(number)) => temporal(course, &thread(), name, Some(number - 1))?,
            ("deadlock", None) => match course.offers(state, Bounds::None)? {
                Err(breach) => Some(Cause::Broken(breach)),
                Ok(offers) => {
                    (offers.is_empty() && !M::terminated(state)).then_some(Cause::Deadlock)
                }
            },
            // What panicked may have been a constraint, on the next step.
            ("assertion", None) => match (course.offers(state, Bounds::Constraints)?.err())
                .or_else(|| panicking_condition(course, &thread()))
            {
                Some(breach) => Some(Cause::Broken(breach)),
                None => temporal(course, &thread(), name, None)?,
            },
            _ => temporal(course, &thread(), name, None)?,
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
                _ => {}
            });
            match tested {
                Err(Fault::Panic(panic)) => Some(BreachKind::PropertyPanic(index, panic)),
                _ => None,
            }
        })
}

/// Judges the temporal property of this name, or each of them for an `assertion`. The behaviour
/// may repeat for ever from the state at the index `start`.
fn temporal<M: Model>(
    course: &Course<M>,
    thread: &Thread<M>,
    name: &str,
    start: Option<usize>,
) -> Result<Option<Cause<M>>, Halt> {
    let is_meant = |(_, property): &(usize, &PropertyInfo)| {
        property.kind == PropertyKind::Temporal && [property.name, "assertion"].contains(&name)
    };
    let (steps, mut states): (Vec<_>, Vec<_>) = thread.taken().cloned().unzip();
    states.insert(0, thread.initial.clone());
    let (env, mut is_unjudged) = (&*course.follower.env, false);
    for (index, property) in M::INFO.properties.iter().enumerate().filter(is_meant) {
        let judged = match start {
            Some(start) if !same_option(states.get(start), states.last()) => {
                let why = format!("the steps don't lead back to state {}", start + 1);
                return Ok(Some(Cause::NoCycle(why)));
            }
            Some(start) => judge_cycle::<M>(env, index, &states, &steps, start),
            None => judge_states::<M>(env, index, &states),
        };
        return Ok(Some(match (judged, start) {
            (Some(Cycle::Panics(panic)), _) => {
                Cause::Broken(BreachKind::PropertyPanic(index, panic))
            }
            (Some(Cycle::Unfair(who)), _) => {
                Cause::NoCycle(format!("fairness obliges {who} to take a step"))
            }
            (Some(Cycle::Violates), Some(start)) if property.name == name => {
                Cause::Forever(start, property.name)
            }
            (Some(Cycle::Violates), None) if property.name == name => {
                Cause::Broken(BreachKind::False(index))
            }
            (judged, _) => {
                is_unjudged |= judged.is_none();
                continue;
            }
        }));
    }
    match is_unjudged {
        true => Err(Halt::Unjudged(name.to_owned())),
        false => Ok(None),
    }
}
