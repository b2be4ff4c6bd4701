//! Each model's definition, checked by trying every order in which the transactions could commit.

use std::collections::BTreeSet;

use super::{Step, Txn};
use crate::history::{Isolation, MicroOp};

pub(super) struct Oracle<'a> {
    pub(super) txns: &'a [Txn],
    pub(super) has_lists: bool,
    pub(super) model: Isolation,
}

/// The reads of a transaction, each with its key, its result and the steps before it.
fn reads(txn: &Txn) -> Vec<(u8, &[u8], &[Step])> {
    let steps = txn
        .op
        .iter()
        .enumerate()
        .filter(|(_, it)| it.written().is_none());
    let each = steps.zip(txn.ret().into_iter().flatten());
    each.map(|((at, step), seen)| (*step.key(), &seen[..], &txn.op[..at]))
        .collect()
}

fn writes(steps: &[Step], key: u8) -> Vec<u8> {
    let on_key = steps.iter().filter(|step| *step.key() == key);
    on_key.filter_map(MicroOp::written).copied().collect()
}

impl Oracle<'_> {
    pub(super) fn accepts(&self) -> bool {
        let is_sane = |(key, seen, _): &(u8, &[u8], _)| {
            BTreeSet::from_iter(*seen).len() == seen.len()
                && seen.iter().all(|value| self.writer(*key, *value).is_some())
        };
        self.txns.iter().flat_map(reads).all(|it| is_sane(&it)) && self.goes_on(&[])
    }

    fn goes_on(&self, order: &[usize]) -> bool {
        let left = Vec::from_iter((0..self.txns.len()).filter(|it| !order.contains(it)));
        left.iter().all(|it| self.txns[*it].end.is_none())
            || left.iter().any(|&txn| {
                !self.txns[txn].failed
                    && self.may_commit(order, txn)
                    && self.goes_on(&[order, &[txn]].concat())
            })
    }

    fn writer(&self, key: u8, value: u8) -> Option<usize> {
        self.txns
            .iter()
            .position(|it| writes(&it.op, key).contains(&value))
    }

    /// What a key holds after these transactions, and then these steps.
    fn state(&self, order: &[usize], own: &[Step], key: u8) -> Vec<u8> {
        let committed = order.iter().flat_map(|it| writes(&self.txns[*it].op, key));
        let mut values = Vec::from_iter(committed.chain(writes(own, key)));
        values.split_off(if self.has_lists {
            0
        } else {
            values.len().saturating_sub(1)
        })
    }

    /// Those that committed earlier on its client or, with `is_real_time`, on any.
    fn predecessors(&self, txn: usize, is_real_time: bool) -> Vec<usize> {
        let own = &self.txns[txn];
        let precedes = |other: &usize| {
            let other = &self.txns[*other];
            other.end.is_some()
                && (other.client == own.client || (is_real_time && other.end_time() < own.call))
        };
        (0..txn).filter(precedes).collect()
    }

    fn may_commit(&self, order: &[usize], txn: usize) -> bool {
        use Isolation::*;
        let has_all = |order: &[usize], is_real_time| {
            self.predecessors(txn, is_real_time)
                .iter()
                .all(|it| order.contains(it))
        };
        let mut snapshots =
            (0..=order.len()).filter(|length| self.is_snapshot(order, *length, txn));
        let is_serial = self.is_snapshot(order, order.len(), txn);
        match self.model {
            ReadUncommitted => !self.has_lists || self.appends_in_order(order, txn),
            ReadCommitted => self.reads_committed(order, txn),
            ReadAtomic => self.sees_all_of(order, txn, &self.sources(txn)),
            Causal => has_all(order, false) && self.sees_all_of(order, txn, &self.past(txn)),
            SnapshotIsolation => snapshots.next().is_some(),
            StrongSnapshotIsolation => snapshots.any(|length| has_all(&order[..length], true)),
            RepeatableRead | Serializable => is_serial,
            StrongSessionSerializable => is_serial && has_all(order, false),
            StrongSerializable => is_serial && has_all(order, true),
        }
    }

    fn is_snapshot(&self, order: &[usize], length: usize, txn: usize) -> bool {
        let own = &self.txns[txn];
        let written = own.op.iter().filter(|step| step.written().is_some());
        let mut written = written.map(|step| *step.key());
        written.all(|key| self.state(&order[length..], &[], key).is_empty())
            && reads(own)
                .iter()
                .all(|(key, seen, before)| self.state(&order[..length], before, *key) == *seen)
    }

    /// Each read gives a committed state, or one that the transaction itself has made.
    fn reads_committed(&self, order: &[usize], txn: usize) -> bool {
        reads(&self.txns[txn]).iter().all(|(key, seen, before)| {
            (0..=order.len()).any(|length| self.state(&order[..length], &[], *key) == *seen)
                || (0..=before.len())
                    .any(|length| self.state(order, &before[..length], *key) == *seen)
        })
    }

    fn sources(&self, txn: usize) -> BTreeSet<usize> {
        let reads = reads(&self.txns[txn]).into_iter();
        let writers = reads
            .flat_map(|(key, seen, _)| seen.iter().filter_map(move |it| self.writer(key, *it)));
        writers.filter(|writer| *writer != txn).collect()
    }

    fn past(&self, txn: usize) -> BTreeSet<usize> {
        let (mut past, mut stack) = (BTreeSet::new(), vec![txn]);
        while let Some(txn) = stack.pop() {
            let direct = self
                .sources(txn)
                .into_iter()
                .chain(self.predecessors(txn, false));
            stack.extend(direct.filter(|it| past.insert(*it)));
        }
        past
    }

    /// Each read gives what the visible transactions wrote, in their order, and then its own writes.
    fn sees_all_of(&self, order: &[usize], txn: usize, visible: &BTreeSet<usize>) -> bool {
        let shown = Vec::from_iter(order.iter().copied().filter(|it| visible.contains(it)));
        self.reads_committed(order, txn)
            && reads(&self.txns[txn])
                .iter()
                .all(|(key, seen, before)| self.state(&shown, before, *key) == *seen)
    }

    /// Each list grows as all reads of it agree, among the appends that are known to have committed.
    fn appends_in_order(&self, order: &[usize], txn: usize) -> bool {
        self.txns[txn].end.is_some()
            && self.txns[txn].op.iter().map(|step| *step.key()).all(|key| {
                let is_sure = |value: &u8| {
                    self.writer(key, *value)
                        .is_some_and(|it| self.txns[it].end.is_some())
                };
                let all = self
                    .txns
                    .iter()
                    .flat_map(reads)
                    .filter(|(of, ..)| *of == key);
                let lists = Vec::from_iter(
                    all.map(|(_, seen, _)| Vec::from_iter(seen.iter().copied().filter(is_sure))),
                );
                let at = |at: usize| {
                    BTreeSet::from_iter(lists.iter().filter_map(|list| list.get(at).copied()))
                };
                let agreed = Vec::from_iter((0..).map(at).take_while(|it| it.len() == 1).flatten());
                writes(&self.txns[txn].op, key).iter().all(|value| {
                    let mut earlier = agreed.iter().take_while(|it| *it != value);
                    earlier.all(|it| {
                        self.writer(key, *it)
                            .is_some_and(|it| it == txn || order.contains(&it))
                    })
                })
            })
    }
}
