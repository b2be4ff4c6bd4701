//! Running the transactions in an order that was found, to see that it gives what they read.
//!
//! This uses nothing that was inferred, so a fault in the graph can't lead to an acceptance.

use super::model::Precedence;
use super::numbered::{Numbered, Outcome, Txn};
use crate::tables::{NONE, WordMap};

/// `events` has each transaction with whether it starts there, and whether it commits.
pub(super) fn explains(
    all: &Numbered,
    events: impl Iterator<Item = (u32, [bool; 2])>,
    precedence: Precedence,
) -> bool {
    // For each key, its writes so far, and the position of the last commit that wrote it.
    let mut store = vec![(Vec::new(), 0); all.keys];
    let mut spans = vec![[NONE; 2]; all.txns.len()];
    for (position, (txn, [starts, commits])) in (1..).zip(events) {
        let span = &mut spans[txn as usize];
        let steps = all.txn(txn).steps.clone();
        let writes = steps.clone().filter(|step| all.step(*step).is_write);
        let key = |step: u32| all.step(step).key as usize;
        if starts {
            span[0] = position;
            for step in steps {
                let values = &mut store[key(step)].0;
                let visible = if all.has_lists {
                    0
                } else {
                    values.len().saturating_sub(1)
                };
                if all.step(step).is_write {
                    values.push(step);
                } else if all
                    .seen(step)
                    .is_some_and(|seen| *seen != values[visible..])
                {
                    return false;
                }
            }
            writes
                .clone()
                .for_each(|write| _ = store[key(write)].0.pop());
        }
        if commits {
            span[1] = position;
            if span[0] == NONE || writes.clone().any(|write| store[key(write)].1 > span[0]) {
                return false;
            }
            for write in writes {
                store[key(write)].0.push(write);
                store[key(write)].1 = position;
            }
        }
    }
    let has_its_outcome = |(txn, span): (&Txn, &[u32; 2])| match txn.outcome {
        Outcome::Committed => span[1] != NONE,
        Outcome::Aborted => span[1] == NONE,
        Outcome::Unknown => true,
    };
    all.txns.iter().zip(&spans).all(has_its_outcome)
        && (precedence < Precedence::Process || keeps_sessions(all, &spans))
        && (precedence < Precedence::RealTime || keeps_real_time(all, &spans))
}

fn keeps_sessions(all: &Numbered, spans: &[[u32; 2]]) -> bool {
    let mut last_commits = WordMap::<u32>::default();
    all.txns.iter().zip(spans).all(|(txn, [start, commit])| {
        let last = last_commits.entry(txn.client as u64).or_default();
        let is_after = *last < *start;
        if txn.outcome == Outcome::Committed {
            *last = *commit;
        }
        is_after
    })
}

fn keeps_real_time(all: &Numbered, spans: &[[u32; 2]]) -> bool {
    // For each transaction, the first start among it and those that were called later.
    let mut first_starts = Vec::from_iter(spans.iter().map(|span| span[0]).chain([NONE]));
    for txn in (0..spans.len()).rev() {
        first_starts[txn] = first_starts[txn].min(first_starts[txn + 1]);
    }
    all.txns.iter().zip(spans).all(|(txn, [_, commit])| {
        let later = all.txns.partition_point(|other| other.call < txn.end);
        txn.outcome != Outcome::Committed || *commit < first_starts[later]
    })
}
