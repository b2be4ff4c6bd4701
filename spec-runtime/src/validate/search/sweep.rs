//! The search that proves a long log wrong. It goes through the log once, keeping only the states
//! that have explained the same number of events, and tries only [stubborn](super::stubborn) events.
//!
//! Which events conflict is learned by running them, so a pass may skip an order that matters. It
//! is a proof only if no event used a slot that it wasn't known to use when the pass began. To see
//! why that is enough, take a shortest behaviour that ends in an event using an unknown slot. Up to
//! there, the known conflicts are right, so the pass tries that event in a state that agrees on all
//! that it is known to read. It takes the same course there, so the pass sees the unknown slot.
//!
//! A property counts as read only by an event that is seen to break it. The same argument shows that
//! no reordering of a clean behaviour is seen to break one.

use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::stubborn::Conflicts;
use super::{Abort, End, Frontier, Goal, Search};
use crate::machine::Select;
use crate::matching::{Point, Session, Trail, Walker};
use crate::model::footprint::record;
use crate::validate::accesses::{Accesses, Footprints};
use crate::validate::cut::Cut;

const MAX_PASSES: usize = 24;

pub(super) struct Sweep<'a> {
    goal: Goal<'a>,
    session: Rc<Session>,
    starts: Vec<Point>,
    /// The fuel that is given back for each event.
    fuel_per_event: u64,
    given_back: u64,
    footprints: &'a RefCell<Footprints>,
    passes: usize,
    /// The furthest that an earlier pass got.
    earlier: Option<Frontier>,
    pass: Pass<'a>,
}

struct Pass<'a> {
    /// This is `None` if the log allows only one order.
    conflicts: Option<Conflicts<'a>>,
    /// Whether an event has used a slot that `conflicts` doesn't know of.
    is_outdated: bool,
    level: VecDeque<(Cut, Point)>,
    seen: HashSet<u128>,
    next_level: Vec<(Cut, Point)>,
    visit: Option<Visit>,
    frontier: Frontier,
}

/// The trying of events in one state.
struct Visit {
    cut: Cut,
    point: Point,
    chosen: Vec<usize>,
    /// How many of `chosen` have been run with all of their choices.
    finished: usize,
    trail: Trail,
    has_moved: bool,
}

impl Search for Sweep<'_> {
    fn advance(&mut self) -> Result<Option<End>, Abort> {
        let end = if let Some(visit) = self.pass.visit.take() {
            self.resume(visit)
        } else if let Some((cut, point)) = self.pass.level.pop_front() {
            self.begin(cut, point);
            None
        } else {
            self.next_level()
        };
        let walker = &self.session.walker;
        Abort::check(walker, Some(walker.event.get()))?;
        Ok(end)
    }

    fn walker(&self) -> &Walker {
        &self.session.walker
    }

    /// A sweep can be slow even while it gets further, so all of its work counts.
    fn delay(&self, fuel: u64) -> u64 {
        (fuel - self.walker().fuel()).saturating_add(self.given_back)
    }

    fn into_frontier(self: Box<Self>) -> Frontier {
        (self.earlier.into_iter()).fold(self.pass.frontier, Frontier::or_further)
    }
}

impl<'a> Sweep<'a> {
    pub(super) fn new(
        goal: Goal<'a>,
        walker: Walker,
        starts: Vec<Point>,
        fuel_per_event: u64,
        footprints: &'a RefCell<Footprints>,
    ) -> Self {
        Self {
            pass: Pass::new(&goal, &starts, &footprints.borrow()),
            goal,
            session: Session::new(walker, false),
            starts,
            fuel_per_event,
            footprints,
            given_back: 0,
            passes: 1,
            earlier: None,
        }
    }

    fn next_level(&mut self) -> Option<End> {
        let (pass, walker) = (&mut self.pass, &self.session.walker);
        if pass.next_level.is_empty() {
            return self.next_pass();
        }
        pass.seen.clear();
        let is_alone = pass.next_level.len() == 1 && self.goal.hidden.is_none();
        let mut is_new = |(cut, point): &(Cut, Point)| {
            is_alone || (pass.seen).insert(walker.fingerprint(cut.key(), point.state()))
        };
        (pass.level).extend(pass.next_level.drain(..).filter(&mut is_new));
        let refund = (self.goal.fuel - walker.fuel()).min(self.fuel_per_event);
        walker.refuel(walker.fuel() + refund);
        self.given_back += refund;
        None
    }

