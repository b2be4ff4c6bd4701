//! The states that wait to be expanded, kept encoded, and how each was reached.

use crate::value::codec::{append, read_bytes, read_number, write_number};

/// A state's predecessor, and its position among that one's successors. Replaying positions from
/// an initial state gives any state back, for 8 bytes each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link(u64);

const POSITION_BITS: u32 = 28;

impl Link {
    /// No machine has the memory for more states than this, or for a batch with more successors.
    pub(super) const MAX_STATES: u64 = 1 << (u64::BITS - POSITION_BITS);
    pub(super) const MAX_SUCCESSORS: usize = 1 << POSITION_BITS;

    #[inline]
    pub(super) fn first_of(parent: u64) -> Self {
        Self(parent << POSITION_BITS)
    }

    #[inline]
    pub(super) fn sibling(self) -> Self {
        Self(self.0 + 1)
    }

    pub(super) fn parent(self) -> u64 {
        self.0 >> POSITION_BITS
    }

    pub(super) fn position(self) -> usize {
        self.0 as usize & (Self::MAX_SUCCESSORS - 1)
    }
}

/// The unit of work that a thread takes.
#[derive(Default)]
pub(super) struct Chunk {
    /// Each state after its length.
    bytes: Vec<u8>,
    links: Vec<Link>,
    /// The number of its first state.
    pub(super) first: u64,
}

impl Chunk {
    const STATES: usize = 256;

    /// Adds the state that is the first `length` of these bytes.
    #[inline]
    pub(super) fn push(&mut self, bytes: &[u8], length: usize, link: Link) {
        write_number(length as u64, &mut self.bytes);
        append(bytes, length, &mut self.bytes);
        self.links.push(link);
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.links.len() == Self::STATES
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Takes the states, in allocations of just their size, and keeps this chunk's own for reuse.
    pub(super) fn seal(&mut self) -> Self {
        let sealed = Self {
            bytes: self.bytes.clone(),
            links: self.links.clone(),
            first: 0,
        };
        self.bytes.clear();
        self.links.clear();
        sealed
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Gives the states the next numbers, which are their indices in the `trail`.
    pub(super) fn number(&mut self, trail: &mut Vec<Link>) {
        self.first = trail.len() as u64;
        trail.extend(std::mem::take(&mut self.links));
    }

    #[inline]
    pub(super) fn states(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || {
            (!rest.is_empty()).then(|| read_bytes(read_number(&mut rest) as usize, &mut rest))
        })
    }
}

/// A few states from all over a level.
pub(super) fn sample(level: &[Chunk]) -> Vec<Vec<u8>> {
    let chunks = level
        .iter()
        .step_by(level.len().div_ceil(16).max(1))
        .chain(level.last());
    let ends = chunks.flat_map(|chunk| chunk.states().step_by(64).chain(chunk.states().last()));
    ends.map(<[u8]>::to_vec).collect()
}
