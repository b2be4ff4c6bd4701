//! Successors that wait to be looked up together.

use super::trail::Link;

#[derive(Default)]
pub(crate) struct Batch {
    /// Each state's encoding, followed by its key if the key is separate.
    pub(crate) bytes: Vec<u8>,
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

#[derive(Clone, Copy)]
pub(super) struct Successor<'a> {
    pub(super) state: &'a [u8],
    /// The key is empty if the state is its own key.
    pub(super) key: &'a [u8],
    pub(super) link: Link,
}

impl Batch {
    /// Makes `parent` the predecessor of the states that are added next.
    #[inline]
    pub(super) fn begin(&mut self, parent: u64) {
        self.next = Link::new(parent, 0);
    }

    /// Ends a state that is its own key. It consists of the bytes added since the last state.
    #[inline]
    pub(crate) fn finish_state(&mut self, kind: u32) {
        self.finish_keyed_state(kind, self.bytes.len());
    }

    /// Ends a state that runs up to `state_end`. The bytes after that are its key.
    #[inline]
    pub(crate) fn finish_keyed_state(&mut self, kind: u32, state_end: usize) {
        self.entries.push(Entry {
            state_end,
            end: self.bytes.len(),
            link: self.next,
            kind,
        });
        self.next = self.next.sibling();
    }

    /// Adds a state that is already encoded.
    #[inline]
    pub(super) fn push(&mut self, Successor { state, key, link }: Successor<'_>) {
        self.bytes.extend_from_slice(state);
        let state_end = self.bytes.len();
        self.bytes.extend_from_slice(key);
        self.next = link;
        self.finish_keyed_state(0, state_end);
    }

    /// Drops the bytes of a state that wasn't finished.
    pub(crate) fn abandon(&mut self) {
        self.bytes
            .truncate(self.entries.last().map_or(0, |entry| entry.end));
    }

    pub(crate) fn truncate(&mut self, states: usize) {
        self.entries.truncate(states);
        self.abandon();
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Each state's key: the bytes by which the search tells whether it has seen the state.
    #[inline]
    pub(super) fn keys(&self) -> impl Iterator<Item = &[u8]> {
        let bytes = self.bytes.as_slice();
        let mut start = 0;
        self.entries.iter().map(move |entry| {
            let has_key = entry.state_end != entry.end;
            let key = &bytes[if has_key { entry.state_end } else { start }..entry.end];
            start = entry.end;
            key
        })
    }

    #[inline]
    pub(super) fn successors(&self) -> impl Iterator<Item = Successor<'_>> {
        let mut start = 0;
        self.entries.iter().map(move |entry| Successor {
            state: &self.bytes[std::mem::replace(&mut start, entry.end)..entry.state_end],
            key: &self.bytes[entry.state_end..entry.end],
            link: entry.link,
        })
    }

    /// The batch's bytes from the start of a state, the state's length, and how it was reached.
    #[inline]
    pub(super) fn get(&self, index: usize) -> (&[u8], usize, Link) {
        let start = if index == 0 {
            0
        } else {
            self.entries[index - 1].end
        };
        let entry = &self.entries[index];
        (&self.bytes[start..], entry.state_end - start, entry.link)
    }

    pub(crate) fn state(&self, index: usize) -> Option<&[u8]> {
        let (bytes, length, _) = (index < self.len()).then(|| self.get(index))?;
        Some(&bytes[..length])
    }

    /// The kind of step that led to each state.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().map(|entry| entry.kind)
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.entries.clear();
    }
}
