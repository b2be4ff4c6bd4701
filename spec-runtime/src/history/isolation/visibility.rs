//! Read atomicity and causal consistency (Biswas and Enea, 2019).
//!
//! A transaction must not read an older version of a key than one that it has to see. So each such
//! write precedes the version that was read, which leaves nothing to guess.

use super::choices::{Choices, Halt};
use super::dependencies::{Edge, Kind};
use super::versions::Versions;
use crate::tables::NONE;

/// Reorders the transactions until none misses a write that it has to see. Without `is_causal`,
/// those are only the writes of the transactions that it read from.
pub(super) fn order_writes(choices: &mut Choices<'_>, is_causal: bool) -> Result<(), Halt> {
    let versions = choices.graph.dependencies.versions;
    let mut past = Past {
        versions,
        is_causal,
        reads: vec![(NONE, NONE); versions.all.keys],
        onward: vec![None; versions.all.txns.len()],
        visited: Vec::new(),
    };
    loop {
        let mut is_settled = true;
        let overwritten = overwritten(choices);
        for &txn in &versions.committed.txns {
            while let Some((read, write)) = past.missed_by(txn, &overwritten, choices)? {
                is_settled = false;
                let mut cycle = past.path_from(versions.all.owner(write));
                let version = versions.observed[read as usize];
                if versions.all.has_lists || versions.writer(version).is_none() {
                    cycle.push(Edge::of_steps(versions, Kind::Missed, read, write));
                    let cause = choices.cause(cycle);
                    return Err(choices.refutation(&cause));
                }
                cycle.push(choices.assumed_miss(read, write));
                let cause = choices.cause(cycle);
                choices.force((write, version), cause)?;
            }
        }
        if is_settled {
            return Ok(());
        }
    }
}

/// For each version, the position of the next writer of its key, or `NONE`.
fn overwritten(choices: &Choices<'_>) -> Vec<u32> {
    let versions = choices.graph.dependencies.versions;
    let all = versions.all;
    let mut latest = Vec::from_iter((0..all.keys as u32).map(|key| versions.initial(key)));
    let mut overwritten = vec![NONE; all.steps.len() + all.keys];
    for (txn, _) in choices.order.iter().filter_map(|node| choices.event(*node)) {
        for write in all.final_writes(txn) {
            let version = std::mem::replace(&mut latest[all.step(write).key as usize], write);
            overwritten[version as usize] = choices.position(txn);
        }
    }
    overwritten
}

/// A search backward from a reader, through the transactions that it has to see.
struct Past<'a> {
    versions: &'a Versions<'a>,
    is_causal: bool,
    /// For each key, the last reader that was searched from and read it, and that read.
    reads: Vec<(u32, u32)>,
    /// For each transaction that was reached, the edge that leads on toward the reader.
    onward: Vec<Option<Edge>>,
    visited: Vec<u32>,
}

impl Past<'_> {
    /// A read of this transaction, and a write that it has to see but that is now after its version.
    fn missed_by(
        &mut self,
        reader: u32,
        overwritten: &[u32],
        choices: &mut Choices<'_>,
    ) -> Result<Option<(u32, u32)>, Halt> {
        let (versions, all) = (self.versions, self.versions.all);
        // Nothing before this position can be later than a version that was read.
        let mut floor = NONE;
        for (read, _) in all.reads(reader) {
            if let Some(position) = overwritten.get(versions.observed[read as usize] as usize) {
                floor = floor.min(*position);
                self.reads[all.step(read).key as usize] = (reader, read);
            }
        }
        self.visited
            .drain(..)
            .for_each(|txn| self.onward[txn as usize] = None);
        self.add_sources(reader, floor, choices);
        let mut next = 0;
        while let Some(&txn) = self.visited.get(next) {
            next += 1;
            choices.spend()?;
            for write in all.final_writes(txn) {
                let (last_reader, read) = self.reads[all.step(write).key as usize];
                let is_older = |writer| choices.position(writer) < choices.position(txn);
                if last_reader == reader
                    && (versions.writer(versions.observed[read as usize])).is_none_or(is_older)
                {
                    return Ok(Some((read, write)));
                }
            }
            if self.is_causal {
                self.add_sources(txn, floor, choices);
            }
        }
        Ok(None)
    }

    /// Visits those that a transaction has to see directly, if they aren't before `floor`.
    fn add_sources(&mut self, txn: u32, floor: u32, choices: &Choices<'_>) {
        let (versions, all) = (self.versions, self.versions.all);
        let is_late = |edge: &Edge| choices.position(edge.from) >= floor;
        let seen = all.reads(txn).flat_map(|(read, seen)| {
            let edge = move |write: &u32| Edge::of_steps(versions, Kind::Seen, *write, read);
            // The writers of a list are in ascending positions.
            seen.iter().rev().map(edge).take_while(is_late)
        });
        let previous = choices.graph.dependencies.previous[txn as usize];
        let session =
            (self.is_causal && previous != NONE).then(|| Edge::new(Kind::Process, previous, txn));
        for edge in seen.chain(session.filter(is_late)) {
            if edge.from != txn && self.onward[edge.from as usize].is_none() {
                self.onward[edge.from as usize] = Some(edge);
                self.visited.push(edge.from);
            }
        }
    }

    fn path_from(&self, txn: u32) -> Vec<Edge> {
        let first = self.onward[txn as usize];
        std::iter::successors(first, |edge| self.onward[edge.to as usize]).collect()
    }
}
