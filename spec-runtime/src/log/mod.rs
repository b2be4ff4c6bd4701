//! A log: events, where each was written, and the order that they are known to have.

pub(crate) mod causality;
mod chains;
mod clock;
mod error;
mod feed;
mod holdback;
#[cfg(feature = "tracing")]
mod layer;
mod numbering;
mod read;
mod recorder;
mod schedule;
mod skip;
mod stamp;
mod tail;
mod ties;
mod timeline;
mod view;
pub(crate) mod window;

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::ops::Deref;
use std::sync::Arc;

pub(crate) use causality::Causality;
pub(crate) use chains::{Chains, Counts};
pub use clock::VectorClock;
pub(crate) use error::Place;
pub use error::{LogCause, LogError};
pub(crate) use feed::{Feed, Message, Next};
pub(crate) use holdback::Holdback;
#[cfg(feature = "tracing")]
pub use layer::RecorderLayer;
pub(crate) use numbering::{Numbering, Reading};
pub use read::LogReader;
pub(crate) use read::open;
pub use recorder::Recorder;
pub use stamp::Clock;
pub(crate) use tail::Tail;
pub(crate) use timeline::Timeline;
pub(crate) use view::LogView;

/// Events in order, each with its file and line.
///
/// A log is [read](Self::read) from NDJSON or collected from an iterator, and derefs to a slice.
/// Its events happened in the order of that slice, unless [`causal`](Self::causal) or
/// [`sorted_by_key`](Self::sorted_by_key) leaves some of them concurrent.
#[derive(Clone, Debug)]
pub struct Log<E> {
    events: Vec<E>,
    sources: Vec<Source>,
    /// `None` stands for events that were collected in memory.
    files: Vec<Option<Arc<str>>>,
    causality: Option<Causality>,
    skipped_lines: usize,
    /// Whether several logs were joined, and not put in order since.
    is_end_to_end: bool,
    /// Why the log ends early, if its recorder lost an event.
    loss: Option<String>,
}

#[derive(Clone, Copy, Debug)]
struct Source {
    /// An index into `Log::files`.
    file: usize,
    line: usize,
}

impl<E> Log<E> {
    /// Joins logs end to end, such as one from each node.
    ///
    /// Their causal orders are forgotten, so call [`causal`](Self::causal) or
    /// [`sorted_by_key`](Self::sorted_by_key) on the result.
    pub fn merge(logs: impl IntoIterator<Item = Self>) -> Self {
        let mut logs = logs.into_iter();
        let mut merged = logs.next().unwrap_or_else(|| Self::empty(Vec::new()));
        merged.causality = None;
        for log in logs {
            merged.is_end_to_end = true;
            merged.loss = merged.loss.or(log.loss);
            merged.skipped_lines += log.skipped_lines;
            let offset = merged.files.len();
            let moved = |Source { file, line }| Source {
                file: file + offset,
                line,
            };
            merged.events.extend(log.events);
            merged.sources.extend(log.sources.into_iter().map(moved));
            merged.files.extend(log.files);
        }
        merged
    }

    /// Converts each event, or drops it. Those that stay keep their file and line.
    ///
    /// `convert` is run in the log's order, so it can remember a header or an earlier event. A
    /// causal order is kept, including what it implied by way of dropped events.
    pub fn filter_map<T>(self, mut convert: impl FnMut(E) -> Option<T>) -> Log<T> {
        let mut kept = Vec::with_capacity(self.len());
        let events = self.events.into_iter().filter_map(|event| {
            let converted = convert(event);
            kept.push(converted.is_some());
            converted
        });
        let events = events.collect();
        let mut sources = self.sources;
        let mut flags = kept.iter();
        sources.retain(|_| flags.next() == Some(&true));
        let causality = self.causality.map(|order| order.restrict(&kept));
        Log {
            events,
            sources,
            files: self.files,
            causality,
            skipped_lines: self.skipped_lines,
            is_end_to_end: self.is_end_to_end,
            loss: self.loss,
        }
    }

    /// As [`filter_map`](Self::filter_map), until `convert` returns a message about an event.
    pub(crate) fn try_filter_map<T>(
        self,
        convert: &mut dyn FnMut(E) -> Result<Option<T>, String>,
    ) -> Result<Log<T>, LogError> {
        let (sources, files) = (self.sources.clone(), self.files.clone());
        let mut sources = sources.iter();
        let mut error = None;
        let log = self.filter_map(|event| {
            let source = sources.next().filter(|_| error.is_none())?;
            let fail = |message| error = Some(view::place(Some(source), &files).invalid(message));
            convert(event).map_err(fail).ok()?
        });
        error.map_or(Ok(log), Err)
    }

    /// Puts the events in the order of a timestamp or Lamport clock, in place of any causal order.
    ///
    /// Events with equal keys keep their order if they come from one file. If they come from
    /// different [merged](Self::merge) logs they are concurrent, as with [`causal`](Self::causal):
    /// any interleaving of them may explain the log.
    #[must_use]
    pub fn sorted_by_key<K: Ord>(self, key: impl FnMut(&E) -> K) -> Self {
        let files = Vec::from_iter(self.sources.iter().map(|source| source.file));
        let unordered = Causality::new(self.files.len());
        self.sorted_with_ties(key, &files, unordered)
    }

