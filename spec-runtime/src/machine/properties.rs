//! Evaluating properties.
//!
//! A search uses the unguarded methods, which unwind if spec code panics. [`Machine::judge`] guards
//! one property at a time, and so can say which panicked.

use super::{AnyValue, During, Machine, State, Violation};
use crate::control::Stop;
use crate::guard::fault::guard;
use crate::model::info::PropertyKind;

impl Machine {
    /// The first of these properties that is false. `old` must differ from `state`.
    #[inline]
    pub(crate) fn first_false(
        &self,
        properties: &[usize],
        old: Option<&dyn AnyValue>,
        state: &dyn AnyValue,
    ) -> Option<usize> {
        match properties {
            [] => None,
            _ => self.program.first_false(properties, old, state),
        }
    }

    /// The first invariant, or plain condition under `always`, that a state breaks, or else the
    /// `reachable` that is sought, if it holds.
    #[inline]
    pub(crate) fn broken_in(&self, state: &dyn AnyValue) -> Option<usize> {
        match self.first_false(&self.selection.invariants, None, state) {
            None if !self.claims.invariants.is_empty() => self.claims.broken_in(state),
            None => {
                (self.selection.sought).filter(|it| self.first_false(&[*it], None, state).is_none())
            }
            broken => broken,
        }
    }

    /// Whether the constraints allow `state`, and the step to it from a different state `old`.
    #[inline]
    pub(crate) fn admits(&self, old: Option<&dyn AnyValue>, state: &dyn AnyValue) -> bool {
        let constraints = match old {
            Some(_) => &self.selection.constraints,
            None => &self.selection.constraints[..self.selection.state_constraints],
        };
        self.first_false(constraints, old, state).is_none()
    }

    /// Whether a property applies to entering `state` from `old`, which is `None` for an initial
    /// state. A property of steps doesn't apply to a step that changes nothing.
    pub(crate) fn applies(&self, property: usize, old: Option<&State>, state: &State) -> bool {
        match self.info.properties[property].kind {
            PropertyKind::Invariant | PropertyKind::Reachable | PropertyKind::Constraint => true,
            PropertyKind::Transition | PropertyKind::StepConstraint => {
                old.is_some_and(|old| old != state)
            }
            PropertyKind::Temporal => false,
        }
    }

    /// The first of these properties that applies, and is false or panics.
    pub(crate) fn judge(
        &self,
        properties: &[usize],
        old: Option<&State>,
        state: &State,
    ) -> Result<Option<Violation>, Stop> {
        for &index in properties
            .iter()
            .filter(|it| self.applies(**it, old, state))
        {
            match guard(|| self.first_false(&[index], old.map(State::value), state.value())) {
                Ok(None) => {}
                Ok(Some(_)) => {
                    return Ok(Some(Violation::Property {
                        index,
                        reason: None,
                        why: None,
                    }));
                }
                Err(fault) => {
                    let during = During::Property(self.info.properties[index].name.to_owned());
                    return Violation::of_fault(during, fault).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// The first invariant or transition property that is violated on entering `state`.
    pub(crate) fn judge_safety(
        &self,
        old: Option<&State>,
        state: &State,
    ) -> Result<Option<Violation>, Stop> {
        self.judge(&self.selection.safety, old, state)
    }

    /// Finds the first of these initial states to break an invariant, by its position.
    pub(crate) fn first_unsafe<'a>(
        &self,
        states: impl IntoIterator<Item = &'a State>,
    ) -> Result<Option<(usize, Violation)>, Stop> {
        let judged = states
            .into_iter()
            .map(|state| self.judge_safety(None, state).transpose());
        let found = judged
            .enumerate()
            .find_map(|(position, it)| Some((position, it?)));
        found.map(|(position, it)| Ok((position, it?))).transpose()
    }

    /// The first of these properties that panics, whatever the others' values.
    pub(crate) fn first_panic(
        &self,
        properties: &[usize],
        old: Option<&State>,
        state: &State,
    ) -> Result<Option<Violation>, Stop> {
        for property in properties {
            if let panic @ Some(Violation::Panic { .. }) = self.judge(&[*property], old, state)? {
                return Ok(panic);
            }
        }
        Ok(None)
    }
}
