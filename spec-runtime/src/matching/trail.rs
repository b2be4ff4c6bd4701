//! The choices that one run of a mapping made.
//!
//! A mapping is straight-line code, so it is run again for each combination of its choices, in
//! depth-first order. Each call that may choose keeps its options here, and computes them once.

use std::any::Any;
use std::collections::HashSet;
use std::panic::Location;

use super::{Point, Walker};
use crate::machine::{Select, Step};
use crate::model::footprint::Footprint;

#[derive(Default)]
pub(crate) struct Trail {
    forks: Vec<Fork>,
    /// How many of `forks` this run has passed.
    passed: usize,
}

pub(super) struct Fork {
    call: Call,
    pub(super) taken: usize,
    pub(super) options: Options,
    /// What working out the options touched, if that was recorded.
    pub(super) footprint: Footprint,
}

/// A call by the mapping. A later run must make the same call to reuse a fork's options.
pub(super) struct Call {
    pub(super) at: &'static Location<'static>,
    pub(super) step: Option<Step>,
}

impl Call {
    #[track_caller]
    pub(super) fn here(step: Option<Step>) -> Self {
        let at = Location::caller();
        Self { at, step }
    }
}

pub(super) enum Options {
    Points(Vec<Point>),
    Repeat(Box<Reachable>),
    /// A `Vec` of the mapping's own values, and its length.
    Values(Box<dyn Any>, usize),
}

impl Trail {
    /// The next fork of this run, or `None` if an earlier run made a different call here.
    pub(super) fn pass(&mut self, call: Call, open: impl FnOnce() -> Options) -> Option<&mut Fork> {
        match self.forks.get(self.passed) {
            None => self.forks.push(Fork {
                call,
                taken: 0,
                options: open(),
                footprint: Footprint::default(),
            }),
            Some(fork) if fork.call.at == call.at && fork.call.step == call.step => {}
            Some(_) => return None,
        }
        self.passed += 1;
        self.latest()
    }

    pub(super) fn latest(&mut self) -> Option<&mut Fork> {
        self.forks.get_mut(self.passed.checked_sub(1)?)
    }

    /// Whether this run passed every fork, including the fork whose choice it was to vary.
    pub(super) fn is_replayed(&self) -> bool {
        self.passed == self.forks.len()
    }

    /// Moves on to the next combination of choices, if there may be one.
    pub(crate) fn advance(&mut self) -> bool {
        self.passed = 0;
        while let Some(fork) = self.forks.last_mut() {
            fork.taken += 1;
            let has_more = match &fork.options {
                Options::Points(points) => fork.taken < points.len(),
                Options::Repeat(reachable) => reachable.may_have(fork.taken),
                Options::Values(_, count) => fork.taken < *count,
            };
            if has_more {
                return true;
            }
            self.forks.pop();
        }
        false
    }
}

/// The states that any number of steps reach, nearest first. There may be no end to them, so they
/// are found on demand.
pub(crate) struct Reachable {
    points: Vec<Point>,
    expanded: usize,
    seen: HashSet<u128>,
}

impl Reachable {
    pub(crate) fn new(start: Point) -> Self {
        Self {
            points: vec![start],
            expanded: 0,
            seen: HashSet::new(),
        }
    }

    fn may_have(&self, index: usize) -> bool {
        index < self.points.len() || self.expanded < self.points.len()
    }

    pub(crate) fn get(
        &mut self,
        index: usize,
        walker: &Walker,
        select: Select<'_>,
    ) -> Option<Point> {
        while index >= self.points.len() {
            let from = self.points.get(self.expanded)?;
            if self.expanded == 0 {
                self.seen.insert(walker.fingerprint(&[], from.state()));
            }
            self.expanded += 1;
            let mut found = walker.successors(from, select, None);
            found.retain(|point| self.seen.insert(walker.fingerprint(&[], point.state())));
            self.points.append(&mut found);
        }
        Some(self.points[index].clone())
    }
}
