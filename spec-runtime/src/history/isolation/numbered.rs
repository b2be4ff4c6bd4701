//! Transactions with a number for each key and step. A value is known by the step that wrote it.

use std::hash::Hash;
use std::ops::Range;

use super::MicroOp;
use super::proof::Site;
use crate::history::search::NEVER;
use crate::tables::{NONE, WordMap, vec_bytes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Committed,
    Aborted,
    Unknown,
}

/// A transaction, as it is given.
pub(crate) struct Record<'a, K, V> {
    pub(crate) client: usize,
    pub(crate) call: usize,
    pub(crate) end: usize,
    pub(crate) outcome: Outcome,
    pub(crate) steps: &'a [MicroOp<K, V>],
    /// What each read saw, if that is known.
    pub(crate) results: Option<&'a [Vec<V>]>,
}

/// Why some transactions can't be checked. Each has the index of the one at fault.
pub(crate) enum Unfit {
    /// The second step writes what the first does.
    Repeated(Site, Site),
    Mixed(usize),
    Results(usize),
    TooLong(usize),
}

pub(crate) struct Txn {
    pub(super) client: usize,
    pub(crate) call: usize,
    /// This is `NEVER` unless it is known to have committed.
    pub(crate) end: usize,
    pub(crate) outcome: Outcome,
    pub(super) steps: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) txn: u32,
    pub(super) key: u32,
    /// The transaction's last step on this key before this one, or `NONE`.
    pub(super) previous: u32,
    /// Its last write to this key before this step, and its last of all.
    pub(super) previous_write: u32,
    pub(super) final_write: u32,
    pub(super) is_write: bool,
    /// For a read whose result is known, its range of `Numbered::seen`.
    seen: Option<(u32, u32)>,
}

pub(crate) struct Numbered {
    pub(crate) has_lists: bool,
    /// These are in the order of their calls.
    pub(crate) txns: Vec<Txn>,
    pub(super) steps: Vec<Step>,
    pub(super) keys: usize,
    /// For each value that was read, the step that wrote it, or `NONE`.
    seen: Vec<u32>,
}

