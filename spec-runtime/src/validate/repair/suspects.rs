//! The events that a failure may be due to: those that used what the failed event read.

use super::course::Course;
use crate::validate::accesses::{Accesses, SlotId, SlotMap};

pub(super) struct Suspects {
    /// Their positions, latest first.
    pub(super) positions: Vec<usize>,
    /// The slots whose writers are suspects. A flag marks those whose readers are too, since a fix
    /// mustn't change what they saw.
    slots: SlotMap<bool>,
    /// Whether the events that wrote what a suspect read are suspects too.
    is_transitive: bool,
    /// The positions from this one on have been looked at.
    looked_from: usize,
}

impl Suspects {
    pub(super) fn new(
        course: &Course<'_>,
        read: impl IntoIterator<Item = SlotId>,
        is_transitive: bool,
    ) -> Self {
        let mut slots = SlotMap::default();
        (read.into_iter()).for_each(|slot| slots.update(slot, |flag| *flag = true));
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
            if self.includes(accesses) {
                self.positions.push(self.looked_from);
                for access in accesses.iter().filter(|_| self.is_transitive) {
                    self.slots.update(access.slot, |_| ());
                }
            }
        }
        before - self.looked_from
    }

    /// Whether an event with these accesses would be a suspect.
    pub(super) fn includes(&self, accesses: &Accesses) -> bool {
        (accesses.iter()).any(|it| {
            self.slots
                .overlapping(it.slot)
                .any(|flag| *flag || it.is_write)
        })
    }

    /// The suspects from `position` on, latest first.
    pub(super) fn since(&self, position: usize) -> &[usize] {
        &self.positions[..self.positions.partition_point(|it| *it >= position)]
    }
}
