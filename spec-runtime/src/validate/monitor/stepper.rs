//! Extends explanations by one event.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use super::explanations::{Explanations, MAX_EXPLANATIONS, is_sound};
use crate::control::{Limit, Stop, current_budget};
use crate::log::Chains;
use crate::machine::{Machine, Select, StepFilter, break_if};
use crate::matching::{Point, Session, Trail, Violations, Walker, Witness};
use crate::validate::search::Goal;
use crate::validate::{EventMapping, repair};

/// The most work to spend on finding any one way for an event, where a search can do better.
const GUESS_FUEL: u64 = 10_000;

/// Why explanations couldn't be extended.
pub(super) enum Halt {
    /// There are too many to keep, or to find.
    Outgrown,
    Stop(Stop),
}

/// Why no behaviour goes on.
pub(super) enum Divergence {
    Violation(Rc<Witness>),
    /// The event fails from each of these points.
    Mismatch(usize, Vec<Point>),
}

pub(super) struct Stepper<'a> {
    machine: Arc<Machine>,
    /// The same machine, whose steps report their footprints.
    traced: Arc<Machine>,
    hidden: Option<&'a StepFilter<'a>>,
    /// The most work to spend on one event.
    pub(super) fuel: u64,
    session: Rc<Session>,
    /// An empty trail, kept for its memory.
    trail: Cell<Trail>,
    /// Why some behaviour may have been missed.
    pub(super) missed: Option<Limit>,
}

impl<'a> Stepper<'a> {
    pub(super) fn new(
        machine: Arc<Machine>,
        traced: Arc<Machine>,
        hidden: Option<&'a StepFilter<'a>>,
        fuel: u64,
    ) -> Self {
        Self {
            session: session(&machine, fuel),
            machine,
            traced,
            hidden,
            fuel,
            trail: Cell::default(),
            missed: None,
        }
    }

    pub(super) fn walker(&self) -> &Walker {
        &self.session.walker
    }

    /// Adds to `into` every way in which the event can follow one of `from`.
    pub(super) fn advance(
        &mut self,
        from: &mut Explanations,
        event: usize,
        mapping: &EventMapping<'_>,
        into: &mut Explanations,
    ) -> Result<(), Halt> {
        self.begin(event, self.fuel);
        let flow = self.close(from).is_break()
            || (self.map(&from.points, event, mapping, |point| {
                into.add(point, self.walker());
                break_if(into.points.len() > MAX_EXPLANATIONS)
            }))
            .is_break();
        self.review().map_err(Halt::Stop)?;
        match flow || self.walker().is_spent() {
            true => Err(Halt::Outgrown),
            false => Ok(()),
        }
    }

    /// The first way found in which the event follows one of `from`, and breaks no property.
    pub(super) fn guess(
        &mut self,
        from: &[Point],
        event: usize,
        mapping: &EventMapping<'_>,
    ) -> Result<Option<Point>, Stop> {
        self.begin(event, self.fuel.min(GUESS_FUEL));
        let mut found = None;
        let _ = self.map(from, event, mapping, |point| {
            found = Some(point).filter(is_sound);
            break_if(found.is_some())
        });
        self.review().map(|()| found)
    }

    /// Searches for an order of `events` that follows one of `from` and breaks no property. It has
    /// the first `needed` of them, and perhaps others. Finding none proves nothing.
    pub(super) fn search(
        &self,
        from: &[Point],
        chains: &Chains,
        events: &[usize],
        needed: usize,
        fuel: u64,
        mapping: &EventMapping<'_>,
    ) -> Result<Option<Vec<(usize, Point)>>, Stop> {
        let causality = chains.is_partial().then(|| chains.among(events));
        let goal = Goal {
            events: events.len(),
            mapping: &|position, session| mapping(events[position], session),
            hidden: self.hidden,
            causality: causality.as_ref(),
            fuel,
            keeps_journal: false,
        };
        let mut walker = Walker::new(&self.machine, Violations::Avoid, fuel);
        walker.trace_with(&self.traced);
        walker.labels = events.to_vec();
        let starts = from.iter().filter(|it| is_sound(it)).cloned().collect();
        let path = repair::explanation(goal, walker, starts, needed).map_err(|abort| {
            self.walker().event.set(events[abort.event.unwrap_or(0)]);
            abort.stop
        })?;
        let relabel = |(position, point): (usize, _)| (events[position], point);
        Ok(path.map(|path| path.into_iter().map(relabel).collect()))
    }

