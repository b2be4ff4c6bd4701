//! Finding where an entry is, and reaching it by that position.
//!
//! A slot is an index into the flat tier. In a tree it is always 0, and the key does its job.

use std::cmp::Ordering;

use super::Map;
use crate::Value;
use crate::collections::key::Key;
use crate::collections::tree::MapTree;
use crate::collections::upper::Upper;
use crate::value::comparison::{check_order, check_tie};

const OCCUPIED: &str = "the key was just found";

impl<K: Value, V: Clone> Upper<(K, V), MapTree<K, V>> {
    #[cold]
    fn entry(&self, key: &K) -> Option<(&K, &V)> {
        match self.read(|watch| watch.read_entry(key)) {
            (flat, None) => {
                let (key, value) = &flat[bisect_and(flat, key, |_| {}).ok()?];
                Some((key, value))
            }
            (_, Some(tree)) => tree.get(key),
        }
    }
}

/// Bisects, and shows `on_hit` the stored key if there is one.
#[inline(always)]
fn bisect_and<K: Value, V, Q: Key<K> + ?Sized>(
    flat: &[(K, V)],
    key: &Q,
    on_hit: impl FnOnce(&K),
) -> Result<usize, usize> {
    let (mut low, mut high) = (0, flat.len());
    while low < high {
        let middle = low + (high - low) / 2;
        match key.cmp_key(&flat[middle].0) {
            Ordering::Less => high = middle,
            Ordering::Equal => {
                on_hit(&flat[middle].0);
                return Ok(middle);
            }
            Ordering::Greater => low = middle + 1,
        }
    }
    Err(low)
}

impl<K: Value, V: Clone> Map<K, V> {
    /// Searches the flat tier alone, as `binary_search` does.
    #[inline]
    fn search_flat<Q: Key<K> + ?Sized>(&self, key: &Q) -> Result<usize, usize> {
        match self.at_rank(key) {
            Some((slot, ..)) => Ok(slot),
            None => self.bisect(key),
        }
    }

    /// Most maps are total on a run of small keys, such as `0..n` or `1..=n`, and so have each key
    /// in a slot that its rank gives.
    #[inline(always)]
    fn at_rank<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<(usize, &K, &V)> {
        let flat = self.tiers.flat.as_slice();
        if K::RANKS > 0
            && let Some(rank) = key.key_rank()
        {
            let slot = rank as usize;
            if slot < flat.len() && key.is_key(&flat[slot].0) {
                return Some((slot, &flat[slot].0, &flat[slot].1));
            }
            let slot = slot.wrapping_sub(1);
            if slot < flat.len() && key.is_key(&flat[slot].0) {
                return Some((slot, &flat[slot].0, &flat[slot].1));
            }
        }
        None
    }

    #[inline]
    fn bisect<Q: Key<K> + ?Sized>(&self, key: &Q) -> Result<usize, usize> {
        bisect_and(self.tiers.flat.as_slice(), key, |_| {})
    }

    #[cold]
    fn search_tree<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<(usize, &K, &V)> {
        let (key, value) = self.tiers.tree.as_ref()?.entry(&key.to_key())?;
        Some((0, key, value))
    }

    /// The slot and the entry for `key`.
    #[inline]
    pub(crate) fn position<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<(usize, &K, &V)> {
        match self.at_rank(key) {
            None => self.search(key),
            found => found,
        }
    }

    // This stays out of line, so that `position` is small enough to be inlined.
    #[inline(never)]
    fn search<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<(usize, &K, &V)> {
        match self.bisect(key) {
            Ok(slot) => {
                let (key, value) = &self.tiers.flat.as_slice()[slot];
                Some((slot, key, value))
            }
            Err(_) if self.tiers.tree.is_none() => None,
            Err(_) => self.search_tree(key),
        }
    }

    /// The slot that holds `key`, or else the one that it would go in.
    #[inline]
    pub(in crate::collections) fn slot<Q: Key<K> + ?Sized>(&self, key: &Q) -> Result<usize, usize> {
        match self.search_flat(key) {
            Err(_) if self.tiers.tree.is_some() && self.search_tree(key).is_some() => Ok(0),
            found => found,
        }
    }

