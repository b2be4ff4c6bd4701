//! Noticing that a call to the implementation doesn't end.

use std::fmt::Write as _;
use std::future::poll_fn;
use std::io::Write as _;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};
use std::thread;
use std::time::{Duration, Instant};

use super::Pending;
use crate::control::{Budget, Limit};
use crate::guard::fault::{Fault, guard};
use crate::machine::{State, Step};
use crate::text::Excerpt;

/// How often a call that is under way is looked at.
pub(super) const PERIOD: Duration = Duration::from_millis(20);

/// A call that takes this long has its steps printed, whatever the limit.
const NOTICE: Duration = Duration::from_secs(10);

/// A call gets this long to end by itself once the run should stop.
const GRACE: Duration = Duration::from_secs(1);

/// A notice has at most this many of the latest steps.
const MAX_PRINTED: usize = 1_000;

/// What the driver is waiting for.
#[derive(Default)]
struct Calls {
    initial: Option<State>,
    asked: Vec<Step>,
    /// When the call that is under way began, and what polls it again.
    current: Option<(Instant, Waker)>,
    is_told: bool,
}

pub(super) struct Stopwatch {
    limit: Option<Duration>,
    calls: Arc<Mutex<Calls>>,
    /// The watching thread ends when this is dropped.
    _running: Sender<()>,
}

fn lock(calls: &Mutex<Calls>) -> MutexGuard<'_, Calls> {
    calls.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stopwatch {
    pub(super) fn new(limit: Option<Duration>) -> Self {
        let (running, ended) = mpsc::channel();
        let calls = Arc::<Mutex<Calls>>::default();
        let watched = Arc::clone(&calls);
        let notice = limit.map_or(NOTICE, |limit| NOTICE.min(limit.saturating_add(GRACE)));
        let watch = move || {
            while ended.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                look(&watched, notice);
            }
        };
        // Without the thread, a hang goes unnoticed, and all else still works.
        let _ = thread::Builder::new()
            .name("spec stopwatch".to_owned())
            .spawn(watch);
        Self {
            limit,
            calls,
            _running: running,
        }
    }

    pub(super) fn begin_run(&self, initial: &State) {
        let mut calls = lock(&self.calls);
        calls.initial = Some(initial.clone());
        calls.asked.clear();
    }

    /// Awaits a call, for `step` if it has one. It gives the call's panic, or else the limit that the
    /// call has run into.
    pub(super) async fn time<T>(
        &self,
        budget: &Budget,
        step: Option<&Step>,
        mut call: Pending<'_, T>,
    ) -> Result<Result<T, Fault>, Limit> {
        let start = Instant::now();
        lock(&self.calls).asked.extend(step.cloned());
        let result = poll_fn(|context| {
            lock(&self.calls).current = Some((start, context.waker().clone()));
            let polled = guard(|| call.as_mut().poll(context));
            let overrun = self.limit.filter(|limit| start.elapsed() > *limit);
            match (polled, overrun) {
                (Err(fault), _) => Poll::Ready(Ok(Err(fault))),
                (_, Some(limit)) => Poll::Ready(Err(Limit::Hang(limit))),
                (Ok(Poll::Ready(value)), None) => Poll::Ready(Ok(Ok(value))),
                (Ok(Poll::Pending), None) => match budget.check() {
                    Err(limit) if start.elapsed() > GRACE => Poll::Ready(Err(limit)),
                    _ => Poll::Pending,
                },
            }
        })
        .await;
        let mut calls = lock(&self.calls);
        (calls.current, calls.is_told) = (None, false);
        result
    }
}

/// Has a slow call polled, so that it sees the time, and tells of one that is slower than `notice`.
fn look(calls: &Mutex<Calls>, notice: Duration) {
    let mut calls = lock(calls);
    let Some((start, waker)) = calls.current.clone() else {
        return;
    };
    if start.elapsed() > notice && !std::mem::replace(&mut calls.is_told, true) {
        // This goes past the test harness's capture, which shows nothing of a test that never ends.
        let _ = std::io::stderr().write_all(calls.notice(notice).as_bytes());
    }
    drop(calls);
    if start.elapsed() > PERIOD {
        waker.wake();
    }
}

impl Calls {
    fn notice(&self, time: Duration) -> String {
        let mut text = format!(
            "warning: the implementation hasn't answered for {time:?}, after these steps:\n"
        );
        if let Some(initial) = &self.initial {
            let state = initial.datum().to_string();
            let _ = writeln!(text, "   1  `{}` in {}", initial.info.name, Excerpt(&state));
        }
        let skipped = self.asked.len().saturating_sub(MAX_PRINTED);
        for (number, step) in (2..).zip(&self.asked).skip(skipped) {
            let _ = writeln!(text, "{number:>4}  {}", Excerpt(&step.to_string()));
        }
        text
    }
}
