//! Checking independent keys apart.
//!
//! A history is linearizable if each key's history is (Herlihy and Wing's locality). Sequential
//! consistency isn't local, but there too a key that has no valid order rejects the whole history.

use std::collections::{BTreeMap, HashMap};

use super::Object;
use super::search::{Allowance, Condition, Decision, Search};
use crate::control::{parallel_map, thread_count};

/// Below this many operations, starting a thread costs more than it saves.
const PARALLEL_FROM: usize = 500;

/// The operations that didn't fail, as a whole and split by key.
pub(super) struct Parts {
    all: Vec<usize>,
    /// The operations on each key. This is empty if any operation has no key.
    keys: Vec<Vec<usize>>,
    /// Whether equal timestamps make a client's operations overlap. Their order then demands more
    /// than real time does, and locality doesn't cover it.
    has_ties: bool,
    /// Whether the history is accepted if each key is.
    composes: bool,
}

impl Parts {
    /// How many parts a verdict rests on. `at_fault` is the rejected part, or else is empty.
    pub(super) fn count(&self, at_fault: &[usize]) -> usize {
        match self.composes || (1..self.all.len()).contains(&at_fault.len()) {
            true => self.keys.len(),
            false => 1,
        }
    }
}

pub(super) fn split<O: Object>(search: &Search<'_, O>) -> Parts {
    let all = search.everything();
    let mut keys = BTreeMap::<u64, Vec<usize>>::new();
    let mut ends = HashMap::new();
    let mut has_ties = false;
    for &op in &all {
        let operation = &search.history.operations[op];
        let Some(key) = search.object.key(&operation.op) else {
            keys.clear();
            break;
        };
        let end = ends.entry(operation.client).or_insert(0);
        has_ties |= *end > operation.call;
        *end = operation.end.as_ref().map_or(*end, |(end, _)| *end);
        keys.entry(key).or_default().push(op);
    }
    let is_linear = search.condition == Condition::Linearizable;
    Parts {
        composes: all.is_empty() || (is_linear && !has_ties && !keys.is_empty()),
        all,
        keys: keys.into_values().collect(),
        has_ties,
    }
}

/// Decides the whole history. A rejection comes with the part at fault.
pub(super) fn decide<'p, O: Object>(
    search: &Search<'_, O>,
    parts: &'p Parts,
    threads: usize,
    allowance: Allowance<'_>,
) -> (Decision<O::State>, &'p [usize]) {
    let keys = Vec::from_iter(parts.keys.iter().map(Vec::as_slice));
    if parts.composes {
        return in_rounds(search, keys, None, threads, allowance);
    }
    if keys.len() < 2 || search.condition == Condition::Linearizable {
        return in_rounds(search, Vec::new(), Some(&parts.all), threads, allowance);
    }
    // A linearization keeps each client's order too, and is much easier to find.
    if !parts.has_ties {
        let linear = Search {
            condition: Condition::Linearizable,
            ..*search
        };
        let found = in_rounds(&linear, keys.clone(), None, threads, allowance);
        if matches!(found.0, Decision::Accepted(_)) {
            return found;
        }
    }
    in_rounds(search, keys, Some(&parts.all), threads, allowance)
}

/// Decides all the keys. If `whole` is given, the keys can only prove a rejection, and the whole
/// history gets a turn after each round.
///
/// Each round gives every undecided part the same work, so a hard part can't hide another's
/// rejection, and the part that is reported doesn't depend on the threads' timing.
fn in_rounds<'p, O: Object>(
    search: &Search<'_, O>,
    mut undecided: Vec<&'p [usize]>,
    mut whole: Option<&'p [usize]>,
    threads: usize,
    allowance: Allowance<'_>,
) -> (Decision<O::State>, &'p [usize]) {
    let operations = &search.history.operations;
    let threads = match threads {
        _ if undecided.len() < 2 || operations.len() < PARALLEL_FROM => 1,
        chosen => thread_count(chosen),
    };
    let mut timed = Vec::new();
    let mut stopped = None;
    let mut effort = 64_u64;
    while !undecided.is_empty() || whole.is_some() {
        let threads = threads.min(undecided.len());
        let work = |part: &[usize], is_alone| match is_alone {
            true => u64::MAX,
            false => effort.saturating_mul(part.len() as u64 + 100),
        };
        let decide = |part: &&'p [usize]| {
            let mut work = work(part, undecided.len() == 1 && whole.is_none());
            let decision = search.decide(part, allowance.divided(threads), &mut work);
            (*part, decision)
        };
        let mut outcomes = Vec::new();
        parallel_map(threads, undecided.iter(), decide, |outcome| {
            outcomes.push(outcome)
        });
        undecided.clear();
        let mut rejections = Vec::new();
        for (part, outcome) in outcomes {
            match outcome {
                // An operation can take effect as soon as it and all before it have been called.
                Decision::Accepted(order) => timed.extend(order.into_iter().scan(0, |time, op| {
                    *time = operations[op].call.max(*time);
                    Some((*time, op))
                })),
                Decision::Rejected(stuck) => rejections.push((stuck, part)),
                limit @ Decision::Stopped(..) => stopped = Some(limit),
                Decision::Undecided => undecided.push(part),
            }
        }
        let end = |op: usize| operations[op].end.as_ref().map(|(end, _)| *end);
        let rejections = rejections.into_iter();
        if let Some((stuck, part)) = rejections.min_by_key(|(stuck, _)| end(stuck.culprit)) {
            return (Decision::Rejected(stuck), part);
        }
        if let Some(all) = whole {
            match search.decide(all, allowance, &mut work(all, undecided.is_empty())) {
                Decision::Undecided if !undecided.is_empty() => {}
                limit @ Decision::Stopped(..) => (whole, stopped) = (None, Some(limit)),
                rejected @ Decision::Rejected(_) => return (rejected, all),
                outcome => return (outcome, &[]),
            }
        }
        effort = effort.saturating_mul(8);
    }
    timed.sort_by_key(|(time, _)| *time);
    let order = timed.into_iter().map(|(_, op)| op).collect();
    (stopped.unwrap_or(Decision::Accepted(order)), &[])
}
