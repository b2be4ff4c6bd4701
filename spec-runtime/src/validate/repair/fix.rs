//! A change to the course, and how a new order of some events becomes an order of all.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::trial::Trials;
use super::ways::Way;
use crate::validate::accesses::SlotMap;

/// A change to the course, in terms of positions.
#[derive(Default)]
pub(super) struct Fix {
    /// Some positions, in their new order.
    pub(super) order: Vec<usize>,
    /// Two positions whose new order is to be remembered.
    pub(super) learned: Option<[usize; 2]>,
    /// The positions whose events are to be taken in another way.
    pub(super) ways: Vec<(usize, Way)>,
    /// The index of another start to begin in.
    pub(super) start: Option<usize>,
}

impl Fix {
    /// The part of `order` between its first and its last position that moves.
    pub(super) fn moved(&self) -> &[usize] {
        let mut sorted = self.order.clone();
        sorted.sort_unstable();
        let moves = |index: &usize| sorted[*index] != self.order[*index];
        let mut moving = (0..sorted.len()).filter(moves);
        match (moving.next(), moving.next_back()) {
            (Some(first), Some(last)) => &self.order[first..=last],
            _ => &[],
        }
    }
}

impl Trials<'_, '_> {
    /// What a fix is known by, whatever the positions of its events.
    pub(super) fn id(&self, fix: &Fix) -> u64 {
        let moved = Vec::from_iter(fix.moved().iter().map(|it| self.event_at(*it)));
        let ways = fix.ways.iter();
        let ways = Vec::from_iter(ways.map(|(it, way)| (self.event_at(*it), way.place)));
        let parts = (self.failure.event, moved, ways, fix.start);
        BuildHasherDefault::<DefaultHasher>::default().hash_one(parts)
    }

    /// The fix, unless it has been made already.
    pub(super) fn if_new(&self, fix: Fix) -> Option<Fix> {
        (!self.stall.made.contains(&self.id(&fix))).then_some(fix)
    }

    /// Every event from the first that moves, with those that move in their new order. Other events
    /// that conflict keep their order where they can, since it has worked so far.
    pub(super) fn arranged(&self, fix: &Fix) -> Vec<usize> {
        let moved = fix.moved();
        let Some(&from) = moved.iter().min() else {
            return Vec::new();
        };
        let offsets = |offset| (self.before(from + offset)).filter_map(|it| it.checked_sub(from));
        let mut is_placed = vec![false; self.end() + 1 - from];
        let mut order = Vec::new();
        for (index, position) in moved.iter().enumerate() {
            let last = position - from;
            let mut must_wait = vec![false; is_placed.len()];
            (moved[index + 1..].iter()).for_each(|later| must_wait[later - from] = true);
            for offset in 0..last {
                must_wait[offset] |= offsets(offset).any(|it| must_wait[it]);
            }
            let mut is_needed = vec![false; last + 1];
            is_needed[last] = true;
            let (mut is_written, start) = (SlotMap::<bool>::default(), order.len());
            for offset in (0..=last).rev() {
                let accesses = self.accesses_at(from + offset);
                let conflicts = || {
                    (accesses.iter())
                        .any(|it| is_written.overlapping(it.slot).any(|w| *w || it.is_write))
                };
                if is_placed[offset] || !(is_needed[offset] || !must_wait[offset] && conflicts()) {
                    continue;
                }
                offsets(offset).for_each(|it| is_needed[it] = true);
                for access in accesses.iter() {
                    is_written.update(access.slot, |written| *written |= access.is_write);
                }
                is_placed[offset] = true;
                order.push(offset);
            }
            order[start..].reverse();
            self.look(2 * last);
        }
        order.extend((0..is_placed.len()).filter(|offset| !is_placed[*offset]));
        (order.into_iter().map(|offset| self.event_at(from + offset))).collect()
    }
}
