//! Takes a spec's steps for one search: checks properties, counts the work, and notes whatever
//! keeps the search from being a proof.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_128;

use super::point::{Breach, BreachKind, Point};
use super::report::{Limit, Problem};
use crate::Model;
use crate::guard::fault::{Fault, Panic, guard};
use crate::model::info::PropertyKind;
use crate::model::step::attempt::{Attempt, Outcome, Select, attempt};
use crate::story::step_name;
use crate::value::Repr;
use crate::value::comparison::same;

/// Hashing this much of a state counts as one unit of work, so that a budget still bounds the
/// time when hidden steps make the state grow.
const BYTES_PER_UNIT: usize = 1024;

/// What to do with a behaviour that breaks a property.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breaches {
    Avoid,
    Follow,
}

/// Which steps a mapping or `hidden` asks for.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a, M: Model> {
    Given(&'a M::Step),
    Where(&'a dyn Fn(&M::Step) -> bool),
}

pub(super) struct Walker<M: Model> {
    env: Rc<M::Env>,
    breaches: Breaches,
    /// The properties that aren't checked.
    left_out: Vec<usize>,
    /// The event that steps are being taken for.
    pub(super) event: Cell<usize>,
    /// The work that is left, or `None` once some was refused.
    fuel: Cell<Option<u64>>,
    pub(super) notes: RefCell<Notes<M>>,
    encoding: RefCell<Vec<u8>>,
}

pub(super) struct Notes<M: Model> {
    /// Ends the validation.
    pub(super) problem: Option<Problem>,
    /// Why some behaviour may have been missed.
    pub(super) doubt: Option<Limit>,
    pub(super) avoided_breach: bool,
    /// A step that panicked, and so left no state to go on from.
    pub(super) crash: Option<Rc<Breach<M>>>,
}

impl<M: Model> Walker<M> {
    pub(super) fn new(env: Rc<M::Env>, breaches: Breaches, fuel: u64) -> Self {
        let notes = Notes {
            problem: None,
            doubt: None,
            avoided_breach: false,
            crash: None,
        };
        Self {
            env,
            breaches,
            left_out: Vec::new(),
            event: Cell::new(0),
            fuel: Cell::new(Some(fuel)),
            notes: RefCell::new(notes),
            encoding: RefCell::default(),
        }
    }

    pub(super) fn leaving_out(mut self, properties: &[usize]) -> Self {
        self.left_out = properties.to_vec();
        self
    }

    /// Counts work, and says whether there was fuel for it.
    pub(super) fn spend(&self, units: u64) -> bool {
        self.fuel
            .set(self.fuel.get().and_then(|fuel| fuel.checked_sub(units)));
        !self.is_spent()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.fuel.get().is_none()
    }

    /// Running out is final, since alternatives may have been dropped for it.
    pub(super) fn refuel(&self, fuel: u64) {
        self.fuel.set(self.fuel.get().map(|_| fuel));
    }

    pub(super) fn fail(&self, problem: Problem) {
        self.notes.borrow_mut().problem.get_or_insert(problem);
    }

    /// Identifies a state together with a position in the log.
    pub(super) fn fingerprint(&self, position: &[usize], state: &M::State) -> u128 {
        let mut bytes = self.encoding.borrow_mut();
        bytes.clear();
        bytes.extend(position.iter().flat_map(|index| index.to_le_bytes()));
        state.encode(&mut bytes);
        self.spend((bytes.len() / BYTES_PER_UNIT) as u64);
        xxh3_128(&bytes)
    }

    /// The behaviour that begins in `state`, unless it is to be avoided.
    pub(super) fn start(&self, state: M::State) -> Option<Point<M>> {
        self.checked(None, Point::start(state))
    }

    /// The behaviours that are one wanted step longer. If there is a `refused`, it is told of the
    /// paths that block.
    pub(super) fn successors(
        &self,
        from: &Point<M>,
        wanted: Wanted<'_, M>,
        refused: Option<&dyn Fn(Attempt<M>)>,
    ) -> Vec<Point<M>> {
        let mut points = Vec::<Point<M>>::new();
        let mut observe = |attempt: Attempt<M>| {
            match attempt.outcome {
                Outcome::Reached(state) => {
                    if points.last().is_none_or(|last| !same(last.state(), &state)) {
                        let point = from.then(attempt.step, self.event.get(), state);
                        points.extend(self.checked(Some(from.state()), point));
                    }
                }
                Outcome::Failed(fault) => self.step_failed(from, Some(&attempt.step), fault),
                Outcome::Refused(..) => {
                    if let Some(tell) = refused {
                        tell(attempt);
                    }
                }
            }
            if self.spend(1) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let mut run = |select| {
            attempt(
                &*self.env,
                from.state(),
                select,
                refused.is_some(),
                &mut observe,
            )
        };
        let admits;
        let (tried, given) = match wanted {
            Wanted::Given(step) => (run(Select::Given(step)), Some(step)),
            Wanted::Where(filter) => {
                admits = move |step: &M::Step| self.in_mapping(|| filter(step)) == Some(true);
                (run(Select::Where(&admits)), None)
            }
        };
        if let Err(fault) = tried {
            if let (Fault::Panic(panic), None) = (&fault, given) {
                self.doubt(Limit::Unlisted(panic.clone()));
            }
            self.step_failed(from, given, fault);
        }
        points
    }

    /// Runs the user's own code, where a panic is an error and never a mismatch.
    pub(super) fn in_mapping<T>(&self, code: impl FnOnce() -> T) -> Option<T> {
        let panic = match guard(code) {
            Ok(value) => return Some(value),
            Err(fault) => self.panic_of(fault)?,
        };
        self.fail(Problem::MappingPanic(panic));
        None
    }

    fn step_failed(&self, from: &Point<M>, step: Option<&M::Step>, fault: Fault) {
        let Some(panic) = self.panic_of(fault) else {
            return;
        };
        self.notes.borrow_mut().crash.get_or_insert_with(|| {
            let kind = BreachKind::StepPanic(step.map(step_name::<M>), panic);
            Rc::new(Breach {
                at: from.clone(),
                event: Some(self.event.get()),
                kind,
            })
        });
    }

    /// Notes any other fault.
    fn panic_of(&self, fault: Fault) -> Option<Panic> {
        match fault {
            Fault::Panic(panic) => return Some(panic),
            Fault::Runaway(runaway) => self.doubt(Limit::Runaway(runaway)),
            Fault::Nondeterministic => self.fail(Problem::NondeterministicStep),
            Fault::Inconsistent(cause) => self.fail(Problem::InconsistentValue(cause)),
        }
        None
    }

    fn doubt(&self, limit: Limit) {
        self.notes.borrow_mut().doubt.get_or_insert(limit);
    }

    /// Tests the properties on a behaviour's newest state, and on the step to it from `old`.
    fn checked(&self, old: Option<&M::State>, mut point: Point<M>) -> Option<Point<M>> {
        if point.breach.is_some() {
            return Some(point);
        }
        let state = point.state();
        for (index, property) in M::INFO.properties.iter().enumerate() {
            let before = match (property.kind, old) {
                _ if self.left_out.contains(&index) => continue,
                (PropertyKind::Invariant, _) => state,
                (PropertyKind::Transition, Some(old)) if !same(old, state) => old,
                _ => continue,
            };
            let kind = match guard(|| M::test(&self.env, index, before, state)) {
                Ok(true) => continue,
                Ok(false) => BreachKind::False(index),
                Err(fault) => BreachKind::PropertyPanic(index, self.panic_of(fault)?),
            };
            if self.breaches == Breaches::Avoid {
                self.notes.borrow_mut().avoided_breach = true;
                return None;
            }
            let event = old.map(|_| self.event.get());
            point.breach = Some(Rc::new(Breach {
                at: point.clone(),
                event,
                kind,
            }));
            break;
        }
        Some(point)
    }
}
