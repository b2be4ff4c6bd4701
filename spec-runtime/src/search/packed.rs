//! States that an expander has packed into a few words. The table keeps such a state whole, so a
//! search of them is exact, and it needs no hashing of bytes.
//!
//! A search may begin packed. Between rounds it can change to more words or, once, to bytes.

use super::trail::Link;
use super::{Expand, Finding};
use crate::control::Stop;

pub(crate) const MAX_WORDS: usize = 4;

/// The top bit of each word is left for the table.
pub(crate) const BITS_PER_WORD: usize = 63;
pub(crate) const TOP_BIT: u64 = 1 << BITS_PER_WORD;

/// A packed state of any width. The words past its width are 0.
pub(crate) type Words = [u64; MAX_WORDS];

/// How a search keeps its states. It only ever changes to a greater form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    Packed(Width),
    Bytes,
}

/// How many words a state has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    One = 1,
    Two = 2,
    Four = 4,
}

impl Form {
    /// The least form for states of this many bits.
    pub(crate) fn for_bits(bits: usize) -> Self {
        let mut widths = [Width::One, Width::Two, Width::Four].into_iter();
        let width = widths.find(|width| bits <= *width as usize * BITS_PER_WORD);
        width.map_or(Self::Bytes, Self::Packed)
    }
}

/// Evaluates an expression in which a constant is the number of words.
macro_rules! with_width {
    ($width:expr, $words:ident => $code:expr) => {
        match $width {
            $crate::search::packed::Width::One => {
                const $words: usize = 1;
                $code
            }
            $crate::search::packed::Width::Two => {
                const $words: usize = 2;
                $code
            }
            $crate::search::packed::Width::Four => {
                const $words: usize = 4;
                $code
            }
        }
    };
}

pub(crate) use with_width;

/// The first `N` words, with zeros for any that are missing.
#[inline(always)]
pub(crate) fn resized<const N: usize>(words: &[u64]) -> [u64; N] {
    std::array::from_fn(|index| words.get(index).copied().unwrap_or(0))
}

/// Reads a state from a chunk. It may have been written while states had fewer words.
#[inline(always)]
pub(super) fn from_bytes<const N: usize>(bytes: &[u8]) -> [u64; N] {
    let words = bytes.as_chunks().0;
    std::array::from_fn(|index| words.get(index).map_or(0, |word| u64::from_le_bytes(*word)))
}

const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
const INVERSE_OF_FACTOR: u64 = 0xf1de_83e1_9937_733d;

/// A hash of the words after the first, to which a word of zeros adds nothing.
#[inline(always)]
fn hash_of_later(later: &[u64]) -> u64 {
    let fold = |hash: u64, word: &u64| {
        let product = u128::from(hash ^ word) * u128::from(FACTOR);
        (product >> 64) as u64 ^ product as u64
    };
    later.iter().rev().fold(0, fold)
}

/// What a packed state has in place of a fingerprint. It is never 0, and doesn't depend on the
/// width. States with the same later words never share one.
#[inline(always)]
pub(crate) fn identity(state: &[u64]) -> u64 {
    let word = (state[0] ^ hash_of_later(&state[1..])) | TOP_BIT;
    let product = word.wrapping_mul(FACTOR);
    (product ^ product >> 32).wrapping_mul(FACTOR)
}

/// The first word of the state that has this identity and these later words.
pub(super) fn first_word(identity: u64, later: &[u64]) -> u64 {
    let mixed = identity.wrapping_mul(INVERSE_OF_FACTOR);
    let word = (mixed ^ mixed >> 32).wrapping_mul(INVERSE_OF_FACTOR);
    (word ^ hash_of_later(later)) & !TOP_BIT
}

/// Packed successors that wait to be looked up together.
#[derive(Default)]
pub(crate) struct PackedBatch {
    /// The successors' words, and then room for more.
    words: Vec<u64>,
    len: usize,
    /// Each expanded state's number, and the index of its first successor.
    parents: Vec<(u64, usize)>,
}

impl PackedBatch {
    /// A batch is large enough to hide the table's cache misses, and small enough to stay cached.
    const STATES: usize = 256;

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.len >= Self::STATES || self.parents.len() >= Self::STATES
    }

    /// Room for at least this many more successors.
    #[inline(always)]
    pub(crate) fn room<const W: usize>(&mut self, states: usize) -> &mut [[u64; W]] {
        let needed = (self.len + states) * W;
        if self.words.len() < needed {
            self.words.resize(needed + Self::STATES * W, 0);
        }
        self.words[self.len * W..].as_chunks_mut().0
    }

    /// Keeps the first `states` of the room, as all the successors of the state of this number.
    #[inline(always)]
    pub(crate) fn keep(&mut self, parent: u64, states: usize) {
        self.parents.push((parent, self.len));
        self.len += states;
    }

    #[inline]
    pub(crate) fn states<const W: usize>(&self) -> &[[u64; W]] {
        self.words[..self.len * W].as_chunks().0
    }

    /// Gives the link of a successor by its index. Indices must be asked for in ascending order.
    #[inline]
    pub(super) fn links(&self) -> impl FnMut(usize) -> Link {
        let mut at = 0;
        move |index| {
            while self.parents.get(at + 1).is_some_and(|next| next.1 <= index) {
                at += 1;
            }
            let (parent, first) = self.parents[at];
            Link::new(parent, (index - first) as u64)
        }
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
        self.parents.clear();
    }
}

/// Why an expander didn't go on to the next packed state.
pub(crate) enum Halt {
    /// The last state that it expanded has a violation. This is the fingerprint of its bytes.
    Found(Finding, u64),
    /// The next state needs a greater form.
    Outgrown,
    Stopped(Stop),
}

/// An expander that can pack states.
pub(crate) trait ExpandPacked: Expand {
    /// The initial states in their order, and the size of the largest in bytes. It is `None` if the
    /// search must begin with bytes.
    fn start_packed(&mut self, is_stopped: &dyn Fn() -> bool) -> Option<(Vec<Words>, usize)>;

    /// The least form that this expander can go on with.
    fn wanted_form(&self) -> Form;

    /// Prepares for states of this width, which other expanders may have packed.
    fn catch_up(&mut self, width: Width);

    /// Expands some of these states, of which the first has this number, and says how many. It
    /// asks whether the round `is_over` after anything that may have taken long.
    fn expand_packed(
        &mut self,
        states: &[u64],
        width: Width,
        first: u64,
        batch: &mut PackedBatch,
        is_over: &dyn Fn() -> bool,
    ) -> (usize, Option<Halt>);

    /// Appends the bytes of a state.
    fn unpack(&mut self, state: &Words, out: &mut Vec<u8>);

    /// Whether it has kept the [`identity`] of any state.
    fn keeps_identities(&self) -> bool;

    /// Drops all that packing needs. `renamed` gives a state's new identity by its old.
    fn stop_packing(&mut self, renamed: &dyn Fn(u64) -> u64);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_comes_back_from_its_identity_and_later_words() {
        let mut random = oorandom::Rand64::new(1);
        for round in 0..1_000 {
            let mut word = |index| {
                (random.rand_u64() >> (1 + round % 63)) * u64::from(round >> index & 1 == 1)
            };
            let state: Words = [word(0), word(1), word(2), word(3)];
            assert_ne!(identity(&state), 0);
            assert_eq!(first_word(identity(&state), &state[1..]), state[0]);
            assert_eq!(identity(&state[..2]), identity(&resized::<4>(&state[..2])));
        }
    }
}
