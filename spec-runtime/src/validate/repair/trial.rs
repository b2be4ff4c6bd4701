//! Finds a change to the course that lets a failed event pass.
//!
//! A change is tried on the suspects alone, which is far cheaper than taking every event again.
//! That can mislead, but a fix is only a guess: the course takes every event in the end.

use std::collections::HashSet;

use super::course::Course;
use super::effort::{Effort, Reach};
use super::fix::Fix;
use super::suspects::Suspects;
use super::ways::Taker;
use crate::matching::Point;
use crate::validate::accesses::{Accesses, SlotId};

/// Looking at this many events counts as one unit of work.
const LOOKS_PER_UNIT: usize = 32;

/// The most slots whose users are suspected apart from the other slots'.
const MAX_SEPARATE_SLOTS: usize = 6;

/// After this many fixes without getting further, they are probably undoing each other.
const TANGLED: usize = 8;

/// An event that failed, and what it read.
pub(super) struct Failure {
    pub(super) event: usize,
    pub(super) read: Accesses,
    /// The slots to suspect one at a time, entries first.
    pub(super) slots: Vec<SlotId>,
}

/// What has been tried since the first unexplained event last moved on.
#[derive(Default)]
pub(super) struct Stall {
    /// That event.
    pub(super) first: usize,
    pub(super) effort: Effort,
    /// The ids of the fixes that were made. None is made twice.
    pub(super) made: HashSet<u64>,
    /// The slots that their failed events read.
    pub(super) slots: HashSet<SlotId>,
}

pub(super) type Finder = fn(&mut Trials<'_, '_>) -> Option<Fix>;

/// The search for one fix. The failed event has the position after the last one that is taken.
pub(super) struct Trials<'t, 'a> {
    pub(super) course: &'t mut Course<'a>,
    pub(super) taker: &'t Taker<'a>,
    pub(super) starts: &'t [Point],
    pub(super) failure: &'t Failure,
    pub(super) stall: &'t Stall,
    pub(super) effort: Effort,
}

impl Trials<'_, '_> {
    /// The kinds of fix, from the cheapest and least upsetting on.
    pub(super) const FINDERS: [Finder; 3] = [
        |trials| {
            trials
                .untangle()
                .or_else(|| trials.for_groups(Trials::swap))
        },
        |trials| {
            let reach = trials.effort.reach().without_detours();
            trials.for_groups(|trials, suspects| trials.retake(suspects, reach))
        },
        |trials| {
            // Giving each suspect other hidden steps is dear, so it lags by one level.
            let reach = trials
                .effort
                .0
                .checked_sub(1)
                .map(|less| Effort(less).reach());
            (trials.for_groups(Trials::rearrange))
                .or_else(|| trials.for_groups(|trials, suspects| trials.retake(suspects, reach?)))
                .or_else(|| trials.restart())
        },
    ];

    /// Takes back an event that is in the failed one's way, whatever then becomes of it.
    pub(super) const UNDOER: Finder = |trials| trials.for_groups(Trials::undo);

    /// Rearranges the suspects of all the stall's failures together.
    fn untangle(&mut self) -> Option<Fix> {
        (self.stall.made.len() >= TANGLED).then_some(())?;
        let slots = self.stall.slots.iter().chain(&self.failure.slots).copied();
        self.rearrange(&mut Suspects::new(self.course, slots, true))
    }

    /// Suspects the users of each slot that was read, since one is usually to blame, and then those
    /// of all.
    fn for_groups(
        &mut self,
        find: impl Fn(&mut Self, &mut Suspects) -> Option<Fix>,
    ) -> Option<Fix> {
        let slots = &self.failure.slots;
        let separate = slots.chunks(1).take(MAX_SEPARATE_SLOTS);
        let mut tried = Vec::<Vec<usize>>::new();
        for (slots, is_transitive) in separate.map(|slot| (slot, false)).chain([(&**slots, true)]) {
            let mut suspects = Suspects::new(self.course, slots.iter().copied(), is_transitive);
            let near = self.near(&mut suspects);
            if near.is_empty() || !tried.contains(&near) {
                if let fix @ Some(_) = find(self, &mut suspects) {
                    return fix;
                }
                tried.push(near);
            }
        }
        None
    }

    pub(super) fn end(&self) -> usize {
        self.course.taken.len()
    }

    pub(super) fn event_at(&self, position: usize) -> usize {
        (self.course.taken.get(position)).map_or(self.failure.event, |taken| taken.event)
    }

    pub(super) fn accesses_at(&self, position: usize) -> &Accesses {
        (self.course.taken.get(position)).map_or(&self.failure.read, |taken| &taken.accesses)
    }

    /// The positions that this one must directly follow.
    pub(super) fn before(&self, position: usize) -> impl Iterator<Item = usize> {
        self.course.positions_before(self.event_at(position))
    }

    /// Counts looking at this many events as work. It is `None` once the fuel has run out.
    pub(super) fn look(&self, events: usize) -> Option<()> {
        let units = (events / LOOKS_PER_UNIT) as u64;
        self.taker.session.walker.spend(units).then_some(())
    }

    /// The latest `count` suspects, as far back as the effort allows from `position`.
    pub(super) fn gather(
        &self,
        suspects: &mut Suspects,
        count: usize,
        position: usize,
    ) -> Vec<usize> {
        let floor = position.saturating_sub(self.effort.distance());
        self.look(suspects.gather(self.course, count, floor));
        suspects.positions.iter().copied().take(count).collect()
    }

    pub(super) fn near(&self, suspects: &mut Suspects) -> Vec<usize> {
        self.gather(suspects, self.effort.near_suspects(), self.end())
    }

    /// The positions of these suspects and of the failed event, earliest first.
    pub(super) fn in_order(&self, suspects: &[usize]) -> Vec<usize> {
        suspects.iter().rev().copied().chain([self.end()]).collect()
    }

    pub(super) fn take(&self, position: usize, from: &Point, reach: Reach) -> Option<Point> {
        Some(self.taker.take(self.event_at(position), from, reach)?.point)
    }

    /// How many of the events at these positions can be taken in this order.
    fn passing(&self, from: &Point, order: &[usize], reach: Reach) -> usize {
        let take = |point: &mut Point, position: &usize| {
            *point = self.take(*position, point, reach)?;
            Some(())
        };
        order.iter().scan(from.clone(), take).count()
    }

    pub(super) fn passes(&self, from: &Point, order: &[usize], reach: Reach) -> bool {
        self.passing(from, order, reach) == order.len()
    }

    /// Whether the suspects in their present order, without the other events, come to the same
    /// failure. If not, a trial on them says nothing.
    pub(super) fn is_faithful(&self, from: &Point, unchanged: &[usize], reach: Reach) -> bool {
        self.passing(from, unchanged, reach) + 1 == unchanged.len()
    }
}
