//! Every state that a mapping can lead to, for a spec that serves as a sequential object.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::point::Point;
use super::report::Problem;
use super::walker::{Breaches, Walker};
use super::{Matched, Matcher};
use crate::Model;
use crate::model::step::start::{initial_states, prepare};

/// The most work for one operation in one state.
const FUEL: u64 = 1_000_000;

/// Pushes the states that `mapping` reaches from `state`, or else from any initial state. An error
/// says why some may be missing.
pub(crate) fn outcomes<M: Model>(
    spec: &M,
    state: Option<&M::State>,
    mapping: impl Fn(&Matcher<M>) -> Matched,
    mut reached: impl FnMut(M::State),
) -> Result<(), String> {
    let cannot_start = || format!("`{}` can't start; model-check it to see why", M::INFO.name);
    let env = Rc::new(prepare(spec).map_err(|_| cannot_start())?);
    let walker = Walker::new(Rc::clone(&env), Breaches::Avoid, FUEL);
    let mut starts = Vec::from_iter(state.cloned().map(Point::start));
    if state.is_none() {
        let mut visit = |state| {
            starts.extend(walker.start(state));
            if walker.spend(1) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        if initial_states::<M>(&env, &mut visit).is_err() || starts.is_empty() {
            return Err(cannot_start());
        }
    }

    let matcher = Matcher::new(walker);
    for start in starts {
        matcher.run_all(&start, &mapping, |point| reached(point.state().clone()));
    }

    let is_spent = matcher.walker.is_spent();
    let notes = matcher.walker.notes.into_inner();
    Err(match notes.problem {
        Some(Problem::MappingPanic(panic)) => format!("the mapping panicked: {panic}"),
        Some(Problem::InconsistentValue(cause)) => cause,
        Some(_) => "the mapping or a step isn't deterministic".to_owned(),
        None if notes.avoided_breach || notes.crash.is_some() => {
            format!(
                "`{}` panics or breaks a property of its own; model-check it",
                M::INFO.name
            )
        }
        None if is_spent || notes.doubt.is_some() => {
            "one operation has too many outcomes to list".to_owned()
        }
        None => return Ok(()),
    })
}
