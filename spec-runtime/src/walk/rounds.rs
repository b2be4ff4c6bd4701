//! Sharing one round of walks among threads.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::control::parallel_map;

/// Takes a round's walks, and gives their results in order, up to the first that `is_last`. That is
/// what one thread would give, whichever walk ended first.
pub(crate) fn in_parallel<W: Send, T: Send>(
    workers: &mut [W],
    round: Range<u64>,
    take: impl Fn(&mut W, u64) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let (next, end) = (AtomicU64::new(round.start), AtomicU64::new(round.end));
    let work = |worker: &mut W| {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let due = numbers.take_while(|number| *number < end.load(Relaxed));
        Vec::from_iter(due.map(|number| {
            let result = take(worker, number);
            if is_last(&result) {
                end.fetch_min(number + 1, Relaxed);
            }
            (number, result)
        }))
    };
    let threads = workers.len().min((round.end - round.start) as usize);
    let mut results = Vec::new();
    let busy = workers[..threads].iter_mut();
    parallel_map(threads, busy, work, |some| results.extend(some));
    results.retain(|(number, _)| *number < end.load(Relaxed));
    results.sort_by_key(|(number, _)| *number);
    Vec::from_iter(results.into_iter().map(|(_, result)| result))
}
