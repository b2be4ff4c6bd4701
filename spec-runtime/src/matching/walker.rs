//! Takes a spec's steps for one search: checks properties, counts the work, and notes whatever
//! keeps the search from being a proof.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::Retention;
use super::{Point, Witness};
use crate::control::{Budget, CheckError, Limit, Stop, current_budget};
use crate::guard::fault::{Fault, guard};
use crate::machine::{
    AnyValue, Attempt, During, Machine, Outcome, Select, State, Violation, break_if,
};
use crate::model::footprint::recording::is_recording;
use crate::tables::SmallSet;

/// Hashing this much of a state counts as one unit of work, so that the fuel still bounds the
/// time when hidden steps make the state grow.
const BYTES_PER_UNIT: usize = 1024;

/// Offering this many steps to a filter counts as one unit of work, for the same reason.
const OFFERS_PER_UNIT: u64 = 64;

/// How much work is done between two measurements of memory, each of which reads files.
const UNITS_PER_WEIGHING: u64 = 8192;

/// What to do with a behaviour that breaks a property.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Violations {
    Avoid,
    /// Avoids it at the events before this one, and follows it from there on.
    AvoidBefore(usize),
    /// Avoids it at this event alone.
    AvoidAt(usize),
    Follow,
}

pub(crate) struct Walker {
    pub(super) machine: Arc<Machine>,
    /// The machine that takes the steps while a footprint is being recorded.
    traced: Option<Arc<Machine>>,
    /// The units of work until memory is next measured, if this walker measures it.
    until_weighing: Cell<Option<u64>>,
    budget: Option<Arc<Budget>>,
    violations: Violations,
    /// What the behaviours that it starts retain.
    pub(crate) retention: Option<&'static Retention>,
    /// The event that steps are being taken for.
    pub(crate) event: Cell<usize>,
    /// Each event's index in its log, if the search is of only a window.
    pub(crate) labels: Vec<usize>,
    /// The units of work that are left, or `None` once they have run out. Unlike the run's budget,
    /// they give the same verdict on any machine.
    fuel: Cell<Option<u64>>,
    pub(crate) notes: RefCell<Notes>,
    encoding: RefCell<Vec<u8>>,
}

#[derive(Default)]
pub(crate) struct Notes {
    /// Why the run must end at once.
    pub(crate) stop: Option<Stop>,
    /// Why some behaviour may have been missed.
    pub(crate) limit: Option<Limit>,
    pub(crate) avoided_violation: bool,
    /// A step that panicked, and so left no state to go on from.
    pub(crate) panic: Option<Rc<Witness>>,
}

impl Walker {
    pub(crate) fn new(machine: &Arc<Machine>, violations: Violations, fuel: u64) -> Self {
        Self {
            machine: Arc::clone(machine),
            traced: None,
            until_weighing: Cell::new(None),
            budget: current_budget(),
            violations,
            retention: None,
            event: Cell::new(0),
            labels: Vec::new(),
            fuel: Cell::new(Some(fuel)),
            notes: RefCell::default(),
            encoding: RefCell::default(),
        }
    }

    /// Lets steps report their footprints. A property counts as read only where it is broken.
    pub(crate) fn trace_with(&mut self, traced: &Arc<Machine>) {
        self.traced = Some(Arc::clone(traced));
    }

    pub(crate) fn traced(&self) -> Option<&Arc<Machine>> {
        self.traced.as_ref()
    }

    /// Follows violations at all other events, even if it was to avoid them.
    pub(crate) fn avoid_only_at(&mut self, event: usize) {
        self.violations = match self.violations {
            Violations::Avoid => Violations::AvoidAt(event),
            _ => Violations::Follow,
        };
    }

    /// Ends the run once the process has grown by more than the run's memory limit.
    pub(crate) fn limit_memory(&mut self) {
        self.until_weighing.set(Some(UNITS_PER_WEIGHING));
    }

