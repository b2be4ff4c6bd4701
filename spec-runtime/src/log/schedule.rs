//! From vector clocks to a partial order, and to one total order that it allows.
//!
//! Sorting by the sum of the clock would do for clocks that were kept correctly. A topological
//! sort that prefers low sums gives the same order for those, and is right for all others too.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::fmt::Debug;
use std::ops::Range;

use super::numbering::{Numbering, Reading};
use super::{Causality, LogCause, VectorClock};

/// Why clocks give no order. Events are numbered as they were given.
pub(super) struct ClockError {
    pub(super) event: usize,
    kind: ClockErrorKind,
}

enum ClockErrorKind {
    Unreadable(LogCause),
    Duplicate(usize),
    Cycle(usize),
}

impl ClockError {
    fn new(event: usize, kind: ClockErrorKind) -> Self {
        Self { event, kind }
    }

    pub(super) fn cause(self, name: impl Fn(usize) -> String) -> LogCause {
        match self.kind {
            ClockErrorKind::Unreadable(cause) => cause,
            ClockErrorKind::Duplicate(other) => LogCause::DuplicateClock { other: name(other) },
            ClockErrorKind::Cycle(other) => LogCause::CyclicClocks { other: name(other) },
        }
    }
}

/// Returns the events in their default order, and the partial order on their positions in it.
pub(super) fn schedule<N: Ord + Debug>(
    stamps: impl Iterator<Item = (N, impl VectorClock<N>)>,
) -> Result<(Vec<usize>, Causality), ClockError> {
    let clocks = Clocks::collect(stamps)?;
    let mut sorter = Sorter::new(&clocks);
    (0..clocks.chains.len()).for_each(|node| sorter.examine(node));
    while let Some(Reverse((_, _, node))) = sorter.ready.pop() {
        sorter.emit(node);
    }
    match sorter.cycle() {
        Some(error) => Err(error),
        None => Ok((sorter.order, sorter.causality)),
    }
}

/// Every clock, with nodes numbered as they were first met.
struct Clocks {
    /// Each node's events, sorted by the node's own entry in their clocks.
    chains: Vec<Vec<Stamp>>,
    /// Each node's position in the order of the nodes' own type.
    ranks: Vec<usize>,
    /// Each node's `Debug` form, by rank.
    names: Vec<String>,
    /// The entries for other nodes, one clock after another.
    entries: Vec<(usize, u64)>,
}

struct Stamp {
    event: usize,
    own: u64,
    sum: u64,
    entries: Range<usize>,
}

impl Clocks {
    fn collect<N: Ord + Debug>(
        stamps: impl Iterator<Item = (N, impl VectorClock<N>)>,
    ) -> Result<Self, ClockError> {
        let mut numbering = Numbering::new();
        let mut chains = Vec::<Vec<Stamp>>::new();
        let mut entries = Vec::new();
        for (event, stamp) in stamps.enumerate() {
            let start = entries.len();
            let Reading { node, own, sum } = (numbering.read(stamp, &mut entries))
                .map_err(|cause| ClockError::new(event, ClockErrorKind::Unreadable(cause)))?;
            chains.resize_with(chains.len().max(node + 1), Vec::new);
            chains[node].push(Stamp {
                event,
                own,
                sum,
                entries: start..entries.len(),
            });
        }
        let Numbering { numbers, names } = numbering;
        chains.resize_with(numbers.len(), Vec::new);
        for chain in &mut chains {
            chain.sort_unstable_by_key(|stamp| (stamp.own, stamp.event));
            if let Some(pair) = chain.windows(2).find(|pair| pair[0].own == pair[1].own) {
                let kind = ClockErrorKind::Duplicate(pair[0].event);
                return Err(ClockError::new(pair[1].event, kind));
            }
        }
        let mut ranks = vec![0; numbers.len()];
        let names = numbers.values().map(|&node| names[node].clone()).collect();
        for (rank, node) in numbers.into_values().enumerate() {
            ranks[node] = rank;
        }
        Ok(Self {
            chains,
            ranks,
            names,
            entries,
        })
    }

    fn absent(&self) -> Vec<String> {
        let counted = self.entries.iter().map(|&(node, _)| node);
        let absent = counted.filter(|&node| self.chains[node].is_empty());
        let ranks: BTreeSet<_> = absent.map(|node| self.ranks[node]).collect();
        ranks.iter().map(|&rank| self.names[rank].clone()).collect()
    }
}

