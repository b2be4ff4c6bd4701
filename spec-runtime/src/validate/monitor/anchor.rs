//! The explanations of some earlier moment, from which a window can be searched.

use crate::log::Counts;
use crate::matching::Point;

/// What is kept of the explanations of a cut.
#[derive(Clone)]
pub(super) struct Anchor {
    pub(super) cut: Counts,
    pub(super) points: Vec<Point>,
}

/// Anchors from a while ago and from lately, for when explanations come to be too many. A window
/// starts from the older, so that it has the choices that made them so many.
pub(super) struct Anchors {
    pub(super) older: Anchor,
    newer: Anchor,
    /// How many events there were at the time of the newer.
    pub(super) events: usize,
}

impl Anchors {
    pub(super) fn new(anchor: Anchor, events: usize) -> Self {
        Self {
            older: anchor.clone(),
            newer: anchor,
            events,
        }
    }

    pub(super) fn push(&mut self, anchor: Anchor, events: usize) {
        self.older = std::mem::replace(&mut self.newer, anchor);
        self.events = events;
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> {
        self.older.points.iter().chain(&self.newer.points)
    }
}
