//! A behaviour that shows a violation, with the spec's own types.

use crate::Model;
use crate::machine::{Refutation, State};

/// A behaviour of the spec that violates a property. It has been replayed, step by step.
#[derive(Clone, Debug)]
pub struct Counterexample<M: Model> {
    states: Vec<M::State>,
    steps: Vec<M::Step>,
    pub(crate) refutation: Refutation,
    pub(crate) is_assumed: bool,
}

impl<M: Model> Counterexample<M> {
    pub(super) fn new(refutation: &Refutation, is_assumed: bool) -> Self {
        let trace = &refutation.trace;
        Self {
            states: trace.states().map(State::typed).collect(),
            steps: trace.transitions.iter().map(|it| it.step.typed()).collect(),
            refutation: refutation.clone(),
            is_assumed,
        }
    }

    /// The behaviour's states, from the initial state on.
    pub fn states(&self) -> &[M::State] {
        &self.states
    }

    /// For a temporal property, the index of the state from which the behaviour repeats for ever.
    /// The last state equals that state. If the index is the last, the behaviour stutters there.
    pub fn cycle_start(&self) -> Option<usize> {
        self.refutation.violation.cycle_start()
    }

    /// The step from each state to the next.
    pub fn steps(&self) -> &[M::Step] {
        &self.steps
    }
}
