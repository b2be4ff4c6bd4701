//! Checking independent keys apart.
//!
//! A history is linearizable if each key's is (Herlihy and Wing's locality). That isn't true of
//! sequential consistency, though there too one key that has no order rules out all.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Object;
use super::search::{Budget, Condition, Outcome, Search};

/// Below this many operations, starting a thread costs more than it saves.
const PARALLEL_FROM: usize = 500;

/// The operations that didn't fail.
pub(super) struct Parts {
    all: Vec<usize>,
    /// Those of each key, or none if an operation has no key.
    keys: Vec<Vec<usize>>,
    /// Where equal timestamps make a client's operations overlap, their order is more than real
    /// time, and locality doesn't cover it.
    has_ties: bool,
    /// Whether the history is accepted if each key is.
    composes: bool,
}

impl Parts {
    /// How many parts a verdict rests on. `at_fault` is the one that was rejected, if any.
    pub(super) fn count(&self, at_fault: &[usize]) -> usize {
        match self.composes || (1..self.all.len()).contains(&at_fault.len()) {
            true => self.keys.len(),
            false => 1,
        }
    }
}

pub(super) fn split<O: Object>(search: &Search<'_, O>) -> Parts {
    let all = search.everything();
    let (mut keys, mut ends) = (BTreeMap::<u64, Vec<usize>>::new(), HashMap::new());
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

/// The outcome for the whole history, and for a rejection the part at fault.
pub(super) fn decide<'p, O: Object>(
    search: &Search<'_, O>,
    parts: &'p Parts,
    threads: usize,
    budget: Budget,
) -> (Outcome<O::State>, &'p [usize]) {
    let keys = Vec::from_iter(parts.keys.iter().map(Vec::as_slice));
    if parts.composes {
        return in_rounds(search, keys, None, threads, budget);
    }
    if keys.len() < 2 || search.condition == Condition::Linearizable {
        return in_rounds(search, Vec::new(), Some(&parts.all), threads, budget);
    }
    // A linearization keeps each client's order too, and is much easier to find.
    if !parts.has_ties {
        let linear = Search {
            condition: Condition::Linearizable,
            ..*search
        };
        let found = in_rounds(&linear, keys.clone(), None, threads, budget);
        if matches!(found.0, Outcome::Accepted(_)) {
            return found;
        }
    }
    in_rounds(search, keys, Some(&parts.all), threads, budget)
}

/// Decides on the keys together. If `whole` is given, they can only prove a rejection, and it gets
/// a turn after each of their rounds.
///
/// Each round gives every undecided part the same work, so a hard one can't hide another's
/// rejection, and which is reported doesn't depend on the threads' timing.
fn in_rounds<'p, O: Object>(
    search: &Search<'_, O>,
    mut undecided: Vec<&'p [usize]>,
    mut whole: Option<&'p [usize]>,
    threads: usize,
    budget: Budget,
) -> (Outcome<O::State>, &'p [usize]) {
    let operations = &search.history.operations;
    let threads = match threads {
        _ if undecided.len() < 2 || operations.len() < PARALLEL_FROM => 1,
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        chosen => chosen,
    };
    let (mut timed, mut stopped, mut effort) = (Vec::new(), None, 1_000_u64);
    while !undecided.is_empty() || whole.is_some() {
        let threads = threads.min(undecided.len());
        let work = |part: &[usize], is_alone| match is_alone {
            true => u64::MAX,
            false => effort.saturating_mul(part.len() as u64 + 100),
        };
        let outcomes = in_parallel(&undecided, threads, |part| {
            let mut work = work(part, undecided.len() == 1 && whole.is_none());
            search.decide(part, budget.divided(threads), &mut work)
        });
        undecided.clear();
        let mut rejections = Vec::new();
        for (part, outcome) in outcomes {
            match outcome {
                // An operation can take effect as soon as it and all before it have been called.
                Outcome::Accepted(order) => timed.extend(order.into_iter().scan(0, |time, op| {
                    *time = operations[op].call.max(*time);
                    Some((*time, op))
                })),
                Outcome::Rejected(stuck) => rejections.push((stuck, part)),
                Outcome::Stopped(limit) => stopped = Some(limit),
                Outcome::Undecided => undecided.push(part),
            }
        }
        let end = |op: usize| operations[op].end.as_ref().map(|(end, _)| *end);
        if let Some((stuck, part)) = rejections
            .into_iter()
            .min_by_key(|(stuck, _)| end(stuck.culprit))
        {
            return (Outcome::Rejected(stuck), part);
        }
        if let Some(all) = whole {
            match search.decide(all, budget, &mut work(all, undecided.is_empty())) {
                Outcome::Undecided if !undecided.is_empty() => {}
                Outcome::Stopped(limit) => (whole, stopped) = (None, Some(limit)),
                rejected @ Outcome::Rejected(_) => return (rejected, all),
                outcome => return (outcome, &[]),
            }
        }
        effort = effort.saturating_mul(8);
    }
    timed.sort_by_key(|(time, _)| *time);
    let order = timed.into_iter().map(|(_, op)| op).collect();
    (
        stopped.map_or(Outcome::Accepted(order), Outcome::Stopped),
        &[],
    )
}

fn in_parallel<'p, T: Send>(
    parts: &[&'p [usize]],
    threads: usize,
    decide: impl Fn(&[usize]) -> T + Sync,
) -> Vec<(&'p [usize], T)> {
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::from_fn(|| parts.get(next.fetch_add(1, Relaxed)));
        Vec::from_iter(taken.map(|part| (*part, decide(part))))
    };
    std::thread::scope(|scope| {
        // If a thread can't be started, the others do its share.
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let mut results = work();
        for helper in helpers {
            results.extend(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}
