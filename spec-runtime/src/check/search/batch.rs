//! Successors that wait to be looked up together.

use super::frontier::Link;

#[derive(Default)]
pub(in crate::check) struct Batch {
    /// Each state, and after it its key if it has one apart.
    pub(in crate::check) bytes: Vec<u8>,
    entries: Vec<Entry>,
    /// How the next state was reached.
    next: Link,
}

#[derive(Clone, Copy)]
struct Entry {
    state_end: usize,
    end: usize,
    link: Link,
    kind: u32,
}

/// A state in a batch.
pub(super) struct Candidate<'a> {
    pub(super) state: &'a [u8],
    /// The bytes that say whether it has been seen.
    pub(super) key: &'a [u8],
    pub(super) link: Link,
}

impl Batch {
    /// The states that follow are the successors of this one.
    #[inline]
    pub(super) fn begin(&mut self, parent: u64) {
        self.next = Link::first_of(parent);
    }

    /// The bytes since the last state are a state that is its own key.
    #[inline]
    pub(in crate::check) fn finish_state(&mut self, kind: u32) {
        self.finish_keyed_state(kind, self.bytes.len());
    }

    /// The bytes since the last state are a state up to `state_end`, and then its key.
    #[inline]
    pub(in crate::check) fn finish_keyed_state(&mut self, kind: u32, state_end: usize) {
        self.entries.push(Entry {
            state_end,
            end: self.bytes.len(),
            link: self.next,
            kind,
        });
        self.next = self.next.sibling();
    }

    /// Drops the bytes of a state that wasn't finished.
    pub(in crate::check) fn abandon(&mut self) {
        self.bytes
            .truncate(self.entries.last().map_or(0, |entry| entry.end));
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Candidate<'_> {
        let start = if index == 0 {
            0
        } else {
            self.entries[index - 1].end
        };
        let Entry {
            state_end,
            end,
            link,
            ..
        } = self.entries[index];
        let state = &self.bytes[start..state_end];
        let key = if state_end == end {
            state
        } else {
            &self.bytes[state_end..end]
        };
        Candidate { state, key, link }
    }

    pub(in crate::check) fn state(&self, index: usize) -> Option<&[u8]> {
        (index < self.len()).then(|| self.get(index).state)
    }

    /// The kind of step that led to each state.
    pub(in crate::check) fn kinds(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().map(|entry| entry.kind)
    }

    pub(in crate::check) fn clear(&mut self) {
        self.bytes.clear();
        self.entries.clear();
    }
}
