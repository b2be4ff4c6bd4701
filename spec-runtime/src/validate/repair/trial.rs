//! Finds a change to the course that lets a failed event pass.
//!
//! A change is tried on the suspects alone, which is far cheaper than taking every event again.
//! That can mislead, but a fix is only a guess: the course takes every event in the end.

use std::collections::HashSet;

use oorandom::Rand64;

use super::course::Course;
use super::effort::{Effort, Reach};
use super::suspects::Suspects;
use super::swap::Swap;
use super::ways::{Outcome, Taker, Way};
use crate::matching::Point;
use crate::validate::accesses::{Accesses, SlotId, SlotMap};

/// Looking at this many events counts as one unit of work.
const LOOKS_PER_UNIT: usize = 32;

/// The most slots whose writers are suspected apart from the other slots'.
const MAX_SEPARATE_SLOTS: usize = 6;

pub(super) enum Fix {
    Swap(Swap),
    /// Take the event at this position in another way.
    Retake(usize, Way),
    /// Begin in the start of this index.
    Restart(usize),
}

/// What a [`Fix`] is known by, whatever the positions of its events.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum FixId {
    Swap([usize; 2], bool),
    Retake(usize, [usize; 2]),
    Restart(usize),
}

/// The search for one fix. The failed event has the position after the last one that is taken.
pub(super) struct Trials<'t, 'a> {
    pub(super) course: &'t mut Course<'a>,
    pub(super) taker: &'t Taker<'a>,
    pub(super) starts: &'t [Point],
    pub(super) failed: usize,
    pub(super) read: &'t Accesses,
    pub(super) effort: Effort,
    /// The fixes made for each event since the repair last got further. None is made twice.
    pub(super) made: &'t HashSet<(usize, FixId)>,
}

impl Trials<'_, '_> {
    pub(super) fn find(&mut self) -> Option<Fix> {
        let slots = self.slots();
        // One slot is usually to blame, and its own writers are few.
        let separate = slots.chunks(1).take(MAX_SEPARATE_SLOTS);
        let groups = separate.map(|slot| (slot, false)).chain([(&*slots, true)]);
        let mut tried = Vec::<Suspects>::new();
        for (slots, is_transitive) in groups {
            let mut suspects = Suspects::new(self.course, slots, is_transitive);
            let near = self.near(&mut suspects);
            let is_new = tried.iter().all(|it| !it.positions.starts_with(&near));
            if is_new && let Some(fix) = self.swap(&mut suspects, &near, false) {
                return Some(fix);
            }
            tried.extend((is_new || is_transitive).then_some(suspects));
        }
        let reach = self.effort.trial_reach();
        let mut retake = |reach| tried.iter_mut().find_map(|it| self.retake(it, reach));
        retake(reach.without_detours())
            .or_else(|| retake(Some(reach).filter(|it| it.detours > 0)?))
            .or_else(|| self.restart())
            .or_else(|| {
                // A swap may upset other events, which later fixes can put right.
                let suspects = tried.last_mut().filter(|_| self.effort > Effort(0))?;
                let near = self.near(suspects);
                self.swap(suspects, &near, true)
            })
    }

    /// Any change among the suspects, for when the failed event needs several at once.
    pub(super) fn shake(&mut self, random: &mut Rand64) -> Option<Fix> {
        let mut below = |count: usize| random.rand_range(0..count.max(1) as u64) as usize;
        let mut suspects = Suspects::new(self.course, &self.slots(), true);
        let mut near = self.near(&mut suspects);
        let earlies = self.earlies(&near);
        while !near.is_empty() {
            let late = near.swap_remove(below(near.len()));
            let mut fixes = Vec::from_iter(self.swaps(late, &earlies).into_iter().map(Fix::Swap));
            let others = self.other_ways(late, self.effort.reach());
            fixes.extend(others.into_iter().map(|it| Fix::Retake(late, it.way)));
            if !fixes.is_empty() {
                return Some(fixes.swap_remove(below(fixes.len())));
            }
        }
        (self.starts.len() > 1).then(|| Fix::Restart(below(self.starts.len())))
    }

    pub(super) fn id(&self, fix: &Fix) -> (usize, FixId) {
        let id = match fix {
            Fix::Swap(swap) => {
                let events = [swap.late, swap.early].map(|it| self.event_at(it));
                FixId::Swap(events, swap.delays)
            }
            Fix::Retake(position, Way { place, .. }) => {
                FixId::Retake(self.event_at(*position), [place.detours, place.runs])
            }
            Fix::Restart(start) => FixId::Restart(*start),
        };
        (self.failed, id)
    }