/// Kahn's algorithm, over the first unsorted event of each node: its *head*.
struct Sorter<'a> {
    clocks: &'a Clocks,
    /// For each node, the positions in `order` of its sorted events.
    sorted: Vec<Vec<usize>>,
    /// The nodes whose head follows no unsorted event, keyed by the head's sum and the node's rank.
    ready: BinaryHeap<Reverse<(u64, usize, usize)>>,
    /// For each node, the other nodes that wait for it, each with the count that it waits for.
    waiting: Vec<BinaryHeap<Reverse<(u64, usize)>>>,
    order: Vec<usize>,
    causality: Causality,
}

impl<'a> Sorter<'a> {
    fn new(clocks: &'a Clocks) -> Self {
        let nodes = clocks.chains.len();
        Self {
            clocks,
            sorted: vec![Vec::new(); nodes],
            ready: BinaryHeap::new(),
            waiting: vec![BinaryHeap::new(); nodes],
            order: Vec::new(),
            causality: Causality::named(clocks.names.clone(), clocks.absent()),
        }
    }

    fn head(&self, node: usize) -> Option<&'a Stamp> {
        self.clocks.chains[node].get(self.sorted[node].len())
    }

    fn entries(&self, stamp: &Stamp) -> &'a [(usize, u64)] {
        &self.clocks.entries[stamp.entries.clone()]
    }

    /// Whether every event that a clock's entry counts is sorted.
    fn is_met(&self, (node, count): (usize, u64)) -> bool {
        self.head(node).is_none_or(|head| head.own > count)
    }

    fn unmet(&self, stamp: &Stamp) -> Option<(usize, u64)> {
        let mut entries = self.entries(stamp).iter().copied();
        entries.find(|&entry| !self.is_met(entry))
    }

    fn examine(&mut self, node: usize) {
        let Some(head) = self.head(node) else { return };
        match self.unmet(head) {
            Some((other, count)) => self.waiting[other].push(Reverse((count, node))),
            None => self
                .ready
                .push(Reverse((head.sum, self.clocks.ranks[node], node))),
        }
    }

    fn emit(&mut self, node: usize) {
        let chains = &self.clocks.chains;
        let done = self.sorted[node].len();
        let stamp = &chains[node][done];
        // An entry that the node's previous event had too adds nothing to the order.
        let known = done
            .checked_sub(1)
            .map_or(&[][..], |last| self.entries(&chains[node][last]));
        let entries = self.entries(stamp).iter().enumerate();
        let changed = entries.filter(|&(index, entry)| known.get(index) != Some(entry));
        let sorted = &self.sorted;
        let causes = changed.filter_map(|(_, &(other, count))| {
            let counted = count_up_to(&chains[other][..sorted[other].len()], count);
            sorted[other][..counted].last().copied()
        });
        let causes = causes.chain(sorted[node].last().copied());
        self.causality.push(self.clocks.ranks[node], causes);
        self.sorted[node].push(self.order.len());
        self.order.push(stamp.event);
        self.examine(node);
        while let Some(&Reverse((count, waiter))) = self.waiting[node].peek()
            && self.is_met((node, count))
        {
            self.waiting[node].pop();
            self.examine(waiter);
        }
    }

    /// Finds a cycle once nothing is ready, when each remaining head waits for another head.
    fn cycle(&self) -> Option<ClockError> {
        let by_rank = |&node: &usize| self.clocks.ranks[node];
        let left = (0..self.sorted.len()).filter(|&node| self.head(node).is_some());
        let mut node = left.min_by_key(by_rank)?;
        let mut visited = vec![false; self.sorted.len()];
        loop {
            let head = self
                .head(node)
                .expect("only a node with events left is waited for");
            let (other, count) = self
                .unmet(head)
                .expect("a head that isn't ready is waiting");
            if std::mem::replace(&mut visited[node], true) {
                let chain = &self.clocks.chains[other];
                let kind = ClockErrorKind::Cycle(chain[count_up_to(chain, count) - 1].event);
                return Some(ClockError::new(head.event, kind));
            }
            node = other;
        }
    }
}

/// How many of a node's events have an own entry of at most `count`.
fn count_up_to(chain: &[Stamp], count: u64) -> usize {
    let without_gaps = usize::try_from(count).unwrap_or(usize::MAX);
    match chain.get(without_gaps.saturating_sub(1)) {
        Some(stamp) if stamp.own == count => without_gaps,
        _ => chain.partition_point(|stamp| stamp.own <= count),
    }
}
