//! Storage that is either one flat buffer or a tree, and the rules for moving between the two.

use std::ptr;
use std::sync::Arc;

use ecow::EcoVec;

use super::summary::Tracked;
use super::upper::{Upper, View};
use crate::value::Repr;
use crate::value::watch::Watch;

/// Up to this many items, copying a shared buffer is cheaper than any tree.
const COPY_LIMIT: usize = 32;

/// Up to this many items, shifting an unshared buffer is cheap enough. The limit is high because
/// the checker decodes every state flat, and would otherwise build a tree at each step.
const SHIFT_LIMIT: usize = 4096;

/// A tree that shrinks to this size is flattened. The gap to [`COPY_LIMIT`] keeps a collection
/// that hovers around either from changing tier at every write.
const FLATTEN_LIMIT: usize = COPY_LIMIT / 2;

/// The tree tier for items of type `T`.
pub(super) trait Tree<T>: Clone {
    fn from_flat(items: &[T]) -> Self;
    fn to_flat(&self) -> EcoVec<T>;
    fn len(&self) -> usize;
}

/// `flat` is empty whenever there is a `tree`, so a read that hits in `flat` tests no tag.
pub(super) struct Tiers<T, R> {
    pub(super) flat: EcoVec<T>,
    pub(super) tree: Option<Arc<Upper<T, R>>>,
}

impl<T, R> Tiers<T, R> {
    #[inline]
    pub(super) const fn new(flat: EcoVec<T>) -> Self {
        Self { flat, tree: None }
    }
}

impl<T: Clone, R> Clone for Tiers<T, R> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            flat: self.flat.clone(),
            tree: self.tree.clone(),
        }
    }
}

impl<T: Clone, R: Tree<T>> Tiers<T, R> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        match &self.tree {
            None => self.flat.len(),
            Some(tree) => tree.len(),
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.flat.is_empty() && self.tree.as_ref().is_none_or(|tree| tree.len() == 0)
    }

    /// The items, for a use that may depend on all of them.
    #[inline]
    pub(super) fn whole(&self) -> View<'_, T, R> {
        match &self.tree {
            None => (self.flat.as_slice(), None),
            Some(upper) => upper.whole(),
        }
    }

    /// Moves the items behind `watch`.
    pub(super) fn watch(&mut self, watch: Watch) {
        self.unwatch();
        let items = std::mem::replace(self, Self::new(EcoVec::new()));
        self.tree = Some(Arc::new(Upper::Watched(watch, items)));
    }

    /// The items behind the watch, if there is one. It won't see what becomes of them, so all are
    /// read.
    pub(super) fn behind_watch(&self) -> Option<&Self> {
        let Upper::Watched(watch, items) = self.tree.as_deref()? else {
            return None;
        };
        watch.read_whole();
        Some(items)
    }

    #[cold]
    fn unwatch(&mut self) {
        if let Some(items) = self.behind_watch() {
            *self = items.clone();
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.flat.clear();
        self.tree = None;
    }

    /// Whether a write that moves no other item belongs in `flat`.
    #[inline]
    pub(super) fn writes_flat(&mut self) -> bool {
        self.tree.is_none() && (self.flat.len() < COPY_LIMIT || self.flat.is_unique())
    }

    /// Whether a write that shifts the items after it belongs in `flat`.
    #[inline]
    pub(super) fn shifts_flat(&mut self) -> bool {
        self.flat.len() < SHIFT_LIMIT && self.writes_flat()
    }

    /// The tree, which is built first if there is none.
    #[cold]
    pub(super) fn tree_mut(&mut self) -> &mut Tracked<T, R> {
        self.unwatch();
        let flat = std::mem::take(&mut self.flat);
        let build = || Arc::new(Upper::Tree(Tracked::new(R::from_flat(&flat))));
        match Arc::make_mut(self.tree.get_or_insert_with(build)) {
            Upper::Tree(tree) => tree,
            Upper::Watched(..) => unreachable!("the watch was just removed"),
        }
    }

    /// Removes items from the tree, and flattens it if few are left.
    #[cold]
    pub(super) fn shrink_tree<U>(&mut self, remove: impl FnOnce(&mut Tracked<T, R>) -> U) -> U {
        let removed = remove(self.tree_mut());
        if self.len() <= FLATTEN_LIMIT {
            self.flatten_tree();
        }
        removed
    }

    /// The buffer, into which a tree is flattened first.
    #[inline]
    pub(super) fn flatten(&mut self) -> &mut EcoVec<T> {
        if self.tree.is_some() {
            self.flatten_tree();
        }
        &mut self.flat
    }

    #[cold]
    fn flatten_tree(&mut self) {
        self.unwatch();
        if let Some(Upper::Tree(tracked)) = self.tree.take().as_deref() {
            self.flat = tracked.tree.to_flat();
        }
    }

    #[inline]
    pub(super) fn into_items(mut self) -> OwnedItems<T> {
        self.flatten();
        OwnedItems(self.flat.into_iter())
    }

    /// Both buffers, unless either side is a tree.
    #[inline]
    pub(super) fn both_flat<'a>(&'a self, other: &'a Self) -> Option<(&'a [T], &'a [T])> {
        match (&self.tree, &other.tree) {
            (None, None) => Some((self.flat.as_slice(), other.flat.as_slice())),
            _ => None,
        }
    }

    /// Compares two buffers item by item, or calls `items_eq` if a tree must be walked.
    #[inline]
    pub(super) fn equals(
        &self,
        other: &Self,
        item_differs: impl Fn(&T, &T) -> bool,
        items_eq: impl FnOnce() -> bool,
    ) -> bool {
        let Some((ours, theirs)) = self.both_flat(other) else {
            return self.tree_equals(other, items_eq);
        };
        if ours.len() != theirs.len() {
            return false;
        }
        if ours.as_ptr() != theirs.as_ptr() {
            // For a few items, a loop beats the call to `memcmp` that `==` on slices makes.
            let mut index = 0;
            while index < ours.len() {
                if item_differs(&ours[index], &theirs[index]) {
                    return false;
                }
                index += 1;
            }
        }
        true
    }

    #[cold]
    fn tree_equals(&self, other: &Self, items_eq: impl FnOnce() -> bool) -> bool {
        matches!((self.whole().1, other.whole().1), (Some(a), Some(b)) if ptr::eq(a, b))
            || (self.len() == other.len() && items_eq())
    }

    /// Becomes an unshared buffer of at most `len` items, all of which are about to be overwritten.
    #[inline]
    fn recycle(&mut self, len: usize) -> &mut [T] {
        if self.tree.is_some() || !self.flat.is_unique() {
            self.start_afresh(len);
        } else if self.flat.len() > len {
            self.flat.truncate(len);
        }
        self.flat.make_mut()
    }

    #[cold]
    fn start_afresh(&mut self, capacity: usize) {
        *self = Self::new(EcoVec::with_capacity(capacity));
    }
}

