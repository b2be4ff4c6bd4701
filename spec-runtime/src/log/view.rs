//! A log without the type of its events, so that what reads it is compiled once.

use std::fmt::Debug;
use std::sync::Arc;

use super::{Causality, Log, Place, Source};

#[derive(Clone, Copy)]
pub(crate) struct LogView<'a> {
    events: &'a dyn Events,
    pub(super) sources: &'a [Source],
    pub(super) files: &'a [Option<Arc<str>>],
    pub(crate) causality: Option<&'a Causality>,
    pub(crate) skipped_lines: usize,
    pub(crate) is_end_to_end: bool,
}

trait Events {
    fn event(&self, index: usize) -> &dyn Debug;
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
            sources: &self.sources,
            files: &self.files,
            causality: self.causality.as_ref(),
            skipped_lines: self.skipped_lines,
            is_end_to_end: self.is_end_to_end,
        }
    }
}

impl LogView<'_> {
    pub(crate) fn len(&self) -> usize {
        self.sources.len()
    }

    pub(crate) fn event(&self, index: usize) -> &dyn Debug {
        self.events.event(index)
    }

    /// Where an event was written or, for `None`, the log as a whole.
    pub(crate) fn place(&self, event: impl Into<Option<usize>>) -> Place {
        place(self.sources, self.files, event.into().unwrap_or(usize::MAX))
    }
}

pub(super) fn place(sources: &[Source], files: &[Option<Arc<str>>], index: usize) -> Place {
    let (file, line) = match (sources.get(index), files) {
        (Some(source), files) => (files[source.file].clone(), Some(source.line)),
        (None, [only]) => (only.clone(), None),
        (None, _) => (None, None),
    };
    Place { file, line }
}
