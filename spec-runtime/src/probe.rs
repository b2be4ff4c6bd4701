//! A traced machine with its types put back, for the tests of footprints in other crates.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::Model;
use crate::guard::fault::guard;
use crate::machine::{Checks, Machine, Outcome, Select, Spec, State, Step, break_if};
use crate::matching::{Matched, Matcher, Point, Session, Trail, Violations, Walker};
use crate::model::footprint::{Footprint, Traced, record};
use crate::value::Repr;
use crate::value::datum::Datum;

/// Runs a spec's traced code. It holds the spec to none of its properties.
pub struct Probe<M>(Arc<Machine>, PhantomData<fn() -> M>);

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

impl<M: Model> Probe<M> {
    /// # Panics
    ///
    /// If the spec's assumptions don't hold.
    pub fn new(spec: &M) -> Self {
        let checks = Checks {
            kinds: &[],
            ..Checks::of_behaviour(None)
        };
        let machine = Machine::new(&Spec::with_tracer::<M, Traced>(spec), &checks);
        Self(
            Arc::new(machine.expect("the spec can be prepared")),
            PhantomData,
        )
    }

    /// Every path of the `given` step, or of all steps, the blocked ones included.
    ///
    /// # Errors
    ///
    /// If an action's choices panic.
    pub fn paths(
        &self,
        state: &M::State,
        given: Option<&M::Step>,
    ) -> Result<Vec<TracedPath<M>>, String> {
        let mut paths = Vec::new();
        let state = State::new::<M>(state.clone());
        let given = given.cloned().map(Step::new::<M>);
        let select = given.as_ref().map_or(Select::All, Select::Given);
        let tried = self
            .0
            .program
            .attempt(&state, select, true, &mut |attempt| {
                paths.push(TracedPath {
                    step: attempt.step.typed(),
                    choices: format!("{:?}", attempt.choices),
                    outcome: match attempt.outcome {
                        Outcome::Reached(successor) => Ok(successor.typed()),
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
    pub fn property(
        &self,
        property: usize,
        old: &M::State,
        state: &M::State,
    ) -> (Result<bool, String>, Footprint) {
        let evaluate = || self.0.first_false(&[property], Some(old), state).is_none();
        record(|| guard(evaluate).map_err(|fault| format!("{fault:?}")))
    }

    /// Each run of a mapping: where it leads, if it matches, and its footprint.
    pub fn mapping(
        &self,
        state: &M::State,
        mapping: &dyn Fn(&Matcher<M>) -> Matched,
    ) -> Vec<(Option<M::State>, Footprint)> {
        let session = Session::new(Walker::new(&self.0, Violations::Follow, u64::MAX), false);
        let from = Point::start(State::new::<M>(state.clone()));
        let mut trail = Trail::default();
        let mut runs = Vec::new();
        loop {
            let (end, footprint) =
                record(|| session.run(from.clone(), &mut trail, &|it| mapping(&Matcher::new(it))));
            runs.push((end.map(|end| end.state().typed()), footprint));
            if !trail.advance() {
                return runs;
            }
        }
    }

    /// The first `limit` initial states, or as many as there are before one panics.
    pub fn initial_states(&self, limit: usize) -> Vec<M::State> {
        let mut states = Vec::new();
        let _ = self.0.program.initial_states(&mut |state| {
            states.push(state.typed());
            break_if(states.len() >= limit)
        });
        states
    }
}

/// The value that a datum describes, if one of this type has that shape.
pub fn from_datum<T: Repr>(datum: &Datum) -> Option<T> {
    T::from_json(&datum.to_json()).ok()
}
