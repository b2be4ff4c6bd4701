//! The search that rules out every order of a long log. It goes through the log once, keeping only the states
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
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use super::stubborn::Conflicts;
use super::{Abort, Allowance, End, Frontier, Goal, MAX_PASSES, Search};
use crate::machine::Select;
use crate::matching::{Point, Session, Trail, Walker};
use crate::model::footprint::record;
use crate::validate::accesses::{Accesses, Footprints};
use crate::validate::cut::Cut;

pub(super) struct Sweep<'a> {
    goal: Goal<'a>,
    session: Rc<Session>,
    starts: Vec<Point>,
    allowance: Allowance,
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
    level: VecDeque<Place>,
    /// The index in `level` that each place of this level had when it was added.
    seen: HashMap<u128, usize>,
    /// The stubborn set of each cut of this level.
    stubborn: HashMap<Rc<[usize]>, Vec<usize>>,
    next_level: Vec<Place>,
    visit: Option<Visit>,
    frontier: Frontier,
}

struct Place {
    cut: Cut,
    point: Point,
    /// A bit for each node whose head has been traced in a state that agrees with this one on all
    /// that it reads. It can use no unknown slot here, so it runs untraced, which is much faster.
    traced: u64,
}

/// The trying of events in one place.
struct Visit {
    place: Place,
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
        } else if let Some(place) = self.pass.level.pop_front() {
            self.begin(place);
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

    fn delay(&self, _: u64) -> u64 {
        self.allowance.spent(self.walker())
    }

    fn furthest(&self) -> usize {
        let earlier = self.earlier.as_ref().map_or(0, |it| it.event);
        earlier.max(self.pass.frontier.event)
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
        allowance: Allowance,
        footprints: &'a RefCell<Footprints>,
    ) -> Self {
        Self {
            pass: Pass::new(&goal, &starts, &footprints.borrow()),
            goal,
            session: Session::new(walker, false),
            starts,
            allowance,
            footprints,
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
        pass.stubborn.clear();
        let is_alone = pass.next_level.len() == 1 && self.goal.hidden.is_none();
        for place in pass.next_level.drain(..) {
            let fingerprint = match is_alone {
                true => 0,
                false => walker.fingerprint(place.cut.key(), place.point.state()),
            };
            let index = *pass.seen.entry(fingerprint).or_insert(pass.level.len());
            match pass.level.get_mut(index) {
                Some(same) => same.traced |= place.traced,
                None => pass.level.push_back(place),
            }
        }
        self.allowance.refund(walker, 1);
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

    /// Takes the hidden steps of a place, and prepares to try its events.
    fn begin(&mut self, place: Place) {
        let Place { cut, point, .. } = &place;
        self.pass.frontier.reach(cut.first, point);
        if let Some(hidden) = self.goal.hidden {
            let found = self.observe(cut, None, true, |session| {
                Some((session.walker).successors(point, Select::Where(hidden), None))
            });
            for next in found.into_iter().flatten() {
                (self.pass.frontier).note((cut, point), None, Some((cut, &next)));
                let fingerprint = self.session.walker.fingerprint(cut.key(), next.state());
                if self
                    .pass
                    .seen
                    .insert(fingerprint, self.pass.level.len())
                    .is_none()
                {
                    self.pass.level.push_back(Place::new(cut, next));
                }
            }
        }
        self.pass.visit = Some(Visit {
            place,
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
        let Place { cut, point, traced } = &visit.place;
        // What a property reads counts only where it is broken, so that may be news in any state.
        let has_violation = |sweep: &Self| sweep.walker().notes.borrow().avoided_violation;
        let traces = has_violation(self) || traced & self.bit(event) == 0;
        let Goal { mapping, .. } = self.goal;
        let mapping = |session: &_| mapping(event, session);
        let reached = self.observe(cut, Some(event), traces, |session| {
            session.run(point.clone(), &mut visit.trail, &mapping)
        });
        if !traces && has_violation(self) {
            visit.trail = Trail::default();
            self.pass.visit = Some(visit);
            return None;
        }
        let reached = reached.map(|point| Place {
            cut: cut.after(event, self.goal.causality),
            point,
            traced: self.still_traced(&visit, event),
        });
        (self.footprints.borrow_mut()).note_try(event, reached.is_some());
        let is_last_choice = !visit.trail.advance();
        if reached.is_some() || is_last_choice {
            let to = reached.as_ref().map(|it| (&it.cut, &it.point));
            (self.pass.frontier).note((cut, point), Some(event), to);
        }
        visit.finished += usize::from(is_last_choice);
        visit.has_moved |= reached.is_some();
        if !(visit.has_moved && visit.finished == visit.chosen.len()) {
            self.pass.visit = Some(visit);
        }
        let reached = reached?;
        if reached.cut.first >= self.goal.events {
            return Some(End::Explained(reached.point));
        }
        self.pass.next_level.push(reached);
        None
    }

    /// The bit of an event's node in [`Place::traced`], or 0 if it has none.
    fn bit(&self, event: usize) -> u64 {
        let node = self.goal.causality.map(|order| order.node(event) as u32);
        node.and_then(|node| 1_u64.checked_shl(node)).unwrap_or(0)
    }

    /// The heads that a visit traces or needn't trace, and that `event` leaves as they are.
    fn still_traced(&self, visit: &Visit, event: usize) -> u64 {
        let (Some(conflicts), Some(heads)) = (&self.pass.conflicts, &visit.place.cut.heads) else {
            return 0;
        };
        let used = &conflicts.footprints.events;
        let traced = (visit.chosen.iter()).fold(visit.place.traced, |all, it| all | self.bit(*it));
        let bits = (0..u64::BITS).map(|node| 1 << node).zip(heads.iter());
        let stays = |(bit, head): &(u64, &usize)| {
            traced & bit != 0 && **head != event && !used[**head].conflicts_with(&used[event])
        };
        bits.filter(stays).map(|(bit, _)| bit).sum()
    }

    /// The events to try next, when all that were chosen so far have failed.
    fn choose(&mut self, Visit { place, chosen, .. }: &Visit) -> Vec<usize> {
        let (Some(conflicts), Some(heads)) = (&self.pass.conflicts, &place.cut.heads) else {
            return Vec::from_iter(chosen.is_empty().then_some(place.cut.first));
        };
        let choose = || conflicts.choose(heads, chosen);
        let next = match chosen.is_empty() {
            true => (self
                .pass
                .stubborn
                .entry(Rc::clone(heads))
                .or_insert_with(choose))
            .clone(),
            false => choose(),
        };
        self.session.walker.spend(conflicts.take_work());
        next
    }

    /// Runs an event or, for `None`, the hidden steps. With `traces`, it learns which slots that used.
    fn observe<T>(
        &mut self,
        cut: &Cut,
        event: Option<usize>,
        traces: bool,
        run: impl FnOnce(&Rc<Session>) -> Option<T>,
    ) -> Option<T> {
        let (pass, walker) = (&mut self.pass, &self.session.walker);
        walker.event.set(event.unwrap_or(cut.first));
        walker.spend(1);
        let Some(conflicts) = pass.conflicts.as_ref().filter(|_| traces) else {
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

impl Place {
    fn new(cut: &Cut, point: Point) -> Self {
        Self {
            cut: cut.clone(),
            point,
            traced: 0,
        }
    }
}

impl<'a> Pass<'a> {
    fn new(goal: &Goal<'a>, starts: &[Point], footprints: &Footprints) -> Self {
        let cut = Cut::start(goal.causality);
        Self {
            conflicts: (goal.causality).map(|order| Conflicts::new(order, footprints.clone())),
            is_outdated: false,
            level: VecDeque::new(),
            seen: HashMap::new(),
            stubborn: HashMap::new(),
            next_level: Vec::from_iter(starts.iter().map(|it| Place::new(&cut, it.clone()))),
            visit: None,
            frontier: Frontier::new(goal.keeps_journal),
        }
    }
}
