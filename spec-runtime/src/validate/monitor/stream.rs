//! A log that may still be being written, and a validator's methods for one.

use std::fmt::{self, Debug, Display, Formatter};
use std::io::Read;
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::intake::Intake;
use super::verdict::judge;
use crate::control::Limits;
use crate::log::{Feed, Numbering};
use crate::matching::Session;
use crate::validate::{Requests, Validation};
use crate::{
    Log, LogCause, LogError, LogReader, LogReport, Matched, Matcher, Model, Validator, VectorClock,
};

/// A mapping without the spec's types.
pub(in crate::validate) type StreamMapping<'a, E> = dyn Fn(&E, &Rc<Session>) -> Matched + 'a;

/// A way to watch events that know their own order.
pub(in crate::validate) type Watch<E> =
    fn(&Validation<'_>, LogStream<E>, &StreamMapping<'_, E>) -> Result<LogReport, LogError>;

/// Events that may still be arriving, for [`Validator::watch`].
///
/// A [`Monitor`](crate::Monitor) makes one of the events that are recorded, and
/// [`LogReader::stream`] of an input's lines. One that is made `from` a [`Log`] is validated as
/// that log would be, so one function can serve both.
#[must_use = "a stream is checked only once a validator watches it"]
pub struct LogStream<E> {
    source: Source<E>,
    requests: Requests,
}

enum Source<E> {
    Whole(Log<E>),
    Live(Feed<E>),
}

impl<E> LogStream<E> {
    pub(crate) fn live(feed: Feed<E>) -> Self {
        Self {
            source: Source::Live(feed),
            requests: Requests::of_program(),
        }
    }

    /// Has the validator that watches this stream heed a command's flags.
    pub(crate) fn heeding(self, requests: Requests) -> Self {
        Self { requests, ..self }
    }

    /// Waits for the first event, and shows it to `read` without removing it. That gets `None` if
    /// the stream is empty. It is how a header gives the spec's constants.
    ///
    /// # Errors
    ///
    /// If the event can't be read. A message from `read` becomes an error at the event's line.
    pub fn peek<T, F: Display>(
        &mut self,
        read: impl FnOnce(Option<&E>) -> Result<T, F>,
    ) -> Result<T, LogError> {
        self.peek_within(&Limits::default(), read)
    }

    pub(in crate::validate) fn peek_within<T, F: Display>(
        &mut self,
        limits: &Limits,
        read: impl FnOnce(Option<&E>) -> Result<T, F>,
    ) -> Result<T, LogError> {
        let feed = match &mut self.source {
            Source::Whole(log) => return read(log.first()).map_err(|it| log.error_at(0, it)),
            Source::Live(feed) => feed,
        };
        let budget = self.requests.applied_to(limits).start();
        let stream = feed.place.clone();
        match feed.peek(&|| budget.check().map_err(LogCause::Stopped))? {
            Some((event, line)) => read(Some(event)).map_err(|it| stream.at(*line).invalid(it)),
            None => read(None).map_err(|it| stream.invalid(it)),
        }
    }

    pub(in crate::validate) fn is_live(&self) -> bool {
        matches!(self.source, Source::Live(_))
    }

    /// Waits for all of the events.
    pub(in crate::validate) fn into_log(
        self,
        limits: &Limits,
    ) -> Result<(Log<E>, Requests), LogError> {
        let budget = self.requests.applied_to(limits).start();
        let log = match self.source {
            Source::Whole(log) => log,
            Source::Live(mut feed) => {
                let stream = feed.place.clone();
                let stopped = |limit| LogError::new(stream.clone(), LogCause::Stopped(limit));
                Log::gather(stream.file.clone(), || {
                    budget.check().map_err(stopped)?;
                    feed.next()
                })?
            }
        };
        Ok((log, self.requests))
    }

    /// Converts each event, or drops it, as [`Log::filter_map`] does. A message from `convert` ends
    /// the stream with an error at that event's line.
    pub fn try_filter_map<T: 'static>(
        self,
        mut convert: impl FnMut(E) -> Result<Option<T>, String> + 'static,
    ) -> LogStream<T>
    where
        E: 'static,
    {
        let source = match self.source {
            Source::Live(feed) => Source::Live(feed.try_filter_map(convert)),
            Source::Whole(log) => match log.try_filter_map(&mut convert) {
                Ok(log) => Source::Whole(log),
                Err(error) => Source::Live(Feed::failed(error)),
            },
        };
        let requests = self.requests;
        LogStream { source, requests }
    }
}