impl<T: Repr, R: Tree<T>> Tiers<T, R> {
    /// Encodes the count and the items of the flat tier.
    #[inline]
    pub(super) fn encode_flat(&self, out: &mut Vec<u8>) {
        self.flat.len().encode(out);
        T::encode_all(self.flat.as_slice(), out);
    }

    #[inline]
    pub(super) fn decode_into(&mut self, input: &mut &[u8]) {
        let len = usize::decode(input);
        T::decode_all_into(self.recycle(len), input);
        if self.flat.len() < len {
            self.flat.reserve(len - self.flat.len());
            while self.flat.len() < len {
                self.flat.push(T::decode(input));
            }
        }
    }

    /// Copies a buffer, but shares a tree, whose point is that versions needn't be copied.
    #[inline]
    pub(super) fn assign(&mut self, other: &Self) {
        if other.tree.is_some() {
            return self.share_tree(other);
        }
        let source = other.flat.as_slice();
        let reused = self.recycle(source.len());
        let (head, tail) = source.split_at(reused.len());
        T::assign_all(reused, head);
        if !tail.is_empty() {
            self.flat.extend_from_slice(tail);
        }
    }

    #[cold]
    fn share_tree(&mut self, other: &Self) {
        self.flat.clear();
        self.tree.clone_from(&other.tree);
    }
}

/// Moves the items out of an unshared buffer, and clones them out of a shared one.
pub(super) struct OwnedItems<T>(ecow::vec::IntoIter<T>);

impl<T> OwnedItems<T> {
    #[inline]
    pub(super) fn as_slice(&self) -> &[T] {
        self.0.as_slice()
    }
}

impl<T: Clone> Clone for OwnedItems<T> {
    fn clone(&self) -> Self {
        Self(EcoVec::from(self.as_slice()).into_iter())
    }
}

wrap_iterator!(exact [T: Clone] OwnedItems<T> => T);