    fn is_new(&self, fix: &Fix) -> bool {
        !self.made.contains(&self.id(fix))
    }

    fn slots(&self) -> Vec<SlotId> {
        self.read.iter().map(|access| access.slot).collect()
    }

    fn end(&self) -> usize {
        self.course.taken.len()
    }

    fn event_at(&self, position: usize) -> usize {
        (self.course.taken.get(position)).map_or(self.failed, |taken| taken.event)
    }

    fn accesses_at(&self, position: usize) -> &Accesses {
        (self.course.taken.get(position)).map_or(self.read, |taken| &taken.accesses)
    }

    fn look(&self, events: usize) -> bool {
        (self.taker.session.walker).spend((events / LOOKS_PER_UNIT) as u64)
    }

    /// The latest `count` suspects, as far back as the effort allows from `position`.
    fn gather(&self, suspects: &mut Suspects, count: usize, position: usize) -> Vec<usize> {
        let floor = position.saturating_sub(self.effort.distance());
        self.look(suspects.gather(self.course, count, floor));
        suspects.positions.iter().copied().take(count).collect()
    }

    fn near(&self, suspects: &mut Suspects) -> Vec<usize> {
        self.gather(suspects, self.effort.near_suspects(), self.end())
    }

    /// The positions of these suspects and of the failed event, earliest first.
    fn earlies(&self, suspects: &[usize]) -> Vec<usize> {
        suspects.iter().rev().copied().chain([self.end()]).collect()
    }

    /// Swaps two suspects, or one with the failed event. The smallest swap comes first, since a
    /// larger one that also works would teach an order that needn't be true.
    fn swap(&mut self, suspects: &mut Suspects, near: &[usize], may_upset: bool) -> Option<Fix> {
        let has_clocks = self.taker.goal.causality?.has_clocks();
        // However long a message was on its way, the clocks point to its sending.
        let node = |event| self.course.causality.node(event);
        let is_sending = |position: &usize| {
            let mut written = self.accesses_at(*position).writes();
            node(self.event_at(*position)) != node(self.failed)
                && written.any(|slot| suspects.is_about(slot))
        };
        let causes = self.course.positions_before(self.failed);
        let mut sendings = Vec::from_iter(causes.filter(|it| has_clocks && is_sending(it)));
        sendings.sort_unstable();
        let of_sending = sendings.into_iter().rev().find_map(|sending| {
            self.look(suspects.gather(self.course, usize::MAX, sending));
            let later = suspects.since(sending).len();
            let lates = self.gather(suspects, later + self.effort.near_suspects(), sending);
            self.try_swaps(suspects, &lates[later..], &[sending], may_upset)
        });
        of_sending.or_else(|| self.try_swaps(suspects, near, &self.earlies(near), may_upset))
    }

    fn try_swaps(
        &mut self,
        suspects: &Suspects,
        lates: &[usize],
        earlies: &[usize],
        may_upset: bool,
    ) -> Option<Fix> {
        for &late in lates {
            let unchanged = self.earlies(suspects.since(late));
            let mut previous = Vec::new();
            for swap in self.swaps(late, earlies) {
                let order = swap.applied_to(&unchanged);
                let needed = [swap.late, swap.early, self.end()];
                let fix = Fix::Swap(swap);
                if order == previous || !self.is_new(&fix) {
                    continue;
                }
                let from = self.course.point_at(late, self.taker)?;
                let may_fail = |position| may_upset && !needed.contains(&position);
                // If the event passes without the swap, leaving out the other events did that.
                let passes =
                    |order| self.passes(&from, order, self.effort.trial_reach(), &may_fail);
                if passes(&order) && !passes(&unchanged) {
                    return Some(fix);
                }
                previous = order;
            }
            self.look(0).then_some(())?;
        }
        None
    }

    /// The ways to put `late` after each of `earlies` that conflicts with it and needn't follow it.
    fn swaps(&self, late: usize, earlies: &[usize]) -> Vec<Swap> {
        let conflicts = |early: &usize| {
            *early > late
                && self
                    .accesses_at(*early)
                    .conflicts_with(self.accesses_at(late))
        };
        let earlies = Vec::from_iter(earlies.iter().copied().filter(conflicts));
        let before = |position| self.course.positions_before(self.event_at(position));
        let swaps = Swap::all(late, &earlies, before);
        let span = earlies.last().map_or(0, |early| early - late);
        self.look(span * (1 + swaps.len()));
        swaps
    }