    /// Lifts the time limit, so that a verdict that was reached in time can still be explained.
    pub(super) fn ignore_the_clock(&mut self) {
        self.budget = None;
    }

    /// Counts work, and says whether there was fuel and time for it.
    pub(crate) fn spend(&self, units: u64) -> bool {
        self.fuel
            .set(self.fuel.get().and_then(|fuel| fuel.checked_sub(units)));
        if let Some(budget) = &self.budget
            && let Err(limit) = budget.check().and_then(|()| self.weigh(budget, units))
        {
            self.halt(limit.into());
        }
        !self.is_spent()
    }

    fn weigh(&self, budget: &Budget, units: u64) -> Result<(), Limit> {
        let Some(until) = self.until_weighing.get() else {
            return Ok(());
        };
        let left = until.checked_sub(units);
        self.until_weighing.set(left.or(Some(UNITS_PER_WEIGHING)));
        left.map_or_else(|| budget.check_growth(), |_| Ok(()))
    }

    /// The units of work that are left.
    pub(crate) fn fuel(&self) -> u64 {
        self.fuel.get().unwrap_or(0)
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.fuel.get().is_none()
    }

    /// Resets the fuel, unless it has run out: alternatives may then have been dropped already.
    pub(crate) fn refuel(&self, fuel: u64) {
        self.fuel.set(self.fuel.get().map(|_| fuel));
    }

    /// A limit within one step leaves the other steps to be tried. Anything else ends the run.
    pub(super) fn note(&self, stop: Stop) {
        match stop {
            Stop::Limit(limit @ (Limit::Step(_) | Limit::Memory(_))) => {
                self.notes.borrow_mut().limit.get_or_insert(limit);
            }
            stop => self.halt(stop),
        }
    }

    fn halt(&self, stop: Stop) {
        self.notes.borrow_mut().stop.get_or_insert(stop);
        self.fuel.set(None);
    }

    /// Runs `code`, in which a panic of the mapping only fails its run. That suits a search that
    /// proves nothing, and may try states that no behaviour reaches.
    pub(crate) fn forgiving<T>(&self, code: impl FnOnce() -> T) -> T {
        let fuel = self.fuel.get();
        let result = code();
        let is_panic = |stop: &mut Stop| matches!(stop, Stop::Error(CheckError::MappingPanic(_)));
        if self.notes.borrow_mut().stop.take_if(is_panic).is_some() {
            self.fuel.set(fuel.and_then(|fuel| fuel.checked_sub(1)));
        }
        result
    }

    /// The index in its log of the event that steps are being taken for.
    pub(crate) fn label(&self) -> usize {
        let event = self.event.get();
        self.labels.get(event).copied().unwrap_or(event)
    }

    /// Identifies a state together with a position in the log.
    pub(crate) fn fingerprint(&self, position: &[usize], state: &State) -> u128 {
        let mut bytes = self.encoding.borrow_mut();
        bytes.clear();
        bytes.extend(position.iter().flat_map(|index| index.to_le_bytes()));
        state.summarise(&mut bytes);
        self.spend((bytes.len() / BYTES_PER_UNIT) as u64);
        xxh3_128(&bytes)
    }

    /// The behaviour that begins in `state`, unless it has a violation that is to be avoided.
    pub(crate) fn start(&self, state: State) -> Option<Point> {
        let mut point = Point::start(state).retaining(self.retention);
        point.reached = Some(SmallSet::default());
        self.checked(None, point)
    }

