//! A spec as a sequential object.

use std::fmt::{self, Debug, Formatter};

use super::Object;
use crate::validate::outcomes;
use crate::{Limit, Matched, Matcher, Model, Value};

type Mapping<'a, M, Op, Ret> = dyn Fn(&Op, Option<&Ret>, &Matcher<M>) -> Matched + Sync + 'a;

/// A spec as an [`Object`]: a mapping, as for logs, says which steps an operation is.
///
/// If the mapping panics, or the spec does or breaks a property of its own, the check is
/// incomplete, and says so. The object's state is `None` until the first operation has chosen
/// among the spec's initial states.
pub struct SpecObject<'a, M: Model, Op, Ret> {
    spec: M,
    mapping: Box<Mapping<'a, M, Op, Ret>>,
}

impl<'a, M: Model, Op, Ret> SpecObject<'a, M, Op, Ret> {
    /// `mapping` gets an operation and its result, which is `None` if it is indeterminate.
    pub fn new(
        spec: M,
        mapping: impl Fn(&Op, Option<&Ret>, &Matcher<M>) -> Matched + Sync + 'a,
    ) -> Self {
        Self {
            spec,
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
        let mapping = |matcher: &Matcher<M>| (self.mapping)(op, ret, matcher);
        outcomes(&self.spec, state.as_ref(), mapping, |state| {
            next.push(Some(state))
        })
        .map_err(Limit::Step)
    }
}

impl<M: Model, Op, Ret> Debug for SpecObject<'_, M, Op, Ret> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpecObject")
            .field("spec", &self.spec)
            .finish_non_exhaustive()
    }
}
