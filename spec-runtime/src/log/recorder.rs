//! Producing a log from several threads.

use std::fmt::{self, Debug, Formatter};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::Log;

/// Takes a system's events from any thread, and keeps them in memory or writes them as NDJSON.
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
pub struct Recorder<E>(Arc<Mutex<Sink<E>>>);

enum Sink<E> {
    Memory(Vec<E>),
    Stream(Stream, fn(&E) -> serde_json::Result<Vec<u8>>),
}

struct Stream {
    writer: Box<dyn Write + Send>,
    /// The first error. Nothing is written after it, as a gap would look like a bug in the system.
    error: Option<io::Error>,
    is_reported: bool,
}

impl<E> Recorder<E> {
    /// A recorder that keeps its events for [`take_log`](Self::take_log).
    pub fn in_memory() -> Self {
        Self(Arc::new(Mutex::new(Sink::Memory(Vec::new()))))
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
        let stream = Stream {
            writer: Box::new(writer),
            error: None,
            is_reported: false,
        };
        let sink = Sink::Stream(stream, serde_json::to_vec::<E>);
        Self(Arc::new(Mutex::new(sink)))
    }

    /// Adds an event. If it can't be written, the log ends there, and [`flush`](Self::flush) says
    /// why.
    pub fn record(&self, event: E) {
        match &mut *self.sink() {
            Sink::Memory(events) => events.push(event),
            Sink::Stream(stream, encode) => stream.attempt(|writer| {
                let mut line = encode(&event)?;
                line.push(b'\n');
                writer.write_all(&line)
            }),
        }
    }

    /// Flushes the writer. Call it before reading the log: one that ends early may be accepted.
    ///
    /// # Errors
    ///
    /// If any event so far couldn't be serialised or written. An error that this has not returned
    /// is printed on stderr when the last clone is dropped.
    pub fn flush(&self) -> io::Result<()> {
        let Sink::Stream(stream, _) = &mut *self.sink() else {
            return Ok(());
        };
        stream.attempt(|writer| writer.flush());
        let Some(error) = &stream.error else {
            return Ok(());
        };
        stream.is_reported = true;
        Err(io::Error::new(error.kind(), error.to_string()))
    }

    /// Removes the events that are in memory, as a log. A recorder that writes keeps none.
    pub fn take_log(&self) -> Log<E> {
        match &mut *self.sink() {
            Sink::Memory(events) => std::mem::take(events).into_iter().collect(),
            Sink::Stream(..) => Log::from_iter([]),
        }
    }

    fn sink(&self) -> MutexGuard<'_, Sink<E>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stream {
    fn attempt(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.error.is_none() {
            // This placeholder error stays if the writer or the event's `Serialize` panics.
            self.error = Some(io::ErrorKind::Other.into());
            self.error = write(&mut self.writer).err();
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.attempt(|writer| writer.flush());
        if let Some(error) = self.error.as_ref().filter(|_| !self.is_reported) {
            let _ = writeln!(io::stderr(), "error: a recorded log ends early: {error}");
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
