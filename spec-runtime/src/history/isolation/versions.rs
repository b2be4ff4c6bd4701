//! What the reads tell of who committed, and of the order of each key's versions.

use super::numbered::{Numbered, Outcome};
use super::proof::Flaw;
use super::reads::BadReads;
use crate::tables::{Groups, NONE};

/// The transactions that are taken to have committed.
pub(super) struct Committed {
    /// These are in ascending order.
    pub(super) txns: Vec<u32>,
    /// For a transaction of unknown outcome, a write of it and a read of that.
    pub(super) read_by: Vec<Option<(u32, u32)>>,
}

impl Committed {
    /// Those that are known to have. That is all that can be said where dirty reads are allowed.
    pub(super) fn surely(all: &Numbered) -> Self {
        let txns = 0..all.txns.len() as u32;
        Self {
            txns: Vec::from_iter(txns.filter(|it| all.txn(*it).outcome == Outcome::Committed)),
            read_by: vec![None; all.txns.len()],
        }
    }

    /// Adds those of unknown outcome that were read. No model needs any other to have committed.
    pub(super) fn or_read(all: &Numbered) -> Self {
        let mut committed = Self::surely(all);
        let mut next = 0;
        while let Some(&txn) = committed.txns.get(next) {
            next += 1;
            for (read, seen) in all.reads(txn) {
                for &write in seen.iter().filter(|write| **write != NONE) {
                    let writer = all.owner(write);
                    if all.txn(writer).outcome == Outcome::Unknown && !committed.has(all, writer) {
                        committed.read_by[writer as usize] = Some((write, read));
                        committed.txns.push(writer);
                    }
                }
            }
        }
        committed.txns.sort_unstable();
        committed
    }

    #[inline]
    pub(super) fn has(&self, all: &Numbered, txn: u32) -> bool {
        all.txn(txn).outcome == Outcome::Committed || self.read_by[txn as usize].is_some()
    }
}

/// A version is the number of the step that wrote it. The keys' initial versions come after those.
pub(super) struct Versions<'a> {
    pub(super) all: &'a Numbered,
    pub(super) committed: Committed,
    /// For each key, the appends in the order that all reads agree on, and a read that shows it.
    pub(super) known: Vec<(Vec<u32>, u32)>,
    /// For each key, the writes that follow those in an unknown order: each transaction's last.
    pub(super) unordered: Groups<u32>,
    /// For each step, the version from outside its transaction that it read, or `NONE`.
    pub(super) observed: Vec<u32>,
    /// For each version, the steps that read it.
    pub(super) readers: Groups<u32>,
}

impl<'a> Versions<'a> {
    pub(super) fn new(
        all: &'a Numbered,
        committed: Committed,
        is_garbled: &[bool],
        found: &mut BadReads,
    ) -> Self {
        let reads = committed.txns.iter().flat_map(|txn| all.reads(*txn));
        let reads = reads.filter(|(read, _)| !is_garbled[*read as usize]);
        let counts = |write: u32| committed.has(all, all.owner(write));
        let known = match all.has_lists {
            true => agreed_orders(all, reads.clone(), counts, found),
            false => vec![(Vec::new(), NONE); all.keys],
        };

        let mut observed = vec![NONE; all.steps.len()];
        for (read, mut seen) in reads {
            let step = all.step(read);
            if all.has_lists && !known[step.key as usize].0.starts_with(seen) {
                continue;
            }
            let length = seen.len();
            while let Some((last, rest)) = seen.split_last()
                && all.owner(*last) == step.txn
            {
                seen = rest;
            }
            observed[read as usize] = match seen.last() {
                Some(&write) if counts(write) => write,
                None if all.has_lists || length == 0 => all.steps.len() as u32 + step.key,
                _ => NONE,
            };
        }
        let readers = observed.iter().copied().zip(0..);
        let readers = readers.filter(|(version, _)| *version != NONE);

        let mut is_placed = vec![false; all.steps.len()];
        for write in known.iter().flat_map(|(order, _)| order) {
            is_placed[*write as usize] = true;
        }
        let last_unplaced = |mut write: u32| {
            while *is_placed.get(write as usize)? {
                write = all.step(write).previous_write;
            }
            Some((all.step(write).key, write))
        };
        let writes = committed.txns.iter().flat_map(|txn| all.final_writes(*txn));
        let versions = Self {
            all,
            unordered: Groups::new(all.keys, writes.filter_map(last_unplaced)),
            readers: Groups::new(all.steps.len() + all.keys, readers),
            committed,
            known,
            observed,
        };
        versions.find_lost_updates(found);
        versions
    }

    pub(super) fn initial(&self, key: u32) -> u32 {
        self.all.steps.len() as u32 + key
    }

    /// The transaction that made a version, unless it is an initial one.
    #[inline]
    pub(super) fn writer(&self, version: u32) -> Option<u32> {
        Some(self.all.steps.get(version as usize)?.txn)
    }

    /// The reads of a version whose transactions go on to write the key, and haven't yet.
    pub(super) fn updaters(&self, version: u32) -> impl Iterator<Item = u32> {
        self.readers.get(version).iter().copied().filter(|read| {
            let step = self.all.step(*read);
            step.previous_write == NONE && step.final_write != NONE
        })
    }

    fn find_lost_updates(&self, found: &mut BadReads) {
        let all = self.all;
        let write_of = |read: u32| all.site(all.step(read).final_write);
        for version in 0..self.initial(all.keys as u32) {
            let mut updaters = self.updaters(version);
            let Some(first) = updaters.next() else {
                continue;
            };
            let is_rival = |read: &u32| {
                all.owner(*read) != all.owner(first) && all.seen(*read) == all.seen(first)
            };
            if let Some(read) = updaters.find(is_rival) {
                let flaw = Flaw::LostUpdate {
                    write: write_of(read),
                    other_read: all.site(first),
                    other_write: write_of(first),
                };
                found.add(all, read, flaw);
            }
        }
    }
}

/// For each list, its longest read up to where another disagrees, among the appends that count.
fn agreed_orders<'a>(
    all: &Numbered,
    reads: impl Iterator<Item = (u32, &'a [u32])>,
    counts: impl Fn(u32) -> bool,
    found: &mut BadReads,
) -> Vec<(Vec<u32>, u32)> {
    let mut known = vec![(Vec::new(), NONE); all.keys];
    let mut agreed = vec![usize::MAX; all.keys];
    let mut counted = Vec::new();
    for (read, seen) in reads {
        let key = all.step(read).key as usize;
        let (longest, witness) = &mut known[key];
        if longest.starts_with(seen) {
            continue;
        }
        counted.clear();
        counted.extend(seen.iter().filter(|write| counts(**write)));
        match (longest.iter().zip(&counted)).position(|(old, new)| old != new) {
            Some(position) => {
                agreed[key] = agreed[key].min(position);
                found.add(all, read, Flaw::Disagrees(all.site(*witness)));
            }
            None if counted.len() > longest.len() => {
                longest.extend(&counted[longest.len()..]);
                *witness = read;
            }
            None => {}
        }
    }
    for ((order, _), length) in known.iter_mut().zip(agreed) {
        order.truncate(length);
    }
    known
}
