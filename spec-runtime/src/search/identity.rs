//! The 64 bits by which a search knows a state.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

/// Hashes a key. The result is never 0, which marks a free slot in the table.
#[inline]
pub(crate) fn fingerprint(key: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(key).max(1)
}

/// Maps a fingerprint to an index below `places`. The mapping keeps the order of fingerprints.
#[inline]
pub(crate) fn place_among(places: usize, fingerprint: u64) -> usize {
    ((u128::from(fingerprint) * places as u128) >> u64::BITS) as usize
}

/// Identifies a key by its fingerprint or, in an exact search, by a number of its own.
pub(crate) struct Identities {
    exact: Option<Numbers>,
}

#[derive(Default)]
struct Numbers {
    shards: [Mutex<HashMap<Box<[u8]>, u64>>; 32],
    count: AtomicU64,
    /// The bytes allocated since [`Identities::take_allocated`].
    allocated: AtomicUsize,
}

impl Identities {
    pub(crate) fn new(exact: bool) -> Self {
        Self {
            exact: exact.then(Numbers::default),
        }
    }

    #[inline]
    pub(crate) fn of(&self, key: &[u8]) -> u64 {
        match &self.exact {
            None => fingerprint(key),
            Some(numbers) => numbers.of(key),
        }
    }

    pub(super) fn take_allocated(&self) -> usize {
        self.exact
            .as_ref()
            .map_or(0, |numbers| numbers.allocated.swap(0, Relaxed))
    }
}

impl Numbers {
    fn of(&self, key: &[u8]) -> u64 {
        /// Each key costs a slot in a half-full hash map, and the allocator's header.
        const OVERHEAD: usize = 2 * 25 + 16;
        let shard = &self.shards[fingerprint(key) as usize % self.shards.len()];
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(number) = shard.get(key) {
            return *number;
        }
        // An odd factor spreads the numbers over the table, and keeps them distinct and above 0.
        let number = (self.count.fetch_add(1, Relaxed) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        shard.insert(key.into(), number);
        self.allocated.fetch_add(key.len() + OVERHEAD, Relaxed);
        number
    }
}
