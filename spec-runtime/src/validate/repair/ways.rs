//! The ways of taking one event: the hidden steps before it, and the mapping's choices.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::effort::Reach;
use crate::machine::{Select, Step};
use crate::matching::{Point, Reachable, Session, Trail};
use crate::validate::search::Goal;

/// One way of taking an event. It is known by its steps, since its place among the others shifts
/// when earlier events change.
#[derive(Clone)]
pub(super) struct Way {
    steps: Vec<Step>,
    /// How many earlier ways have the same steps.
    twins: usize,
    pub(super) place: Reach,
}

/// An event that was taken.
pub(super) struct Outcome {
    pub(super) point: Point,
    pub(super) way: Way,
    /// Whether it may have had other ways, apart from more hidden steps.
    pub(super) has_choices: bool,
}

pub(super) struct Taker<'a> {
    pub(super) goal: Goal<'a>,
    pub(super) session: Rc<Session>,
    /// The ways that events are to be taken in if they can be. Others are taken in their first way.
    pub(super) preferred: HashMap<usize, Way>,
}

impl Taker<'_> {
    pub(super) fn ways(&self, event: usize, from: &Point, reach: Reach) -> Ways<'_> {
        Ways {
            taker: self,
            event,
            reach,
            reachable: None,
            from: Some(from.clone()),
            start: from.clone(),
            trail: Trail::default(),
            place: Reach::default(),
            earlier: BTreeMap::new(),
        }
    }

    /// Takes an event in its preferred way, or else in its first.
    pub(super) fn take(&self, event: usize, from: &Point, mut reach: Reach) -> Option<Outcome> {
        let Some(preferred) = self.preferred.get(&event) else {
            return self.ways(event, from, reach).next();
        };
        reach.detours = reach.detours.max(2 * preferred.place.detours);
        reach.runs = reach.runs.max(2 * preferred.place.runs);
        let mut first = None;
        for outcome in self.ways(event, from, reach) {
            if outcome.way.steps == preferred.steps && outcome.way.twins == preferred.twins {
                return Some(outcome);
            }
            first.get_or_insert(outcome);
        }
        first
    }

    /// Takes an event again, from the same point and in the same way.
    pub(super) fn retake(&self, event: usize, from: &Point, place: Reach) -> Option<Point> {
        let mut ways = self.ways(event, from, place);
        Some(ways.find(|outcome| outcome.way.place == place)?.point)
    }
}

/// The successful ways of taking an event, fewest hidden steps first.
pub(super) struct Ways<'a> {
    taker: &'a Taker<'a>,
    event: usize,
    reach: Reach,
    start: Point,
    reachable: Option<Reachable>,
    /// Where the mapping is being run from, unless the next detour is due.
    from: Option<Point>,
    trail: Trail,
    place: Reach,
    /// The steps of the ways so far, with how many have each.
    earlier: BTreeMap<Vec<Step>, usize>,
}

impl Iterator for Ways<'_> {
    type Item = Outcome;

    fn next(&mut self) -> Option<Outcome> {
        let Taker { goal, session, .. } = self.taker;
        let (walker, event) = (&session.walker, self.event);
        walker.event.set(event);
        while walker.spend(1) {
            let from = match self.from.take() {
                Some(from) => from,
                None => self.next_detour()?,
            };
            let mapping = |session: &_| (goal.mapping)(event, session);
            let reached = walker.forgiving(|| session.run(from.clone(), &mut self.trail, &mapping));
            let (place, has_more) = (self.place, self.trail.advance());
            if has_more && place.runs < self.reach.runs {
                self.from = Some(from);
                self.place.runs += 1;
            }
            if let Some(point) = reached {
                let steps = Vec::from_iter(point.steps_for(walker.label()).cloned());
                let count = self.earlier.entry(steps.clone()).or_default();
                let twins = std::mem::replace(count, *count + 1);
                return Some(Outcome {
                    point,
                    way: Way {
                        steps,
                        twins,
                        place,
                    },
                    has_choices: has_more || place != Reach::default(),
                });
            }
        }
        None
    }
}

impl Ways<'_> {
    fn next_detour(&mut self) -> Option<Point> {
        let hidden = Select::Where(self.taker.goal.hidden?);
        let detours = Some(self.place.detours + 1).filter(|it| *it <= self.reach.detours)?;
        self.place = Reach { detours, runs: 0 };
        self.trail = Trail::default();
        let reachable = (self.reachable).get_or_insert_with(|| Reachable::new(self.start.clone()));
        let walker = &self.taker.session.walker;
        walker.forgiving(|| reachable.get(detours, walker, hidden))
    }
}
