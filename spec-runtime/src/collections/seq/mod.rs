//! The persistent sequence.

mod index;
pub(super) mod iter;
mod traits;

use std::iter::{repeat_n, repeat_with};

use ecow::EcoVec;

use super::key::Key;
use super::summary::Tracked;
use super::tiers::Tiers;
use super::tree::SeqTree;
use super::upper::Upper;
use crate::value::scalars::Integer;
use index::{Span, index_below, length};
use iter::SeqIntoIter;

/// A persistent sequence, with the methods of [`Vec`] and of slices, `push_front` and `pop_front`.
///
/// It counts from 0, and takes an integer of any type as an index.
///
/// ```
/// use spec_runtime::seq;
///
/// let mut log = seq!['a', 'b'];
/// log.push('c');
/// assert_eq!(log.pop_front(), Some('a'));
/// assert_eq!(log[1u8], 'c');
/// ```
///
/// Reading or writing one item, and pushing or popping at either end, stay cheap on a long sequence
/// that shares its items with clones. Taking a slice of one, which the slice methods do, copies it.
#[derive(Clone)]
pub struct Seq<T> {
    pub(super) tiers: Tiers<T, SeqTree<T>>,
}

impl<T> Seq<T> {
    /// An empty sequence. It doesn't allocate.
    #[inline]
    pub const fn new() -> Self {
        Self::from_flat(EcoVec::new())
    }

    /// An empty sequence with room for `capacity` items.
    pub fn with_capacity(capacity: usize) -> Self {
        Self::from_flat(EcoVec::with_capacity(capacity))
    }

    #[inline]
    const fn from_flat(items: EcoVec<T>) -> Self {
        let tiers = Tiers::new(items);
        Self { tiers }
    }
}

impl<T: Clone> Seq<T> {
    /// What `seq![item; count]` expands to.
    #[doc(hidden)]
    #[track_caller]
    pub fn from_elem(item: T, count: impl Integer) -> Self {
        Self::from_flat(EcoVec::from_elem(item, length(count)))
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.tiers.len()
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tiers.is_empty()
    }

    /// Removes every item.
    #[inline]
    pub fn clear(&mut self) {
        self.tiers.clear();
    }

