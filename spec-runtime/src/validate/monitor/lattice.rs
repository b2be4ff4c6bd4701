//! Every explanation of events with vector clocks, in every order that those allow.
//!
//! An explanation is a cut and a state. A node's next event can only follow a cut that has all of
//! the node's events so far, so only such *open* cuts are kept. Once none has an explanation, no
//! event can help however late it is. That proof doesn't depend on the delay.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::explanations::{Explanations, MAX_EXPLANATIONS};
use super::stepper::{Divergence, Halt, Stepper};
use crate::control::Stop;
use crate::log::{Chains, Counts};
use crate::matching::{Point, Witness};
use crate::validate::EventMapping;

pub(super) struct Lattice {
    nodes: usize,
    open: Vec<(Counts, Explanations)>,
    /// The first event that no sound behaviour explains together with all those before it.
    pub(super) frontier: usize,
    /// The behaviours that have come to that event.
    pub(super) at_frontier: Vec<Point>,
    /// The frontier of behaviours that break a property, with the violation on one of them.
    unsound: Option<(usize, Rc<Witness>)>,
}

impl Lattice {
    pub(super) fn new(starts: Explanations, nodes: usize) -> Self {
        Self {
            nodes,
            frontier: 0,
            at_frontier: starts.points.clone(),
            unsound: None,
            open: vec![(Counts::default(), starts)],
        }
    }

    /// Finds the explanations that have the newest event.
    pub(super) fn take(
        &mut self,
        stepper: &mut Stepper<'_>,
        chains: &Chains,
        mapping: &EventMapping<'_>,
    ) -> Result<(), Halt> {
        let mut extend = |cut: &Counts, from: &mut _, event, unexpanded: &mut BTreeMap<_, _>| {
            let mut after = cut.clone();
            chains.include(&mut after, event);
            stepper.advance(from, event, mapping, unexpanded.entry(after).or_default())
        };
        let newest = chains.len() - 1;
        let mut unexpanded = BTreeMap::<Counts, Explanations>::new();
        for (cut, explanations) in &mut self.open {
            if chains.is_ready(cut, newest) {
                extend(cut, explanations, newest, &mut unexpanded)?;
            }
        }
        self.open.retain(|(cut, _)| chains.is_open(cut, self.nodes));
        let mut seen: usize = self.open.iter().map(|(_, it)| it.points.len()).sum();
        // A cut sorts after its subsets, so it has all of its explanations when its turn comes.
        while let Some((cut, mut explanations)) = unexpanded.pop_first() {
            if explanations.points.is_empty() {
                continue;
            }
            for event in chains.ready(&cut) {
                extend(&cut, &mut explanations, event, &mut unexpanded)?;
            }
            seen += explanations.points.len();
            if seen > MAX_EXPLANATIONS {
                return Err(Halt::Outgrown);
            }
            self.note(chains.first_beyond(&cut), &explanations);
            if chains.is_open(&cut, self.nodes) {
                self.open.push((cut, explanations));
            }
        }
        Ok(())
    }

    /// Notes behaviours that have explained all the events before `reached`.
    fn note(&mut self, reached: usize, explanations: &Explanations) {
        if explanations.sound().is_none() {
            if self.unsound.as_ref().is_none_or(|(it, _)| reached > *it) {
                self.unsound = (explanations.points[0].witness.clone()).map(|it| (reached, it));
            }
        } else if reached > self.frontier {
            self.frontier = reached;
            self.at_frontier.clear();
        }
        if reached == self.frontier && self.at_frontier.len() < MAX_EXPLANATIONS {
            self.at_frontier.extend_from_slice(&explanations.points);
        }
    }

    /// Whether no event that is yet to come can change what the divergence is.
    pub(super) fn is_decided(&self, chains: &Chains) -> bool {
        let is_violated = self.violation().is_some();
        let may_help = |it: &Explanations| !is_violated || it.sound().is_some();
        self.frontier < chains.len() && !self.open.iter().any(|(_, it)| may_help(it))
    }

    fn violation(&self) -> Option<&Rc<Witness>> {
        let (reached, witness) = self.unsound.as_ref()?;
        (*reached > self.frontier).then_some(witness)
    }

    /// A behaviour that explains every event so far and breaks no property.
    pub(super) fn explanation(&self, chains: &Chains) -> Option<&Point> {
        let mut sound = self.at_frontier.iter().filter(|it| it.witness.is_none());
        sound.next().filter(|_| self.frontier == chains.len())
    }

    pub(super) fn divergence(
        &self,
        stepper: &mut Stepper<'_>,
        mapping: &EventMapping<'_>,
    ) -> Result<Divergence, Stop> {
        match self.violation() {
            Some(witness) => Ok(Divergence::Violation(Rc::clone(witness))),
            None => stepper.divergence(&self.at_frontier, self.frontier, mapping),
        }
    }

    /// The first event that may have to be matched again.
    pub(super) fn oldest_needed(&self, chains: &Chains) -> usize {
        let cuts = self.open.iter().map(|(cut, _)| cut);
        let firsts = cuts.map(|cut| chains.first_beyond(cut));
        firsts.fold(chains.len(), usize::min)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &Point> {
        let open = self.open.iter().flat_map(|(_, it)| &it.points);
        open.chain(&self.at_frontier)
    }

    pub(super) fn witness(&self) -> Option<&Rc<Witness>> {
        self.unsound.as_ref().map(|(_, witness)| witness)
    }
}
