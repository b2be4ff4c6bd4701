//! What a search tried just before the furthest event that it got to, kept for drawing.

use std::collections::BTreeMap;

use super::cut::Cut;
use crate::matching::Point;

/// How many events before the furthest one are covered, unless their attempts are too many.
const MAX_EVENTS: usize = 50;

/// The most attempts to keep. Each becomes at most one arrow of the drawing.
pub(super) const MAX_ATTEMPTS: usize = 1_000;

#[derive(Default)]
pub(super) struct Journal {
    /// The attempts, keyed by the first event that was still to be explained.
    attempts: BTreeMap<usize, Vec<Entry>>,
    count: usize,
    /// What was tried before this event has been dropped.
    pub(super) floor: usize,
}

pub(super) struct Entry {
    pub(super) from: (Cut, Point),
    /// The event that was tried, or `None` for a hidden step.
    pub(super) event: Option<usize>,
    /// Where the attempt led, or `None` if the last of the mapping's choices failed.
    pub(super) to: Option<(Cut, Point)>,
}

impl Journal {
    pub(super) fn add(&mut self, attempt: Entry) {
        let first = attempt.from.0.first;
        if first < self.floor {
            return;
        }
        self.attempts.entry(first).or_default().push(attempt);
        self.count += 1;
        while let Some(oldest) = self.attempts.first_entry()
            && (self.count > MAX_ATTEMPTS || oldest.key() + MAX_EVENTS < first)
        {
            self.floor = oldest.key() + 1;
            self.count -= oldest.remove().len();
        }
    }

    pub(super) fn attempts(&self) -> impl Iterator<Item = &Entry> {
        self.attempts.values().flatten()
    }
}
