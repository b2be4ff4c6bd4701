//! Iterating over a map.

use std::iter::FusedIterator;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::{Range, RangeBounds};
use std::slice;

use super::Map;
use crate::Value;
use crate::collections::tiers::OwnedItems;
use crate::collections::tree::Walk;

impl<K: Value, V: Clone> Map<K, V> {
    /// The entries, in ascending order of key.
    #[inline]
    pub fn iter(&self) -> MapIter<'_, K, V> {
        let (flat, tree) = self.tiers.whole();
        let tree = tree.map(|tree| tree.walk(Unbounded, Unbounded));
        MapIter { flat, tree }
    }

    /// The entries, in ascending order of key, with their values to change.
    #[inline]
    pub fn iter_mut(&mut self) -> MapIterMut<'_, K, V> {
        MapIterMut(self.flat_mut().iter_mut())
    }

    /// The keys, in ascending order.
    #[inline]
    pub fn keys(&self) -> Keys<'_, K, V> {
        Keys(self.iter())
    }

    /// The values, in ascending order of key.
    #[inline]
    pub fn values(&self) -> Values<'_, K, V> {
        Values(self.iter())
    }

    /// The values, in ascending order of key, to change.
    #[inline]
    pub fn values_mut(&mut self) -> ValuesMut<'_, K, V> {
        ValuesMut(self.iter_mut())
    }

    /// The keys by value, in ascending order.
    #[inline]
    pub fn into_keys(self) -> IntoKeys<K, V> {
        IntoKeys(self.into_iter())
    }

    /// The values by value, in ascending order of key.
    #[inline]
    pub fn into_values(self) -> IntoValues<K, V> {
        IntoValues(self.into_iter())
    }

    /// The entries whose keys are in `range`. There are none if it ends before it starts.
    pub fn range(&self, range: impl RangeBounds<K>) -> MapRange<'_, K, V> {
        let (start, end) = (range.start_bound(), range.end_bound());
        let (flat, tree) = self.tiers.whole();
        MapRange(MapIter {
            flat: &flat[slots_within(flat, &range)],
            tree: tree.map(|tree| tree.walk(start, end)),
        })
    }

    /// As [`Self::range`], with the values to change.
    pub fn range_mut(&mut self, range: impl RangeBounds<K>) -> MapIterMut<'_, K, V> {
        let flat = self.flat_mut();
        let slots = slots_within(flat, &range);
        MapIterMut(flat[slots].iter_mut())
    }
}

/// The indices of the sorted entries whose keys are in `range`. This uses `cmp`, by which they are
/// sorted, since a hand-written `Ord` may disagree with `<`.
fn slots_within<K: Ord, V>(entries: &[(K, V)], range: &impl RangeBounds<K>) -> Range<usize> {
    let start = entries.partition_point(|(key, _)| match range.start_bound() {
        Included(start) => key.cmp(start).is_lt(),
        Excluded(start) => key.cmp(start).is_le(),
        Unbounded => false,
    });
    let count = entries[start..].partition_point(|(key, _)| match range.end_bound() {
        Included(end) => key.cmp(end).is_le(),
        Excluded(end) => key.cmp(end).is_lt(),
        Unbounded => true,
    });
    start..start + count
}

impl<K: Value, V: Clone> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = MapIntoIter<K, V>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        MapIntoIter(self.tiers.into_items())
    }
}

impl<'a, K: Value, V: Clone> IntoIterator for &'a mut Map<K, V> {
    type Item = (&'a K, &'a mut V);
    type IntoIter = MapIterMut<'a, K, V>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

/// The entries of a [`Map`], from [`Map::iter`].
#[derive(Clone)]
pub struct MapIter<'a, K: Value, V: Clone> {
    flat: &'a [(K, V)],
    tree: Option<Box<Walk<'a, K, V>>>,
}

impl<'a, K: Value, V: Clone> MapIter<'a, K, V> {
    #[inline]
    pub(crate) fn empty() -> Self {
        Self {
            flat: &[],
            tree: None,
        }
    }

