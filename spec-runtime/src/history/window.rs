//! The few operations that a page shows. A report outlives its history, so it keeps these.

use std::collections::BTreeMap;

use super::report::Entry;
use super::{HistoryReport, Operation, Rejection};

/// How many operations are kept that were called before, and after, the culprit's return.
const BEFORE: usize = 80;
const AFTER: usize = 20;

/// How many operations are kept from the end of the longest order, however early their calls.
const ORDER_END: usize = 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Window {
    /// These are sorted by the time of their calls.
    pub(crate) operations: Vec<Shown>,
    /// How many operations of the history are known to have had no effect. None of them is kept.
    pub(crate) failed: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub(crate) entry: Entry,
    /// The operation's place in the valid or longest order, if that order includes it.
    pub(crate) turn: Option<Turn>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    /// The index in the order.
    pub(crate) position: usize,
    /// The latest call in the order so far. In a linearization, the operation can take effect then.
    pub(crate) time: usize,
}

impl Window {
    /// Keeps the operations of `part` around the culprit or, without a rejection, the first few.
    pub(super) fn new<Op, Ret>(
        all: &[Operation<Op, Ret>],
        report: &HistoryReport,
        part: &[usize],
        entry: impl Fn(usize) -> Entry,
    ) -> Self {
        let (kept, order) = match &report.rejection {
            Some(rejection) => (near(all, rejection, part), &rejection.order[..]),
            None => {
                let effective = (0..all.len()).filter(|index| !all[*index].failed);
                let first = effective.take(BEFORE + AFTER).collect();
                (first, report.witness().unwrap_or_default())
            }
        };
        let mut turns: BTreeMap<_, _> = kept.iter().map(|index| (*index, None)).collect();
        let (first, last) = (kept.iter().min(), kept.iter().max());
        let mut time = 0;
        for (position, index) in order.iter().enumerate() {
            time = all[*index].call.max(time);
            // Testing the range first saves nearly all the look-ups for a long order.
            if (first..=last).contains(&Some(index))
                && let Some(turn) = turns.get_mut(index)
            {
                *turn = Some(Turn { position, time });
            }
        }
        let shown = |(index, turn)| Shown {
            entry: entry(index),
            turn,
        };
        Self {
            operations: turns.into_iter().map(shown).collect(),
            failed: all.iter().filter(|operation| operation.failed).count(),
        }
    }
}

fn near<Op, Ret>(all: &[Operation<Op, Ret>], rejection: &Rejection, part: &[usize]) -> Vec<usize> {
    let Rejection { culprit, order, .. } = rejection;
    let end = culprit.end.as_ref().map_or(culprit.call, |(end, _)| *end);
    let middle = part.partition_point(|index| all[*index].call <= end);
    let around = &part[middle.saturating_sub(BEFORE)..part.len().min(middle + AFTER)];
    let order_end = &order[order.len().saturating_sub(ORDER_END)..];
    [around, order_end, &[culprit.index]].concat()
}
