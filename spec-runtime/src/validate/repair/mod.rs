//! The search that finds an order and choices for a long log, by going back to what failed.
//!
//! It takes events greedily, and lets others overtake an event that fails. If that doesn't help, it
//! looks among the events that used what the failed one read, for some to reorder or to take in
//! another way. A swap is remembered, so that later ones keep it. All of this is guesswork, which
//! can find a behaviour and can never show that there is none.

mod course;
mod effort;
mod fix;
mod rearrange;
mod retake;
mod suspects;
mod swap;
mod trial;
mod ways;

use std::cell::RefCell;
use std::collections::HashMap;

use super::accesses::{Accesses, Footprints, SlotId};
use super::search::{Abort, End, Frontier, Goal, Search, take_turn};
use crate::matching::{Point, Session, Walker};
use crate::model::footprint::{Footprint, record};
use course::{Course, Taken};
use effort::Effort;
use trial::{Failure, Finder, Stall, Trials};
use ways::Taker;

/// At this effort, the learned order is forgotten, since part of it may be wrong.
const FORGETTING: Effort = Effort(1);

/// From this effort on, an event may be taken back although others could still go on.
const UNDOING: Effort = Effort(2);

/// An order that explains the first `needed` events, and perhaps others, from one of `starts`, with
/// the point after each. Finding none proves nothing. The walker must be able to record footprints.
pub(super) fn explanation(
    goal: Goal<'_>,
    walker: Walker,
    starts: Vec<Point>,
    needed: usize,
) -> Result<Option<Vec<(usize, Point)>>, Abort> {
    let footprints = RefCell::new(Footprints::new(goal.events));
    let repair = Repair::new(goal, walker, starts, &footprints);
    let Some(mut repair) = repair.map(|repair| Repair { needed, ..repair }) else {
        return Ok(None);
    };
    if !matches!(
        take_turn(&mut repair, goal.fuel, u64::MAX)?,
        Some(End::Explained(_))
    ) {
        return Ok(None);
    }
    let Repair { course, taker, .. } = &mut repair;
    let taken = course.taken.len();
    let after = |position: usize| {
        taker.session.walker.refuel(goal.fuel);
        Some((
            course.taken[position].event,
            course.point_at(position + 1, taker)?,
        ))
    };
    Ok((0..taken).map(after).collect())
}

pub(super) struct Repair<'a> {
    taker: Taker<'a>,
    starts: Vec<Point>,
    footprints: &'a RefCell<Footprints>,
    course: Course<'a>,
    /// How many of the first events are to be explained.
    needed: usize,
    /// The ready events that have failed.
    blocked: Vec<Blocked>,
    /// How many events may overtake a failed one before it is repaired.
    patience: usize,
    /// The most events that have been taken at once.
    most_taken: usize,
    stall: Stall,
    frontier: Frontier,
}

struct Blocked {
    failure: Failure,
    overtaken: usize,
    /// Whether something has changed since it failed.
    is_worth_retrying: bool,
}

impl Search for Repair<'_> {
    fn advance(&mut self) -> Result<Option<End>, Abort> {
        let mut end = None;
        match self.next_event() {
            Some(event) => self.try_event(event),
            None => end = (!self.mend()).then_some(End::GaveUp),
        }
        Abort::check(self.walker(), Some(self.walker().event.get()))?;
        let is_complete = self.course.first() >= self.needed;
        Ok(is_complete
            .then(|| End::Explained(self.course.point().clone()))
            .or(end))
    }

    fn walker(&self) -> &Walker {
        &self.taker.session.walker
    }

    fn furthest(&self) -> usize {
        self.frontier.event
    }

    fn into_frontier(self: Box<Self>) -> Frontier {
        self.frontier
    }
}

impl<'a> Repair<'a> {
    /// It is `None` if there is no start. What it sees events use is added to `footprints`.
    pub(super) fn new(
        goal: Goal<'a>,
        walker: Walker,
        starts: Vec<Point>,
        footprints: &'a RefCell<Footprints>,
    ) -> Option<Self> {
        Some(Self {
            taker: Taker {
                goal,
                session: Session::new(walker, false),
                preferred: HashMap::new(),
            },
            course: Course::new(goal.causality, goal.events, starts.first()?.clone()),
            needed: goal.events,
            starts,
            footprints,
            blocked: Vec::new(),
            patience: 1,
            most_taken: 0,
            stall: Stall::default(),
            frontier: Frontier::new(goal.keeps_journal),
        })
    }

    /// The event to try next, unless it is time for a repair.
    fn next_event(&self) -> Option<usize> {
        let mut waiting = self.blocked.iter().filter(|it| !it.is_worth_retrying);
        if waiting.any(|it| it.overtaken > self.patience) {
            return None;
        }
        self.next_ready()
    }

    fn next_ready(&self) -> Option<usize> {
        let may_pass = |event: &usize| {
            (self.blocked.iter()).all(|it| it.failure.event != *event || it.is_worth_retrying)
        };
        (self.course.ready().filter(may_pass)).min_by_key(|event| self.course.ranks[*event])
    }

