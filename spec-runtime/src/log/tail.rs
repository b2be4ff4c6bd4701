//! The recent events of a stream, by their indices in the whole of it.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use super::view::Events;
use super::{LogView, Source};

pub(crate) struct Tail<E> {
    file: [Option<Arc<str>>; 1],
    /// The index of the first of `events`.
    start: usize,
    events: Vec<E>,
    sources: Vec<Source>,
    /// The few events before `start` that a report may still have to name.
    earlier: BTreeMap<usize, (E, Source)>,
    pub(crate) skipped_lines: usize,
}

impl<E: Debug> Tail<E> {
    pub(crate) fn new(file: Option<Arc<str>>) -> Self {
        Self {
            file: [file],
            start: 0,
            events: Vec::new(),
            sources: Vec::new(),
            earlier: BTreeMap::new(),
            skipped_lines: 0,
        }
    }

    pub(crate) fn push(&mut self, event: E, line: usize) {
        self.events.push(event);
        self.sources.push(Source { file: 0, line });
    }

    /// The event at an index that hasn't been forgotten.
    pub(crate) fn get(&self, index: usize) -> &E {
        match index.checked_sub(self.start) {
            Some(position) => &self.events[position],
            None => &self.earlier[&index].0,
        }
    }

    /// Forgets the events before `start`, except those in `named`, which is sorted.
    pub(crate) fn forget_before(&mut self, start: usize, named: &[usize]) {
        let is_named = |index: &usize| named.binary_search(index).is_ok();
        self.earlier.retain(|index, _| is_named(index));
        let count = start.saturating_sub(self.start);
        let old = self.events.drain(..count).zip(self.sources.drain(..count));
        let old = (self.start..).zip(old);
        self.earlier
            .extend(old.filter(|(index, _)| is_named(index)));
        self.start += count;
    }

    pub(crate) fn view(&self) -> LogView<'_> {
        LogView {
            events: self,
            start: self.start,
            sources: &self.sources,
            files: &self.file,
            causality: None,
            skipped_lines: self.skipped_lines,
            is_end_to_end: false,
            loss: None,
        }
    }
}

impl<E: Debug> Events for Tail<E> {
    fn event(&self, index: usize) -> &dyn Debug {
        self.get(index)
    }

    fn earlier_source(&self, index: usize) -> Option<&Source> {
        self.earlier.get(&index).map(|(_, source)| source)
    }
}
