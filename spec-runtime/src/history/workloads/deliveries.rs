//! Workloads that count how often each value comes out: ids, and a queue's elements.

use super::breach::{Breach, Findings};
use super::calls::{Operations, Request, elements_returned};
use crate::history::read::Datum;
use crate::tables::WordMap;

#[derive(Default)]
struct Tally {
    attempted: usize,
    acknowledged: usize,
    delivered: usize,
    /// The operation that it first came out of.
    first: Option<usize>,
}

pub(super) fn check_ids(operations: &Operations, findings: &mut Findings) {
    let mut tallies = WordMap::<Tally, &Datum>::default();
    for (index, ids) in elements_returned(operations) {
        for id in ids {
            let tally = tallies.entry(id).or_default();
            let by = [*tally.first.get_or_insert(index), index];
            tally.delivered += 1;
            if tally.delivered == 2 {
                findings.add(Breach::Duplicated {
                    element: id.clone(),
                    by,
                });
            }
        }
    }
    findings.checked(
        "ids",
        tallies.len(),
        "no id was returned, so nothing was checked",
    );
}

pub(super) fn check_queue(operations: &Operations, findings: &mut Findings) {
    let enqueues = operations
        .iter()
        .enumerate()
        .filter_map(|(index, it)| match &it.op.request {
            Request::Insert(element) => Some((index, element, it.end.is_some())),
            _ => None,
        });
    let mut tallies = WordMap::<Tally, &Datum>::default();
    for (_, element, _) in enqueues.clone() {
        tallies.entry(element).or_default().attempted += 1;
    }
    let mut delivered = 0;
    for (index, elements) in elements_returned(operations) {
        for element in elements {
            let (tally, element) = (tallies.entry(element).or_default(), element.clone());
            let by = [*tally.first.get_or_insert(index), index];
            (tally.delivered, delivered) = (tally.delivered + 1, delivered + 1);
            if tally.attempted == 0 {
                findings.add(Breach::Unexpected { element, by: index });
            } else if tally.delivered > tally.attempted {
                findings.add(Breach::Duplicated { element, by });
            }
        }
    }
    let mut unfinished = operations
        .iter()
        .filter(|it| it.end.is_none() && !it.failed);
    let may_be_drained = unfinished.any(|it| matches!(it.op.request, Request::Read));
    for (enqueue, element, _) in enqueues
        .clone()
        .filter(|(.., is_acknowledged)| *is_acknowledged)
    {
        let tally = tallies.entry(element).or_default();
        tally.acknowledged += 1;
        if tally.acknowledged > tally.delivered && may_be_drained {
            findings.gap = Some(
                "some elements never came out, but a drain that didn't return may have had them",
            );
        } else if tally.acknowledged > tally.delivered {
            findings.add(Breach::Undelivered {
                element: element.clone(),
                enqueue,
            });
        }
    }
    findings.counts.push(("attempted", enqueues.count()));
    findings.checked(
        "delivered",
        delivered,
        "no element came out, so nothing was checked",
    );
}
