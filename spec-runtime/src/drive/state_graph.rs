//! The whole graph of a small model, as a reader wants it.

use super::course::{Bounds, Course};
use super::report::Halt;
use super::tour::graph::Graph;
use crate::model::info::SpecInfo;
use crate::render::drive::Halted;
use crate::story::{step_name, variables};
use crate::validate::report::BreachKind;
use crate::value::datum::Datum;
use crate::{DotError, Model};

/// A larger graph is too slow to lay out, and too much to read.
const MAX_STATES: usize = 1_000;
const MAX_TRANSITIONS: usize = 5_000;

pub(crate) struct StateGraph {
    pub(crate) spec: &'static SpecInfo,
    pub(crate) constants: Datum,
    pub(crate) states: Vec<Vertex>,
    /// The positions of two states, and the name of the step between them.
    pub(crate) edges: Vec<(usize, usize, String)>,
}

pub(crate) struct Vertex {
    pub(crate) variables: Vec<(String, Datum)>,
    pub(crate) is_initial: bool,
    pub(crate) flaw: Option<Flaw>,
}

pub(crate) enum Flaw {
    /// It breaks an invariant, or a step from it panics.
    Breach(BreachKind),
    Deadlock,
}

impl StateGraph {
    pub(crate) fn of<M: Model>(spec: &M) -> Result<Self, DotError> {
        let too_large = |limit, counted| DotError::TooLarge { limit, counted };
        let refusal = |halt| match halt {
            Halt::InitialStates(_) => too_large(MAX_STATES, "state"),
            Halt::Transitions(_) => too_large(MAX_TRANSITIONS, "transition"),
            halt => DotError::Unexplorable(Halted(M::INFO, &halt).to_string().trim().to_owned()),
        };
        let course = Course::new(spec, None, Bounds::Constraints).map_err(refusal)?;
        if course.initial.len() > MAX_STATES {
            return Err(too_large(MAX_STATES, "state"));
        }
        let graph = Graph::explore(&course, MAX_TRANSITIONS as u64).map_err(refusal)?;
        if graph.states() > MAX_STATES {
            return Err(too_large(MAX_STATES, "state"));
        }
        let (mut states, mut edges) = (Vec::new(), Vec::new());
        for (number, state) in graph.decoded().iter().enumerate() {
            states.push(Vertex {
                variables: variables::<M>(state),
                is_initial: number < graph.initial,
                flaw: flaw(&course, state).map_err(refusal)?,
            });
            for edge in &graph.edges[graph.leaving(number)] {
                edges.push((number, edge.target, step_name::<M>(&edge.step)));
            }
        }
        Ok(Self {
            spec: M::INFO,
            constants: spec.datum(),
            states,
            edges,
        })
    }
}

fn flaw<M: Model>(course: &Course<M>, state: &M::State) -> Result<Option<Flaw>, Halt> {
    if let Some(breach) = course.follower.broken_at(state)? {
        return Ok(Some(Flaw::Breach(breach)));
    }
    // A constraint may panic too, but a state whose steps it cuts off is no deadlock.
    Ok(match course.offers(state, Bounds::Constraints)? {
        Err(panic) => Some(Flaw::Breach(panic)),
        Ok(offers) if !offers.is_empty() || M::terminated(state) => None,
        Ok(_) => (course.offers(state, Bounds::None)?)
            .is_ok_and(|offers| offers.is_empty())
            .then_some(Flaw::Deadlock),
    })
}
