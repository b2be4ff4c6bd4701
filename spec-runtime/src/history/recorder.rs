//! Recording a history from several threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, PoisonError};

use super::{History, Interval};

/// Records calls and returns from any thread that it is lent to.
///
/// They are ordered by a sequentially consistent counter, not by the wall clock. No lock is taken
/// between an operation's two ticks, so the operations still race.
///
/// ```
/// use spec_runtime::history::HistoryRecorder;
/// use spec_runtime::history::objects::{Counter, CounterOp};
/// use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
///
/// let (recorder, count) = (HistoryRecorder::new(), AtomicI64::new(0));
/// std::thread::scope(|scope| {
///     for client in 0..4 {
///         let (recorder, count) = (&recorder, &count);
///         scope.spawn(move || {
///             let call = recorder.call(client, CounterOp::Increment);
///             call.returned(Some(count.fetch_add(1, SeqCst)));
///         });
///     }
/// });
/// assert!(recorder.into_history().is_linearizable(&Counter));
/// ```
#[derive(Debug)]
pub struct HistoryRecorder<Op, Ret> {
    clock: AtomicUsize,
    ended: Mutex<Vec<Interval<Op, Ret, usize>>>,
}

impl<Op, Ret> Default for HistoryRecorder<Op, Ret> {
    fn default() -> Self {
        Self {
            clock: AtomicUsize::new(0),
            ended: Mutex::default(),
        }
    }
}

impl<Op, Ret> HistoryRecorder<Op, Ret> {
    /// A recorder with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes that the client is about to run `op`.
    pub fn call(&self, client: usize, op: Op) -> OpenCall<'_, Op, Ret> {
        OpenCall {
            recorder: self,
            client,
            op: Some(op),
            start: self.clock.fetch_add(1, SeqCst),
            end: None,
            failed: false,
        }
    }

    /// What was recorded.
    ///
    /// # Panics
    ///
    /// If a client made a call while another of its own was yet to return.
    #[track_caller]
    pub fn into_history(self) -> History<Op, Ret> {
        let ended = self
            .ended
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        History::from_intervals(ended).expect("each thread needs a client number of its own")
    }
}

/// A call that is being recorded. If it is dropped, as on a timeout or a panic, the operation is
/// indeterminate.
#[derive(Debug)]
#[must_use = "a call that is dropped is indeterminate, which hides bugs"]
pub struct OpenCall<'a, Op, Ret> {
    recorder: &'a HistoryRecorder<Op, Ret>,
    client: usize,
    op: Option<Op>,
    start: usize,
    end: Option<(usize, Ret)>,
    failed: bool,
}

impl<Op, Ret> OpenCall<'_, Op, Ret> {
    /// The operation has returned `ret`.
    pub fn returned(mut self, ret: Ret) {
        self.end = Some((self.recorder.clock.fetch_add(1, SeqCst), ret));
    }

    /// The operation is known to have had no effect.
    pub fn failed(mut self) {
        self.failed = true;
    }
}

impl<Op, Ret> Drop for OpenCall<'_, Op, Ret> {
    fn drop(&mut self) {
        let Some(op) = self.op.take() else { return };
        let mut interval = match self.end.take() {
            Some((end, ret)) => Interval::returned(self.client, op, self.start, end, ret),
            None => Interval::indeterminate(self.client, op, self.start),
        };
        interval.failed = self.failed;
        let ended = self.recorder.ended.lock();
        ended.unwrap_or_else(PoisonError::into_inner).push(interval);
    }
}
