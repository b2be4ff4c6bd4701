//! Whether a spec implements a more abstract one, under a mapping of states.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::fairness::{Condition, conditions};
use super::report::{CheckError, Verdict};
use super::rules::{unprepared, verdict_of};
use crate::Model;
use crate::guard::fault::raise;
use crate::model::step::attempt::{Outcome, Select, attempt};
use crate::model::step::start::{initial_states, prepare};
use crate::model::step::stepper::Origin;
use crate::story::{self, Change};
use crate::value::codec::encoded;
use crate::value::comparison::same;
use crate::value::comparison::same_option;
use crate::value::datum::Datum;

/// An abstract spec and a mapping, as the user gave them.
pub(super) trait Abstraction<S> {
    fn prepare(&self) -> Result<Box<dyn Refinement<S> + '_>, Verdict>;
}

/// What an abstract spec says of the concrete states `S`. Its methods run spec code, and may panic.
pub(super) trait Refinement<S>: Sync {
    fn name(&self) -> &'static str;

    /// Of the abstract spec's source and constants.
    fn digest(&self) -> u64;

    fn is_initial(&self, state: &S) -> bool;

    /// Whether this maps to an abstract step, or to no change.
    fn allows(&self, old: &S, new: &S) -> bool;

    /// The abstract fairness, if it is an obligation.
    fn conditions(&self) -> &[Condition];

    /// The abstract steps that change the state that `old` maps to; with `new`, only those that
    /// lead to what it maps to.
    fn moves(&self, old: &S, new: Option<&S>) -> Vec<Origin>;

    fn variables(&self, state: &S) -> Vec<(String, Datum)>;

    fn changes(&self, old: &S, new: &S) -> Vec<Change>;
}

pub(super) struct Mapping<A, F> {
    pub(super) spec: A,
    pub(super) map: F,
    pub(super) with_fairness: bool,
}

struct Prepared<'a, A: Model, F> {
    env: A::Env,
    digest: u64,
    map: &'a F,
    /// The encodings of its initial states.
    initial: BTreeSet<Vec<u8>>,
    conditions: Vec<Condition>,
}

impl<S, A: Model, F: Fn(&S) -> A::State + Sync> Abstraction<S> for Mapping<A, F> {
    fn prepare(&self) -> Result<Box<dyn Refinement<S> + '_>, Verdict> {
        let env = prepare(&self.spec).map_err(|failure| unprepared(A::INFO, failure))?;
        let mut initial = BTreeSet::new();
        let mut collect = |state| {
            initial.insert(state);
            ControlFlow::Continue(())
        };
        initial_states::<A>(&env, &mut collect).map_err(verdict_of)?;
        let example = initial
            .first()
            .ok_or(Verdict::Error(CheckError::NoInitialState))?;
        let conditions = if self.with_fairness {
            conditions::<A>(example)
        } else {
            Vec::new()
        };
        Ok(Box::new(Prepared::<A, F> {
            env,
            digest: xxh3_64_with_seed(&encoded(&self.spec), A::INFO.digest),
            map: &self.map,
            initial: initial.iter().map(encoded).collect(),
            conditions,
        }))
    }
}

impl<A: Model, F> Prepared<'_, A, F> {
    /// Gives `visit` each abstract step that changes `old`, and its target, until it breaks.
    fn each_move(
        &self,
        old: &A::State,
        mut visit: impl FnMut(Origin, &A::State) -> ControlFlow<()>,
    ) {
        let tried = attempt::<A>(&self.env, old, Select::All, false, &mut |tried| match tried
            .outcome
        {
            Outcome::Reached(target) if !same(&target, old) => visit(tried.origin, &target),
            Outcome::Failed(fault) => raise(fault),
            _ => ControlFlow::Continue(()),
        });
        tried.unwrap_or_else(|fault| raise(fault));
    }
}

impl<S, A: Model, F: Fn(&S) -> A::State + Sync> Refinement<S> for Prepared<'_, A, F> {
    fn name(&self) -> &'static str {
        A::INFO.name
    }

    fn digest(&self) -> u64 {
        self.digest
    }

    fn is_initial(&self, state: &S) -> bool {
        self.initial.contains(&encoded(&(self.map)(state)))
    }

    fn allows(&self, old: &S, new: &S) -> bool {
        let (old, new) = ((self.map)(old), (self.map)(new));
        let mut is_allowed = same(&old, &new);
        if !is_allowed {
            self.each_move(&old, |_, target| {
                is_allowed = same(target, &new);
                if is_allowed {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        is_allowed
    }

    fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    fn moves(&self, old: &S, new: Option<&S>) -> Vec<Origin> {
        let (old, new, mut moves) = ((self.map)(old), new.map(self.map), Vec::new());
        if !same_option(new.as_ref(), Some(&old)) {
            self.each_move(&old, |origin, target| {
                moves.extend(
                    new.as_ref()
                        .is_none_or(|new| same(new, target))
                        .then_some(origin),
                );
                ControlFlow::Continue(())
            });
        }
        moves
    }

    fn variables(&self, state: &S) -> Vec<(String, Datum)> {
        story::variables::<A>(&(self.map)(state))
    }

    fn changes(&self, old: &S, new: &S) -> Vec<Change> {
        story::changes::<A>(&(self.map)(old), &(self.map)(new))
    }
}
