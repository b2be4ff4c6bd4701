//! The causal order of a stream's recent events, which grows at one end and is forgotten at the
//! other. Events are numbered in the order that a [`Holdback`](super::Holdback) released them.

use std::collections::{HashMap, VecDeque};

use super::Causality;
use super::holdback::Arrival;

/// A set of events that is closed under "happened before", as how many it has of each node.
///
/// It never ends in a 0, so equal sets are equal cuts, and a cut sorts before its supersets.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Counts(Vec<usize>);

impl Counts {
    /// The first events of a stream without clocks.
    pub(crate) fn in_line(events: usize) -> Self {
        Self(Vec::from_iter((events > 0).then_some(events)))
    }

    /// How many events it has.
    pub(crate) fn len(&self) -> usize {
        self.0.iter().sum()
    }

    fn of(&self, node: usize) -> usize {
        self.0.get(node).copied().unwrap_or(0)
    }

    fn raise(&mut self, node: usize, count: usize) {
        self.0.resize(self.0.len().max(node + 1), 0);
        self.0[node] = count;
    }
}

#[derive(Default)]
pub(crate) struct Chains {
    /// The first event that hasn't been forgotten.
    start: usize,
    links: VecDeque<Link>,
    chains: Vec<Chain>,
    /// Each node's `Debug` form, if there are clocks.
    pub(crate) names: Vec<String>,
}

struct Link {
    node: usize,
    /// How many events of its node there are, up to and including this one.
    count: usize,
    /// How many events of other nodes it follows, where that is more than its node's last did.
    follows: Vec<(usize, usize)>,
    /// How many events had come when it was released.
    released_at: usize,
}

#[derive(Default)]
struct Chain {
    forgotten: usize,
    /// The own entry and index of each of the node's other events.
    events: VecDeque<(u64, usize)>,
    /// The events of other nodes that the node's last event follows.
    known: Counts,
    /// Whether another node's clock counts an event of this node.
    is_counted: bool,
}

impl Chain {
    fn len(&self) -> usize {
        self.forgotten + self.events.len()
    }

    /// The event that has this many of the node's before it, unless it is forgotten or yet to come.
    fn after(&self, count: usize) -> Option<usize> {
        Some(self.events.get(count.checked_sub(self.forgotten)?)?.1)
    }
}

impl Chains {
    /// How many events there have been.
    pub(crate) fn len(&self) -> usize {
        self.start + self.links.len()
    }

    /// How many events haven't been forgotten.
    pub(crate) fn kept(&self) -> usize {
        self.links.len()
    }

    pub(crate) fn push(&mut self, arrival: &Arrival, released_at: usize) {
        let node = arrival.reading.node;
        self.chain(node);
        let mut follows = Vec::new();
        for &(other, own) in &arrival.entries {
            let chain = self.chain(other);
            chain.is_counted = true;
            let count = chain.forgotten + chain.events.partition_point(|event| event.0 <= own);
            let known = &mut self.chains[node].known;
            if count > known.of(other) {
                known.raise(other, count);
                follows.push((other, count));
            }
        }
        self.link(node, arrival.reading.own, follows, released_at);
    }

    /// Adds an event of a stream without clocks, which is all one chain.
    pub(crate) fn push_in_line(&mut self) {
        self.link(0, 0, Vec::new(), 0);
    }

    /// The order of a stream without clocks, of which this many events are already forgotten.
    pub(crate) fn in_line_after(forgotten: usize) -> Self {
        let mut chains = Self::default();
        chains.chain(0).forgotten = forgotten;
        chains.start = forgotten;
        chains
    }

    fn link(&mut self, node: usize, own: u64, follows: Vec<(usize, usize)>, released_at: usize) {
        let index = self.len();
        let chain = self.chain(node);
        chain.events.push_back((own, index));
        let count = chain.len();
        self.links.push_back(Link {
            node,
            count,
            follows,
            released_at,
        });
    }

    fn chain(&mut self, node: usize) -> &mut Chain {
        if self.chains.len() <= node {
            self.chains.resize_with(node + 1, Chain::default);
        }
        &mut self.chains[node]
    }

