//! The persistent ordered map.

pub(super) mod entry;
pub(super) mod iter;
mod slots;
mod traits;

use std::mem;

use ecow::EcoVec;

use super::key::Key;
use super::tiers::Tiers;
use super::tree::MapTree;
use crate::Value;
use crate::value::choice::Choice;

/// A persistent map, ordered by key, with the methods of [`BTreeMap`](std::collections::BTreeMap).
///
/// Indexing takes a key or a reference to one, and panics if it is missing, also when assigning.
///
/// ```
/// use spec_runtime::{Map, map};
///
/// let before = Map::from_fn(1..=2, |_| 0);
/// let mut after = before.clone();
/// after[2] += 5;
/// assert_eq!(after, map![1 => 0, 2 => 5]);
/// assert_eq!(before[2], 0);
/// ```
#[derive(Clone)]
pub struct Map<K, V> {
    /// The flat tier is sorted by key.
    pub(super) tiers: Tiers<(K, V), MapTree<K, V>>,
}

impl<K, V> Map<K, V> {
    /// An empty map. It doesn't allocate.
    #[inline]
    pub const fn new() -> Self {
        Self::from_sorted(EcoVec::new())
    }

    #[inline]
    const fn from_sorted(entries: EcoVec<(K, V)>) -> Self {
        let tiers = Tiers::new(entries);
        Self { tiers }
    }
}

impl<K: Value, V: Clone> Map<K, V> {
    /// The map from each of `keys` to what `value_of` gives for it: TLA+'s `[k \in keys |-> ...]`.
    pub fn from_fn<I>(keys: I, mut value_of: impl FnMut(K) -> V) -> Self
    where
        I: IntoIterator<Item: Choice<K>>,
    {
        let keys = keys.into_iter().map(Choice::into_value);
        keys.map(|key| (key.clone(), value_of(key))).collect()
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.tiers.len()
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tiers.is_empty()
    }

    /// Removes every entry.
    #[inline]
    pub fn clear(&mut self) {
        self.tiers.clear();
    }

    /// The value for `key`.
    #[inline]
    pub fn get<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<&V> {
        let (_, _, value) = self.position(key)?;
        Some(value)
    }

    /// The stored key and the value for `key`.
    #[inline]
    pub fn get_key_value<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<(&K, &V)> {
        let (_, key, value) = self.position(key)?;
        Some((key, value))
    }

    /// The value for `key`, to change.
    #[inline]
    pub fn get_mut<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> Option<&mut V> {
        match self.slot(key) {
            Ok(slot) => Some(self.slot_mut(slot, key)),
            Err(_) => None,
        }
    }

    /// Whether there is an entry for `key`.
    #[inline]
    pub fn contains_key<Q: Key<K> + ?Sized>(&self, key: &Q) -> bool {
        self.slot(key).is_ok()
    }

    /// Sets the value for `key`, and returns the one that it replaces.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.slot_to_store(&key) {
            Ok(slot) => Some(mem::replace(self.slot_mut(slot, &key), value)),
            Err(slot) => {
                self.fill_slot(slot, key, value);
                None
            }
        }
    }

    /// Removes the entry for `key`, and returns its value.
    #[inline]
    pub fn remove<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> Option<V> {
        Some(self.remove_entry(key)?.1)
    }

    /// Removes and returns the entry for `key`.
    #[inline]
    pub fn remove_entry<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> Option<(K, V)> {
        match self.slot(key) {
            Ok(slot) => Some(self.take_slot(slot, key)),
            Err(_) => None,
        }
    }

    /// The entry with the least key.
    #[inline]
    pub fn first_key_value(&self) -> Option<(&K, &V)> {
        match self.tiers.whole() {
            (flat, None) => flat.first().map(|(key, value)| (key, value)),
            (_, Some(tree)) => tree.first(),
        }
    }

    /// The entry with the greatest key.
    #[inline]
    pub fn last_key_value(&self) -> Option<(&K, &V)> {
        match self.tiers.whole() {
            (flat, None) => flat.last().map(|(key, value)| (key, value)),
            (_, Some(tree)) => tree.last(),
        }
    }

    /// Removes and returns the entry with the least key.
    #[inline]
    pub fn pop_first(&mut self) -> Option<(K, V)> {
        if !self.is_empty() && self.tiers.shifts_flat() {
            return Some(self.tiers.flat.remove(0));
        }
        let key = self.first_key_value()?.0.clone();
        Some(self.take_from_tree(&key))
    }

    /// Removes and returns the entry with the greatest key.
    #[inline]
    pub fn pop_last(&mut self) -> Option<(K, V)> {
        if self.tiers.writes_flat() {
            return self.tiers.flat.pop();
        }
        let key = self.last_key_value()?.0.clone();
        Some(self.take_from_tree(&key))
    }

    /// Keeps only the entries for which `keep` is true, visiting them in ascending order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        self.tiers.flatten().retain(|(key, value)| keep(key, value));
    }

    /// Moves every entry of `other` into this map, replacing values for keys that both have.
    pub fn append(&mut self, other: &mut Self) {
        self.extend(other.iter());
        other.clear();
    }

    /// Removes and returns the entries from `key` on.
    pub fn split_off<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> Self {
        let flat = self.tiers.flatten();
        let kept = flat.partition_point(|(stored, _)| key.cmp_key(stored).is_gt());
        let tail = Self::from_sorted(EcoVec::from(&flat[kept..]));
        flat.truncate(kept);
        tail
    }
}
