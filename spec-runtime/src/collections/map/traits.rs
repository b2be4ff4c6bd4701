//! A map as a state value, and its standard traits.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::ops::{Index, IndexMut};

use ecow::EcoVec;

use serde_json::Value as Json;

use super::Map;
use super::iter::MapIter;
use crate::collections::key::Key;
use crate::guard::fault::is_guarded;
use crate::value::comparison::{check_order, check_tie};
use crate::value::datum::Datum;
use crate::value::json::{Read, entries};
use crate::value::reflect::entries_inside;
use crate::value::sort::sort_by;
use crate::value::stored::{Entries, Stored, has_entries};
use crate::value::symmetry::{Outline, Renaming};
use crate::value::tlc_order;
use crate::value::watch::Watch;
use crate::value::{Keys, Repr, Value, items};

collection_traits!(Map<K: Value, V: Clone> of (K, V), lends (&'a K, &'a V), by MapIter);

impl<K: Repr, V: Repr> Repr for Map<K, V> {
    has_entries!();

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        match self.tiers.tree {
            None => self.tiers.encode_flat(out),
            Some(_) => encode_tree(self, out),
        }
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        let mut map = Self::new();
        map.decode_into(input);
        map
    }

    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        self.tiers.decode_into(input);
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        self.tiers.assign(&other.tiers);
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        tlc_order::of_maps(self.iter(), other.iter())
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        let entries_eq = || !items::entries_differ(self.iter(), other.iter());
        !self.tiers.equals(&other.tiers, Repr::differs, entries_eq)
    }

    fn has_plain_order(&self) -> bool {
        self.keys().all(K::has_plain_order) && self.values().all(V::has_plain_order)
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        self.tiers.append_summary(out);
    }

    fn watch_reads(&mut self, watch: Watch) {
        self.tiers.watch(watch);
    }

    fn graft_from(&mut self, from: &Self, keys: Keys<'_>) -> bool {
        const MAX_ENTRIES: usize = 256;
        let Some(picks) = keys else {
            self.clone_from(from);
            return true;
        };
        if self.len().max(from.len()) > MAX_ENTRIES {
            return false;
        }
        let is_picked = |(key, _): &(&K, &V)| picks(&key.datum());
        let kept = self.iter().filter(|entry| !is_picked(entry));
        let entries = kept.chain(from.iter().filter(is_picked));
        *self = entries
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        true
    }

    fn from_json(json: &Json) -> Read<Self> {
        entries::<K, V, _>(json)
    }

    entries_inside!(K => V, |all, key| all.get(key));

    fn datum(&self) -> Datum {
        items::map_datum(self.iter())
    }

    fn rename(&mut self, renaming: &Renaming) {
        let entries = self.flat_mut();
        for entry in &mut *entries {
            entry.rename(renaming);
        }
        sort_by(entries, |(a, _), (b, _)| {
            let order = a.cmp(b);
            if order.is_eq() {
                check_tie(a, b);
            }
            order
        });
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        items::outline_entries(self.iter(), place, outline)
    }
}

#[cold]
fn encode_tree<K: Repr, V: Repr>(map: &Map<K, V>, out: &mut Vec<u8>) {
    items::encode_entries(map.iter(), out);
}

impl<K: Value, V: Clone + Debug> Debug for Map<K, V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<K: Value, V: Clone + Eq> PartialEq for Map<K, V> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.tiers
            .equals(&other.tiers, PartialEq::ne, || self.iter().eq(other))
    }
}

impl<K: Value, V: Clone + Ord> Ord for Map<K, V> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.tiers.both_flat(&other.tiers) {
            Some((ours, theirs)) => ours.cmp(theirs),
            None => self.iter().cmp(other),
        }
    }
}

impl<K: Value, V: Clone, Q: Key<K>> Index<Q> for Map<K, V> {
    type Output = V;

    #[inline]
    #[track_caller]
    fn index(&self, key: Q) -> &V {
        match self.position(&key) {
            Some((_, _, value)) => value,
            None => missing_key(&key),
        }
    }
}

impl<K: Value, V: Clone, Q: Key<K>> IndexMut<Q> for Map<K, V> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, key: Q) -> &mut V {
        match self.slot(&key) {
            Ok(slot) => self.slot_mut(slot, &key),
            Err(_) => missing_key(&key),
        }
    }
}

#[cold]
#[track_caller]
fn missing_key(key: &dyn Debug) -> ! {
    panic!("the map has no key {key:?}")
}

/// Of two entries with one key, the later is kept.
impl<K: Value, V: Clone> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut flat = EcoVec::from_iter(entries);
        if flat.is_sorted_by(|a, b| a.0.cmp(&b.0).is_lt()) {
            if !K::IS_PLAIN
                && let [(first, _), later @ ..] = flat.as_slice()
            {
                check_order(first, Ordering::Equal, first);
                for (key, _) in later {
                    check_order(key, Ordering::Greater, first);
                }
            }
        } else if !K::IS_PLAIN && is_guarded() {
            // Each insertion checks the order, where sorting by a faulty one could panic.
            let mut map = Self::from_sorted(EcoVec::with_capacity(flat.len()));
            map.extend(flat);
            return map;
        } else {
            let entries = flat.make_mut();
            sort_by(entries, |a, b| a.0.cmp(&b.0));
            let mut last_kept = 0;
            for index in 1..entries.len() {
                if entries[index].0.cmp(&entries[last_kept].0).is_ne() {
                    last_kept += 1;
                }
                entries.swap(last_kept, index);
            }
            flat.truncate(last_kept + 1);
        }
        Self::from_sorted(flat)
    }
}

impl<K: Value, V: Clone> Extend<(K, V)> for Map<K, V> {
    #[inline]
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<'a, K: Value, V: Clone> Extend<(&'a K, &'a V)> for Map<K, V> {
    #[inline]
    fn extend<I: IntoIterator<Item = (&'a K, &'a V)>>(&mut self, entries: I) {
        self.extend(entries.into_iter().map(|(k, v)| (k.clone(), v.clone())));
    }
}

impl<K: Repr, V: Repr> Entries for Map<K, V> {
    fn entry_count(&self) -> usize {
        self.len()
    }

    fn rank_at(&self, position: usize) -> Option<u32> {
        match self.tiers.flat.as_slice().get(position) {
            Some((key, _)) => key.rank(),
            None => self.keys().nth(position)?.rank(),
        }
    }

    fn stored_at(&self, position: usize) -> &dyn Stored {
        self.value_at(position)
    }

    fn stored_at_mut(&mut self, position: usize) -> &mut dyn Stored {
        self.value_at_mut(position)
    }
}