    /// The behaviours that extend `from` by one selected step. `refused`, if given, is called with
    /// each path that blocks.
    pub(crate) fn successors(
        &self,
        from: &Point,
        select: Select<'_>,
        refused: Option<&dyn Fn(Attempt)>,
    ) -> Vec<Point> {
        let (admits, offers);
        let select = match select {
            Select::Where(filter) => {
                offers = Cell::new(0_u64);
                let offers = &offers;
                admits = move |step: &dyn AnyValue| {
                    offers.set(offers.get() + 1);
                    if offers.get().is_multiple_of(OFFERS_PER_UNIT) {
                        self.spend(1);
                    }
                    self.in_mapping(|| filter(step)) == Some(true)
                };
                Select::Where(&admits)
            }
            other => other,
        };
        let mut points = Vec::<Point>::new();
        let mut observe = |attempt: Attempt| {
            match attempt.outcome {
                Outcome::Reached(state) => {
                    if points.last().is_none_or(|last| *last.state() != state) {
                        let point = from.then(attempt.step, attempt.arms, self.label(), state);
                        points.extend(self.checked(Some(from.state()), point));
                    }
                }
                Outcome::Failed(fault) => {
                    self.step_failed(from, During::Step(attempt.step, attempt.choices), fault);
                }
                Outcome::Refused(..) => {
                    if let Some(tell) = refused {
                        tell(attempt);
                    }
                }
            }
            break_if(!self.spend(1))
        };
        let program = &self.recorded().unwrap_or(&self.machine).program;
        let tried = program.attempt(from.state(), select, refused.is_some(), &mut observe);
        match (tried, select) {
            (Ok(()), _) => {}
            (Err(fault), Select::Given(step)) => {
                self.step_failed(from, During::Step(step.clone(), Vec::new()), fault);
            }
            (Err(fault), _) => {
                if let Fault::Panic(panic) = &fault {
                    let cause = format!(
                        "some steps went untried, because {}",
                        During::Choices.panicked(panic)
                    );
                    self.note(Limit::Step(cause).into());
                }
                self.step_failed(from, During::Choices, fault);
            }
        }
        points
    }

    fn recorded(&self) -> Option<&Arc<Machine>> {
        self.traced().filter(|_| is_recording())
    }

    /// Runs the user's own code, where a panic is an error and never a mismatch.
    pub(super) fn in_mapping<T>(&self, code: impl FnOnce() -> T) -> Option<T> {
        guard(code)
            .map_err(|fault| self.note(mapping_failure(fault)))
            .ok()
    }

    fn step_failed(&self, from: &Point, during: During, fault: Fault) {
        match Violation::of_fault(during, fault) {
            Err(stop) => self.note(stop),
            Ok(violation) => {
                let (at, event) = (from.clone(), Some(self.event.get()));
                let witness = || {
                    Rc::new(Witness {
                        at,
                        event,
                        violation,
                    })
                };
                self.notes.borrow_mut().panic.get_or_insert_with(witness);
            }
        }
    }

    /// Tests the properties on a behaviour's newest state, and on the step to it from `old`.
    fn checked(&self, old: Option<&State>, mut point: Point) -> Option<Point> {
        if point.witness.is_some() {
            return Some(point);
        }
        point.note_reachables(&self.machine);
        let judged = self.machine.judge_safety(old, point.state());
        let Some(violation) = judged.map_err(|stop| self.note(stop)).ok()? else {
            return Some(point);
        };
        let is_avoided = match self.violations {
            Violations::Avoid => true,
            Violations::AvoidBefore(event) => self.event.get() < event,
            Violations::AvoidAt(event) => self.event.get() == event,
            Violations::Follow => false,
        };
        if is_avoided {
            if let Some(traced) = self.recorded() {
                let properties = match &violation {
                    Violation::Property { index, .. } => std::slice::from_ref(index),
                    _ => &traced.selection.safety,
                };
                let judged = traced.judge(properties, old, point.state());
                judged.map_err(|stop| self.note(stop)).ok()?;
            }
            self.notes.borrow_mut().avoided_violation = true;
            return None;
        }
        point.witness = Some(Rc::new(Witness {
            at: point.clone(),
            event: old.map(|_| self.event.get()),
            violation,
        }));
        Some(point)
    }
}

/// Converts a fault in the user's mapping into the reason for ending the run.
pub(crate) fn mapping_failure(fault: Fault) -> Stop {
    match fault.into_panic() {
        Ok(panic) => CheckError::MappingPanic(panic.to_string()).into(),
        Err(stop) => stop,
    }
}
