//! A validator on a thread of its own, so that events can come from any other.

use std::fmt::{self, Debug, Formatter};
use std::io::{self, Write};
use std::panic::resume_unwind;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use super::LogStream;
use crate::control::STACK_BYTES;
use crate::log::{Feed, Message};
use crate::{LogError, LogReport, LogVerdict, Recorder};

/// Validates a running system's events as they are recorded, from any thread.
///
/// ```
/// use spec_runtime::{Monitor, prelude::*};
///
/// spec! {
///     mod rising {
///         var last: u8 = 0;
///         action rise(to: u8 in 0..10) { await to > last; last = to; }
///     }
/// }
///
/// fn main() -> Result<(), spec_runtime::LogError> {
///     let monitor = Monitor::spawn(|events| {
///         let spec = rising::Spec::default();
///         spec.validator(|&to: &u8, m| m.step(rising::Step::Rise { to })).watch(events)
///     });
///     monitor.record(5);
///     assert!(!monitor.has_stopped());
///     monitor.record(3);
///     assert!(monitor.has_stopped());
///     monitor.finish()?.assert_rejected_at(2);
///     Ok(())
/// }
/// ```
///
/// A monitor that is dropped unfinished prints its report on stderr, unless that is an acceptance.
#[must_use = "a monitor doesn't fail a test until its report is asserted on"]
pub struct Monitor<E> {
    recorder: Recorder<E>,
    thread: Option<JoinHandle<Result<LogReport, LogError>>>,
}

impl<E: Send + 'static> Monitor<E> {
    /// Runs `watch` on a new thread. It is to make a validator, and have that
    /// [watch](crate::Validator::watch) the events. So it is also the first to learn of a
    /// divergence, and can raise the alarm before it returns.
    ///
    /// # Panics
    ///
    /// If the thread can't be started.
    pub fn spawn(
        watch: impl FnOnce(LogStream<E>) -> Result<LogReport, LogError> + Send + 'static,
    ) -> Self {
        let (queue, messages) = Feed::queue();
        let thread = thread::Builder::new()
            .name("spec monitor".to_owned())
            .stack_size(STACK_BYTES)
            .spawn(|| watch(LogStream::live(Feed::of_messages(messages))));
        Self {
            recorder: Recorder::to_monitor(queue),
            thread: Some(thread.expect("the monitor's thread can't be started")),
        }
    }
}

impl<E> Monitor<E> {
    /// Adds an event, as [`Recorder::record`] does. It waits if the monitor is some thousands of
    /// events behind. Once the monitor has stopped, events are ignored.
    pub fn record(&self, event: E) {
        self.recorder.record(event);
    }

    /// The recorder that feeds this monitor, for a system to keep clones of.
    pub fn recorder(&self) -> &Recorder<E> {
        &self.recorder
    }

    /// Waits for the monitor to catch up, and says whether it has stopped: at a divergence, a limit
    /// or an error. [`finish`](Self::finish) says which.
    pub fn has_stopped(&self) -> bool {
        let (answer, answered) = mpsc::sync_channel(1);
        self.recorder.tell(Message::Ask(answer));
        answered.recv().is_err()
    }

    /// Ends the stream, and waits for the report. An event that is recorded later is an error of
    /// the [recorder's](Recorder::flush).
    ///
    /// # Errors
    ///
    /// If the function that watches the events returns one. If that panics, so does this.
    pub fn finish(mut self) -> Result<LogReport, LogError> {
        let joined = self.join().expect("only dropping follows this");
        joined.unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn join(&mut self) -> Option<thread::Result<Result<LogReport, LogError>>> {
        self.recorder.tell(Message::End);
        self.thread.take().map(JoinHandle::join)
    }
}

impl<E> Drop for Monitor<E> {
    fn drop(&mut self) {
        let text = match self.join() {
            Some(Ok(Ok(report))) if report.verdict() != LogVerdict::Accepted => report.to_string(),
            Some(Ok(Err(error))) => format!("error: {error}"),
            _ => return,
        };
        let _ = writeln!(io::stderr(), "a monitor was dropped unfinished\n{text}");
    }
}

impl<E> Debug for Monitor<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}
