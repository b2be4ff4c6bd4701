//! A Bloom filter, which saves a look at the disk for most new states.

use crate::search::identity::place_among;

/// Each fingerprint sets four bits of one word. The words are in the order of fingerprints, so
/// sorted fingerprints go through memory in order.
pub(super) struct Filter(Vec<u64>);

impl Filter {
    pub(super) fn of_size(bytes: usize) -> Self {
        Self(vec![0; bytes.div_ceil(size_of::<u64>())])
    }

    #[inline]
    fn place(&self, fingerprint: u64) -> (usize, u64) {
        let word = place_among(self.0.len(), fingerprint);
        let bit = |shift: u32| 1 << (fingerprint >> shift & 63);
        (word, bit(0) | bit(6) | bit(12) | bit(18))
    }

    #[inline]
    pub(super) fn insert(&mut self, fingerprint: u64) {
        let (word, bits) = self.place(fingerprint);
        self.0[word] |= bits;
    }

    #[inline]
    pub(super) fn may_have(&self, fingerprint: u64) -> bool {
        let (word, bits) = self.place(fingerprint);
        self.0[word] & bits == bits
    }
}
