//! Numbering states so that large ones share the parts that they have in common.
//!
//! A long encoding is cut where its content says, so an insertion changes only the piece that it
//! is in. The list of its pieces' numbers is cut likewise, until what is left is short.

use std::borrow::Cow;

use crate::tables::Interner;

const SHORT: usize = 256;
const MIN_PIECE: usize = 32;

#[derive(Default)]
pub(super) struct Pieces {
    /// What is left of each state, followed by how many times it was cut.
    states: Interner,
    pieces: Interner,
}

impl Pieces {
    /// The number of this encoding, which is used up.
    #[inline]
    pub(super) fn intern(&mut self, encoding: &mut Vec<u8>) -> u32 {
        let mut depth = 0;
        while encoding.len() > SHORT {
            let (mut numbers, mut rest) = (Vec::new(), &encoding[..]);
            while !rest.is_empty() {
                let piece;
                (piece, rest) = rest.split_at(first_cut(rest));
                numbers.extend(self.pieces.intern(piece).to_le_bytes());
            }
            encoding.clone_from(&numbers);
            depth += 1;
        }
        encoding.push(depth);
        self.states.intern(encoding)
    }

    #[inline]
    pub(super) fn get(&self, state: u32) -> Cow<'_, [u8]> {
        let (depth, rest) = self.states.get(state).split_last().unwrap_or((&0, &[]));
        (0..*depth).fold(Cow::Borrowed(rest), |numbers, _| {
            let pieces = numbers.as_chunks().0.iter();
            let pieces = Vec::from_iter(pieces.map(|it| self.pieces.get(u32::from_le_bytes(*it))));
            Cow::Owned(pieces.concat())
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.states.bytes() + self.pieces.bytes()
    }
}

/// The length of the first piece: it ends where the hash of the last eight bytes is small.
fn first_cut(bytes: &[u8]) -> usize {
    let most = bytes.len().min(SHORT);
    let is_cut = |end: &usize| {
        let word = bytes[..*end]
            .last_chunk()
            .map_or(0, |it| u64::from_le_bytes(*it));
        word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58 == 1
    };
    (MIN_PIECE..most).find(is_cut).unwrap_or(most)
}

#[cfg(test)]
mod tests {
    use super::Pieces;

    #[test]
    fn a_sliding_window_is_kept_exactly_and_in_a_fraction_of_the_space() {
        let stream = Vec::from_iter((0..6_000_u32).flat_map(u32::to_le_bytes));
        let windows = || stream.windows(20_000).step_by(20).zip(0..);
        let mut pieces = Pieces::default();
        for _ in 0..2 {
            for (window, number) in windows() {
                assert_eq!(pieces.intern(&mut window.to_vec()), number);
                assert_eq!(pieces.get(number), window);
            }
        }
        assert!(
            pieces.bytes() * 8 < windows().count() * 20_000,
            "{}",
            pieces.bytes()
        );
    }
}
