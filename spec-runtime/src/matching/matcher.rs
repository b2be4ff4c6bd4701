//! A mapping's handle on the spec. It is compiled for each spec, so it only converts types.

use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::rc::Rc;

use super::Session;
use crate::Model;
use crate::machine::Step;
use crate::text::Debugged;

/// What a mapping returns: whether this combination of its choices explains the event.
pub type Matched = Result<(), Mismatch>;

/// This combination of a mapping's choices doesn't explain the event. Pass it on with `?`.
#[derive(Debug, thiserror::Error)]
#[error("the event is not explained this way")]
pub struct Mismatch(pub(super) ());

/// A mapping's handle on the spec: it can read the state and take the spec's steps, never write.
///
/// Where a call has several outcomes, the mapping is run again for each, so it must depend only on
/// the event and on what these methods return. Once a call has failed, that run has failed,
/// whatever the mapping does with the result.
pub struct Matcher<M: Model> {
    session: Rc<Session>,
    spec: PhantomData<fn() -> M>,
}

impl<M: Model> Matcher<M> {
    pub(crate) fn new(session: &Rc<Session>) -> Self {
        Self {
            session: Rc::clone(session),
            spec: PhantomData,
        }
    }

    pub(crate) fn session(&self) -> &Session {
        &self.session
    }

    /// A snapshot of the state, after the steps taken so far.
    pub fn state(&self) -> M::State {
        self.session.state().typed()
    }

    /// Takes this step. Its arguments must be among the action's choices.
    #[track_caller]
    pub fn step(&self, step: M::Step) -> Matched {
        self.session.step(Step::new::<M>(step))
    }

    /// Takes any one step that `filter` admits, for when an argument wasn't logged.
    #[track_caller]
    pub fn step_where(&self, filter: impl Fn(&M::Step) -> bool) -> Matched {
        self.session.step_where(&|step| filter(step.typed()))
    }

    /// Takes this step or doesn't, for a step that may have happened here without being logged.
    #[track_caller]
    pub fn maybe(&self, step: M::Step) -> Matched {
        self.session.maybe(Step::new::<M>(step))
    }

    /// Takes any number of steps that `filter` admits: none at first, then more and more. It
    /// visits each state once.
    #[track_caller]
    pub fn repeat(&self, filter: impl Fn(&M::Step) -> bool) -> Matched {
        self.session.repeat(&|step| filter(step.typed()))
    }

    /// Any one of `choices`, for a value that wasn't logged. With none, it fails.
    #[track_caller]
    pub fn choose<T: Clone + 'static>(
        &self,
        choices: impl IntoIterator<Item = T>,
    ) -> Result<T, Mismatch> {
        self.session.choose(choices)
    }

    /// Fails unless `condition` holds. A rejection gives the line of this call and, if the source
    /// file is at hand, the condition's text.
    #[track_caller]
    pub fn require(&self, condition: bool) -> Matched {
        self.session.require(condition, &|| None)
    }

    /// Fails unless the two are equal. A rejection gives the call as [`require`](Self::require)
    /// does, and the parts of the values' `Debug` forms that differ.
    #[track_caller]
    pub fn require_eq<S, L>(&self, spec_value: S, logged: L) -> Matched
    where
        S: PartialEq<L> + Debug,
        L: Debug,
    {
        let values = || {
            Some((
                Debugged(&spec_value).to_string(),
                Debugged(&logged).to_string(),
            ))
        };
        self.session.require(spec_value == logged, &values)
    }
}

impl<M: Model> Debug for Matcher<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matcher")
            .field("state", &self.state())
            .finish_non_exhaustive()
    }
}
