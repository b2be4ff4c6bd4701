//! The behaviours that explain some events, with one for each state.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::matching::{Point, Walker};

/// The most explanations that are kept. Each event is matched against all of them.
pub(super) const MAX_EXPLANATIONS: usize = 2_000;

#[derive(Default)]
pub(super) struct Explanations {
    pub(super) points: Vec<Point>,
    /// The position of each state by its fingerprint. A state that is alone isn't hashed.
    positions: HashMap<u128, usize>,
    /// Whether all that hidden steps lead to has been added.
    pub(super) is_closed: bool,
}

impl Explanations {
    pub(super) fn of(points: impl IntoIterator<Item = Point>, walker: &Walker) -> Self {
        let mut explanations = Self::default();
        for point in points {
            explanations.add(point, walker);
        }
        explanations
    }

    /// Adds a behaviour and returns its position, unless one that is as good has the same state.
    pub(super) fn add(&mut self, point: Point, walker: &Walker) -> Option<usize> {
        let fingerprint = |point: &Point| walker.fingerprint(&[], point.state());
        if let Some(first) = self.points.first() {
            if self.positions.is_empty() {
                self.positions.insert(fingerprint(first), 0);
            }
            match self.positions.entry(fingerprint(&point)) {
                Entry::Vacant(entry) => drop(entry.insert(self.points.len())),
                Entry::Occupied(entry) => {
                    let twin = &mut self.points[*entry.get()];
                    let is_better = is_sound(&point) && !is_sound(twin);
                    return is_better.then(|| {
                        *twin = point;
                        *entry.get()
                    });
                }
            }
        }
        self.points.push(point);
        Some(self.points.len() - 1)
    }

    /// The first behaviour that breaks no property.
    pub(super) fn sound(&self) -> Option<&Point> {
        self.points.iter().find(|point| is_sound(point))
    }

    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.positions.clear();
        self.is_closed = false;
    }
}

/// Whether a behaviour breaks no property.
pub(super) fn is_sound(point: &Point) -> bool {
    point.witness.is_none()
}