    /// Forgets the events before `start`. Every cut that is used later must have them all.
    pub(crate) fn forget_before(&mut self, start: usize) {
        for link in self.links.drain(..start.saturating_sub(self.start)) {
            let chain = &mut self.chains[link.node];
            chain.events.pop_front();
            chain.forgotten += 1;
        }
        self.start = self.start.max(start);
    }

    /// Whether there is more than one node, so that events may be concurrent.
    pub(crate) fn is_partial(&self) -> bool {
        self.chains.len() > 1
    }

    pub(crate) fn released_at(&self, event: usize) -> usize {
        self.links[event - self.start].released_at
    }

    /// The cut that has every event so far.
    pub(crate) fn everything(&self) -> Counts {
        let mut cut = Counts::default();
        let chains = self.chains.iter().enumerate();
        for (node, chain) in chains.filter(|(_, chain)| chain.len() > 0) {
            cut.raise(node, chain.len());
        }
        cut
    }

    /// Each node's first event beyond the cut.
    fn heads(&self, cut: &Counts) -> impl Iterator<Item = usize> {
        let chains = self.chains.iter().enumerate();
        chains.filter_map(|(node, chain)| chain.after(cut.of(node)))
    }

    /// The first event beyond the cut, which may be the next one to come.
    pub(crate) fn first_beyond(&self, cut: &Counts) -> usize {
        self.heads(cut).fold(self.len(), usize::min)
    }

    /// The events beyond the cut, in ascending order.
    pub(crate) fn beyond(&self, cut: &Counts) -> Vec<usize> {
        let is_beyond = |event: &usize| {
            let link = &self.links[event - self.start];
            link.count > cut.of(link.node)
        };
        (self.first_beyond(cut)..self.len())
            .filter(is_beyond)
            .collect()
    }

    /// Whether the event may happen right after the cut.
    pub(crate) fn is_ready(&self, cut: &Counts, event: usize) -> bool {
        let link = &self.links[event - self.start];
        let has_happened = |&(node, count): &(usize, usize)| count <= cut.of(node);
        link.count == cut.of(link.node) + 1 && link.follows.iter().all(has_happened)
    }

    /// The events that may happen right after the cut, in ascending order.
    pub(crate) fn ready(&self, cut: &Counts) -> Vec<usize> {
        let mut ready = Vec::from_iter(self.heads(cut).filter(|it| self.is_ready(cut, *it)));
        ready.sort_unstable();
        ready
    }

    /// Adds an event to a cut that has all of its causes.
    pub(crate) fn include(&self, cut: &mut Counts, event: usize) {
        let link = &self.links[event - self.start];
        cut.raise(link.node, link.count.max(cut.of(link.node)));
    }

    /// Whether an event that is yet to come, from one of this many nodes, may follow the cut.
    pub(crate) fn is_open(&self, cut: &Counts, nodes: usize) -> bool {
        let chains = self.chains.iter().enumerate();
        let has_more = |(node, chain): &(usize, &Chain)| cut.of(*node) < chain.len();
        chains.filter(has_more).count() < nodes
    }

    /// The order among these events, by their positions. They are all those beyond some cut, in an
    /// order that the clocks allow.
    pub(crate) fn among(&self, events: &[usize]) -> Causality {
        let is_absent = |(chain, _): &(&Chain, &String)| chain.is_counted && chain.len() == 0;
        let absent = self.chains.iter().zip(&self.names).filter(is_absent);
        let absent = absent.map(|(_, name)| name.clone()).collect();
        let mut causality = Causality::named(self.names.clone(), absent);
        let positions: HashMap<_, _> = events.iter().copied().zip(0..).collect();
        for event in events {
            let link = &self.links[event - self.start];
            let previous = (link.node, link.count - 1);
            let causes = link.follows.iter().chain([&previous]);
            let causes = causes.filter_map(|&(node, count)| {
                let cause = self.chains[node].after(count.checked_sub(1)?)?;
                positions.get(&cause).copied()
            });
            causality.push(link.node, causes);
        }
        causality
    }
}
