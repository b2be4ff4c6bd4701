//! What generated code asks about the steps that a spec names.

use std::any::Any;
use std::ops::{ControlFlow, Range};

use super::attempt::{Attempt, Outcome, Select, attempt};
use crate::Model;
use crate::guard::fault::raise;
use crate::model::footprint::Tracer;
use crate::model::footprint::recording::record_reads;
use crate::value::Repr;
use crate::value::comparison::same;

/// The argument of `enabled!` or `taken!`.
pub enum Steps<'a, M: Model, Id> {
    /// The steps of these kinds, by the instance with this id if there is one.
    Kinds(Range<usize>, Option<&'a Id>),
    /// Just this step.
    One(&'a M::Step),
}

impl<'a, M: Model> Steps<'a, M, ()> {
    /// The steps of these kinds, by any instance.
    pub fn of_kinds(kinds: Range<usize>) -> Self {
        Self::Kinds(kinds, None)
    }

    /// Just this step.
    pub fn one(step: &'a M::Step) -> Self {
        Self::One(step)
    }
}

/// `enabled!`: whether one of the steps has a path that doesn't block.
pub fn enabled<M: Model, T: Tracer>(
    env: &M::Env,
    state: &M::State,
    steps: Steps<'_, M, impl Repr>,
) -> bool {
    let select = match steps {
        Steps::Kinds(kinds, me) => Select::Kinds(kinds, me.map(|me| me as &dyn Any)),
        Steps::One(step) => Select::Given(step),
    };
    let mut found = false;
    let mut observer = |attempt: Attempt<M::Step, M::State>| {
        if let Outcome::Failed(fault) = attempt.outcome {
            raise(fault);
        }
        found = true;
        ControlFlow::Break(())
    };
    let run = || attempt::<M, T>(env, state, select, false, &mut observer);
    let tried = if T::RECORDS { record_reads(run) } else { run() };
    tried.unwrap_or_else(|fault| raise(fault));
    found
}

/// `taken!`: whether `next`, the step that changes the state next, is one of the steps.
pub fn taken<M: Model>(next: Option<&M::Step>, steps: Steps<'_, M, impl Repr>) -> bool {
    next.is_some_and(|next| match steps {
        Steps::Kinds(kinds, me) => {
            let (kind, id) = M::locate(next);
            let is_by = |me| {
                id.and_then(<dyn Any>::downcast_ref)
                    .is_some_and(|id| same(id, me))
            };
            kinds.contains(&kind) && me.is_none_or(is_by)
        }
        Steps::One(step) => same(next, step),
    })
}

/// What an action's name means in Rust, if no function from outside the spec has that name.
#[derive(Debug)]
pub struct NoFunction;

impl NoFunction {
    /// The action. An inherent method wins over [`FunctionOr`]'s.
    #[inline(always)]
    pub fn function_or<A>(self, action: A) -> A {
        action
    }
}

/// A function from outside the spec that is named like an action.
pub trait FunctionOr: Sized {
    /// The function.
    #[inline(always)]
    fn function_or<A>(self, _action: A) -> Self {
        self
    }
}

impl<F> FunctionOr for F {}
