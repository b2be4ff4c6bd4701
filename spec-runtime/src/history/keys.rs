//! Checking independent keys apart.
//!
//! A history is linearizable if each key's is (Herlihy and Wing's locality). That isn't true of
//! sequential consistency.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Object;
use super::search::{Budget, Condition, Outcome, Search};

/// Below this many operations, starting a thread costs more than it saves.
const PARALLEL_FROM: usize = 500;

/// The operations of each key, or all of them as one part.
pub(super) fn split<O: Object>(search: &Search<'_, O>) -> Vec<Vec<usize>> {
    let all = search.everything();
    let (mut parts, mut ends) = (BTreeMap::<u64, Vec<usize>>::new(), HashMap::new());
    for &op in &all {
        let operation = &search.history.operations[op];
        let key = search.object.key(&operation.op);
        let Some(key) = key.filter(|_| search.condition == Condition::Linearizable) else {
            return vec![all];
        };
        // Where equal timestamps make a client's operations overlap, their order is more than
        // real time, and locality doesn't cover it.
        let end = ends.entry(operation.client).or_insert(0);
        if *end > operation.call {
            return vec![all];
        }
        *end = operation.end.as_ref().map_or(*end, |(end, _)| *end);
        parts.entry(key).or_default().push(op);
    }
    parts.into_values().collect()
}

/// An order for sequential consistency, if the keys are linearizable: that is much easier to find.
pub(super) fn linearization<O: Object>(
    search: &Search<'_, O>,
    threads: usize,
    budget: Budget,
) -> Option<Outcome<O::State>> {
    let linear = Search {
        condition: Condition::Linearizable,
        ..*search
    };
    let parts = (search.condition == Condition::Sequential).then(|| split(&linear));
    let outcome = decide(
        &linear,
        &parts.filter(|parts| parts.len() > 1)?,
        threads,
        budget,
    )
    .0;
    matches!(outcome, Outcome::Accepted(_)).then_some(outcome)
}

/// The outcome for all parts together, and for a rejection the part at fault.
///
/// Each round gives every undecided part the same work, so a hard one can't hide another's
/// rejection, and which is reported doesn't depend on the threads' timing.
pub(super) fn decide<'p, O: Object>(
    search: &Search<'_, O>,
    parts: &'p [Vec<usize>],
    threads: usize,
    budget: Budget,
) -> (Outcome<O::State>, &'p [usize]) {
    let operations = &search.history.operations;
    let threads = match threads {
        _ if parts.len() < 2 || operations.len() < PARALLEL_FROM => 1,
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        chosen => chosen,
    };
    let mut undecided: Vec<&[usize]> = parts.iter().map(Vec::as_slice).collect();
    let (mut timed, mut stopped, mut effort) = (Vec::new(), None, 1_000_u64);
    while !undecided.is_empty() {
        let threads = threads.min(undecided.len());
        let outcomes = in_parallel(&undecided, threads, |part| {
            let mut work = match undecided.len() {
                1 => u64::MAX,
                _ => effort.saturating_mul(part.len() as u64 + 100),
            };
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
