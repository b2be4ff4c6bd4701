//! A tree that keeps its latest changes.
//!
//! A write hashes nothing, since most trees are never summarised. It only keeps a copy of the item
//! that it adds or removes.

use std::sync::Arc;

use super::version::{Change, Kind, Version};
use super::{Digest, digest_of, hash};
use crate::collections::tiers::Tree;
use crate::value::Repr;

/// A tree forgets its changes once it has more than one for this many items. That bounds their
/// memory, and hashing all items afresh then costs about this much for each change.
const ITEMS_PER_CHANGE: usize = 8;

/// A tree of any length keeps this many changes.
const MIN_CHANGES: usize = 16;

/// A tree whose items each have a place: an index, or a key.
pub(in crate::collections) trait Placed<T>: Tree<T> {
    /// The weight of an item in the digest, over that of the item before.
    const BASE: Digest;

    /// A copy of the item that is now where `old` was, at `index` or under its key.
    fn successor_of(&self, old: &T, index: usize) -> Option<T>;
}

#[derive(Clone)]
pub(in crate::collections) struct Tracked<T, R> {
    /// Only the methods in `writes` may change it.
    pub(in crate::collections) tree: R,
    /// The position of the first item.
    pub(super) start: i64,
    latest: Arc<Version<T>>,
    /// At least the number of changes that `latest` keeps alive.
    changes: usize,
}

impl<T, R> Tracked<T, R> {
    pub(in crate::collections) fn new(tree: R) -> Self {
        Self {
            tree,
            start: 0,
            latest: Version::origin(),
            changes: 0,
        }
    }

    pub(super) fn forget_changes(&mut self) {
        self.latest = Version::origin();
        self.changes = 0;
    }

    pub(super) fn record(&mut self, kind: Kind, index: usize, item: T) {
        let position = self.start + index as i64;
        let change = Change {
            kind,
            position,
            item,
        };
        self.latest = self.latest.then(change);
        self.changes += 1;
    }

    /// The index and the old value of the item that is lent out, if one is.
    pub(super) fn lent(&self) -> Option<(usize, &T)> {
        let change = self.latest.change()?;
        let index = (change.position - self.start) as usize;
        (change.kind == Kind::Lent).then_some((index, &change.item))
    }
}

impl<T, R: Placed<T>> Tracked<T, R> {
    /// Prepares for a write, and says whether the write must be recorded.
    pub(super) fn begin_write(&mut self) -> bool {
        let is_alone = self.latest.change().is_none() && Arc::get_mut(&mut self.latest).is_some();
        if self.latest.known_digest().is_some() {
            self.changes = 0;
        } else if is_alone {
            // No digest and no other tree depends on what this origin stands for.
            return false;
        }
        let is_recorded = self.changes < MIN_CHANGES.max(self.tree.len() / ITEMS_PER_CHANGE)
            && self.take_back_lent().is_some();
        if !is_recorded {
            self.forget_changes();
        }
        is_recorded
    }

    /// Records the new value of any item that is lent out. Only a faulty `Ord` can fail to find it.
    fn take_back_lent(&mut self) -> Option<()> {
        if let Some((index, old)) = self.lent() {
            let item = self.tree.successor_of(old, index)?;
            self.record(Kind::Added, index, item);
        }
        Some(())
    }
}

impl<T: Repr, R: Placed<T>> Tracked<T, R> {
    /// As [`digest_of`] the items.
    pub(super) fn digest(&self, scratch: &mut Vec<u8>) -> Digest {
        let of_items = |scratch: &mut _| digest_of(&self.tree.to_flat(), R::BASE, scratch);
        let mut lent = Digest::ZERO;
        if let Some((index, old)) = self.lent() {
            let Some(item) = self.tree.successor_of(old, index) else {
                return of_items(scratch);
            };
            lent = hash(&item, scratch).moved(index as i64);
        }
        let of_others = |scratch: &mut _| of_items(scratch).minus(lent).moved(self.start);
        let others = self.latest.digest(scratch, of_others);
        others.moved(-self.start).plus(lent)
    }
}