    /// The items as a slice.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        match self.tiers.whole() {
            (flat, None) => flat,
            (_, Some(tree)) => tree.as_slice(),
        }
    }

    /// The items as a slice, to change.
    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.tiers.flatten().make_mut()
    }

    /// The item at `index`, or `None` if that is out of range.
    #[inline]
    pub fn get(&self, index: impl Integer) -> Option<&T> {
        let index = index.to_usize()?;
        let flat = self.tiers.flat.as_slice();
        if index < flat.len() {
            return Some(&flat[index]);
        }
        self.tiers.tree.as_ref()?.item(index)
    }

    /// The item at `index` to change, or `None` if that is out of range.
    #[inline]
    pub fn get_mut(&mut self, index: impl Integer) -> Option<&mut T> {
        match index.to_usize() {
            Some(index) if index < self.len() => Some(self.item_mut(index)),
            _ => None,
        }
    }

    #[inline]
    fn item_mut(&mut self, index: usize) -> &mut T {
        if self.tiers.writes_flat() {
            return &mut self.tiers.flat.make_mut()[index];
        }
        let item = self.tiers.tree_mut().get_mut(index);
        item.expect("the index was checked")
    }

    /// The first item.
    #[inline]
    pub fn first(&self) -> Option<&T> {
        self.get(0usize)
    }

    /// The first item, to change.
    #[inline]
    pub fn first_mut(&mut self) -> Option<&mut T> {
        self.get_mut(0usize)
    }

    /// The last item.
    #[inline]
    pub fn last(&self) -> Option<&T> {
        self.get(self.len().wrapping_sub(1))
    }

    /// The last item, to change.
    #[inline]
    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.get_mut(self.len().wrapping_sub(1))
    }

    /// A copy of the first item: TLA+'s `Head`. It panics if there is none.
    #[track_caller]
    pub fn head(&self) -> T {
        self.first().expect("`head` of an empty sequence").clone()
    }

    /// All but the first item: TLA+'s `Tail`. It panics if there is none.
    #[must_use]
    #[track_caller]
    pub fn tail(&self) -> Self {
        let mut tail = self.clone();
        tail.pop_front().expect("`tail` of an empty sequence");
        tail
    }

    /// Whether any item equals `item`.
    #[inline]
    pub fn contains<Q: Key<T> + ?Sized>(&self, item: &Q) -> bool {
        self.iter().any(|held| item.is_key(held))
    }

    /// Adds `item` at the end.
    #[inline]
    pub fn push(&mut self, item: T) {
        if self.tiers.writes_flat() {
            self.tiers.flat.push(item);
        } else {
            self.tiers.tree_mut().push_back(item);
        }
    }

    /// Adds `item` at the start.
    #[inline]
    pub fn push_front(&mut self, item: T) {
        if self.tiers.shifts_flat() {
            self.tiers.flat.insert(0, item);
        } else {
            self.tiers.tree_mut().push_front(item);
        }
    }

    /// Removes and returns the last item.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        if self.tiers.writes_flat() {
            self.tiers.flat.pop()
        } else {
            self.tiers.shrink_tree(Tracked::pop_back)
        }
    }

    /// Removes and returns the last item, if `condition` is true for it.
    pub fn pop_if(&mut self, condition: impl FnOnce(&mut T) -> bool) -> Option<T> {
        condition(self.last_mut()?).then(|| self.pop())?
    }

    /// Removes and returns the first item.
    #[inline]
    pub fn pop_front(&mut self) -> Option<T> {
        if self.is_empty() {
            None
        } else if self.tiers.shifts_flat() {
            Some(self.tiers.flat.remove(0))
        } else {
            self.tiers.shrink_tree(Tracked::pop_front)
        }
    }

    /// Inserts `item` at `index`. Panics if that is negative or greater than the length.
    #[inline]
    #[track_caller]
    pub fn insert(&mut self, index: impl Integer, item: T) {
        let len = self.len();
        match index_below(len + 1, index, len) {
            index if index == len => self.push(item),
            0 => self.push_front(item),
            index => self.tiers.flatten().insert(index, item),
        }
    }

    /// Removes and returns the item at `index`. Panics if that is out of range.
    #[inline]
    #[track_caller]
    pub fn remove(&mut self, index: impl Integer) -> T {
        let removed = match self.checked(index) {
            index if index + 1 == self.len() => self.pop(),
            0 => self.pop_front(),
            index => Some(self.tiers.flatten().remove(index)),
        };
        removed.expect("the index was checked")
    }

    /// As [`Self::remove`], but fills the gap with the last item.
    #[track_caller]
    pub fn swap_remove(&mut self, index: impl Integer) -> T {
        let index = self.checked(index);
        self.swap(index, self.len() - 1);
        self.remove(self.len() - 1)
    }

    /// Exchanges two items. Panics if either index is out of range.
    #[inline]
    #[track_caller]
    pub fn swap(&mut self, a: impl Integer, b: impl Integer) {
        let (a, b) = (self.checked(a), self.checked(b));
        if self.tiers.writes_flat() {
            self.tiers.flat.make_mut().swap(a, b);
        } else {
            let item = self[a].clone();
            self[a] = std::mem::replace(&mut self[b], item);
        }
    }

    /// Keeps at most the first `len` items. Panics if `len` is negative.
    #[inline]
    #[track_caller]
    pub fn truncate(&mut self, len: impl Integer) {
        let len = length(len);
        if self.tiers.tree.is_none() {
            self.tiers.flat.truncate(len);
        } else {
            self.truncate_tree(len);
        }
    }

    /// Takes time in proportion to the smaller of the two parts.
    #[cold]
    fn truncate_tree(&mut self, len: usize) {
        if len < self.len() / 2 {
            *self = self.iter().take(len).cloned().collect();
        }
        while self.len() > len {
            self.pop();
        }
    }

    /// Truncates to `len` items, or pads with copies of `item`. Panics if `len` is negative.
    #[track_caller]
    pub fn resize(&mut self, len: impl Integer, item: T) {
        self.truncate(len);
        self.extend(repeat_n(item, length(len) - self.len()));
    }

    /// As [`Self::resize`], padding with what `make` gives.
    #[track_caller]
    pub fn resize_with(&mut self, len: impl Integer, make: impl FnMut() -> T) {
        self.truncate(len);
        self.extend(repeat_with(make).take(length(len) - self.len()));
    }

    /// Removes and returns the items from `at` on. Panics if that is negative or past the end.
    #[track_caller]
    pub fn split_off(&mut self, at: impl Integer) -> Self {
        let at = index_below(self.len() + 1, at, self.len());
        let tail = self.iter().skip(at).cloned().collect();
        self.truncate(at);
        tail
    }

    /// Moves every item of `other` to the end of this sequence.
    pub fn append(&mut self, other: &mut Self) {
        self.extend(other.iter());
        other.clear();
    }

    /// Adds a copy of each item at the end.
    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        self.extend(items);
    }

    /// Adds a copy of each item in `range` at the end. Panics if it is out of range.
    #[track_caller]
    pub fn extend_from_within(&mut self, range: impl Span) {
        let range = range.within(self.len());
        self.extend(self.clone().iter().take(range.end).skip(range.start));
    }

    /// Removes the items in `range` at once, and returns them. Panics if it is out of range.
    #[track_caller]
    pub fn drain(&mut self, range: impl Span) -> SeqIntoIter<T> {
        self.splice(range, [])
    }

    /// As [`Self::drain`], putting `items` in the place of those removed.
    #[track_caller]
    pub fn splice(
        &mut self,
        range: impl Span,
        items: impl IntoIterator<Item = T>,
    ) -> SeqIntoIter<T> {
        let range = range.within(self.len());
        let mut removed = self.split_off(range.start);
        let tail = removed.split_off(range.len());
        self.extend(items.into_iter().chain(tail));
        removed.into_iter()
    }

    /// Keeps only the items for which `keep` is true.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.retain_mut(|item| keep(item));
    }

    /// As [`Self::retain`], letting `keep` change the items.
    #[inline]
    pub fn retain_mut(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.tiers.flatten().retain(keep);
    }

    /// Keeps only the first of each run of equal items.
    pub fn dedup(&mut self)
    where
        T: PartialEq,
    {
        self.dedup_by(|item, kept| item == kept);
    }

    /// Keeps only the first of each run of items with equal keys.
    pub fn dedup_by_key<K: PartialEq>(&mut self, mut key: impl FnMut(&mut T) -> K) {
        self.dedup_by(|item, kept| key(item) == key(kept));
    }

    /// Removes each item for which `repeats(item, the last item kept)` is true.
    pub fn dedup_by(&mut self, mut repeats: impl FnMut(&mut T, &mut T) -> bool) {
        let items = self.as_mut_slice();
        let mut last_kept = 0;
        for index in 1..items.len() {
            let (before, after) = items.split_at_mut(index);
            if !repeats(&mut after[0], &mut before[last_kept]) {
                last_kept += 1;
                items.swap(last_kept, index);
            }
        }
        self.truncate(last_kept + 1);
    }
}

impl<T: Clone> Upper<T, SeqTree<T>> {
    #[cold]
    fn item(&self, index: usize) -> Option<&T> {
        match self.read(|watch| watch.read_entry(&index)) {
            (flat, None) => flat.get(index),
            (_, Some(tree)) => tree.get(index),
        }
    }
}

impl<T: Clone> Seq<Seq<T>> {
    /// The items of all the sequences, in order.
    pub fn concat(&self) -> Seq<T> {
        self.iter().flatten().cloned().collect()
    }
}