    /// Takes one suspect in another way. With detours, that is too slow for the far suspects.
    fn retake(&mut self, suspects: &mut Suspects, reach: Reach) -> Option<Fix> {
        let far = match reach.detours {
            0 => self.gather(suspects, self.effort.far_suspects(), self.end()),
            _ => self.taker.goal.hidden.map(|_| self.near(suspects))?,
        };
        let mut writers = SlotMap::<Vec<usize>>::default();
        for (index, &position) in far.iter().enumerate() {
            let is_near = index < self.effort.near_suspects();
            let accesses = self.accesses_at(position).clone();
            let ways = match self.course.taken[position].place.detours {
                0 => self.other_ways(position, reach),
                _ => self.other_ways(position, self.effort.reach()),
            };
            let rest = || self.earlies(&far[..index]);
            let mut fixes = ways.into_iter().filter_map(|Outcome { point, way, .. }| {
                let fix = Fix::Retake(position, way);
                let works = self.is_new(&fix)
                    && (is_near || self.may_help(&point, &accesses, &writers))
                    && self.passes(&point, &rest(), reach, &|_| false);
                works.then_some(fix)
            });
            if let Some(fix) = fixes.next() {
                let rest = rest();
                let unchanged = self.course.point_at(position + 1, self.taker)?;
                if !self.passes(&unchanged, &rest, reach, &|_| false) {
                    return Some(fix);
                }
            }
            for slot in accesses.writes() {
                writers.update(slot, |positions| positions.push(position));
            }
            self.look(1).then_some(())?;
        }
        None
    }

    fn other_ways(&mut self, position: usize, reach: Reach) -> Vec<Outcome> {
        let taken = &self.course.taken[position];
        let (event, place) = (taken.event, taken.place);
        let has_detours = self.taker.goal.hidden.is_some() && reach.detours > 0;
        if !(taken.has_choices || has_detours) {
            return Vec::new();
        }
        let from = self.course.point_at(position, self.taker);
        let ways = from
            .iter()
            .flat_map(|from| self.taker.ways(event, from, reach));
        let others = ways.filter(|outcome| outcome.way.place != place);
        others.take(self.effort.ways()).collect()
    }

    /// A quick look at another way of a far suspect, which leads to `point`. It takes only the few
    /// later events that write the same slots, and then the failed event.
    fn may_help(&self, point: &Point, accesses: &Accesses, writers: &SlotMap<Vec<usize>>) -> bool {
        let most = self.effort.near_suspects();
        let later = accesses
            .writes()
            .flat_map(|it| writers.overlapping(it).flatten());
        let mut later = Vec::from_iter(later.copied().take(most + 1));
        later.sort_unstable();
        later.dedup();
        let reach = Effort::default().reach().without_detours();
        let take = |point: Point, position| {
            let outcome = self.taker.take(self.event_at(position), &point, reach)?;
            Some(outcome.point)
        };
        let is_few = later.len() <= most;
        is_few
            && (later.into_iter().chain([self.end()]))
                .try_fold(point.clone(), take)
                .is_some()
    }

    /// Takes every event again, from another start.
    fn restart(&mut self) -> Option<Fix> {
        let most = self.effort.far_suspects();
        (self.starts.len() > 1 && self.end() <= most).then_some(())?;
        let all = Vec::from_iter(0..=self.end());
        let works = |index: &usize| {
            self.is_new(&Fix::Restart(*index))
                && self.passes(&self.starts[*index], &all, self.effort.reach(), &|_| false)
        };
        (0..self.starts.len().min(most))
            .find(works)
            .map(Fix::Restart)
    }

    /// Whether the events at these positions can be taken in this order, apart from any that
    /// `may_fail`.
    fn passes(
        &self,
        from: &Point,
        order: &[usize],
        reach: Reach,
        may_fail: &dyn Fn(usize) -> bool,
    ) -> bool {
        let take = |point: Point, &position: &usize| match (self.taker).take(
            self.event_at(position),
            &point,
            reach,
        ) {
            Some(outcome) => Some(outcome.point),
            None => may_fail(position).then_some(point),
        };
        order.iter().try_fold(from.clone(), take).is_some()
    }
}
