//! One explanation of the recent events, for when there are too many to keep them all.

use std::collections::VecDeque;
use std::slice;

use super::anchor::Anchor;
use super::explanations::is_sound;
use super::stepper::{Divergence, Stepper};
use crate::control::Stop;
use crate::log::{Chains, Counts};
use crate::matching::Point;
use crate::validate::EventMapping;

/// How many explained events are searched again at first, and how many times more after a failure.
const REACH: (usize, usize) = (64, 4);

/// The fuel for each event of a search that a larger one can follow.
const FUEL_PER_EVENT: u64 = 200;

pub(super) struct Window {
    /// What is kept of the explanations of the events before the window.
    pub(super) anchor: Anchor,
    /// The events that are explained since, in the order that explains them, and where each leads.
    path: VecDeque<(usize, Point)>,
    /// The events of the anchor and of the path.
    cut: Counts,
}

impl Window {
    pub(super) fn new(anchor: Anchor) -> Self {
        Self {
            cut: anchor.cut.clone(),
            anchor,
            path: VecDeque::new(),
        }
    }

    /// The behaviours that have explained the first `length` events of the path.
    fn after(&self, length: usize) -> &[Point] {
        match length.checked_sub(1) {
            Some(last) => slice::from_ref(&self.path[last].1),
            None => &self.anchor.points,
        }
    }

    /// Explains what it can. An event that fails is left waiting for others until it `is_due`.
    pub(super) fn catch_up(
        &mut self,
        stepper: &mut Stepper<'_>,
        chains: &Chains,
        mapping: &EventMapping<'_>,
        is_due: &dyn Fn(usize) -> bool,
    ) -> Result<Option<Divergence>, Stop> {
        loop {
            while self.extend(stepper, chains, mapping)? {}
            let first = chains.first_beyond(&self.cut);
            if first == chains.len() || !is_due(first) {
                return Ok(None);
            }
            if !self.search(stepper, chains, mapping)? {
                let ends = self.after(self.path.len());
                return stepper.divergence(ends, first, mapping).map(Some);
            }
        }
    }

    /// Adds the first event that can come next, and says whether there was one.
    fn extend(
        &mut self,
        stepper: &mut Stepper<'_>,
        chains: &Chains,
        mapping: &EventMapping<'_>,
    ) -> Result<bool, Stop> {
        for event in chains.ready(&self.cut) {
            if let Some(point) = stepper.guess(self.after(self.path.len()), event, mapping)? {
                chains.include(&mut self.cut, event);
                self.path.push_back((event, point));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Looks ever further back for a path that has the first waiting event, and says whether there
    /// is one. A path with all of them saves later searches, but some may need events yet to come.
    fn search(
        &mut self,
        stepper: &mut Stepper<'_>,
        chains: &Chains,
        mapping: &EventMapping<'_>,
    ) -> Result<bool, Stop> {
        let waiting = chains.beyond(&self.cut);
        // The cause lies before the first waiting event, which others have overtaken since.
        let mut reach = REACH.0 + 2 * (chains.len() - waiting[0]);
        loop {
            let kept = self.path.len().saturating_sub(reach);
            let again = self.path.range(kept..).map(|(event, _)| *event);
            let events = Vec::from_iter(again.chain(waiting.iter().copied()));
            let share = stepper.fuel.min(FUEL_PER_EVENT * events.len() as u64);
            let all = (waiting.len() > 1).then_some((events.len(), share));
            let first = (
                self.path.len() - kept + 1,
                if kept == 0 { stepper.fuel } else { share },
            );
            for (needed, fuel) in all.into_iter().chain([first]) {
                let from = self.after(kept);
                if let Some(path) = stepper.search(from, chains, &events, needed, fuel, mapping)? {
                    self.replace(kept, path, chains);
                    return Ok(true);
                }
            }
            if kept == 0 {
                return Ok(false);
            }
            reach *= REACH.1;
        }
    }

    /// Puts `path` after the first `kept` events. It has every event that it replaces.
    fn replace(&mut self, kept: usize, path: Vec<(usize, Point)>, chains: &Chains) {
        for (event, _) in &path {
            chains.include(&mut self.cut, *event);
        }
        self.path.truncate(kept);
        self.path.extend(path);
    }

    /// A behaviour that explains every event so far and breaks no property.
    pub(super) fn explanation(&self, chains: &Chains) -> Option<&Point> {
        let end = self.after(self.path.len()).iter().find(|it| is_sound(it));
        end.filter(|_| chains.first_beyond(&self.cut) == chains.len())
    }

    /// Commits to the start of the path, and leaves only its last `span` events open to doubt.
    pub(super) fn settle(&mut self, chains: &Chains, span: usize) {
        let settled = self.path.len().saturating_sub(span);
        self.anchor.points = self.after(settled).to_vec();
        for (event, _) in self.path.drain(..settled) {
            chains.include(&mut self.anchor.cut, event);
        }
    }
}
