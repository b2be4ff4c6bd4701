//! Runs a spec's traced code for the tests of footprints, which are outside this crate.

use std::ops::ControlFlow;

use super::footprint::{Footprint, Traced, record};
use super::step::attempt::{Outcome, Select, attempt_with};
use super::step::start;
use super::{Model, test_with};
use crate::guard::fault::guard;
use crate::value::Repr;
use crate::value::datum::Datum;

/// One path of one step.
#[derive(Debug)]
pub struct TracedPath<M: Model> {
    /// The step.
    pub step: M::Step,
    /// The path's choices, as text that tells it from the step's other paths.
    pub choices: String,
    /// The successor, or why the path blocked or failed.
    pub outcome: Result<M::State, String>,
    /// What the path read and wrote.
    pub footprint: Footprint,
}

/// Every path of the `given` step, or of all steps, the blocked ones included.
///
/// # Errors
///
/// If an action's choices panic.
pub fn paths<M: Model>(
    env: &M::Env,
    state: &M::State,
    given: Option<&M::Step>,
) -> Result<Vec<TracedPath<M>>, String> {
    let mut paths = Vec::new();
    let select = given.map_or(Select::All, Select::Given);
    let tried = attempt_with::<M, Traced>(env, state, select, true, &mut |attempt| {
        paths.push(TracedPath {
            step: attempt.step,
            choices: format!("{:?}", attempt.choices),
            outcome: match attempt.outcome {
                Outcome::Reached(successor) => Ok(successor),
                Outcome::Refused(refusal, _) => Err(format!("{refusal:?}")),
                Outcome::Failed(fault) => Err(format!("{fault:?}")),
            },
            footprint: attempt.footprint.expect("a traced attempt has a footprint"),
        });
        ControlFlow::Continue(())
    });
    tried.map(|()| paths).map_err(|fault| format!("{fault:?}"))
}

/// A property's value, or its panic, with its footprint.
pub fn property<M: Model>(
    env: &M::Env,
    property: usize,
    old: &M::State,
    state: &M::State,
) -> (Result<bool, String>, Footprint) {
    let evaluate = || test_with::<M, Traced>(env, property, old, state);
    record(|| guard(evaluate).map_err(|fault| format!("{fault:?}")))
}

/// The first `limit` initial states, or as many as there are before one panics.
pub fn initial_states<M: Model>(env: &M::Env, limit: usize) -> Vec<M::State> {
    let mut states = Vec::new();
    let _ = start::initial_states::<M>(env, &mut |state| {
        states.push(state);
        match states.len() < limit {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    states
}

/// The value that a datum describes, if one of this type has that shape.
pub fn from_datum<T: Repr>(datum: &Datum) -> Option<T> {
    T::from_json(&datum.to_json()).ok()
}
