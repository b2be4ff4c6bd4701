//! The spec as a driver needs it: where to start, and which steps can be asked for.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64;

use super::report::{Halt, panic_of};
use crate::Model;
use crate::guard::fault::guard;
use crate::model::info::PropertyKind;
use crate::model::step::attempt::{Outcome, Select, attempt};
use crate::model::step::start::initial_states;
use crate::story::step_name;
use crate::validate::follow::Follower;
use crate::validate::report::{BreachKind, Problem};
use crate::value::Repr;
use crate::value::codec::encoded;
use crate::value::comparison::same;
use crate::value::comparison::sort_distinct;

const MAX_INITIAL_STATES: usize = 1_000_000;

pub(super) struct Course<M: Model> {
    pub(super) follower: Follower<M>,
    /// Distinct, and never empty.
    pub(super) initial: Vec<M::State>,
}

/// The steps that a state enables, each with its distinct outcomes; or else spec code that panics.
pub(super) type Offers<M> =
    Result<BTreeMap<<M as Model>::Step, Vec<<M as Model>::State>>, BreachKind>;

/// Whether the spec's constraints apply. They bound exploration, so a replay ignores them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bounds {
    Constraints,
    None,
}

impl<M: Model> Course<M> {
    pub(super) fn new(spec: &M, only: Option<&[String]>, bounds: Bounds) -> Result<Self, Halt> {
        let mut course = Self {
            follower: Follower::new(spec, only)?,
            initial: Vec::new(),
        };
        let mut initial = Vec::new();
        let mut keep = |state| {
            if bounds == Bounds::None || course.broken_constraint(None, &state).is_none() {
                initial.push(state);
            }
            if initial.len() > MAX_INITIAL_STATES {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        initial_states::<M>(&course.follower.env, &mut keep).map_err(Problem::Setup)?;
        match initial.len() {
            0 => return Err(Problem::NoInitialState { filtered: false }.into()),
            count if count > MAX_INITIAL_STATES => {
                return Err(Halt::InitialStates(MAX_INITIAL_STATES));
            }
            _ => {}
        }
        sort_distinct(&mut initial);
        course.initial = initial;
        Ok(course)
    }

    pub(super) fn offers(&self, state: &M::State, bounds: Bounds) -> Result<Offers<M>, Halt> {
        let (mut offers, mut failed) = (BTreeMap::<_, Vec<_>>::new(), None);
        let tried = attempt::<M>(
            &self.follower.env,
            state,
            Select::All,
            false,
            &mut |tried| {
                let verdict = match &tried.outcome {
                    Outcome::Reached(_) if bounds == Bounds::None => Ok(None),
                    Outcome::Reached(target) => {
                        guard(|| self.broken_constraint(Some(state), target))
                    }
                    Outcome::Failed(fault) => Err(fault.clone()),
                    Outcome::Refused(..) => return ControlFlow::Continue(()),
                };
                match (verdict, tried.outcome) {
                    (Err(fault), _) => failed = Some((Some(step_name::<M>(&tried.step)), fault)),
                    (Ok(None), Outcome::Reached(target)) => {
                        offers.entry(tried.step).or_default().push(target)
                    }
                    _ => {}
                }
                if failed.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        offers.values_mut().for_each(sort_distinct);
        match failed.or(tried.err().map(|fault| (None, fault))) {
            None => Ok(Ok(offers)),
            Some((step, fault)) => Ok(Err(BreachKind::StepPanic(step, panic_of(fault)?))),
        }
    }

    /// Runs spec code, and so may panic.
    fn broken_constraint(&self, old: Option<&M::State>, state: &M::State) -> Option<usize> {
        let is_broken = |index: &usize| {
            let before = match (M::INFO.properties[*index].kind, old) {
                (PropertyKind::Constraint, _) => state,
                (PropertyKind::StepConstraint, Some(old)) if !same(old, state) => old,
                _ => return false,
            };
            !M::test(&self.follower.env, *index, before, state)
        };
        (0..M::INFO.properties.len()).find(is_broken)
    }
}

/// For counting what has been seen, where a collision costs only a little guidance.
pub(super) fn digest(value: &impl Repr) -> u64 {
    xxh3_64(&encoded(value))
}