    fn try_event(&mut self, event: usize) {
        let (first, reach) = (self.course.first(), self.stall.effort.reach());
        let walker = &self.taker.session.walker;
        walker.notes.borrow_mut().panic = None;
        let (outcome, footprint) = record(|| self.taker.take(event, self.course.point(), reach));
        let accesses = Accesses::of(&footprint, outcome.is_some());
        let accesses = self.footprints.borrow_mut().share(accesses);
        self.footprints.borrow_mut().learn(Some(event), &accesses);
        (self.footprints.borrow_mut()).note_try(event, outcome.is_some());
        let earlier = self.blocked.iter().position(|it| it.failure.event == event);
        let earlier = earlier.map(|index| self.blocked.swap_remove(index));
        let Some(outcome) = outcome else {
            if event == first && (event > self.frontier.event || self.frontier.tries == 0) {
                self.frontier.fail(event, self.course.point());
                self.frontier.collect_panic(walker, first);
            }
            return self.blocked.push(Blocked {
                failure: Failure {
                    event,
                    read: accesses,
                    slots: separate_slots(&footprint),
                },
                overtaken: earlier.map_or(0, |it| it.overtaken),
                is_worth_retrying: false,
            });
        };
        for other in &mut self.blocked {
            other.is_worth_retrying |= other.failure.read.conflicts_with(&accesses);
            other.overtaken +=
                usize::from(self.course.ranks[other.failure.event] < self.course.ranks[event]);
        }
        let place = outcome.way.place;
        // A way that was hard to find mustn't be lost when the event is taken again.
        if place.detours > 0 || place.runs > Effort::default().reach().runs {
            self.taker.preferred.insert(event, outcome.way);
        }
        let taken = Taken {
            event,
            accesses,
            place,
            has_choices: outcome.has_choices,
        };
        self.course.push(taken, outcome.point);
        self.note_progress();
    }

    fn note_progress(&mut self) {
        let (first, taken) = (self.course.first(), self.course.taken.len());
        if first > self.stall.first || taken > self.most_taken {
            self.walker().refuel(self.taker.goal.fuel);
        }
        if first > self.stall.first {
            self.stall = Stall {
                first,
                ..Stall::default()
            };
        }
        self.most_taken = self.most_taken.max(taken);
    }

    /// Changes the course, or else the effort. Returns whether there is any hope left.
    fn mend(&mut self) -> bool {
        (self.blocked).sort_by_key(|it| self.course.ranks[it.failure.event]);
        let effort = self.stall.effort;
        let can_wait = self.next_ready().is_some();
        let may_undo = !can_wait || effort >= UNDOING && self.patience > effort.distance() / 8;
        let mut finders = (Trials::FINDERS.into_iter()).chain(may_undo.then_some(Trials::UNDOER));
        if finders.any(|find| self.change(find).is_some()) {
            self.patience = (self.patience / 2).max(1);
            return true;
        }
        if can_wait {
            self.patience = self.patience.saturating_mul(4);
        }
        if effort >= FORGETTING {
            self.course.learned.clear();
        }
        (self.blocked.iter_mut()).for_each(|it| it.is_worth_retrying = true);
        self.stall.effort = Effort(effort.0 + 1);
        effort < Effort::MAX
    }

    /// Makes the first fix that `find` has for any blocked event. It is `None` if there is none.
    fn change(&mut self, find: Finder) -> Option<()> {
        let (fix, id, events, failure) =
            self.blocked.iter().find_map(|Blocked { failure, .. }| {
                let mut trials = Trials {
                    course: &mut self.course,
                    taker: &self.taker,
                    starts: &self.starts,
                    failure,
                    stall: &self.stall,
                    effort: self.stall.effort,
                };
                let fix = find(&mut trials)?;
                let (id, events) = (trials.id(&fix), trials.arranged(&fix));
                Some((fix, id, events, failure))
            })?;
        self.stall.made.insert(id);
        self.stall.slots.extend(&failure.slots);
        self.stall.effort = Effort::default();

        let course = &mut self.course;
        let changed = fix.moved().iter().chain(fix.ways.iter().map(|(it, _)| it));
        let position = changed.copied().min().unwrap_or(0);
        let point = match fix.start {
            Some(index) => self.starts[index].clone(),
            None => course.point_at(position, &self.taker)?,
        };
        let event_at = |it: usize| course.taken.get(it).map_or(failure.event, |it| it.event);
        let ways = fix.ways.into_iter().map(|(it, way)| (event_at(it), way));
        self.taker.preferred.extend(ways);
        if let Some([early, late]) = fix.learned.map(|pair| pair.map(event_at)) {
            course.learned.entry(late).or_default().push(early);
        }
        course.rerank(&events);
        course.rewind(position, point);
        self.blocked.clear();
        Some(())
    }
}

/// The slots that a failed run read, entries first.
fn separate_slots(footprint: &Footprint) -> Vec<SlotId> {
    let unread = footprint
        .writes
        .iter()
        .filter(|it| !footprint.reads.contains(it));
    let mut slots = Vec::from_iter(footprint.reads.iter().chain(unread));
    slots.sort_by_key(|slot| slot.entry.is_none());
    slots.into_iter().map(SlotId::of).collect()
}
