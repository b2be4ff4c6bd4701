//! The search that finds an order and choices for a long log, by going back to what failed.
//!
//! It takes events greedily, and lets others overtake an event that fails. If that doesn't help, it
//! looks among the events that wrote what the failed one read, for two to swap or one to take in
//! another way. A swap is remembered, so that later ones keep it. All of this is guesswork, which
//! can find a behaviour and can never show that there is none.

mod course;
mod effort;
mod suspects;
mod swap;
mod trial;
mod ways;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use oorandom::Rand64;

use super::accesses::{Accesses, Footprints};
use super::search::{Abort, End, Frontier, Goal, Search, take_turn};
use crate::matching::{Point, Session, Walker};
use crate::model::footprint::record;
use course::{Course, Taken};
use effort::Effort;
use trial::{Fix, FixId, Trials};
use ways::Taker;

/// At this effort, the learned order is forgotten, since part of it may be wrong.
const FORGETTING: Effort = Effort(2);

/// The effort that must fail before the first random change.
const FIRST_SHAKE: Effort = Effort(3);

/// The most random changes to make without getting further.
const MAX_SHAKES: u32 = 500;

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
    /// The furthest first unexplained event, and the most events taken.
    best: (usize, usize),
    stall: Stall,
    random: Rand64,
    frontier: Frontier,
}

struct Blocked {
    event: usize,
    read: Accesses,
    overtaken: usize,
    /// Whether something has changed since it failed.
    is_worth_retrying: bool,
}

/// What has been tried since the first unexplained event last moved on.
#[derive(Default)]
struct Stall {
    effort: Effort,
    made: HashSet<(usize, FixId)>,
    shakes: u32,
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
            best: (0, 0),
            stall: Stall::default(),
            random: Rand64::new(0),
            frontier: Frontier::new(false),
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
            (self.blocked.iter()).all(|it| it.event != *event || it.is_worth_retrying)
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
        let earlier = self.blocked.iter().position(|it| it.event == event);
        let earlier = earlier.map(|index| self.blocked.swap_remove(index));
        let Some(outcome) = outcome else {
            if event == first && (event > self.frontier.event || self.frontier.tries == 0) {
                self.frontier.reach(event, self.course.point());
                self.frontier.collect_panic(walker, first);
            }
            return self.blocked.push(Blocked {
                event,
                read: accesses,
                overtaken: earlier.map_or(0, |it| it.overtaken),
                is_worth_retrying: false,
            });
        };
        for other in &mut self.blocked {
            other.is_worth_retrying |= other.read.conflicts_with(&accesses);
            other.overtaken +=
                usize::from(self.course.ranks[other.event] < self.course.ranks[event]);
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
        if first > self.best.0 {
            self.stall = Stall::default();
        }
        if first > self.best.0 || taken > self.best.1 {
            self.best = (first.max(self.best.0), taken.max(self.best.1));
            self.walker().refuel(self.taker.goal.fuel);
        }
    }

    /// Changes the course, or else the effort. Returns whether there is any hope left.
    fn mend(&mut self) -> bool {
        self.blocked.sort_by_key(|it| self.course.ranks[it.event]);
        if self.change(|trials, _| trials.find()) {
            self.patience = (self.patience / 2).max(1);
            return true;
        }
        let Stall { effort, shakes, .. } = self.stall;
        // Most shakes follow a small effort, so that the rare large ones cost no more in all.
        let enough = match shakes {
            0 => FIRST_SHAKE,
            _ => Effort(shakes.trailing_zeros() / 2),
        };
        let can_wait = self.next_ready().is_some();
        if can_wait {
            self.patience = self.patience.saturating_mul(4);
        }
        let has_waited = !can_wait || self.patience > effort.distance();
        if effort >= enough && has_waited && self.change(|trials, random| trials.shake(random)) {
            self.stall.made.clear();
            self.stall.shakes += 1;
            return self.stall.shakes <= MAX_SHAKES;
        }
        if effort >= FORGETTING || shakes > 0 {
            self.course.learned.clear();
        }
        (self.blocked.iter_mut()).for_each(|it| it.is_worth_retrying = true);
        self.stall.effort = Effort(effort.0 + 1);
        effort < Effort::MAX
    }

    /// Makes the first fix that `choose` has for any blocked event, and says whether it had one.
    fn change(&mut self, choose: fn(&mut Trials<'_, '_>, &mut Rand64) -> Option<Fix>) -> bool {
        let found = self.blocked.iter().find_map(|blocked| {
            let mut trials = Trials {
                course: &mut self.course,
                taker: &self.taker,
                starts: &self.starts,
                failed: blocked.event,
                read: &blocked.read,
                effort: self.stall.effort,
                made: &self.stall.made,
            };
            let fix = choose(&mut trials, &mut self.random)?;
            Some((trials.id(&fix), fix))
        });
        let Some((id, fix)) = found else { return false };
        let is_made = self.make(fix, id.0).is_some();
        self.stall.made.insert(id);
        self.stall.effort = Effort::default();
        self.blocked.clear();
        is_made
    }

    fn make(&mut self, fix: Fix, failed: usize) -> Option<()> {
        let course = &mut self.course;
        let position = match fix {
            Fix::Swap(swap) => {
                let event_at =
                    |position: usize| course.taken.get(position).map_or(failed, |it| it.event);
                let order = swap.applied_to(&Vec::from_iter(swap.late..=course.taken.len()));
                let events = Vec::from_iter(order.into_iter().map(event_at));
                let (late, early) = (event_at(swap.late), event_at(swap.early));
                course.rerank(&events);
                course.learned.entry(late).or_default().push(early);
                swap.late
            }
            Fix::Retake(position, way) => {
                self.taker
                    .preferred
                    .insert(course.taken[position].event, way);
                position
            }
            Fix::Restart(index) => {
                course.rewind(0, self.starts[index].clone());
                return Some(());
            }
        };
        let point = course.point_at(position, &self.taker)?;
        course.rewind(position, point);
        Some(())
    }
}
