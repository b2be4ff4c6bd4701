//! A map's entry API.

use std::mem;

use super::Map;
use crate::Value;

/// The place for one key in a [`Map`], from [`Map::entry`].
pub enum Entry<'a, K, V> {
    /// The key is missing.
    Vacant(VacantEntry<'a, K, V>),
    /// The key has a value.
    Occupied(OccupiedEntry<'a, K, V>),
}

/// The place for a key that a [`Map`] lacks.
pub struct VacantEntry<'a, K, V> {
    map: &'a mut Map<K, V>,
    slot: usize,
    key: K,
}

/// The place of a key that a [`Map`] has.
pub struct OccupiedEntry<'a, K, V> {
    map: &'a mut Map<K, V>,
    slot: usize,
    key: K,
}

impl<K: Value, V: Clone> Map<K, V> {
    /// The place for `key`, to read, fill or change.
    #[inline]
    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        let map = self;
        match map.slot_to_store(&key) {
            Ok(slot) => Entry::Occupied(OccupiedEntry { map, slot, key }),
            Err(slot) => Entry::Vacant(VacantEntry { map, slot, key }),
        }
    }

    /// The place of the least key.
    pub fn first_entry(&mut self) -> Option<OccupiedEntry<'_, K, V>> {
        self.occupied(self.first_key_value()?.0.clone())
    }

    /// The place of the greatest key.
    pub fn last_entry(&mut self) -> Option<OccupiedEntry<'_, K, V>> {
        self.occupied(self.last_key_value()?.0.clone())
    }

    fn occupied(&mut self, key: K) -> Option<OccupiedEntry<'_, K, V>> {
        match self.entry(key) {
            Entry::Occupied(entry) => Some(entry),
            Entry::Vacant(_) => None,
        }
    }
}

impl<'a, K: Value, V: Clone> Entry<'a, K, V> {
    /// This entry's key.
    pub fn key(&self) -> &K {
        match self {
            Self::Vacant(entry) => entry.key(),
            Self::Occupied(entry) => entry.key(),
        }
    }

    /// The value, after inserting `default` if there was none.
    #[inline]
    pub fn or_insert(self, default: V) -> &'a mut V {
        self.or_insert_with_key(|_| default)
    }

    /// The value, after inserting what `default` gives if there was none.
    #[inline]
    pub fn or_insert_with(self, default: impl FnOnce() -> V) -> &'a mut V {
        self.or_insert_with_key(|_| default())
    }

    /// The value, after inserting what `default` gives for the key if there was none.
    #[inline]
    pub fn or_insert_with_key(self, default: impl FnOnce(&K) -> V) -> &'a mut V {
        match self {
            Self::Occupied(entry) => entry.into_mut(),
            Self::Vacant(entry) => {
                let value = default(entry.key());
                entry.insert(value)
            }
        }
    }

    /// The value, after inserting its type's default if there was none.
    #[inline]
    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with_key(|_| V::default())
    }

    /// Changes the value, if there is one.
    #[inline]
    pub fn and_modify(mut self, modify: impl FnOnce(&mut V)) -> Self {
        if let Self::Occupied(entry) = &mut self {
            modify(entry.get_mut());
        }
        self
    }
}

impl<'a, K: Value, V: Clone> VacantEntry<'a, K, V> {
    /// The missing key.
    pub fn key(&self) -> &K {
        &self.key
    }

    /// Gives the key back without inserting it.
    pub fn into_key(self) -> K {
        self.key
    }

    /// Inserts `value` for the key.
    #[inline]
    pub fn insert(self, value: V) -> &'a mut V {
        let Self { map, slot, key } = self;
        if map.tiers.shifts_flat() {
            map.fill_slot(slot, key, value);
            map.value_at_mut(slot)
        } else {
            map.fill_slot(slot, key.clone(), value);
            map.slot_mut(slot, &key)
        }
    }
}

impl<'a, K: Value, V: Clone> OccupiedEntry<'a, K, V> {
    /// The key.
    pub fn key(&self) -> &K {
        &self.key
    }

    /// The value.
    #[inline]
    pub fn get(&self) -> &V {
        match self.map.tiers.flat.get(self.slot) {
            Some((_, value)) => value,
            None => &self.map[&self.key],
        }
    }

    /// The value, to change.
    #[inline]
    pub fn get_mut(&mut self) -> &mut V {
        self.map.slot_mut(self.slot, &self.key)
    }

    /// The value, to change for as long as the map is borrowed.
    #[inline]
    pub fn into_mut(self) -> &'a mut V {
        self.map.slot_mut(self.slot, &self.key)
    }

    /// Replaces the value, and returns the old one.
    pub fn insert(&mut self, value: V) -> V {
        mem::replace(self.get_mut(), value)
    }

    /// Removes the entry, and returns its value.
    pub fn remove(self) -> V {
        self.remove_entry().1
    }

    /// Removes and returns the entry.
    pub fn remove_entry(self) -> (K, V) {
        self.map.take_slot(self.slot, &self.key)
    }
}
