//! What a mapping talks to.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug, Formatter};
use std::panic::Location;

use super::explain::{Cause, Failure};
use super::point::Point;
use super::report::Problem;
use super::trail::{Call, Fork, Options, Reachable, Trail};
use super::walker::{Walker, Wanted};
use crate::Model;
use crate::model::step::attempt::{Attempt, Outcome};

/// What a mapping returns: whether this combination of its choices explains the event.
pub type Matched = Result<(), Mismatch>;

/// This combination of a mapping's choices doesn't explain the event. Pass it on with `?`.
#[derive(Debug, thiserror::Error)]
#[error("the event is not explained this way")]
pub struct Mismatch(());

/// A mapping's handle on the spec: it can read the state and take the spec's steps, never write.
///
/// Where a call has several outcomes, the mapping is run again for each, so it must depend only on
/// the event and on what these methods return. Once a call has failed, that run has failed,
/// whatever the mapping does with the result.
pub struct Matcher<M: Model> {
    pub(super) walker: Walker<M>,
    point: RefCell<Option<Point<M>>>,
    trail: RefCell<Trail<M>>,
    failed: Cell<bool>,
    /// How many calls this run has got past.
    calls: Cell<usize>,
    /// Only when explaining a rejection.
    failures: Option<RefCell<Vec<Failure<M>>>>,
}

impl<M: Model> Matcher<M> {
    /// A snapshot of the state, after the steps taken so far.
    pub fn state(&self) -> M::State {
        self.point().state().clone()
    }

    /// Takes this step. Its arguments must be among the action's choices.
    #[track_caller]
    pub fn step(&self, step: M::Step) -> Matched {
        let at = Location::caller();
        let call = Call {
            at,
            step: Some(step.clone()),
        };
        self.move_to_one_of(call, || self.needed(at, Wanted::Given(&step)))
    }

    /// Takes any one step that `filter` admits, for when an argument wasn't logged.
    #[track_caller]
    pub fn step_where(&self, filter: impl Fn(&M::Step) -> bool) -> Matched {
        let at = Location::caller();
        self.move_to_one_of(Call { at, step: None }, || {
            self.needed(at, Wanted::Where(&filter))
        })
    }

    /// Takes this step or doesn't, for one that may have happened unlogged just here.
    #[track_caller]
    pub fn maybe(&self, step: M::Step) -> Matched {
        let call = Call {
            at: Location::caller(),
            step: Some(step.clone()),
        };
        self.move_to_one_of(call, || {
            let mut points = self
                .walker
                .successors(&self.point(), Wanted::Given(&step), None);
            points.insert(0, self.point());
            points
        })
    }

    /// Takes any number of steps that `filter` admits: none at first, then more and more. It
    /// visits each state once.
    #[track_caller]
    pub fn repeat(&self, filter: impl Fn(&M::Step) -> bool) -> Matched {
        let call = Call {
            at: Location::caller(),
            step: None,
        };
        let open = || Options::Repeat(Box::new(Reachable::new(self.point())));
        let point = self.fork(call, open, |fork| match &mut fork.options {
            Options::Repeat(reachable) => reachable.get(fork.taken, &self.walker, &filter),
            _ => self.diverged(),
        })?;
        self.point.replace(Some(point));
        Ok(())
    }

    /// Any one of `choices`, for a value that wasn't logged. With none, it fails.
    #[track_caller]
    pub fn choose<T: Clone + 'static>(
        &self,
        choices: impl IntoIterator<Item = T>,
    ) -> Result<T, Mismatch> {
        let at = Location::caller();
        let open = || {
            let values: Vec<T> = choices
                .into_iter()
                .take_while(|_| self.walker.spend(1))
                .collect();
            let count = values.len();
            if count == 0 {
                self.note(|| Cause::NoValue(at));
            }
            Options::Values(Box::new(values), count)
        };
        self.fork(Call { at, step: None }, open, |fork| match &fork.options {
            Options::Values(values, _) => {
                let values = values
                    .downcast_ref::<Vec<T>>()
                    .or_else(|| self.diverged())?;
                values.get(fork.taken).cloned()
            }
            _ => self.diverged(),
        })
    }

    /// Fails unless `condition` holds. A rejection gives the line of this call.
    #[track_caller]
    pub fn require(&self, condition: bool) -> Matched {
        let at = Location::caller();
        self.demand(condition, || Cause::Require(at, None))
    }

    /// Fails unless the two are equal. A rejection gives the line of this call, and both values.
    #[track_caller]
    pub fn require_eq<S, L>(&self, spec_value: S, logged: L) -> Matched
    where
        S: PartialEq<L> + Debug,
        L: Debug,
    {
        let at = Location::caller();
        let values = || (format!("{spec_value:?}"), format!("{logged:?}"));
        self.demand(spec_value == logged, || Cause::Require(at, Some(values())))
    }
}

