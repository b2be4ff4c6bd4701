//! Sharing work out among threads.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::current::Context;

/// Workers get as much stack as a main thread, so that work can run on either.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// No machine has this many cores. The cap matters because each thread has its own buffers.
const MAX_THREADS: usize = 4096;

/// How many threads to use, where a choice of 0 means one for each core.
pub(crate) fn thread_count(chosen: usize) -> usize {
    match chosen {
        0 => thread::available_parallelism().map_or(1, usize::from),
        chosen => chosen.min(MAX_THREADS),
    }
}

/// Applies `work` to each input, on this thread and up to `threads - 1` others. Each result is
/// delivered as soon as all before it have been.
pub(crate) fn parallel_map<I, T: Send>(
    threads: usize,
    inputs: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
    mut deliver: impl FnMut(T) + Send,
) {
    if threads <= 1 {
        return inputs.map(work).for_each(deliver);
    }
    let inputs = Mutex::new(inputs.enumerate());
    let next = || inputs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let mut early = BTreeMap::new();
    let mut due = 0;
    let finish = Mutex::new(|index, result| {
        early.insert(index, result);
        while let Some(result) = early.remove(&due) {
            deliver(result);
            due += 1;
        }
    });
    on_threads(threads, &|| {
        while let Some((index, input)) = next() {
            let result = work(input);
            finish.lock().unwrap_or_else(PoisonError::into_inner)(index, result);
        }
    });
}

/// Runs `work` on each thread. If a thread can't be started, the others do its share.
fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        let start = |_| {
            let context = Context::of_thread();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, || context.enter(work)).ok()
        };
        let others = Vec::from_iter((1..threads).map_while(start));
        work();
        for other in others {
            if let Err(panic) = other.join() {
                std::panic::resume_unwind(panic);
            }
        }
    });
}
