//! A log without the type of its events, so that what reads it is compiled once.

use std::fmt::Debug;
use std::sync::Arc;

use super::{Causality, Log, Place, Source};

#[derive(Clone, Copy)]
pub(crate) struct LogView<'a> {
    pub(super) events: &'a dyn Events,
    /// The index of the first of `sources`, and of the first event in `causality`. It is above 0
    /// only in the tail of a stream.
    pub(crate) start: usize,
    pub(super) sources: &'a [Source],
    pub(super) files: &'a [Option<Arc<str>>],
    pub(crate) causality: Option<&'a Causality>,
    pub(crate) skipped_lines: usize,
    pub(crate) is_end_to_end: bool,
    /// Why the log ends early, if its recorder lost an event.
    pub(crate) loss: Option<&'a str>,
}

pub(super) trait Events {
    fn event(&self, index: usize) -> &dyn Debug;

    /// Where an event before the view's start was written, if that is still known.
    fn earlier_source(&self, _index: usize) -> Option<&Source> {
        None
    }
}

impl<E: Debug> Events for Vec<E> {
    fn event(&self, index: usize) -> &dyn Debug {
        &self[index]
    }
}

impl<E: Debug> Log<E> {
    pub(crate) fn view(&self) -> LogView<'_> {
        LogView {
            events: &self.events,
            start: 0,
            sources: &self.sources,
            files: &self.files,
            causality: self.causality.as_ref(),
            skipped_lines: self.skipped_lines,
            is_end_to_end: self.is_end_to_end,
            loss: self.loss.as_deref(),
        }
    }
}

impl LogView<'_> {
    pub(crate) fn len(&self) -> usize {
        self.start + self.sources.len()
    }

    pub(crate) fn event(&self, index: usize) -> &dyn Debug {
        self.events.event(index)
    }

    /// Where an event was written or, for `None`, the log as a whole.
    pub(crate) fn place(&self, event: impl Into<Option<usize>>) -> Place {
        let source = |index: usize| match index.checked_sub(self.start) {
            Some(position) => self.sources.get(position),
            None => self.events.earlier_source(index),
        };
        place(event.into().and_then(source), self.files)
    }
}

pub(super) fn place(source: Option<&Source>, files: &[Option<Arc<str>>]) -> Place {
    let (file, line) = match (source, files) {
        (Some(source), files) => (files[source.file].clone(), Some(source.line)),
        (None, [only]) => (only.clone(), None),
        (None, _) => (None, None),
    };
    Place { file, line }
}
