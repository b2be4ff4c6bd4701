//! The persistent multiset.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::iter::{FlatMap, RepeatN, repeat_n};
use std::ops::RangeBounds;

use serde_json::Value as Json;

use super::{IntoKeys, Key, Keys, Map, MapIntoIter, MapIter};
use crate::value::datum::Datum;
use crate::value::json::{Read, collection};
use crate::value::symmetry::{Outline, Renaming};
use crate::value::watch::Watch;
use crate::value::{Repr, Value, items};

/// A persistent multiset: a set that can hold an element more than once.
///
/// Bags are ordered, shown and serialized as the ascending lists of their copies.
///
/// ```
/// use spec_runtime::bag;
///
/// let mut network = bag!['a', 'b', 'a'];
/// assert_eq!((network.len(), network.distinct().len()), (3, 2));
/// network.remove(&'a');
/// assert_eq!(network, bag!['a', 'b']);
/// ```
#[derive(Clone)]
pub struct Bag<T> {
    /// No count is 0.
    counts: Map<T, usize>,
    /// The sum of the counts.
    len: usize,
}

impl<T> Bag<T> {
    /// An empty bag. It doesn't allocate.
    #[inline]
    pub const fn new() -> Self {
        let counts = Map::new();
        Self { counts, len: 0 }
    }
}

impl<T: Value> Bag<T> {
    /// The number of copies of all elements.
    #[inline]
    pub fn len(&self) -> usize {
        // The length depends on every count, which any watch on the counts must learn.
        self.counts.tiers.whole();
        self.len
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// Removes every element.
    #[inline]
    pub fn clear(&mut self) {
        self.counts.clear();
        self.len = 0;
    }

    /// The number of copies of `element`.
    #[inline]
    pub fn count<Q: Key<T> + ?Sized>(&self, element: &Q) -> usize {
        self.counts.get(element).copied().unwrap_or(0)
    }

    /// Whether there is a copy of `element`.
    #[inline]
    pub fn contains<Q: Key<T> + ?Sized>(&self, element: &Q) -> bool {
        self.counts.contains_key(element)
    }

    /// The stored element that compares equal to `element`.
    pub(crate) fn get(&self, element: &T) -> Option<&T> {
        Some(self.counts.get_key_value(element)?.0)
    }

    /// Adds one copy of `element`.
    #[inline]
    pub fn insert(&mut self, element: T) {
        match self.counts.slot_to_store(&element) {
            Ok(slot) => *self.counts.slot_mut(slot, &element) += 1,
            Err(slot) => self.counts.fill_slot(slot, element, 1),
        }
        self.len += 1;
    }

    /// Removes one copy of `element`, and returns whether there was one.
    #[inline]
    pub fn remove<Q: Key<T> + ?Sized>(&mut self, element: &Q) -> bool {
        match self.counts.position(element) {
            None => return false,
            Some((slot, _, 1)) => drop(self.counts.take_slot(slot, element)),
            Some((slot, _, _)) => *self.counts.slot_mut(slot, element) -= 1,
        }
        self.len -= 1;
        true
    }

    /// Keeps all copies of the elements for which `keep` is true, asking once about each.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.counts.retain(|element, _| keep(element));
        self.recount();
    }

    /// Every copy, in ascending order.
    #[inline]
    pub fn iter(&self) -> BagIter<'_, T> {
        BagIter(Copies::new(self.counts.iter(), self.len, |(x, count)| {
            repeat_n(x, *count)
        }))
    }

    /// Each element once, in ascending order.
    #[inline]
    pub fn distinct(&self) -> Keys<'_, T, usize> {
        self.counts.keys()
    }

    /// Each element within `range` once, in ascending order.
    pub fn range(&self, range: impl RangeBounds<T>) -> impl DoubleEndedIterator<Item = &T> {
        self.counts.range(range).map(|(element, _)| element)
    }

    /// Each element once by value, in ascending order.
    #[doc(hidden)]
    #[inline]
    pub fn into_distinct(self) -> IntoKeys<T, usize> {
        self.counts.into_keys()
    }

    #[inline]
    fn recount(&mut self) {
        self.len = 0;
        for (_, count) in &self.counts {
            self.len += count;
        }
    }
}

collection_traits!(Bag<T: Value> of T, lends &'a T, by BagIter);
extend_by!(Bag<T: Value>::insert);

impl<T: Repr> Repr for Bag<T> {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        self.counts.encode(out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        let mut bag = Self::new();
        bag.decode_into(input);
        bag
    }

    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        self.counts.decode_into(input);
        self.recount();
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        self.counts.assign(&other.counts);
        self.len = other.len;
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        self.counts.tlc_order(&other.counts)
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        self.len() != other.len() || self.counts.differs(&other.counts)
    }

    fn has_plain_order(&self) -> bool {
        self.counts.has_plain_order()
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        self.counts.append_summary(out);
    }

    fn watch_reads(&mut self, watch: Watch) {
        self.counts.watch_reads(watch);
    }

    fn from_json(json: &Json) -> Read<Self> {
        collection::<T, _>(json)
    }

    fn datum(&self) -> Datum {
        Datum::Bag(items::data(self))
    }

    fn rename(&mut self, renaming: &Renaming) {
        self.counts.rename(renaming);
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        self.counts.outline(place, outline)
    }
}

impl<T: Value> Debug for Bag<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl<T: Value> PartialEq for Bag<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.counts == other.counts
    }
}

impl<T: Value> Ord for Bag<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter().cmp(other)
    }
}

impl<T: Value> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let mut bag = Self::new();
        bag.extend(elements);
        bag
    }
}

impl<T: Value> IntoIterator for Bag<T> {
    type Item = T;
    type IntoIter = BagIntoIter<T>;

    fn into_iter(self) -> BagIntoIter<T> {
        let repeat = |(element, count)| repeat_n(element, count);
        BagIntoIter(Copies::new(self.counts.into_iter(), self.len, repeat))
    }
}

/// Turns an entry of a bag's counts into that many copies.
type Repeat<Entry, T> = fn(Entry) -> RepeatN<T>;

/// Repeats each element as often as its count says, and knows how many copies are left.
#[derive(Clone)]
struct Copies<Entry, I, T: Clone> {
    copies: FlatMap<I, RepeatN<T>, Repeat<Entry, T>>,
    len: usize,
}

impl<Entry, I: DoubleEndedIterator<Item = Entry>, T: Clone> Copies<Entry, I, T> {
    fn new(counts: I, len: usize, repeat: Repeat<Entry, T>) -> Self {
        let copies = counts.flat_map(repeat);
        Self { copies, len }
    }

    fn next(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.copies.next()
    }

    fn next_back(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.copies.next_back()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

/// Every copy in a [`Bag`], from [`Bag::iter`].
#[derive(Clone)]
pub struct BagIter<'a, T: Value>(Copies<(&'a T, &'a usize), MapIter<'a, T, usize>, &'a T>);
wrap_iterator!(exact ['a, T: Value] BagIter<'a, T> => &'a T);

/// Every copy in a [`Bag`], by value.
#[derive(Clone)]
pub struct BagIntoIter<T: Value>(Copies<(T, usize), MapIntoIter<T, usize>, T>);
wrap_iterator!(exact [T: Value] BagIntoIter<T> => T);
