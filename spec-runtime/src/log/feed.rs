//! Events on their way from another thread. The queue between the two is bounded, so a source that
//! is faster than its reader waits, and a reader can give up on a source that is silent.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::read::{BUFFER_BYTES, Lines};
use super::{LogCause, LogError, LogReader, Place};

/// How long a reader waits for input before it may look at its limits.
const PATIENCE: Duration = Duration::from_millis(20);

/// How many buffers' worth of parsed lines, and how many recorded events, may be queued.
const QUEUED_BUFFERS: usize = 8;
const QUEUED_EVENTS: usize = 4096;

/// What comes next in a stream.
pub(crate) enum Next<E> {
    /// An event, and its line.
    Event(E, usize),
    /// A line of other output.
    Skipped,
    /// Nothing for now.
    Idle,
    End,
}

/// What a recorder sends to a monitor.
pub(crate) enum Message<E> {
    Event(E),
    /// Asks for an answer once the events before it have been dealt with.
    Ask(SyncSender<()>),
    /// An event was lost, for this reason.
    #[cfg_attr(not(feature = "tracing"), allow(dead_code))]
    Loss(String),
    End,
}

pub(crate) struct Feed<E> {
    /// The stream as a whole.
    pub(crate) place: Place,
    source: Box<dyn FnMut() -> Result<Next<E>, LogError>>,
    /// An event that was looked at, and put back.
    unread: Option<(E, usize)>,
    /// How many lines were skipped in looking for that event.
    unread_skips: usize,
}

impl<E> Feed<E> {
    pub(crate) fn next(&mut self) -> Result<Next<E>, LogError> {
        if self.unread_skips > 0 {
            self.unread_skips -= 1;
            return Ok(Next::Skipped);
        }
        match self.unread.take() {
            Some((event, line)) => Ok(Next::Event(event, line)),
            None => (self.source)(),
        }
    }

    /// The next event and its line, which stay in the feed. `idle` is called while there is none.
    pub(crate) fn peek(
        &mut self,
        idle: &dyn Fn() -> Result<(), LogCause>,
    ) -> Result<Option<&(E, usize)>, LogError> {
        while self.unread.is_none() {
            match (self.source)()? {
                Next::Event(event, line) => {
                    self.unread = Some((event, line));
                    break;
                }
                Next::Skipped => self.unread_skips += 1,
                Next::Idle => {}
                Next::End => break,
            }
            idle().map_err(|cause| LogError::new(self.place.clone(), cause))?;
        }
        Ok(self.unread.as_ref())
    }
}

impl<E: 'static> Feed<E> {
    fn new(place: Place, mut next: impl FnMut() -> Result<Next<E>, LogError> + 'static) -> Self {
        let mut is_over = false;
        let source = move || match is_over {
            true => Ok(Next::End),
            false => next().inspect(|next| is_over = matches!(next, Next::End)),
        };
        Self {
            place,
            source: Box::new(source),
            unread: None,
            unread_skips: 0,
        }
    }

    /// A feed that has nothing but an error.
    pub(crate) fn failed(error: LogError) -> Self {
        let mut error = Some(error);
        Self::new(Place::IN_MEMORY, move || {
            error.take().map_or(Ok(Next::End), Err)
        })
    }

    /// Converts each event, drops it, or ends the feed with a message about its line.
    pub(crate) fn try_filter_map<T: 'static>(
        mut self,
        mut convert: impl FnMut(E) -> Result<Option<T>, String> + 'static,
    ) -> Feed<T> {
        Feed::new(self.place.clone(), move || match self.next()? {
            Next::Event(event, line) => match convert(event) {
                Ok(event) => Ok(event.map_or(Next::Idle, |event| Next::Event(event, line))),
                Err(message) => Err(self.place.at(line).invalid(message)),
            },
            Next::Skipped => Ok(Next::Skipped),
            Next::Idle => Ok(Next::Idle),
            Next::End => Ok(Next::End),
        })
    }

    /// The two ends of a queue for a recorder.
    pub(crate) fn queue() -> (SyncSender<Message<E>>, Receiver<Message<E>>) {
        mpsc::sync_channel(QUEUED_EVENTS)
    }

    /// The events that a recorder sends. Their positions, counted from 1, serve as lines.
    pub(crate) fn of_messages(messages: Receiver<Message<E>>) -> Self {
        let mut line = 0;
        Self::new(Place::IN_MEMORY, move || {
            Ok(match receive(&messages, &Place::IN_MEMORY)? {
                Some(Message::Event(event)) => {
                    line += 1;
                    Next::Event(event, line)
                }
                Some(Message::Ask(answer)) => {
                    let _ = answer.send(());
                    Next::Idle
                }
                Some(Message::Loss(cause)) => {
                    return Err(Place::IN_MEMORY.at(line + 1).invalid(cause));
                }
                Some(Message::End) => Next::End,
                None => Next::Idle,
            })
        })
    }

    /// The events of an input that is opened and parsed on a thread of its own.
    pub(crate) fn of_lines<R: Read>(
        reader: &LogReader,
        name: &str,
        open: impl FnOnce() -> io::Result<R> + Send + 'static,
    ) -> Self
    where
        E: DeserializeOwned + Send,
    {
        let (sender, batches) = mpsc::sync_channel(QUEUED_BUFFERS);
        let place = Place {
            file: Some(Arc::from(name)),
            line: None,
        };
        let (reader, name) = (reader.clone(), name.to_owned());
        let parse = move || {
            let opened = open().map_err(|it| LogError::in_file(&name, None, LogCause::Io(it)));
            let sent = opened.and_then(|input| {
                let input = BufReader::with_capacity(BUFFER_BYTES, input);
                send_lines(Lines::new(&reader, &name, input), &sender)
            });
            if let Err(error) = sent {
                let _ = sender.send(Err(error));
            }
        };
        if let Err(cause) = std::thread::Builder::new().spawn(parse) {
            return Self::failed(LogError::new(place, LogCause::Io(cause)));
        }
        let mut batch = Vec::new().into_iter();
        Self::new(place.clone(), move || {
            if batch.len() == 0
                && let Some(received) = receive(&batches, &place)?
            {
                batch = received?.into_iter();
            }
            Ok(batch.next().unwrap_or(Next::Idle))
        })
    }
}

/// Sends what has been parsed whenever the next line may have to be waited for.
fn send_lines<E: DeserializeOwned>(
    mut lines: Lines<'_, BufReader<impl Read>>,
    sender: &SyncSender<Result<Vec<Next<E>>, LogError>>,
) -> Result<(), LogError> {
    let mut batch = Vec::new();
    loop {
        let next = lines.next();
        let is_last = matches!(next, Ok(Next::End) | Err(_));
        let outcome = next.map(|next| batch.push(next));
        if is_last || !lines.input.buffer().contains(&b'\n') {
            let fresh = Vec::with_capacity(batch.len());
            let sent = sender.send(Ok(std::mem::replace(&mut batch, fresh)));
            if is_last || sent.is_err() {
                return outcome;
            }
        }
    }
}

/// A source always says that it has ended. One that just vanishes has panicked.
fn receive<T>(queue: &Receiver<T>, place: &Place) -> Result<Option<T>, LogError> {
    match queue.try_recv().or_else(|_| queue.recv_timeout(PATIENCE)) {
        Ok(item) => Ok(Some(item)),
        Err(RecvTimeoutError::Timeout) => Ok(None),
        Err(RecvTimeoutError::Disconnected) => {
            let cause = io::Error::other("the thread that was reading it panicked");
            Err(LogError::new(place.clone(), LogCause::Io(cause)))
        }
    }
}
