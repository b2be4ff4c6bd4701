//! Whether a spec implements a more abstract one, under a mapping of states.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::control::Stop;
use crate::guard::fault::raise;
use crate::machine::fairness::{Condition, Label, conditions};
use crate::machine::{AnyValue, Checks, Machine, Spec, State, Step, Violation, break_if};
use crate::model::step::stepper::Origin;

type StateMap<'a> = dyn Fn(&dyn AnyValue) -> State + Sync + 'a;

/// An abstract spec and a mapping, as the user gave them.
pub(crate) struct Abstraction<'a> {
    pub(crate) spec: Spec,
    pub(crate) map: Box<StateMap<'a>>,
    pub(crate) with_fairness: bool,
    /// The abstract steps that searches have met, if the spec is fair for `each` of some arguments.
    pub(crate) met: Mutex<BTreeMap<Step, Origin>>,
}

/// What an abstract spec says of concrete states. Its methods run spec code, and may panic.
pub(crate) struct Refinement<'a> {
    machine: Machine,
    map: &'a StateMap<'a>,
    /// The encodings of the abstract spec's initial states.
    initial: BTreeSet<Vec<u8>>,
    /// The abstract spec's fairness conditions, if they are to be checked.
    pub(super) conditions: Vec<Condition>,
    /// Whether any are, though none may be known yet.
    pub(super) is_fair: bool,
    met: &'a Mutex<BTreeMap<Step, Origin>>,
}

impl<'a> Refinement<'a> {
    pub(super) fn new(given: &'a Abstraction<'a>) -> Result<Self, Stop> {
        let machine = Machine::new(&given.spec, &Checks::of_behaviour(None))?;
        let mut initial = BTreeSet::new();
        machine.program.initial_states(&mut |state| {
            initial.insert(state.value().encoded());
            ControlFlow::Continue(())
        })?;
        machine.example()?;
        let mut refinement = Self {
            is_fair: given.with_fairness && !machine.info.fairness.is_empty(),
            machine,
            map: &*given.map,
            initial,
            conditions: Vec::new(),
            met: &given.met,
        };
        refinement.conditions = refinement.known_conditions()?;
        Ok(refinement)
    }

    fn known_conditions(&self) -> Result<Vec<Condition>, Stop> {
        if !self.is_fair {
            return Ok(Vec::new());
        }
        let met = self.met.lock().unwrap_or_else(PoisonError::into_inner);
        let labels = Vec::from_iter(
            met.iter()
                .map(|(step, origin)| Label::new(*origin, Some(step))),
        );
        Ok(conditions(
            &self.machine.example()?,
            &Vec::from_iter(&labels),
        ))
    }

    /// Whether the search has met values for `each` that it had no condition for.
    pub(crate) fn lacks_conditions(&self) -> Result<bool, Stop> {
        Ok(self.known_conditions()?.len() > self.conditions.len())
    }

    pub(crate) fn name(&self) -> &'static str {
        self.machine.info.name
    }

    /// A digest of the abstract spec's source and constants.
    pub(crate) fn digest(&self) -> u64 {
        xxh3_64_with_seed(
            &self.machine.spec.constants.encoded(),
            self.machine.info.digest,
        )
    }

    /// Whether a step from `old` maps to an abstract step or to no change. Without `old`, whether
    /// the state maps to an initial one.
    pub(super) fn allows(&self, old: Option<&dyn AnyValue>, state: &dyn AnyValue) -> bool {
        let old = old.map(self.map);
        let state = (self.map)(state);
        let Some(old) = old else {
            return self.initial.contains(&state.value().encoded());
        };
        let mut is_allowed = old == state;
        if !is_allowed {
            let listed = self.machine.each_move(&old, &mut |_, _, target| {
                is_allowed = target == state;
                break_if(is_allowed)
            });
            listed.unwrap_or_else(|fault| raise(fault));
        }
        is_allowed
    }

    /// The violation, if the abstract spec doesn't [allow](Self::allows) this step or start.
    pub(super) fn judge(
        &self,
        old: Option<&dyn AnyValue>,
        state: &dyn AnyValue,
    ) -> Option<Violation> {
        (!self.allows(old, state)).then(|| Violation::Unrefined {
            old: old.map(self.map),
            state: (self.map)(state),
        })
    }

    /// The abstract steps that change the image of `old` under the mapping. With `new`, they must
    /// also lead to the image of `new`.
    pub(super) fn moves(&self, old: &dyn AnyValue, new: Option<&dyn AnyValue>) -> Vec<Label> {
        let old = (self.map)(old);
        let new = new.map(self.map);
        let mut moves = Vec::new();
        if new.as_ref() != Some(&old) {
            let listed = self.machine.each_move(&old, &mut |origin, step, target| {
                if new.as_ref().is_none_or(|new| *new == target) {
                    moves.push(Label::new(origin, Some(&step)));
                }
                if new.is_none() && self.machine.info.names_steps {
                    let mut met = self.met.lock().unwrap_or_else(PoisonError::into_inner);
                    met.insert(step, origin);
                }
                ControlFlow::Continue(())
            });
            listed.unwrap_or_else(|fault| raise(fault));
        }
        moves
    }
}
