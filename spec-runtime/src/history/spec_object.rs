//! A spec as a sequential object.

use std::fmt::{self, Debug, Formatter};
use std::sync::{Arc, OnceLock};

use super::Object;
use crate::control::{Limit, Stop};
use crate::machine::{Bounds, Checks, Machine, Spec, State};
use crate::matching::{self, Matched, Matcher};
use crate::{Model, Value};

type Mapping<'a, M, Op, Ret> = dyn Fn(&Op, Option<&Ret>, &Matcher<M>) -> Matched + Sync + 'a;

/// A spec as an [`Object`]: a mapping, as for logs, says which steps an operation is.
///
/// If the mapping panics, or the spec does or breaks a property of its own, the check is
/// incomplete, and says so. The object's state is `None` until the first operation has chosen
/// among the spec's initial states.
pub struct SpecObject<'a, M: Model, Op, Ret> {
    spec: LazyMachine,
    mapping: Box<Mapping<'a, M, Op, Ret>>,
}

impl<'a, M: Model, Op, Ret> SpecObject<'a, M, Op, Ret> {
    /// `mapping` gets an operation and its result, which is `None` if it is indeterminate.
    pub fn new(
        spec: M,
        mapping: impl Fn(&Op, Option<&Ret>, &Matcher<M>) -> Matched + Sync + 'a,
    ) -> Self {
        Self {
            spec: LazyMachine {
                spec: Spec::of(&spec),
                started: OnceLock::new(),
            },
            mapping: Box::new(mapping),
        }
    }
}

impl<M: Model, Op: Value, Ret: Value> Object for SpecObject<'_, M, Op, Ret> {
    type Op = Op;
    type Ret = Ret;
    type State = Option<M::State>;

    fn initial(&self) -> Self::State {
        None
    }

    fn step(&self, state: &Self::State, op: &Op, ret: Option<&Ret>, next: &mut Vec<Self::State>) {
        if let Err(limit) = self.try_step(state, op, ret, next) {
            panic!("{limit}");
        }
    }

    fn try_step(
        &self,
        state: &Self::State,
        op: &Op,
        ret: Option<&Ret>,
        next: &mut Vec<Self::State>,
    ) -> Result<(), Limit> {
        let mapping = |session: &_| (self.mapping)(op, ret, &Matcher::new(session));
        let state = state.clone().map(State::new::<M>);
        self.spec
            .outcomes(state, &mapping, &mut |state| next.push(Some(state.typed())))
    }
}

impl<M: Model, Op, Ret> Debug for SpecObject<'_, M, Op, Ret> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpecObject")
            .field("spec", self.spec.spec.constants.typed::<M>())
            .finish_non_exhaustive()
    }
}

/// A spec that is prepared at its first operation, since `new` can't fail.
struct LazyMachine {
    spec: Spec,
    started: OnceLock<Result<Started, Limit>>,
}

type Started = (Arc<Machine>, Vec<State>);

impl LazyMachine {
    /// Gives `reached` each state that `mapping` leads to from `state`, or from any initial state.
    fn outcomes(
        &self,
        state: Option<State>,
        mapping: &matching::Mapping<'_>,
        reached: &mut dyn FnMut(&State),
    ) -> Result<(), Limit> {
        let (machine, initial) = match self.started.get() {
            Some(started) => started,
            None => match self.start() {
                // This failure isn't cached: another check of the object may have more time.
                Err(limit @ (Limit::Time(_) | Limit::Interrupted)) => return Err(limit),
                started => self.started.get_or_init(|| started),
            },
        }
        .as_ref()
        .map_err(Limit::clone)?;
        let from = state
            .as_ref()
            .map_or(initial.as_slice(), std::slice::from_ref);
        match matching::outcomes(machine, from, mapping, reached).map_err(as_limit)? {
            true => Ok(()),
            false => Err(self.faulty()),
        }
    }

    fn start(&self) -> Result<Started, Limit> {
        let machine = Machine::new(&self.spec, &Checks::of_behaviour(None)).map_err(as_limit)?;
        let initial = machine.initial_states(Bounds::None).map_err(as_limit)?;
        match machine.first_unsafe(&initial).map_err(as_limit)? {
            Some(_) => Err(self.faulty()),
            None => Ok((Arc::new(machine), initial)),
        }
    }

    fn faulty(&self) -> Limit {
        let name = self.spec.info.name;
        Limit::Step(format!(
            "`{name}` panics or breaks a property of its own; model-check it"
        ))
    }
}

/// A history's verdict has no error, so an object that fails leaves it incomplete.
fn as_limit(stop: Stop) -> Limit {
    match stop {
        Stop::Limit(limit) => limit,
        Stop::Error(error) => Limit::Step(error.to_string()),
    }
}
