//! Whether a spec implements a more abstract one, under a mapping of states.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Model;
use crate::control::Stop;
use crate::guard::fault::{guard, raise};
use crate::machine::fairness::{Condition, Label, conditions};
use crate::machine::{
    AnyValue, Checks, During, Machine, Select, Spec, State, Step, Transition, Unrefined, Violation,
    break_if, changes,
};
use crate::model::step::stepper::Origin;

/// How many of the abstract steps that lead elsewhere a report shows.
const MAX_NEAREST_MOVES: usize = 4;

type StateMap<'a> = dyn Fn(&dyn AnyValue) -> State + Sync + 'a;

/// An abstract spec and a mapping, as the user gave them.
pub(crate) struct Abstraction<'a> {
    pub(crate) spec: Spec,
    pub(crate) map: Box<StateMap<'a>>,
    pub(crate) with_fairness: bool,
    /// The abstract steps that searches have met, if the spec is fair for `each` of some arguments.
    pub(crate) met: Mutex<BTreeMap<Step, Origin>>,
}

impl<'a> Abstraction<'a> {
    pub(crate) fn new<M: Model, A: Model>(
        spec: &A,
        map: impl Fn(&M::State) -> A::State + Sync + 'a,
        with_fairness: bool,
    ) -> Self {
        Self {
            spec: Spec::of(spec),
            map: Box::new(move |state| State::new::<A>(map(state.typed()))),
            with_fairness,
            met: Mutex::default(),
        }
    }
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
    pub(crate) fn new(given: &'a Abstraction<'a>) -> Result<Self, Stop> {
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

    /// The violation on entering `state`, which may be a panic of the mapping or the abstract spec.
    pub(crate) fn judge(
        &self,
        old: Option<&State>,
        state: &State,
    ) -> Result<Option<Violation>, Stop> {
        in_refinement(|| self.violation(old.map(State::value), state.value()))
    }

    /// The violation, if the abstract spec doesn't [allow](Self::allows) this step or start.
    fn violation(&self, old: Option<&dyn AnyValue>, state: &dyn AnyValue) -> Option<Violation> {
        if self.allows(old, state) {
            return None;
        }
        let mut unrefined = Unrefined {
            old: old.map(self.map),
            state: (self.map)(state),
            waits: Vec::new(),
            others: Vec::new(),
        };
        if let Some(old) = &unrefined.old {
            if let Ok(Ok(blocked)) = self.machine.blocked(old, Select::All) {
                unrefined.waits = self.machine.waits(old, blocked);
            }
            unrefined.others = self.nearest_moves(old, &unrefined.state);
        }
        Some(Violation::Unrefined(Box::new(unrefined)))
    }

    /// The abstract steps from `old` whose targets differ least from `wanted`.
    fn nearest_moves(&self, old: &State, wanted: &State) -> Vec<Transition> {
        let mut moves = Vec::new();
        let _ = self.machine.each_move(old, &mut |_, step, target| {
            moves.push((
                changes(&target, wanted).len(),
                Transition::new(step, target),
            ));
            moves.sort_by_key(|(distance, _)| *distance);
            moves.truncate(MAX_NEAREST_MOVES);
            ControlFlow::Continue(())
        });
        moves.into_iter().map(|(_, it)| it).collect()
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

pub(super) fn in_refinement(
    code: impl FnOnce() -> Option<Violation>,
) -> Result<Option<Violation>, Stop> {
    guard(code).or_else(|fault| Violation::of_fault(During::Refinement, fault).map(Some))
}
