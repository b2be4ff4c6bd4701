//! Runs a mapping, once for each combination of its choices, and answers its calls.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::panic::Location;
use std::rc::Rc;

use super::explain::{Cause, Failure};
use super::trail::{Call, Fork, Options, Reachable};
use super::{Comparison, Mapping, Matched, Mismatch, Point, Trail, Walker};
use crate::control::{CheckError, Stop};
use crate::machine::{AnyValue, Attempt, Outcome, Select, State, Step, break_if};
use crate::model::footprint::recording::{is_recording, note, record};
use crate::model::step::pattern::Pattern;

pub(crate) struct Session {
    pub(crate) walker: Walker,
    point: RefCell<Option<Point>>,
    trail: RefCell<Trail>,
    failed: Cell<bool>,
    /// How many calls the mapping has completed in this run.
    calls: Cell<usize>,
    /// Why each run failed. This is kept only when explaining a rejection.
    failures: Option<RefCell<Vec<Failure>>>,
}

/// Each method here implements the method of [`Matcher`](super::Matcher) with the same name.
impl Session {
    pub(super) fn state(&self) -> State {
        self.point().state().snapshot()
    }

    #[track_caller]
    pub(crate) fn step(&self, step: Step) -> Matched {
        let call = Call::here(Some(step.clone()));
        let at = call.at;
        self.move_to_one_of(call, || {
            self.needed(&|| Cause::NoStep(at), Select::Given(&step))
        })
    }

    #[track_caller]
    pub(super) fn step_where(&self, filter: &dyn Fn(&dyn AnyValue) -> bool) -> Matched {
        let call = Call::here(None);
        let at = call.at;
        self.move_to_one_of(call, || {
            self.needed(&|| Cause::NoStep(at), Select::Where(filter))
        })
    }

    #[track_caller]
    pub(super) fn maybe(&self, step: Step) -> Matched {
        self.move_to_one_of(Call::here(Some(step.clone())), || {
            let mut points = self
                .walker
                .successors(&self.point(), Select::Given(&step), None);
            points.insert(0, self.point());
            points
        })
    }

    #[track_caller]
    pub(super) fn repeat(&self, filter: &dyn Fn(&dyn AnyValue) -> bool) -> Matched {
        let open = || Options::Repeat(Box::new(Reachable::new(self.point())));
        let point = self.fork(Call::here(None), open, |fork| match &mut fork.options {
            Options::Repeat(reachable) => {
                reachable.get(fork.taken, &self.walker, Select::Where(filter))
            }
            _ => self.diverged(),
        })?;
        self.point.replace(Some(point));
        Ok(())
    }

    #[track_caller]
    pub(super) fn choose<T: Clone + 'static>(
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
        self.fork(Call::here(None), open, |fork| match &fork.options {
            Options::Values(values, _) => {
                let values = values
                    .downcast_ref::<Vec<T>>()
                    .or_else(|| self.diverged())?;
                values.get(fork.taken).cloned()
            }
            _ => self.diverged(),
        })
    }

    /// `values` returns the two values that were compared, if there were any.
    #[track_caller]
    pub(super) fn require(
        &self,
        holds: bool,
        values: &dyn Fn() -> Option<(String, String)>,
    ) -> Matched {
        let at = Location::caller();
        if !holds && !self.failed.get() {
            self.note(|| Cause::Require(at, values()));
        }
        self.settle(holds.then_some(()))
    }
}

/// These methods are for the mapping of step logs, which knows more than a user's can say.
impl Session {
    /// Takes any one step that fits the pattern.
    #[track_caller]
    pub(crate) fn step_like(&self, pattern: &Pattern) -> Matched {
        let unfitting = |refusal| {
            let spec = self.walker.machine.info;
            Cause::Unfitting(spec.steps[pattern.kind].full_name(spec), refusal)
        };
        let refused = |refusal| self.note(|| unfitting(Some(refusal)));
        self.move_to_one_of(Call::here(None), || {
            self.needed(&|| unfitting(None), Select::Like(pattern, &refused))
        })
    }

