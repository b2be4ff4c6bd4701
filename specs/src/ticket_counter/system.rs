//! The same two counters, on real threads and atomics.

use std::sync::Barrier;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::SeqCst;

use spec_runtime::history::objects::CounterOp;
use spec_runtime::history::{History, HistoryRecorder};

/// Records threads that each take some tickets.
///
/// All read for their first ticket before any writes, so the race is run on every machine.
pub fn run(
    threads: usize,
    tickets: usize,
    read_then_write: bool,
) -> History<CounterOp, Option<i64>> {
    let (next, all_have_read) = (AtomicI64::new(0), Barrier::new(threads));
    let take = |is_first: bool| {
        let mut seen = next.load(SeqCst);
        if is_first {
            all_have_read.wait();
        }
        if read_then_write {
            next.store(seen + 1, SeqCst);
        } else {
            while let Err(now) = next.compare_exchange(seen, seen + 1, SeqCst, SeqCst) {
                seen = now;
            }
        }
        seen
    };
    let recorder = HistoryRecorder::new();
    std::thread::scope(|scope| {
        for client in 0..threads {
            let recorder = &recorder;
            scope.spawn(move || {
                for ticket in 0..tickets {
                    let call = recorder.call(client, CounterOp::Increment);
                    call.returned(Some(take(ticket == 0)));
                }
            });
        }
    });
    recorder.into_history()
}
