//! Checking a proof against the history's own keys and values, with none of the code that found it.

use std::collections::BTreeSet;

use super::decide::Finding;
use super::proof::{BadRead, Basis, Cycle, Dependency, Flaw, Proof, Site};
use super::{MicroOp, TxnHistory};
use crate::Limit;
use crate::history::allowance::Allowance;

pub(super) struct Audit<'a, K, V>(pub(super) &'a TxnHistory<K, V>);

/// That the first transaction's write to a key precedes the second's. A cycle of such writes is
/// forbidden by every model, so their order is the same on all keys that the two write.
type Assumption = (usize, usize);

impl<'a, K: Eq, V: Eq> Audit<'a, K, V> {
    pub(super) fn confirms(
        &self,
        finding: &Finding,
        allowance: Allowance<'_>,
    ) -> Result<bool, Limit> {
        let cycles = match &finding.proof {
            Proof::Read(bad) => return Ok(self.is_bad(bad) == Some(true)),
            Proof::Cycles(cycles) => cycles,
        };
        let is_read = |(write, read): &(Site, Site)| self.has(*read, *write) == Some(true);
        let read = finding.commits.iter().filter(|it| is_read(it));
        let read = BTreeSet::from_iter(read.map(|(write, _)| write.txn));
        let has_committed = |txn: &usize| {
            let operation = &self.0.operations[*txn];
            operation.end.is_some() || (!operation.failed && read.contains(txn))
        };
        let assumptions = |cycle: &Cycle| {
            let pairs = cycle.0.iter().filter_map(|it| it.assumption());
            Vec::from_iter(pairs.map(|(earlier, later)| (earlier.txn, later.txn)))
        };
        Ok(finding.proof.txns().iter().all(has_committed)
            && cycles.iter().all(|cycle| self.is_closed(cycle))
            && cover_all_orders(&Vec::from_iter(cycles.iter().map(assumptions)), allowance)?)
    }

