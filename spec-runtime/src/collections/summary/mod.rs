//! Identifying a collection in a few bytes, with work in proportion to what has changed in it.
//!
//! A long collection is summarised by a [`Digest`], which is a sum with one term for each item. So
//! the digest of one version of a tree follows from another's, by the changes between them.

mod buffers;
mod digest;
mod tracked;
mod version;
mod writes;

use super::tiers::Tiers;
use super::upper::Upper;
use crate::value::Repr;
use digest::Digest;
pub(super) use tracked::{Placed, Tracked};

/// A collection of up to this many items is summarised by listing them.
const LIST_LIMIT: usize = 32;

impl<T: Repr, R: Placed<T>> Tiers<T, R> {
    /// Appends the count, and then the items or their digest. Only the count decides which.
    pub(super) fn append_summary(&self, out: &mut Vec<u8>) {
        let tiers = self.behind_watch().unwrap_or(self);
        let len = tiers.len();
        len.encode(out);
        let mut list = |items: &[T]| items.iter().for_each(|item| item.append_summary(out));
        let digest = match tiers.tree.as_deref() {
            Some(Upper::Tree(tracked)) if len > LIST_LIMIT => tracked.digest(out),
            Some(Upper::Tree(tracked)) => return list(&tracked.tree.to_flat()),
            _ if len > LIST_LIMIT => buffers::digest(&tiers.flat, R::BASE, out),
            _ => return list(&tiers.flat),
        };
        digest.append_to(out);
    }
}

/// The hash of an item's summary. `scratch` is left as it was.
fn hash<T: Repr>(item: &T, scratch: &mut Vec<u8>) -> Digest {
    let start = scratch.len();
    item.append_summary(scratch);
    let hash = Digest::of(&scratch[start..]);
    scratch.truncate(start);
    hash
}

/// The sum of each item's hash, times `base` to the power of its index.
fn digest_of<T: Repr>(items: &[T], base: Digest, scratch: &mut Vec<u8>) -> Digest {
    let mut sum = Digest::ZERO;
    for item in items.iter().rev() {
        sum = sum.times(base).plus(hash(item, scratch));
    }
    sum
}