    fn next_pass(&mut self) -> Option<End> {
        if !self.pass.is_outdated {
            return Some(End::Exhausted);
        }
        if self.passes == MAX_PASSES {
            return Some(End::GaveUp);
        }
        self.passes += 1;
        let pass = Pass::new(&self.goal, &self.starts, &self.footprints.borrow());
        let frontier = std::mem::replace(&mut self.pass, pass).frontier;
        self.earlier = Some((self.earlier.take().into_iter()).fold(frontier, Frontier::or_further));
        None
    }

    /// Takes the hidden steps of a state, and prepares to try its events.
    fn begin(&mut self, cut: Cut, point: Point) {
        self.pass.frontier.reach(cut.first, &point);
        if let Some(hidden) = self.goal.hidden {
            let found = self.observe(&cut, None, |session| {
                Some((session.walker).successors(&point, Select::Where(hidden), None))
            });
            for next in found.into_iter().flatten() {
                (self.pass.frontier).note((&cut, &point), None, Some((&cut, &next)));
                let fingerprint = self.session.walker.fingerprint(cut.key(), next.state());
                if self.pass.seen.insert(fingerprint) {
                    self.pass.level.push_back((cut.clone(), next));
                }
            }
        }
        self.pass.visit = Some(Visit {
            cut,
            point,
            chosen: Vec::new(),
            finished: 0,
            trail: Trail::default(),
            has_moved: false,
        });
    }

    /// Runs the mapping once, for the next of the chosen events.
    fn resume(&mut self, mut visit: Visit) -> Option<End> {
        if visit.finished == visit.chosen.len() {
            visit.chosen.extend(self.choose(&visit));
        }
        let event = *visit.chosen.get(visit.finished)?;
        let mapping = self.goal.mapping;
        let reached = self.observe(&visit.cut, Some(event), |session| {
            session.run(visit.point.clone(), &mut visit.trail, &|it| {
                mapping(event, it)
            })
        });
        let reached = reached.map(|point| (visit.cut.after(event, self.goal.causality), point));
        let is_last_choice = !visit.trail.advance();
        if reached.is_some() || is_last_choice {
            let to = reached.as_ref().map(|(cut, point)| (cut, point));
            (self.pass.frontier).note((&visit.cut, &visit.point), Some(event), to);
        }
        visit.finished += usize::from(is_last_choice);
        visit.has_moved |= reached.is_some();
        if !(visit.has_moved && visit.finished == visit.chosen.len()) {
            self.pass.visit = Some(visit);
        }
        let (cut, point) = reached?;
        if cut.first >= self.goal.events {
            return Some(End::Explained(point));
        }
        self.pass.next_level.push((cut, point));
        None
    }

    /// The events to try next, when all that were chosen so far have failed.
    fn choose(&self, visit: &Visit) -> Vec<usize> {
        let (Some(conflicts), Some(heads)) = (&self.pass.conflicts, &visit.cut.heads) else {
            return Vec::from_iter(visit.chosen.is_empty().then_some(visit.cut.first));
        };
        let chosen = conflicts.choose(heads, &visit.chosen);
        self.session.walker.spend(conflicts.take_work());
        chosen
    }

    /// Runs an event or, for `None`, the hidden steps, and learns which slots that used.
    fn observe<T>(
        &mut self,
        cut: &Cut,
        event: Option<usize>,
        run: impl FnOnce(&Rc<Session>) -> Option<T>,
    ) -> Option<T> {
        let (pass, walker) = (&mut self.pass, &self.session.walker);
        walker.event.set(event.unwrap_or(cut.first));
        walker.spend(1);
        let Some(conflicts) = &pass.conflicts else {
            let result = run(&self.session);
            pass.frontier.collect_panic(walker, cut.first);
            return result;
        };
        let (result, footprint) = record(|| run(&self.session));
        // A panic is reported only once all earlier events are explained, so no order may be skipped.
        let accesses = match pass.frontier.collect_panic(walker, cut.first) {
            true => Accesses::everything(),
            false => Accesses::of(&footprint, result.is_some()),
        };
        if !conflicts.footprints.of(event).covers(&accesses) {
            pass.is_outdated = true;
            self.footprints.borrow_mut().learn(event, &accesses);
        }
        result
    }
}

impl<'a> Pass<'a> {
    fn new(goal: &Goal<'a>, starts: &[Point], footprints: &Footprints) -> Self {
        let cut = Cut::start(goal.causality);
        Self {
            conflicts: (goal.causality).map(|order| Conflicts::new(order, footprints.clone())),
            is_outdated: false,
            level: VecDeque::new(),
            seen: HashSet::new(),
            next_level: Vec::from_iter(starts.iter().map(|it| (cut.clone(), it.clone()))),
            visit: None,
            frontier: Frontier::new(goal.keeps_journal),
        }
    }
}