    /// As [`Self::slot`], for a key that is to be stored, and so must not be lost or misplaced.
    #[inline(always)]
    pub(in crate::collections) fn slot_to_store(&self, key: &K) -> Result<usize, usize> {
        if K::IS_PLAIN {
            return self.slot(key);
        }
        // A value with a rank has no part that is compared by hand.
        if let Some((slot, ..)) = self.at_rank(key) {
            return Ok(slot);
        }
        // Straight after a derived `cmp`, the compiler sees that this check passes, and drops it.
        match bisect_and(self.tiers.flat.as_slice(), key, |held| check_tie(held, key)) {
            Err(slot) if slot == 0 || slot == self.tiers.flat.len() => self.slot_at_end(slot, key),
            found => found,
        }
    }

    /// Finishes [`Self::slot_to_store`] for a key that is beyond all keys of the flat tier.
    ///
    /// The checks catch a faulty order. A cyclic or one-sided order puts some key beyond one end
    /// though the other end disagrees, and an irreflexive order fails for the first key.
    #[inline(never)]
    fn slot_at_end(&self, slot: usize, key: &K) -> Result<usize, usize> {
        match self.tiers.flat.as_slice() {
            [.., (last, _)] if slot == 0 => check_order(last, Ordering::Greater, key),
            [(first, _), ..] => check_order(first, Ordering::Less, key),
            [] => match self.search_tree(key) {
                Some((_, held, _)) => {
                    check_tie(held, key);
                    return Ok(0);
                }
                None => check_order(key, Ordering::Equal, key),
            },
        }
        Err(slot)
    }

    /// The value in the slot that holds `key`.
    #[inline]
    pub(in crate::collections) fn slot_mut<Q>(&mut self, slot: usize, key: &Q) -> &mut V
    where
        Q: Key<K> + ?Sized,
    {
        if self.tiers.writes_flat() {
            &mut self.tiers.flat.make_mut()[slot].1
        } else {
            self.tree_value_mut(key)
        }
    }

    #[cold]
    fn tree_value_mut<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> &mut V {
        let tree = self.tiers.tree_mut();
        tree.get_mut(&key.to_key()).expect(OCCUPIED)
    }

    /// Inserts an entry into the slot that its missing key goes in.
    #[inline]
    pub(in crate::collections) fn fill_slot(&mut self, slot: usize, key: K, value: V) {
        if self.tiers.shifts_flat() {
            self.tiers.flat.insert(slot, (key, value));
        } else {
            self.tiers.tree_mut().insert(key, value);
        }
    }

    /// Removes the entry from the slot that holds `key`.
    #[inline]
    pub(in crate::collections) fn take_slot<Q>(&mut self, slot: usize, key: &Q) -> (K, V)
    where
        Q: Key<K> + ?Sized,
    {
        if self.tiers.shifts_flat() {
            self.tiers.flat.remove(slot)
        } else {
            self.take_from_tree(key)
        }
    }

    #[cold]
    pub(super) fn take_from_tree<Q: Key<K> + ?Sized>(&mut self, key: &Q) -> (K, V) {
        let removed = self.tiers.shrink_tree(|tree| tree.remove(&key.to_key()));
        removed.expect(OCCUPIED)
    }

    /// The value of the entry at `index` in key order. In a tree this takes O(index).
    #[inline]
    pub(crate) fn value_at(&self, index: usize) -> &V {
        let flat = self.tiers.flat.as_slice();
        if index < flat.len() {
            &flat[index].1
        } else {
            self.tree_value_at(index)
        }
    }

    #[cold]
    fn tree_value_at(&self, index: usize) -> &V {
        self.values().nth(index).expect("the index is of an entry")
    }

    /// The value of the entry at `index` in key order. This flattens a tree.
    #[inline]
    pub(crate) fn value_at_mut(&mut self, index: usize) -> &mut V {
        &mut self.flat_mut()[index].1
    }

    /// The value for `key`, which [`Self::position`] found at `index`. This never changes the tier,
    /// so a flat map's positions stay exact.
    #[inline]
    pub(crate) fn instance_mut(&mut self, index: usize, key: &K) -> &mut V {
        if self.tiers.tree.is_some() {
            return self.tree_value_mut(key);
        }
        let entry = &mut self.tiers.flat.make_mut()[index];
        debug_assert!(!entry.0.differs(key), "the map changed since `position`");
        &mut entry.1
    }

    /// Every entry, in key order, which the caller must keep or restore. This flattens a tree.
    #[inline]
    pub(crate) fn flat_mut(&mut self) -> &mut [(K, V)] {
        self.tiers.flatten().make_mut()
    }
}
