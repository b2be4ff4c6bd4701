//! Whether a spec implements a more abstract one, under a mapping of states.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::control::Stop;
use crate::guard::fault::raise;
use crate::machine::fairness::{Condition, conditions};
use crate::machine::{AnyValue, Checks, Machine, Spec, State, Violation, break_if};
use crate::model::step::stepper::Origin;

type StateMap<'a> = dyn Fn(&dyn AnyValue) -> State + Sync + 'a;

/// An abstract spec and a mapping, as the user gave them.
pub(crate) struct Abstraction<'a> {
    pub(crate) spec: Spec,
    pub(crate) map: Box<StateMap<'a>>,
    pub(crate) with_fairness: bool,
}

/// What an abstract spec says of concrete states. Its methods run spec code, and may panic.
pub(crate) struct Refinement<'a> {
    machine: Machine,
    map: &'a StateMap<'a>,
    /// The encodings of the abstract spec's initial states.
    initial: BTreeSet<Vec<u8>>,
    /// The abstract spec's fairness conditions, if they are to be checked.
    pub(super) conditions: Vec<Condition>,
}

impl<'a> Refinement<'a> {
    pub(super) fn new(given: &'a Abstraction<'a>) -> Result<Self, Stop> {
        let machine = Machine::new(&given.spec, &Checks::of_behaviour(None))?;
        let mut initial = BTreeSet::new();
        machine.program.initial_states(&mut |state| {
            initial.insert(state.value().encoded());
            ControlFlow::Continue(())
        })?;
        let example = machine.example()?;
        Ok(Self {
            machine,
            map: &*given.map,
            initial,
            conditions: match given.with_fairness {
                true => conditions(&example),
                false => Vec::new(),
            },
        })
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
    pub(super) fn moves(&self, old: &dyn AnyValue, new: Option<&dyn AnyValue>) -> Vec<Origin> {
        let old = (self.map)(old);
        let new = new.map(self.map);
        let mut moves = Vec::new();
        if new.as_ref() != Some(&old) {
            let listed = self.machine.each_move(&old, &mut |origin, _, target| {
                moves.extend(
                    new.as_ref()
                        .is_none_or(|new| *new == target)
                        .then_some(origin),
                );
                ControlFlow::Continue(())
            });
            listed.unwrap_or_else(|fault| raise(fault));
        }
        moves
    }
}
