//! Arithmetic modulo the prime 2^127 - 1.
//!
//! A sequence's digest is a polynomial whose coefficients are its items' hashes. Modulo a prime,
//! two of length n agree at no more than n points. Modulo a power of two, the Thue–Morse sequence
//! and its complement would agree at every odd point.

use xxhash_rust::xxh3::xxh3_128;

const PRIME: u128 = (1 << 127) - 1;

/// A number below [`PRIME`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::collections) struct Digest(u128);

impl Digest {
    pub(super) const ZERO: Self = Self(0);
    pub(super) const ONE: Self = Self(1);

    /// The point at which a sequence's polynomial is taken. These are the first digits of π's
    /// fraction, which no spec's data has anything to do with.
    pub(super) const STEP: Self = Self(0x243f_6a88_85a3_08d3_1319_8a2e_0370_7344);

    /// The inverse of [`Self::STEP`], by Fermat's little theorem.
    const STEP_BACK: Self = Self::STEP.power(PRIME - 2);

    pub(super) fn of(bytes: &[u8]) -> Self {
        Self::reduced(xxh3_128(bytes))
    }

    pub(super) fn append_to(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.0.to_le_bytes());
    }

    const fn reduced(number: u128) -> Self {
        let folded = (number & PRIME) + (number >> 127);
        Self(if folded < PRIME {
            folded
        } else {
            folded - PRIME
        })
    }

    pub(super) const fn plus(self, other: Self) -> Self {
        Self::reduced(self.0 + other.0)
    }

    pub(super) const fn minus(self, other: Self) -> Self {
        Self::reduced(self.0 + (PRIME - other.0))
    }

    pub(super) const fn times(self, other: Self) -> Self {
        let (a_high, a_low) = (self.0 >> 64, self.0 as u64 as u128);
        let (b_high, b_low) = (other.0 >> 64, other.0 as u64 as u128);
        let middle = a_high * b_low + a_low * b_high;
        let (low, carry) = (a_low * b_low).overflowing_add(middle << 64);
        let high = a_high * b_high + (middle >> 64) + carry as u128;
        // The product is `high` times 2^128 plus `low`, and 2^128 is 2 in this arithmetic.
        Self::reduced(2 * high + Self::reduced(low).0)
    }

    const fn power(mut self, mut exponent: u128) -> Self {
        let mut product = Self::ONE;
        while exponent > 0 {
            if exponent & 1 == 1 {
                product = product.times(self);
            }
            self = self.times(self);
            exponent >>= 1;
        }
        product
    }

    /// The digest of the same items, this many positions further along a sequence.
    pub(super) fn moved(self, positions: i64) -> Self {
        let step = if positions < 0 {
            Self::STEP_BACK
        } else {
            Self::STEP
        };
        self.times(step.power(positions.unsigned_abs().into()))
    }
}

#[cfg(test)]
mod tests {
    use super::{Digest, PRIME};

    #[test]
    fn it_agrees_with_long_multiplication() {
        let edges = [
            0,
            1,
            2,
            (1 << 64) - 1,
            1 << 64,
            1 << 126,
            PRIME - 2,
            PRIME - 1,
        ];
        let others = (0..40).map(|seed| Digest::of(&[seed]).0);
        let numbers = Vec::from_iter(others.chain(edges));
        for &a in &numbers {
            for &b in &numbers {
                let add_bit = |sum, bit: u32| (sum * 2 % PRIME + a * (b >> bit & 1)) % PRIME;
                let product = (0..127).rev().fold(0, add_bit);
                assert_eq!(Digest(a).times(Digest(b)).0, product);
                assert_eq!(Digest(a).plus(Digest(b)).0, (a + b) % PRIME);
                assert_eq!((Digest(a).minus(Digest(b)).0 + b) % PRIME, a);
            }
        }
    }
}
