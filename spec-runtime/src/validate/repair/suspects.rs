//! The events that a failure may be due to: those that wrote what the failed event read.

use super::course::Course;
use crate::validate::accesses::{SlotId, SlotMap};

pub(super) struct Suspects {
    /// Their positions, latest first.
    pub(super) positions: Vec<usize>,
    slots: SlotMap<()>,
    /// Whether the events that wrote what a suspect read are suspects too.
    is_transitive: bool,
    /// The positions from this one on have been looked at.
    looked_from: usize,
}

impl Suspects {
    pub(super) fn new(course: &Course<'_>, read: &[SlotId], is_transitive: bool) -> Self {
        let mut slots = SlotMap::default();
        read.iter().for_each(|slot| slots.update(*slot, |()| ()));
        Self {
            positions: Vec::new(),
            slots,
            is_transitive,
            looked_from: course.taken.len(),
        }
    }

    /// Looks back until there are `count` suspects, but not before `floor`. Returns how many events
    /// it looked at.
    pub(super) fn gather(&mut self, course: &Course<'_>, count: usize, floor: usize) -> usize {
        let before = self.looked_from;
        while self.positions.len() < count && self.looked_from > floor {
            self.looked_from -= 1;
            let accesses = &course.taken[self.looked_from].accesses;
            if accesses.writes().any(|slot| self.is_about(slot)) {
                self.positions.push(self.looked_from);
                for access in accesses.iter().filter(|_| self.is_transitive) {
                    self.slots.update(access.slot, |()| ());
                }
            }
        }
        before - self.looked_from
    }

    pub(super) fn is_about(&self, slot: SlotId) -> bool {
        self.slots.overlapping(slot).next().is_some()
    }

    /// The suspects from `position` on, latest first.
    pub(super) fn since(&self, position: usize) -> &[usize] {
        &self.positions[..self.positions.partition_point(|it| *it >= position)]
    }
}
