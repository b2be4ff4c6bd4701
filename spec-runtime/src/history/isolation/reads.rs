//! Anomalies that a read shows by itself, or together with one other.

use std::collections::BTreeMap;

use super::numbered::{Numbered, Outcome};
use super::proof::{BadRead, Flaw};
use crate::tables::NONE;

/// The smallest example of each kind of bad read so far.
#[derive(Default)]
pub(super) struct BadReads(BTreeMap<&'static str, (usize, BadRead)>);

impl BadReads {
    pub(super) fn add(&mut self, all: &Numbered, read: u32, flaw: Flaw) {
        let steps = |txn: usize| all.txns[txn].steps.len();
        let size = all.seen(read).map_or(0, <[u32]>::len)
            + steps(all.owner(read) as usize)
            + flaw.other().map_or(0, |site| steps(site.txn));
        if self.0.get(flaw.name()).is_none_or(|(best, _)| size < *best) {
            let read = all.site(read);
            self.0.insert(flaw.name(), (size, BadRead { read, flaw }));
        }
    }

    pub(super) fn into_examples(self) -> impl Iterator<Item = BadRead> {
        self.0.into_values().map(|(_, example)| example)
    }
}

/// Examines the reads of these transactions. For each step, it returns whether that is a read of
/// values that nobody wrote or of duplicates, from which nothing more can be learnt.
pub(super) fn examine(all: &Numbered, txns: &[u32], found: &mut BadReads) -> Vec<bool> {
    let mut is_garbled = vec![false; all.steps.len()];
    // For each write, the last read that was found to have its value.
    let mut seen_by = vec![NONE; all.steps.len()];
    for &txn in txns {
        for (read, seen) in all.reads(txn) {
            for (position, &write) in seen.iter().enumerate() {
                let flaw = match write {
                    NONE => Some(Flaw::Unwritten(position)),
                    _ if seen_by[write as usize] == read => Some(Flaw::Repeated(all.site(write))),
                    _ => None,
                };
                if let Some(flaw) = flaw {
                    is_garbled[read as usize] = true;
                    found.add(all, read, flaw);
                    continue;
                }
                seen_by[write as usize] = read;
                let step = all.step(write);
                let earlier = step.previous_write;
                if all.txn(step.txn).outcome == Outcome::Aborted {
                    found.add(all, read, Flaw::Aborted(all.site(write)));
                } else if step.txn == txn && write > read {
                    found.add(all, read, Flaw::Future(all.site(write)));
                } else if all.has_lists && earlier != NONE && seen_by[earlier as usize] != read {
                    let flaw = Flaw::Reordered(all.site(earlier), all.site(write));
                    found.add(all, read, flaw);
                }
            }
            if !is_garbled[read as usize] {
                let flaws = [intermediate(all, txn, seen), internal(all, read, seen)];
                (flaws.into_iter().flatten()).for_each(|flaw| found.add(all, read, flaw));
            }
        }
    }
    is_garbled
}

fn intermediate(all: &Numbered, reader: u32, seen: &[u32]) -> Option<Flaw> {
    let write = *seen.last()?;
    let step = all.step(write);
    (step.txn != reader && step.final_write != write)
        .then(|| Flaw::Intermediate(all.site(write), all.site(step.final_write)))
}

/// A read must give what its transaction last read of the key, changed by its writes since.
fn internal(all: &Numbered, read: u32, mut seen: &[u32]) -> Option<Flaw> {
    let mut earlier = all.step(read).previous;
    while earlier != NONE {
        let flaw = || Flaw::Internal(all.site(earlier));
        if !all.step(earlier).is_write {
            return (all.seen(earlier) != Some(seen)).then(flaw);
        }
        let Some(rest) = seen.strip_suffix(&[earlier]) else {
            return Some(flaw());
        };
        if !all.has_lists {
            break;
        }
        (seen, earlier) = (rest, all.step(earlier).previous);
    }
    None
}