impl Numbered {
    pub(crate) fn new<'a, K: Eq + Hash + 'a, V: Eq + Hash + 'a>(
        records: impl Iterator<Item = Record<'a, K, V>> + Clone,
    ) -> Result<Self, Unfit> {
        let mut numbered = Self {
            has_lists: true,
            txns: Vec::new(),
            steps: Vec::new(),
            keys: 0,
            seen: Vec::new(),
        };
        let mut keys = WordMap::<u32, &K>::default();
        let mut writes = WordMap::<u32, (u32, &V)>::default();
        // For each key, the last step on it.
        let mut latest = Vec::new();
        let (mut has_lists, mut size) = (None, 0);
        for (txn, record) in records.clone().enumerate() {
            let values = record.results.into_iter().flatten().map(Vec::len);
            size += 1 + record.steps.len() + values.sum::<usize>();
            if size > MAX_SIZE {
                return Err(Unfit::TooLong(txn));
            }
            let first = numbered.steps.len() as u32;
            for step in record.steps {
                let key = *keys.entry(step.key()).or_insert_with(|| {
                    latest.push(NONE);
                    latest.len() as u32 - 1
                });
                let number = numbered.steps.len() as u32;
                let previous = std::mem::replace(&mut latest[key as usize], number);
                let previous = if previous < first { NONE } else { previous };
                numbered.push_step(txn as u32, key, previous, step.written().is_some());
                let Some(value) = step.written() else {
                    continue;
                };
                let is_append = matches!(step, MicroOp::Append(..));
                if *has_lists.get_or_insert(is_append) != is_append {
                    return Err(Unfit::Mixed(txn));
                }
                if let Some(other) = writes.insert((key, value), number) {
                    let index = (number - first) as usize;
                    let other = match other.checked_sub(first) {
                        Some(index) => Site::new(txn, index as usize),
                        None => numbered.site(other),
                    };
                    return Err(Unfit::Repeated(other, Site::new(txn, index)));
                }
            }
            numbered.close_txn(&record, first);
        }
        (numbered.has_lists, numbered.keys) = (has_lists.unwrap_or(true), latest.len());
        numbered.add_results(records, &writes)?;
        Ok(numbered)
    }

    fn push_step(&mut self, txn: u32, key: u32, previous: u32, is_write: bool) {
        let previous_write = match self.steps.get(previous as usize) {
            Some(step) if !step.is_write => step.previous_write,
            _ => previous,
        };
        let own = self.steps.len() as u32;
        self.steps.push(Step {
            txn,
            key,
            previous,
            previous_write,
            final_write: if is_write { own } else { previous_write },
            is_write,
            seen: None,
        });
    }

    fn close_txn<K, V>(&mut self, record: &Record<'_, K, V>, first: u32) {
        let steps = first..self.steps.len() as u32;
        for step in steps.clone().rev() {
            let step = self.steps[step as usize];
            if let Some(previous) = self.steps.get_mut(step.previous as usize) {
                previous.final_write = step.final_write;
            }
        }
        let is_committed = record.outcome == Outcome::Committed;
        self.txns.push(Txn {
            client: record.client,
            call: record.call,
            end: if is_committed { record.end } else { NEVER },
            outcome: record.outcome,
            steps,
        });
    }

    fn add_results<'a, K: 'a, V: Eq + Hash + 'a>(
        &mut self,
        records: impl Iterator<Item = Record<'a, K, V>>,
        writes: &WordMap<u32, (u32, &'a V)>,
    ) -> Result<(), Unfit> {
        // A list is mostly what it was at the last read, and comparing is quicker than looking up.
        let mut last_reads: Vec<(&[V], usize)> = vec![(&[], 0); self.keys];
        for (txn, record) in records.enumerate() {
            let Some(results) = record.results else {
                continue;
            };
            let mut results = results.iter();
            for step in self.txns[txn].steps.clone() {
                let step = &mut self.steps[step as usize];
                if step.is_write {
                    continue;
                }
                let values = results.next().filter(|it| self.has_lists || it.len() < 2);
                let values = values.ok_or(Unfit::Results(txn))?;
                let start = self.seen.len();
                let last = &mut last_reads[step.key as usize];
                let same = (last.0.iter().zip(values)).take_while(|(old, new)| old == new);
                let same = same.count();
                self.seen.extend_from_within(last.1..last.1 + same);
                let writer = |value| writes.get(&(step.key, value)).copied().unwrap_or(NONE);
                self.seen.extend(values[same..].iter().map(writer));
                *last = (values, start);
                step.seen = Some((start as u32, self.seen.len() as u32));
            }
            if results.next().is_some() {
                return Err(Unfit::Results(txn));
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn step(&self, step: u32) -> &Step {
        &self.steps[step as usize]
    }

    #[inline]
    pub(super) fn txn(&self, txn: u32) -> &Txn {
        &self.txns[txn as usize]
    }

    /// The transaction that a step is in.
    #[inline]
    pub(super) fn owner(&self, step: u32) -> u32 {
        self.step(step).txn
    }

    /// What a step read, if it is a read whose result is known.
    #[inline]
    pub(super) fn seen(&self, step: u32) -> Option<&[u32]> {
        let (start, end) = self.step(step).seen?;
        Some(&self.seen[start as usize..end as usize])
    }

    /// The reads of a transaction, with what they saw.
    pub(super) fn reads(&self, txn: u32) -> impl Iterator<Item = (u32, &[u32])> + Clone {
        let steps = self.txn(txn).steps.clone();
        steps.filter_map(|step| Some((step, self.seen(step)?)))
    }

    /// The last write of a transaction to each key that it writes.
    pub(super) fn final_writes(&self, txn: u32) -> impl Iterator<Item = u32> + Clone {
        let steps = self.txn(txn).steps.clone();
        steps.filter(|step| self.step(*step).final_write == *step)
    }

    pub(super) fn site(&self, step: u32) -> Site {
        let txn = self.owner(step);
        Site::new(txn as usize, (step - self.txn(txn).steps.start) as usize)
    }

    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.txns) + vec_bytes(&self.steps) + vec_bytes(&self.seen)
    }
}

/// With no more transactions, steps and values read than this, all numbers fit in 32 bits.
pub(super) const MAX_SIZE: usize = 500_000_000;
