//! The dependencies between transactions that hold whatever order the remaining writes are in.
//!
//! Where each of many transactions precedes each of many others, the edges pass through a hub, so
//! that their number stays linear. Hubs are numbered after the transactions.

use super::numbered::Outcome;
use super::versions::Versions;
use crate::history::search::NEVER;
use crate::tables::{NONE, WordMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Precedes,
    Seen,
    Missed,
    Process,
    RealTime,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) kind: Kind,
    pub(super) from: u32,
    pub(super) to: u32,
    /// The steps at the two ends, or `NONE`.
    pub(super) tail: u32,
    pub(super) head: u32,
    /// The read that shows the order of the writes, or `NONE`.
    pub(super) witness: u32,
    /// The number of the choice that made the edge, or `NONE`.
    pub(super) choice: u32,
}

impl Edge {
    pub(super) fn new(kind: Kind, from: u32, to: u32) -> Self {
        Self {
            kind,
            from,
            to,
            tail: NONE,
            head: NONE,
            witness: NONE,
            choice: NONE,
        }
    }

    pub(super) fn of_steps(versions: &Versions<'_>, kind: Kind, tail: u32, head: u32) -> Self {
        let all = versions.all;
        Self {
            tail,
            head,
            ..Self::new(kind, all.owner(tail), all.owner(head))
        }
    }
}

pub(super) struct Dependencies<'a> {
    pub(super) versions: &'a Versions<'a>,
    pub(super) edges: Vec<Edge>,
    /// For each transaction and hub, about when it happened.
    pub(super) times: Vec<usize>,
    /// For each transaction, the last that its client had committed, or `NONE`.
    pub(super) previous: Vec<u32>,
}

impl<'a> Dependencies<'a> {
    pub(super) fn new(versions: &'a Versions<'a>) -> Self {
        let all = versions.all;
        let time = |(txn, read_by): (usize, &Option<(u32, u32)>)| match read_by {
            // It may have taken effect long after its call, and just before it was first read.
            Some((_, read)) => all.txns[txn].call.max(all.txn(all.owner(*read)).call),
            None if all.txns[txn].end == NEVER => all.txns[txn].call,
            None => all.txns[txn].end,
        };
        let read_by = versions.committed.read_by.iter();
        let mut dependencies = Self {
            versions,
            edges: Vec::with_capacity(4 * all.txns.len() + 2 * all.steps.len()),
            times: read_by.enumerate().map(time).collect(),
            previous: vec![NONE; all.txns.len()],
        };
        for (read, &version) in (0..).zip(&versions.observed) {
            if versions.writer(version).is_some() {
                dependencies.add(Kind::Seen, version, read, NONE);
            }
        }
        (0..all.keys as u32).for_each(|key| dependencies.add_key(key));
        dependencies.add_sessions();
        dependencies.add_real_time();
        dependencies
    }

    fn add(&mut self, kind: Kind, tail: u32, head: u32, witness: u32) {
        let edge = Edge::of_steps(self.versions, kind, tail, head);
        if edge.from != edge.to {
            self.edges.push(Edge { witness, ..edge });
        }
    }

    fn hub(&mut self, time: usize) -> u32 {
        self.times.push(time);
        self.times.len() as u32 - 1
    }

    fn add_key(&mut self, key: u32) {
        let versions = self.versions;
        let (known, witness) = &versions.known[key as usize];
        let mut last = versions.initial(key);
        for &write in known {
            if versions.writer(last).is_some() {
                self.add(Kind::Precedes, last, write, *witness);
            }
            for &read in versions.readers.get(last) {
                self.add(Kind::Missed, read, write, NONE);
            }
            last = write;
        }
        let unordered = versions.unordered.get(key);
        for &write in unordered {
            if versions.writer(last).is_some() {
                self.add(Kind::Precedes, last, write, *witness);
            }
            // A write made after reading this version comes later than it.
            if let Some(updater) = versions.updaters(write).next() {
                let later = versions.all.step(updater).final_write;
                for &read in versions.readers.get(write) {
                    self.add(Kind::Missed, read, later, updater);
                }
            }
        }
        self.add_misses(versions.readers.get(last), unordered);
    }

    /// Each of the reads missed each of the writes, but for those of its own transaction.
    fn add_misses(&mut self, reads: &[u32], writes: &[u32]) {
        let all = self.versions.all;
        let own_write = |read: u32| {
            let found = writes.binary_search_by_key(&all.owner(read), |write| all.owner(*write));
            found.ok().map(|index| writes[index])
        };
        // A reader that also writes stands in for the hub, which would lead it back to itself.
        if let Some((first, own)) = (reads.iter()).find_map(|read| Some((*read, own_write(*read)?)))
        {
            (writes.iter()).for_each(|write| self.add(Kind::Missed, first, *write, NONE));
            (reads.iter()).for_each(|read| self.add(Kind::Missed, *read, own, NONE));
        } else if !reads.is_empty() && !writes.is_empty() {
            let hub = self.hub(self.times[all.owner(reads[0]) as usize]);
            self.edges.extend(reads.iter().map(|&tail| Edge {
                tail,
                ..Edge::new(Kind::Missed, all.owner(tail), hub)
            }));
            self.edges.extend(writes.iter().map(|&head| Edge {
                head,
                ..Edge::new(Kind::Missed, hub, all.owner(head))
            }));
        }
    }

    /// A transaction of unknown outcome may take effect after its client's later ones.
    fn add_sessions(&mut self) {
        let versions = self.versions;
        let mut latest = WordMap::<u32>::default();
        for &to in &versions.committed.txns {
            let txn = versions.all.txn(to);
            let from = match txn.outcome {
                Outcome::Committed => latest.insert(txn.client as u64, to),
                _ => latest.get(&(txn.client as u64)).copied(),
            };
            self.previous[to as usize] = from.unwrap_or(NONE);
            self.edges
                .extend(from.map(|from| Edge::new(Kind::Process, from, to)));
        }
    }

    /// A chain of hubs leads from each transaction's end to all later calls.
    fn add_real_time(&mut self) {
        let (all, txns) = (self.versions.all, &self.versions.committed.txns);
        let mut ends = Vec::from_iter(txns.iter().map(|txn| (all.txn(*txn).end, *txn)));
        ends.sort_unstable();
        let (mut ends, mut hub) = (&ends[..], None);
        for &txn in txns {
            let call = all.txn(txn).call;
            let ended;
            (ended, ends) = ends.split_at(ends.iter().take_while(|(end, _)| *end < call).count());
            if !ended.is_empty() {
                let next = self.hub(call);
                let sources = ended.iter().map(|(_, txn)| *txn).chain(hub.replace(next));
                self.edges
                    .extend(sources.map(|from| Edge::new(Kind::RealTime, from, next)));
            }
            self.edges
                .extend(hub.map(|hub| Edge::new(Kind::RealTime, hub, txn)));
        }
    }
}
