//! Producing a log from several threads.

use std::any::Any;
use std::fmt::{self, Debug, Formatter};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::{Log, Message};
use crate::text::Excerpt;

/// Takes a system's events from any thread, and keeps them in memory, writes them as NDJSON or
/// gives them to a [`Monitor`](crate::Monitor).
///
/// Clones share one log, whose order is that of the calls. So record an event while holding the
/// lock that protects what it describes, and record a send before sending.
///
/// ```
/// use spec_runtime::Recorder;
///
/// let recorder = Recorder::in_memory();
/// std::thread::scope(|scope| {
///     scope.spawn(|| recorder.record("first"));
/// });
/// recorder.record("second");
/// assert_eq!(*recorder.take_log(), ["first", "second"]);
/// ```
pub struct Recorder<E>(Arc<Mutex<Shared<E>>>);

struct Shared<E> {
    sink: Sink<E>,
    ending: Ending,
}

enum Sink<E> {
    Memory(Vec<E>),
    /// The writer is in the `Ending`, which flushes it.
    Writer(fn(&E) -> serde_json::Result<Vec<u8>>),
    /// The queue's type is erased. Otherwise what events borrow would have to outlive any recorder.
    Monitor(Box<dyn Any + Send>, fn(&dyn Any, Message<E>)),
    /// The monitor has been told that there are no more events.
    Finished,
}

/// What has to be flushed or said when the last clone is dropped.
#[derive(Default)]
struct Ending {
    writer: Option<Box<dyn Write + Send>>,
    /// The first error. Nothing is recorded after it, as a gap would look like a bug in the system.
    error: Option<io::Error>,
    is_reported: bool,
}

impl<E> Recorder<E> {
    fn new(sink: Sink<E>) -> Self {
        let ending = Ending::default();
        Self(Arc::new(Mutex::new(Shared { sink, ending })))
    }

    /// A recorder that keeps its events for [`take_log`](Self::take_log).
    pub fn in_memory() -> Self {
        Self::new(Sink::Memory(Vec::new()))
    }

    /// A recorder that writes to a new or emptied file. It isn't buffered, so the log survives a
    /// crash of the program.
    ///
    /// # Errors
    ///
    /// If the file can't be created.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self>
    where
        E: Serialize,
    {
        File::create(path).map(Self::to_writer)
    }

    /// A recorder that gives `writer` a whole line for each event.
    pub fn to_writer(writer: impl Write + Send + 'static) -> Self
    where
        E: Serialize,
    {
        let recorder = Self::new(Sink::Writer(serde_json::to_vec::<E>));
        recorder.shared().ending.writer = Some(Box::new(writer));
        recorder
    }

    pub(crate) fn to_monitor(queue: SyncSender<Message<E>>) -> Self
    where
        E: Send + 'static,
    {
        let send = |queue: &dyn Any, message: Message<E>| {
            let queue = queue.downcast_ref::<SyncSender<Message<E>>>();
            // A monitor that has stopped listening has its verdict, which no later event changes.
            let _ = queue.expect("the queue has its own type").send(message);
        };
        Self::new(Sink::Monitor(Box::new(queue), send))
    }

    /// Adds an event. If it can't be written, the log ends there, and [`flush`](Self::flush) says
    /// why.
    pub fn record(&self, event: E) {
        let Shared { sink, ending } = &mut *self.shared();
        match sink {
            _ if ending.error.is_some() => {}
            Sink::Memory(events) => events.push(event),
            Sink::Writer(encode) => ending.attempt(|writer| {
                let mut line = encode(&event)?;
                line.push(b'\n');
                writer.write_all(&line)
            }),
            Sink::Monitor(queue, send) => send(&**queue, Message::Event(event)),
            Sink::Finished => {
                let cause = "an event was recorded after its monitor had finished";
                ending.error = Some(io::Error::other(cause));
            }
        }
    }

    /// Ends the log with an error, in place of an event that couldn't be made.
    #[cfg(feature = "tracing")]
    pub(super) fn lose(&self, cause: String) {
        let Shared { sink, ending } = &mut *self.shared();
        ending.attempt(|writer| writer.flush());
        if ending.error.is_none() {
            ending.error = Some(io::Error::new(io::ErrorKind::InvalidData, cause.clone()));
            if let Sink::Monitor(queue, send) = sink {
                send(&**queue, Message::Loss(cause));
                ending.is_reported = true;
            }
        }
    }

    /// Sends a message to the monitor, after all that was recorded so far.
    pub(crate) fn tell(&self, message: Message<E>) {
        let sink = &mut self.shared().sink;
        if let Sink::Monitor(queue, send) = sink {
            let is_last = matches!(message, Message::End);
            send(&**queue, message);
            if is_last {
                *sink = Sink::Finished;
            }
        }
    }

    /// Flushes the writer. Call it before reading the log: one that ends early may be accepted.
    ///
    /// # Errors
    ///
    /// If any event so far couldn't be serialised, written or read from `tracing`, or came after its
    /// monitor had finished. An error that this has not returned is printed on stderr when the last
    /// clone is dropped.
    pub fn flush(&self) -> io::Result<()> {
        let ending = &mut self.shared().ending;
        ending.attempt(|writer| writer.flush());
        let Some(error) = &ending.error else {
            return Ok(());
        };
        ending.is_reported = true;
        Err(io::Error::new(error.kind(), error.to_string()))
    }

    /// Removes the events that are in memory, as a log. Other recorders keep none.
    ///
    /// If an event was lost, validating the log is an error.
    pub fn take_log(&self) -> Log<E> {
        let Shared { sink, ending } = &mut *self.shared();
        let Sink::Memory(events) = sink else {
            return Log::from_iter([]);
        };
        Log {
            loss: ending.error.as_ref().map(ToString::to_string),
            ..Log::from_iter(std::mem::take(events))
        }
    }

    fn shared(&self) -> MutexGuard<'_, Shared<E>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ending {
    fn attempt(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if let (Some(writer), None) = (&mut self.writer, &self.error) {
            // This placeholder error stays if the writer or the event's `Serialize` panics.
            self.error = Some(io::ErrorKind::Other.into());
            self.error = write(writer).err();
        }
    }
}

impl Drop for Ending {
    fn drop(&mut self) {
        self.attempt(|writer| writer.flush());
        if let Some(error) = self.error.as_ref().filter(|_| !self.is_reported) {
            let cause = Excerpt(&error.to_string()).to_string();
            let _ = writeln!(io::stderr(), "error: a recorded log ends early: {cause}");
        }
    }
}

impl<E> Clone for Recorder<E> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<E> Debug for Recorder<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").finish_non_exhaustive()
    }
}