impl<E: Debug> LogStream<E> {
    pub(in crate::validate) fn judge(
        self,
        validation: &Validation<'_>,
        mapping: &StreamMapping<'_, E>,
    ) -> Result<LogReport, LogError> {
        match self.source {
            Source::Whole(log) => Ok(judge_whole(validation, &log, mapping, &self.requests)),
            Source::Live(feed) => {
                judge(validation, &self.requests, &mut Intake::new(feed, mapping))
            }
        }
    }

    pub(in crate::validate) fn judge_causal<N: Ord + Debug, C: VectorClock<N>>(
        self,
        validation: &Validation<'_>,
        mapping: &StreamMapping<'_, E>,
        nodes: usize,
        delay: usize,
        mut stamp: impl FnMut(&E) -> (N, C),
    ) -> Result<LogReport, LogError> {
        let feed = match self.source {
            Source::Whole(log) => {
                return Ok(judge_whole(
                    validation,
                    &log.causal(stamp)?,
                    mapping,
                    &self.requests,
                ));
            }
            Source::Live(feed) => feed,
        };
        let mut numbering = Numbering::new();
        let mut read = |event: &E, names: &mut Vec<String>, entries: &mut _| {
            let reading = numbering.read(stamp(event), entries);
            names.extend_from_slice(&numbering.names[names.len()..]);
            reading
        };
        let mut intake = Intake::new(feed, mapping).causal(nodes, delay, &mut read);
        judge(validation, &self.requests, &mut intake)
    }
}

fn judge_whole<E: Debug>(
    validation: &Validation<'_>,
    log: &Log<E>,
    mapping: &StreamMapping<'_, E>,
    requests: &Requests,
) -> LogReport {
    let mapping = |event: usize, session: &_| mapping(&log[event], session);
    crate::validate::judge::judge(validation, log.view(), &mapping, requests)
}

impl<E> From<Log<E>> for LogStream<E> {
    fn from(log: Log<E>) -> Self {
        Self {
            source: Source::Whole(log),
            requests: Requests::of_program(),
        }
    }
}

impl<E> Debug for LogStream<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("LogStream").finish_non_exhaustive()
    }
}

impl LogReader {
    /// As [`read_from`](Self::read_from), but gives each event as soon as its line has ended.
    ///
    /// A thread of its own reads and parses `input`. Once the stream is dropped, that thread ends
    /// when the input next has a line, or ends.
    pub fn stream<E: DeserializeOwned + Send + 'static>(
        &self,
        name: &str,
        input: impl Read + Send + 'static,
    ) -> LogStream<E> {
        LogStream::live(Feed::of_lines(self, name, || Ok(input)))
    }
}

impl<M: Model, E: Debug> Validator<'_, M, E> {
    /// Validates events that come in the order in which they happened. It returns as soon as no
    /// explanation of them is left, or else when they end.
    ///
    /// Only recent events are kept. If there are ever more than 2,000 explanations, most are
    /// dropped, and from then on a divergence is incomplete and not rejected.
    ///
    /// # Errors
    ///
    /// If an event can't be read, and those before it are explained.
    pub fn watch(&self, events: LogStream<E>) -> Result<LogReport, LogError> {
        let mapping = |event: &E, session: &_| (self.mapping)(event, &Matcher::new(session));
        match self.watch {
            Some(watch) => watch(&self.validation, events, &mapping),
            None => events.judge(&self.validation, &mapping),
        }
    }

    /// As [`watch`](Self::watch), for events in any order that their vector clocks allow. `stamp`
    /// is as for [`Log::causal`], and at most `nodes` nodes have events.
    ///
    /// `delay` bounds how late an event comes: two events that come in the wrong order are at most
    /// that many positions apart. An event that nothing has explained by then ends the run as
    /// incomplete. It is rejected only if no event could explain it however late it came, which
    /// takes a later event from each of the nodes, or the end of the stream.
    ///
    /// # Errors
    ///
    /// As for `watch` and `Log::causal`, and if there are more nodes, or the clocks show that an
    /// event is too late.
    pub fn watch_causal<N: Ord + Debug, C: VectorClock<N>>(
        &self,
        events: LogStream<E>,
        nodes: usize,
        delay: usize,
        stamp: impl FnMut(&E) -> (N, C),
    ) -> Result<LogReport, LogError> {
        let mapping = |event: &E, session: &_| (self.mapping)(event, &Matcher::new(session));
        events.judge_causal(&self.validation, &mapping, nodes, delay, stamp)
    }
}