    /// Tries a failed event again, to tell whether it breaks a property or can't happen at all.
    pub(super) fn divergence(
        &mut self,
        from: &[Point],
        event: usize,
        mapping: &EventMapping<'_>,
    ) -> Result<Divergence, Stop> {
        self.begin(event, self.fuel);
        let mut from = Explanations::of(from.iter().cloned(), self.walker());
        let mut into = Explanations::default();
        if let Err(Halt::Stop(stop)) = self.advance(&mut from, event, mapping, &mut into) {
            return Err(stop);
        }
        let panic = self.walker().notes.borrow_mut().panic.take();
        let witness = into.points.into_iter().find_map(|point| point.witness);
        Ok(match witness.or(panic.map(Witness::earliest)) {
            Some(witness) => Divergence::Violation(witness),
            None => Divergence::Mismatch(event, from.points),
        })
    }

    fn begin(&mut self, event: usize, fuel: u64) {
        if self.walker().is_spent() {
            self.session = session(&self.machine, fuel);
        }
        let walker = self.walker();
        walker.refuel(fuel);
        walker.event.set(event);
        walker.notes.borrow_mut().panic = None;
    }

    /// Collects the limit or the reason to stop that the walker noted.
    pub(super) fn review(&mut self) -> Result<(), Stop> {
        let mut notes = self.session.walker.notes.borrow_mut();
        if notes.limit.is_some() && self.missed.is_none() {
            self.missed = notes.limit.take();
        }
        notes.stop.take().map_or(Ok(()), Err)
    }

    /// Adds all that hidden steps lead to, nearest first. It breaks if that is too much.
    fn close(&self, set: &mut Explanations) -> ControlFlow<()> {
        let Some(hidden) = self.hidden.filter(|_| !set.is_closed) else {
            return ControlFlow::Continue(());
        };
        let most = set.points.len() + MAX_EXPLANATIONS;
        let mut unexpanded = VecDeque::from_iter(0..set.points.len());
        while let Some(position) = unexpanded.pop_front() {
            let walker = self.walker();
            let found = walker.successors(&set.points[position], Select::Where(hidden), None);
            unexpanded.extend(found.into_iter().filter_map(|point| set.add(point, walker)));
            break_if(set.points.len() > most || walker.is_spent())?;
        }
        set.is_closed = true;
        ControlFlow::Continue(())
    }

    /// Runs the mapping from each point with each combination of its choices, while there is fuel.
    fn map(
        &self,
        from: &[Point],
        event: usize,
        mapping: &EventMapping<'_>,
        mut reached: impl FnMut(Point) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mapping = |session: &_| mapping(event, session);
        let mut trail = self.trail.take();
        for point in from {
            loop {
                break_if(!self.walker().spend(1))?;
                if let Some(point) = self.session.run(point.clone(), &mut trail, &mapping) {
                    reached(point)?;
                }
                if !trail.advance() {
                    break;
                }
            }
        }
        self.trail.set(trail);
        ControlFlow::Continue(())
    }
}

fn session(machine: &Arc<Machine>, fuel: u64) -> Rc<Session> {
    let mut walker = Walker::new(machine, Violations::Follow, fuel);
    // The system that is being watched may share the process, so there is no default limit.
    if current_budget().is_some_and(|budget| budget.limits.memory.is_some()) {
        walker.limit_memory();
    }
    Session::new(walker, false)
}