impl<M: Model> Matcher<M> {
    pub(super) fn new(walker: Walker<M>) -> Self {
        Self {
            walker,
            point: RefCell::new(None),
            trail: RefCell::new(Trail::new()),
            failed: Cell::new(false),
            calls: Cell::new(0),
            failures: None,
        }
    }

    /// A matcher that notes why each run fails.
    pub(super) fn explaining(walker: Walker<M>) -> Self {
        Self {
            failures: Some(RefCell::default()),
            ..Self::new(walker)
        }
    }

    pub(super) fn into_failures(self) -> Vec<Failure<M>> {
        self.failures.map(RefCell::into_inner).unwrap_or_default()
    }

    /// Runs a mapping once, with the choices of `trail`, and gives where that leads.
    pub(super) fn run(
        &self,
        from: Point<M>,
        trail: &mut Trail<M>,
        mapping: impl FnOnce(&Self) -> Matched,
    ) -> Option<Point<M>> {
        self.point.replace(Some(from));
        self.failed.set(false);
        self.calls.set(0);
        std::mem::swap(trail, &mut self.trail.borrow_mut());
        let matched = self.walker.in_mapping(|| mapping(self));
        std::mem::swap(trail, &mut self.trail.borrow_mut());
        if !trail.is_replayed() && !self.walker.is_spent() {
            return self.diverged();
        }
        self.point
            .take()
            .filter(|_| matches!(matched, Some(Ok(()))) && !self.failed.get())
    }

    /// Runs a mapping with each combination of its choices, while there is fuel.
    pub(super) fn run_all(
        &self,
        from: &Point<M>,
        mapping: impl Fn(&Self) -> Matched,
        mut reached: impl FnMut(Point<M>),
    ) {
        let mut trail = Trail::new();
        while self.walker.spend(1) {
            if let Some(point) = self.run(from.clone(), &mut trail, &mapping) {
                reached(point);
            }
            if !trail.advance() {
                break;
            }
        }
    }

    fn point(&self) -> Point<M> {
        self.point
            .borrow()
            .clone()
            .expect("a matcher is lent out only during a run")
    }

    /// The outcomes of a step that the event can't do without.
    fn needed(&self, at: &'static Location<'static>, wanted: Wanted<'_, M>) -> Vec<Point<M>> {
        let Some(failures) = &self.failures else {
            return self.walker.successors(&self.point(), wanted, None);
        };
        let refused = |Attempt {
                           step,
                           choices,
                           outcome,
                           ..
                       }| {
            if let Outcome::Refused(refusal, state) = outcome {
                self.note(|| Cause::Refused {
                    step,
                    choices,
                    refusal,
                    state,
                });
            }
        };
        let noted = failures.borrow().len();
        let points = self
            .walker
            .successors(&self.point(), wanted, Some(&refused));
        if points.is_empty() && failures.borrow().len() == noted {
            self.note(|| Cause::NoStep(at));
        }
        points
    }

    fn move_to_one_of(&self, call: Call<M>, points: impl FnOnce() -> Vec<Point<M>>) -> Matched {
        let open = || Options::Points(points());
        let point = self.fork(call, open, |fork| match &fork.options {
            Options::Points(points) => points.get(fork.taken).cloned(),
            _ => self.diverged(),
        })?;
        self.point.replace(Some(point));
        Ok(())
    }

    /// Picks this run's option at a call, whose options `open` gives the first time.
    fn fork<T>(
        &self,
        call: Call<M>,
        open: impl FnOnce() -> Options<M>,
        pick: impl FnOnce(&mut Fork<M>) -> Option<T>,
    ) -> Result<T, Mismatch> {
        if self.failed.get() || !self.walker.spend(1) {
            return self.settle(None);
        }
        let trail = self.trail.try_borrow_mut().ok();
        let mut trail = trail.expect("a filter or a list of choices can't take steps or choose");
        self.settle(
            trail
                .pass(call, open)
                .or_else(|| self.diverged())
                .and_then(pick),
        )
    }

    fn demand(&self, holds: bool, cause: impl FnOnce() -> Cause<M>) -> Matched {
        if !holds && !self.failed.get() {
            self.note(cause);
        }
        self.settle(holds.then_some(()))
    }

    /// Ends a call, making a failure stick.
    fn settle<T>(&self, result: Option<T>) -> Result<T, Mismatch> {
        self.failed.set(self.failed.get() || result.is_none());
        self.calls.set(self.calls.get() + 1);
        result.filter(|_| !self.failed.get()).ok_or(Mismatch(()))
    }

    fn note(&self, cause: impl FnOnce() -> Cause<M>) {
        if let Some(failures) = &self.failures {
            let failure = Failure {
                at: self.point(),
                calls: self.calls.get(),
                cause: cause(),
            };
            failures.borrow_mut().push(failure);
        }
    }

    fn diverged<T>(&self) -> Option<T> {
        self.walker.fail(Problem::NondeterministicMapping);
        None
    }
}

impl<M: Model> Debug for Matcher<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matcher")
            .field("state", &self.state())
            .finish_non_exhaustive()
    }
}