    /// Fails if `compare` reports a part of the state that differs. It notes its own reads, and
    /// should stop at the first such part unless it is told to go on.
    pub(crate) fn require_same(
        &self,
        compare: impl FnOnce(&State, &mut dyn FnMut(Comparison) -> ControlFlow<()>),
    ) -> Matched {
        let mut is_same = true;
        compare(self.point().state(), &mut |comparison| {
            is_same = false;
            self.note(|| Cause::Differs(comparison));
            break_if(self.failures.is_none())
        });
        self.settle(is_same.then_some(()))
    }

    /// Ends the run with an error, or notes a limit that keeps its search from being a proof.
    pub(crate) fn report(&self, stop: Stop) -> Mismatch {
        self.walker.note(stop);
        Mismatch(())
    }
}

impl Session {
    /// With `explains`, the session records why each run fails.
    pub(crate) fn new(walker: Walker, explains: bool) -> Rc<Self> {
        Rc::new(Self {
            walker,
            point: RefCell::new(None),
            trail: RefCell::new(Trail::default()),
            failed: Cell::new(false),
            calls: Cell::new(0),
            failures: explains.then(RefCell::default),
        })
    }

    pub(super) fn take_failures(&self) -> Vec<Failure> {
        self.failures
            .as_ref()
            .map(RefCell::take)
            .unwrap_or_default()
    }

    /// Runs a mapping once, with the choices of `trail`, and returns the point that it reaches.
    pub(crate) fn run(
        self: &Rc<Self>,
        from: Point,
        trail: &mut Trail,
        mapping: &Mapping<'_>,
    ) -> Option<Point> {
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
        self: &Rc<Self>,
        from: &Point,
        mapping: &Mapping<'_>,
        mut reached: impl FnMut(Point),
    ) {
        let mut trail = Trail::default();
        while self.walker.spend(1) {
            if let Some(point) = self.run(from.clone(), &mut trail, mapping) {
                reached(point);
            }
            if !trail.advance() {
                break;
            }
        }
    }

    fn point(&self) -> Point {
        self.point
            .borrow()
            .clone()
            .expect("a session is lent out only during a run")
    }

    /// The outcomes of a step that the event requires. When explaining, it records each refusal,
    /// or else that nothing was on offer.
    fn needed(&self, nothing: &dyn Fn() -> Cause, select: Select<'_>) -> Vec<Point> {
        let Some(failures) = &self.failures else {
            return self.walker.successors(&self.point(), select, None);
        };
        let refused = |attempt: Attempt| {
            let Attempt {
                step,
                choices,
                outcome,
                ..
            } = attempt;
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
            .successors(&self.point(), select, Some(&refused));
        // A step that reached a limit was on offer, although it has no outcome and no refusal.
        let is_limited = self.walker.notes.borrow().limit.is_some();
        if points.is_empty() && failures.borrow().len() == noted && !is_limited {
            self.note(nothing);
        }
        points
    }

    fn move_to_one_of(&self, call: Call, points: impl FnOnce() -> Vec<Point>) -> Matched {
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
        call: Call,
        open: impl FnOnce() -> Options,
        pick: impl FnOnce(&mut Fork) -> Option<T>,
    ) -> Result<T, Mismatch> {
        if self.failed.get() || !self.walker.spend(1) {
            return self.settle(None);
        }
        let trail = self.trail.try_borrow_mut().ok();
        let mut trail = trail.expect("a filter or a list of choices can't take steps or choose");
        let choose = || {
            trail
                .pass(call, open)
                .or_else(|| self.diverged())
                .and_then(pick)
        };
        if !is_recording() {
            return self.settle(choose());
        }
        // Options are worked out once, but every run that picks from them depends on that work.
        let (picked, footprint) = record(choose);
        if let Some(fork) = trail.latest() {
            fork.footprint.add(&footprint);
            note(&fork.footprint);
        }
        self.settle(picked)
    }

    /// Ends a call. Once a call has failed, all later calls of the run fail too.
    fn settle<T>(&self, result: Option<T>) -> Result<T, Mismatch> {
        self.failed.set(self.failed.get() || result.is_none());
        self.calls.set(self.calls.get() + 1);
        result.filter(|_| !self.failed.get()).ok_or(Mismatch(()))
    }

    fn note(&self, cause: impl FnOnce() -> Cause) {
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
        self.walker.note(CheckError::NondeterministicMapping.into());
        None
    }
}