    /// As [`sorted_by_key`](Self::sorted_by_key), but equal keys are concurrent if their nodes
    /// differ, whichever files they come from.
    pub(crate) fn sorted_by_key_and_node<K: Ord>(
        self,
        key: impl FnMut(&E) -> K,
        node: impl Fn(&E) -> &str,
    ) -> Self {
        let names = Vec::from_iter(BTreeSet::from_iter(self.events.iter().map(&node)));
        let number = |event| names.partition_point(|name| *name < node(event));
        let nodes = Vec::from_iter(self.events.iter().map(number));
        let names = names.iter().map(|name| format!("{name:?}")).collect();
        self.sorted_with_ties(key, &nodes, Causality::named(names, Vec::new()))
    }

    /// `nodes` has each event's node in `unordered`, which has no events yet.
    fn sorted_with_ties<K: Ord>(
        self,
        key: impl FnMut(&E) -> K,
        nodes: &[usize],
        unordered: Causality,
    ) -> Self {
        let keys: Vec<_> = self.events.iter().map(key).collect();
        let mut order: Vec<_> = (0..self.len()).collect();
        order.sort_by_key(|&index| &keys[index]);
        let nodes: Vec<_> = order.iter().map(|&index| nodes[index]).collect();
        let mut rest = nodes.as_slice();
        let ties = order.chunk_by(|&a, &b| keys[a] == keys[b]);
        let groups: Vec<_> = ties.filter_map(|tie| rest.split_off(..tie.len())).collect();
        self.permuted(&order, ties::concurrent(unordered, &groups))
    }

    /// Orders the events by their vector clocks alone: any order that those allow may explain
    /// the log.
    ///
    /// `stamp` gives an event's node, and that node's clock after the event. An event follows
    /// those of each node whose own entry is at most its entry for that node. Own entries start
    /// above 0 and may have gaps; a missing entry is 0.
    ///
    /// The slice is put in the order that a validator tries first: by the sum of the clock, then
    /// by node. It doesn't depend on the order of the lines.
    ///
    /// # Errors
    ///
    /// If a clock has a negative entry or none for its own node, if two events of a node have the
    /// same own entry, or if the clocks put two events each before the other.
    pub fn causal<N: Ord + Debug, C: VectorClock<N>>(
        self,
        stamp: impl FnMut(&E) -> (N, C),
    ) -> Result<Self, LogError> {
        let stamps = self.events.iter().map(stamp);
        let (order, causality) = schedule::schedule(stamps).map_err(|error| {
            let place = self.place(error.event);
            LogError::new(place, error.cause(|other| self.place(other).to_string()))
        })?;
        Ok(self.permuted(&order, Some(causality)))
    }

    /// An error at the line of the event `self[index]`, such as a header that makes no sense.
    /// If there is no such event, the error names only the file.
    pub fn error_at(&self, index: usize, message: impl Display) -> LogError {
        self.place(index).invalid(message)
    }

    /// How many lines of other output a [`LogReader`] skipped. Blank lines don't count.
    pub fn skipped_lines(&self) -> usize {
        self.skipped_lines
    }

    /// Where an event was written; past the end, the log as a whole.
    pub(crate) fn place(&self, index: usize) -> Place {
        view::place(self.sources.get(index), &self.files)
    }

    fn empty(files: Vec<Option<Arc<str>>>) -> Self {
        Self {
            events: Vec::new(),
            sources: Vec::new(),
            files,
            causality: None,
            skipped_lines: 0,
            is_end_to_end: false,
            loss: None,
        }
    }

    /// The log of all that `next` gives, up to the end.
    pub(crate) fn gather(
        file: Option<Arc<str>>,
        mut next: impl FnMut() -> Result<Next<E>, LogError>,
    ) -> Result<Self, LogError> {
        let mut log = Self::empty(vec![file]);
        loop {
            match next()? {
                Next::Event(event, line) => log.push(event, line),
                Next::Skipped => log.skipped_lines += 1,
                Next::Idle => {}
                Next::End => return Ok(log),
            }
        }
    }

    fn push(&mut self, event: E, line: usize) {
        self.events.push(event);
        self.sources.push(Source { file: 0, line });
    }

    fn permuted(self, order: &[usize], causality: Option<Causality>) -> Self {
        let mut events: Vec<_> = self.events.into_iter().map(Some).collect();
        let take = |&index: &usize| events[index].take().expect("an order has each event once");
        Self {
            events: order.iter().map(take).collect(),
            sources: order.iter().map(|&index| self.sources[index]).collect(),
            files: self.files,
            causality,
            skipped_lines: self.skipped_lines,
            is_end_to_end: false,
            loss: self.loss,
        }
    }
}

impl<E> Deref for Log<E> {
    type Target = [E];

    fn deref(&self) -> &[E] {
        &self.events
    }
}

/// The events have no file, and their positions, counted from 1, serve as lines.
impl<E> FromIterator<E> for Log<E> {
    fn from_iter<I: IntoIterator<Item = E>>(events: I) -> Self {
        let mut log = Self::empty(vec![None]);
        for (line, event) in (1..).zip(events) {
            log.push(event, line);
        }
        log
    }
}