    /// The key that `next` would give.
    #[inline]
    pub(in crate::collections) fn peek_key(&self) -> Option<&'a K> {
        match (self.flat, &self.tree) {
            ([(key, _), ..], _) => Some(key),
            ([], None) => None,
            ([], Some(tree)) => Some(tree.peek()?.0),
        }
    }

    /// The key that `next_back` would give.
    #[inline]
    pub(in crate::collections) fn peek_back_key(&mut self) -> Option<&'a K> {
        match self.flat {
            [.., (key, _)] => Some(key),
            [] => Some(self.tree.as_mut()?.peek_back()?.0),
        }
    }
}

impl<'a, K: Value, V: Clone> Iterator for MapIter<'a, K, V> {
    type Item = (&'a K, &'a V);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let [(key, value), rest @ ..] = self.flat {
            self.flat = rest;
            return Some((key, value));
        }
        match &mut self.tree {
            None => None,
            Some(tree) => tree.next(),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = match &self.tree {
            None => self.flat.len(),
            Some(tree) => tree.most,
        };
        (len, Some(len))
    }
}

impl<K: Value, V: Clone> DoubleEndedIterator for MapIter<'_, K, V> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let [rest @ .., (key, value)] = self.flat else {
            return self.tree.as_mut()?.next_back();
        };
        self.flat = rest;
        Some((key, value))
    }
}

impl<K: Value, V: Clone> ExactSizeIterator for MapIter<'_, K, V> {}
impl<K: Value, V: Clone> FusedIterator for MapIter<'_, K, V> {}

/// Some entries of a [`Map`], from [`Map::range`].
#[derive(Clone)]
pub struct MapRange<'a, K: Value, V: Clone>(pub(in crate::collections) MapIter<'a, K, V>);
wrap_iterator!(at_most ['a, K: Value, V: Clone] MapRange<'a, K, V> => (&'a K, &'a V));

/// The keys of a [`Map`], from [`Map::keys`].
#[derive(Clone)]
pub struct Keys<'a, K: Value, V: Clone>(MapIter<'a, K, V>);
wrap_iterator!(exact ['a, K: Value, V: Clone] Keys<'a, K, V> => &'a K, |(key, _)| key);

/// The values of a [`Map`], from [`Map::values`].
#[derive(Clone)]
pub struct Values<'a, K: Value, V: Clone>(MapIter<'a, K, V>);
wrap_iterator!(exact ['a, K: Value, V: Clone] Values<'a, K, V> => &'a V, |(_, value)| value);

/// The entries of a [`Map`] with their values to change, from [`Map::iter_mut`].
pub struct MapIterMut<'a, K, V>(slice::IterMut<'a, (K, V)>);
wrap_iterator!(exact ['a, K, V] MapIterMut<'a, K, V> => (&'a K, &'a mut V), |(k, v)| (&*k, v));

/// The values of a [`Map`] to change, from [`Map::values_mut`].
pub struct ValuesMut<'a, K, V>(MapIterMut<'a, K, V>);
wrap_iterator!(exact ['a, K, V] ValuesMut<'a, K, V> => &'a mut V, |(_, value)| value);

/// The entries of a [`Map`], by value.
#[derive(Clone)]
pub struct MapIntoIter<K, V>(pub(in crate::collections) OwnedItems<(K, V)>);
wrap_iterator!(exact [K: Clone, V: Clone] MapIntoIter<K, V> => (K, V));

/// The keys of a [`Map`] by value, from [`Map::into_keys`].
#[derive(Clone)]
pub struct IntoKeys<K, V>(MapIntoIter<K, V>);
wrap_iterator!(exact [K: Clone, V: Clone] IntoKeys<K, V> => K, |(key, _)| key);

/// The values of a [`Map`] by value, from [`Map::into_values`].
#[derive(Clone)]
pub struct IntoValues<K, V>(MapIntoIter<K, V>);
wrap_iterator!(exact [K: Clone, V: Clone] IntoValues<K, V> => V, |(_, value)| value);
