//! What a spec means: its initial states, its steps, and which properties apply where.
//!
//! A spec's types are erased here, so that the engines above are compiled once and not for each
//! spec. Only `program` and `public` are generic.

mod changes;
mod coverage;
mod erased;
mod explain;
pub(crate) mod fairness;
pub(crate) mod graph;
pub(crate) mod lasso;
#[cfg(feature = "explorer")]
pub(crate) mod outlook;
pub(crate) mod parts;
mod program;
mod properties;
mod public;
mod readings;
mod selection;
mod steps;
pub(crate) mod temporal;
mod trace;
mod variables;
mod violation;
mod watches;

use std::ops::ControlFlow;

pub(crate) use changes::{Change, Edit, changes};
pub use coverage::Arm;
pub(crate) use coverage::Coverage;
pub(crate) use erased::{AnyValue, State, Step};
pub(crate) use explain::{Standstill, Wait};
pub(crate) use program::{Attempt, Next, Outcome, Program, Select, Spec, StepFilter};
pub use public::{Blocked, PropertyValue, StateMachine};
pub(crate) use readings::Reading;
pub(crate) use selection::{Checks, Selection};
pub(crate) use steps::{Bounds, Enabled};
pub(crate) use trace::{Row, Trace, Transition};
pub(crate) use variables::{Instance, Path, Variable};
pub(crate) use violation::{
    ASSERTION, DEADLOCK, During, Lasso, REFINEMENT, Refutation, Unrefined, Violation, reason_for,
    site_of,
};

use crate::control::{CheckError, Limit, Stop};
use crate::guard::fault::{Fault, guard};
use crate::model::info::SpecInfo;
use temporal::Claims;

/// An engine that keeps every initial state accepts no more than this many.
const MAX_INITIAL_STATES: usize = 1_000_000;

/// A spec whose constants are worked out, with the properties that a run checks.
pub(crate) struct Machine {
    pub(crate) spec: Spec,
    pub(crate) info: &'static SpecInfo,
    pub(crate) program: Box<dyn Program>,
    pub(crate) selection: Selection,
    /// The claims of the selected temporal properties.
    pub(crate) claims: Claims,
}

impl Machine {
    pub(crate) fn new(spec: &Spec, checks: &Checks<'_>) -> Result<Self, Stop> {
        let selection = Selection::new(spec.info, checks)?;
        let program = spec.prepare()?;
        if let Some(starts) = &spec.starts {
            require_same_instances(&*program, starts)?;
        }
        Ok(Self {
            spec: spec.clone(),
            info: spec.info,
            claims: Claims::new(spec.info, &*program, &selection.temporal)?,
            program,
            selection,
        })
    }

    /// Gives `visit` each initial state, or each assumed one, in a fixed order, until it breaks.
    /// A state may come twice.
    pub(crate) fn each_initial(
        &self,
        visit: &mut dyn FnMut(State) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        let Some(starts) = &self.spec.starts else {
            return self.program.initial_states(visit);
        };
        for state in starts.iter() {
            if guard(|| visit(state.clone()))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The first initial state that is `wanted`.
    pub(crate) fn find_initial(
        &self,
        wanted: &mut dyn FnMut(&State) -> bool,
    ) -> Result<Option<State>, Stop> {
        let mut found = None;
        self.each_initial(&mut |state| {
            found = wanted(&state).then_some(state);
            break_if(found.is_some())
        })?;
        Ok(found)
    }

    /// Any initial state, whether or not the constraints allow it.
    pub(crate) fn example(&self) -> Result<State, Stop> {
        Ok((self.find_initial(&mut |_| true)?).ok_or(CheckError::NoInitialState)?)
    }

    /// Each initial state once, in ascending order. There is at least one.
    pub(crate) fn initial_states(&self, bounds: Bounds) -> Result<Vec<State>, Stop> {
        let mut states = Vec::new();
        self.each_initial(&mut |state| {
            if bounds == Bounds::None || self.admits(None, state.value()) {
                states.push(state);
            }
            break_if(states.len() > MAX_INITIAL_STATES)
        })?;
        if states.len() > MAX_INITIAL_STATES {
            return Err(Limit::InitialStates(MAX_INITIAL_STATES as u64).into());
        }
        states.sort();
        states.dedup();
        match states.is_empty() {
            true => Err(CheckError::NoInitialState.into()),
            false => Ok(states),
        }
    }
}

/// A search leaves the ids of processes out of a state, so all of its states must have the same.
fn require_same_instances(program: &dyn Program, starts: &[State]) -> Result<(), Stop> {
    if starts.is_empty() {
        return Err(CheckError::Options("`starting_from` was given no state").into());
    }
    let mut example = starts.first().cloned();
    program.initial_states(&mut |state| {
        example = Some(state);
        ControlFlow::Break(())
    })?;
    let instances = example.map(|state| state.instances()).unwrap_or_default();
    match starts.iter().all(|state| state.instances() == instances) {
        true => Ok(()),
        false => Err(CheckError::Options(
            "each state in `starting_from` must have just the spec's instances of each process",
        )
        .into()),
    }
}

pub(crate) fn break_if(is_done: bool) -> ControlFlow<()> {
    match is_done {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}
