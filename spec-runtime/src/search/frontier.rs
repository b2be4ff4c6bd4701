//! The states that wait to be expanded, kept encoded.

use std::collections::VecDeque;

use super::trail::{Link, Links, Trail};
use crate::value::codec::{append, read_bytes, read_number, write_number};

/// The unit of work that a thread takes.
#[derive(Default)]
pub(super) struct Chunk {
    /// The states' encodings, each preceded by its length.
    pub(super) bytes: Vec<u8>,
    /// How each state was reached. The links move to the trail when the states are numbered.
    links: Links,
    /// The number of its first state.
    pub(super) first: u64,
}

impl Chunk {
    const STATES: usize = 256;

    pub(super) fn numbered(first: u64, bytes: Vec<u8>) -> Self {
        let links = Links::default();
        Self {
            bytes,
            links,
            first,
        }
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len() + self.links.size()
    }

    /// Gives the states the next numbers. The `trail` has the links from the number `start` on.
    pub(super) fn number(&mut self, start: u64, trail: &mut Trail) {
        self.first = start + trail.len();
        trail.append(&std::mem::take(&mut self.links));
    }

    /// A numbered chunk with each state in another form, which `recode` appends to its buffer.
    pub(super) fn recoded(&self, recode: &mut dyn FnMut(&[u8], &mut Vec<u8>)) -> Self {
        let (mut bytes, mut recoded) = (Vec::new(), Vec::new());
        for state in self.states() {
            recoded.clear();
            recode(state, &mut recoded);
            write_number(recoded.len() as u64, &mut bytes);
            bytes.extend_from_slice(&recoded);
        }
        bytes.shrink_to_fit();
        Self::numbered(self.first, bytes)
    }

    #[inline]
    pub(super) fn states(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || (!rest.is_empty()).then(|| read_state(&mut rest)))
    }

    /// Keeps the states for which `is_kept` gives true, without needing memory for a copy.
    pub(super) fn retain(&mut self, is_kept: &mut impl Iterator<Item = bool>) {
        let (mut read, mut written) = (0, 0);
        for link in std::mem::take(&mut self.links).iter() {
            let mut rest = &self.bytes[read..];
            read_state(&mut rest);
            let state = read..self.bytes.len() - rest.len();
            read = state.end;
            if is_kept.next() == Some(true) {
                self.bytes.copy_within(state.clone(), written);
                written += state.len();
                self.links.push(link);
            }
        }
        self.bytes.truncate(written);
        self.bytes.shrink_to_fit();
    }

    /// The rest of the chunk, after its first `states` states.
    pub(super) fn after(&self, states: u64) -> Self {
        let mut rest = self.bytes.as_slice();
        for _ in 0..states {
            read_state(&mut rest);
        }
        Self::numbered(self.first + states, rest.to_vec())
    }
}

/// Reads a length, and then that many bytes.
#[inline]
pub(super) fn read_state<'a>(input: &mut &'a [u8]) -> &'a [u8] {
    read_bytes(read_number(input) as usize, input)
}

/// A queue of chunks that knows their size.
#[derive(Default)]
pub(super) struct Chunks {
    queue: VecDeque<Chunk>,
    size: usize,
}

impl Chunks {
    pub(super) fn push(&mut self, chunk: Chunk) {
        self.size += chunk.size();
        self.queue.push_back(chunk);
    }

    pub(super) fn put_back(&mut self, chunk: Chunk) {
        self.size += chunk.size();
        self.queue.push_front(chunk);
    }

    pub(super) fn pop(&mut self) -> Option<Chunk> {
        let chunk = self.queue.pop_front()?;
        self.size -= chunk.size();
        Some(chunk)
    }

    pub(super) fn len(&self) -> usize {
        self.queue.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// Picks a few states, spread over the whole queue.
    pub(super) fn sample(&self) -> Vec<Vec<u8>> {
        let spread = self.queue.iter().step_by(self.len().div_ceil(16).max(1));
        let chunks = spread.chain(self.queue.back());
        let ends = chunks.flat_map(|chunk| chunk.states().step_by(64).chain(chunk.states().last()));
        ends.map(<[u8]>::to_vec).collect()
    }
}

#[derive(Default)]
pub(super) struct Packer {
    open: Chunk,
    sealed: Vec<Chunk>,
}

impl Packer {
    /// Adds the state that is the first `length` of these bytes, and gives the size that it takes.
    #[inline(always)]
    pub(super) fn push(&mut self, bytes: &[u8], length: usize, link: Link) -> usize {
        let before = self.open.size();
        write_number(length as u64, &mut self.open.bytes);
        append(bytes, length, &mut self.open.bytes);
        self.open.links.push(link);
        let size = self.open.size() - before;
        if self.open.links.len() == Chunk::STATES {
            self.seal();
        }
        size
    }

    /// Copies the open chunk into allocations of just its size, and keeps its buffers for reuse.
    #[inline(never)]
    fn seal(&mut self) {
        self.sealed.push(Chunk {
            bytes: self.open.bytes.clone(),
            links: self.open.links.clone(),
            first: 0,
        });
        self.open.bytes.clear();
        self.open.links.clear();
    }

    pub(super) fn drain_into(&mut self, chunks: &mut Chunks) {
        if self.open.links.len() > 0 {
            self.seal();
        }
        self.sealed.drain(..).for_each(|chunk| chunks.push(chunk));
    }
}

/// States that were new to the table, and have no numbers yet.
#[derive(Default)]
pub(super) struct Arrivals {
    pub(super) chunks: Chunks,
    /// Each state's fingerprint. These are kept only if the search may spill.
    pub(super) fingerprints: Vec<u64>,
}