    fn step(&self, site: Site) -> Option<&'a MicroOp<K, V>> {
        self.0.operations.get(site.txn)?.op.get(site.step)
    }

    /// What a read returned.
    fn result(&self, read: Site) -> Option<&'a [V]> {
        let operation = self.0.operations.get(read.txn)?;
        let is_read = |step: &&MicroOp<K, V>| step.written().is_none();
        self.step(read).filter(is_read)?;
        let earlier = operation.op[..read.step].iter().filter(is_read);
        Some(operation.ret()?.get(earlier.count())?)
    }

    fn share_key(&self, one: Site, other: Site) -> Option<()> {
        (self.step(one)?.key() == self.step(other)?.key()).then_some(())
    }

    /// The positions in a read's result of a write's value.
    fn positions(&self, read: Site, write: Site) -> Option<Vec<usize>> {
        self.share_key(read, write)?;
        let (value, result) = (self.step(write)?.written()?, self.result(read)?);
        Some(
            (0..result.len())
                .filter(|at| result[*at] == *value)
                .collect(),
        )
    }

    fn has(&self, read: Site, write: Site) -> Option<bool> {
        Some(!self.positions(read, write)?.is_empty())
    }

    /// Whether two steps are on one key, in one transaction, and in this order.
    fn precedes(&self, earlier: Site, later: Site) -> bool {
        earlier.txn == later.txn
            && earlier.step < later.step
            && self.share_key(earlier, later).is_some()
    }

    fn is_append(&self, write: Site) -> bool {
        matches!(self.step(write), Some(MicroOp::Append(..)))
    }

    /// Whether the read has the first append, and the second later or not at all.
    fn shows_order(&self, read: Site, earlier: Site, later: Site) -> Option<bool> {
        let first = *self.positions(read, earlier)?.first()?;
        Some(self.is_append(earlier) && self.positions(read, later)?.iter().all(|at| *at > first))
    }

    fn is_closed(&self, cycle: &Cycle) -> bool {
        let mut pairs = cycle.0.iter().zip(cycle.0.iter().cycle().skip(1));
        cycle.0.len() > 1
            && pairs.all(|(one, next)| {
                let (from, to) = one.ends();
                from != to && to == next.ends().0 && self.holds(*one) == Some(true)
            })
    }

    fn holds(&self, dependency: Dependency) -> Option<bool> {
        let operations = &self.0.operations;
        match dependency {
            Dependency::Seen { write, read } => self.has(read, write),
            Dependency::Precedes(earlier, later, Basis::Read(read)) => {
                self.shows_order(read, earlier, later)
            }
            Dependency::Precedes(earlier, later, basis) => {
                self.share_key(earlier, later)?;
                self.step(earlier)?
                    .written()
                    .and(self.step(later)?.written())?;
                Some(basis == Basis::Assumed(earlier))
            }
            Dependency::Missed { read, write, basis } => {
                let is_later = match basis {
                    Basis::Absent => self.is_append(write) || self.result(read)?.is_empty(),
                    Basis::Read(own) => {
                        self.precedes(own, write) && self.result(own)? == self.result(read)?
                    }
                    Basis::Assumed(earlier) => self.has(read, earlier)?,
                };
                Some(is_later && !self.has(read, write)?)
            }
            Dependency::Process(from, to) => {
                let is_own = operations[from].client == operations[to].client;
                Some(is_own && from < to && operations[from].end.is_some())
            }
            Dependency::RealTime(from, to) => {
                Some(operations[from].end.as_ref()?.0 < operations[to].call)
            }
        }
    }

    fn is_bad(&self, &BadRead { read, flaw }: &BadRead) -> Option<bool> {
        let (key, result) = (self.step(read)?.key(), self.result(read)?);
        Some(match flaw {
            Flaw::Unwritten(position) => {
                let value = result.get(position)?;
                let mut steps = self.0.operations.iter().flat_map(|it| &it.op);
                !steps.any(|step| step.key() == key && step.written() == Some(value))
            }
            Flaw::Repeated(write) => self.positions(read, write)?.len() > 1,
            Flaw::Aborted(write) => self.has(read, write)? && self.0.operations[write.txn].failed,
            Flaw::Intermediate(write, later) => {
                self.step(later)?.written()?;
                let is_last = self
                    .positions(read, write)?
                    .contains(&result.len().checked_sub(1)?);
                is_last && write.txn != read.txn && self.precedes(write, later)
            }
            Flaw::Future(write) => self.has(read, write)? && self.precedes(read, write),
            Flaw::Reordered(earlier, later) => {
                self.precedes(earlier, later) && self.shows_order(read, later, earlier)?
            }
            Flaw::Disagrees(other) => {
                let other = self.share_key(read, other).and(self.result(other))?;
                !result.starts_with(other) && !other.starts_with(result)
            }
            Flaw::Internal(earlier) => {
                self.precedes(earlier, read) && !self.follows_from(earlier, read)?
            }
            Flaw::LostUpdate {
                write,
                other_read,
                other_write,
            } => {
                self.step(write)?
                    .written()
                    .and(self.step(other_write)?.written())?;
                self.share_key(read, other_read)?;
                read.txn != other_read.txn
                    && result == self.result(other_read)?
                    && self.precedes(read, write)
                    && self.precedes(other_read, other_write)
            }
        })
    }

    /// Whether a read fits its transaction's steps from the `first` on.
    fn follows_from(&self, first: Site, read: Site) -> Option<bool> {
        let (mut expected, mut is_whole) = match self.result(first) {
            Some(result) => (Vec::from_iter(result), true),
            None => (Vec::new(), false),
        };
        let key = self.step(read)?.key();
        for step in &self.0.operations[read.txn].op[first.step..read.step] {
            match step {
                MicroOp::Append(to, value) if to == key => expected.push(value),
                MicroOp::Write(to, value) if to == key => {
                    (expected, is_whole) = (vec![value], true)
                }
                _ => {}
            }
        }
        let result = Vec::from_iter(self.result(read)?);
        Some(result.ends_with(&expected) && (!is_whole || result.len() == expected.len()))
    }
}

/// Whether, however each two writes are ordered, all the assumptions of some case hold.
fn cover_all_orders(cases: &[Vec<Assumption>], allowance: Allowance<'_>) -> Result<bool, Limit> {
    let mut branches = vec![BTreeSet::<Assumption>::new()];
    'branches: while let Some(mut fixed) = branches.pop() {
        loop {
            let (before, mut undecided) = (fixed.len(), None);
            for case in cases {
                if case
                    .iter()
                    .any(|(earlier, later)| fixed.contains(&(*later, *earlier)))
                {
                    continue;
                }
                let mut open = case.iter().filter(|it| !fixed.contains(it));
                let Some(&(earlier, later)) = open.next() else {
                    continue 'branches;
                };
                // With one assumption left, only the other order escapes this case.
                match open.all(|it| *it == (earlier, later)) {
                    true => _ = fixed.insert((later, earlier)),
                    false => undecided = undecided.or(Some((earlier, later))),
                }
            }
            match undecided {
                _ if fixed.len() > before => {}
                Some((earlier, later)) => {
                    allowance.check(0)?;
                    branches.push(&fixed | &BTreeSet::from([(later, earlier)]));
                    fixed.insert((earlier, later));
                }
                None => return Ok(false),
            }
        }
    }
    Ok(true)
}
