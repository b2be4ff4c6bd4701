//! The persistent ordered set.

pub(super) mod algebra;
mod bits;
pub(super) mod iter;
mod traits;

use super::key::Key;
use crate::{Map, Value};

/// A persistent ordered set, with the methods of [`BTreeSet`](std::collections::BTreeSet).
///
/// The operators `|`, `&`, `-` and `^`, and their assigning forms, take sets or references to them.
///
/// ```
/// use spec_runtime::set;
///
/// let (voted, alive) = (set![1, 2], set![2, 3]);
/// assert_eq!(&voted & &alive, set![2]);
/// assert!(voted.is_subset(&(alive | set![1])));
/// ```
#[derive(Clone)]
pub struct Set<T> {
    /// The elements that have a rank, if their type has a table to lend them from.
    bits: u64,
    /// The elements that aren't in `bits`.
    rest: Map<T, ()>,
}

impl<T> Set<T> {
    /// An empty set. It doesn't allocate.
    #[inline]
    pub const fn new() -> Self {
        let rest = Map::new();
        Self { bits: 0, rest }
    }
}

impl<T: Value> Set<T> {
    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.bits.count_ones() as usize + self.rest.len()
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bits == 0 && self.rest.is_empty()
    }

    /// Removes every element.
    #[inline]
    pub fn clear(&mut self) {
        self.bits = 0;
        self.rest.clear();
    }

    /// Whether `element` is in the set.
    #[inline]
    pub fn contains<Q: Key<T> + ?Sized>(&self, element: &Q) -> bool {
        match bits::of(element) {
            0 => self.rest.contains_key(element),
            bit => self.bits & bit != 0,
        }
    }

    /// The stored element that equals `element`.
    #[inline]
    pub fn get<Q: Key<T> + ?Sized>(&self, element: &Q) -> Option<&T> {
        match bits::of(element) {
            0 => Some(self.rest.get_key_value(element)?.0),
            bit => bits::pop_least(&mut (self.bits & bit), None),
        }
    }

    /// Adds `element`, and returns whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, element: T) -> bool {
        let bit = bits::of::<T, T>(&element);
        if bit != 0 {
            let is_new = self.bits & bit == 0;
            self.bits |= bit;
            return is_new;
        }
        // `Map::insert` would copy a shared buffer even if the element is there.
        let Err(slot) = self.rest.slot_to_store(&element) else {
            return false;
        };
        self.rest.fill_slot(slot, element, ());
        true
    }

    /// Adds `element`, and returns the equal one that it replaces.
    pub fn replace(&mut self, element: T) -> Option<T> {
        let replaced = self.take(&element);
        self.insert(element);
        replaced
    }

    /// Removes `element`, and returns whether it was there.
    #[inline]
    pub fn remove<Q: Key<T> + ?Sized>(&mut self, element: &Q) -> bool {
        self.take(element).is_some()
    }

    /// Removes and returns the element that equals `element`.
    #[inline]
    pub fn take<Q: Key<T> + ?Sized>(&mut self, element: &Q) -> Option<T> {
        let bit = bits::of(element);
        if bit == 0 {
            return Some(self.rest.remove_entry(element)?.0);
        }
        let mut held = self.bits & bit;
        self.bits ^= held;
        bits::pop_least(&mut held, None).cloned()
    }

    /// The least element.
    #[inline]
    pub fn first(&self) -> Option<&T> {
        let rival = key_of(self.rest.first_key_value());
        bits::pop_least(&mut { self.bits }, rival).or(rival)
    }

    /// The greatest element.
    #[inline]
    pub fn last(&self) -> Option<&T> {
        let rival = key_of(self.rest.last_key_value());
        bits::pop_greatest(&mut { self.bits }, rival).or(rival)
    }

    /// Removes and returns the least element.
    #[inline]
    pub fn pop_first(&mut self) -> Option<T> {
        match bits::pop_least(&mut self.bits, key_of(self.rest.first_key_value())) {
            Some(least) => Some(least.clone()),
            None => key_of(self.rest.pop_first()),
        }
    }

    /// Removes and returns the greatest element.
    #[inline]
    pub fn pop_last(&mut self) -> Option<T> {
        match bits::pop_greatest(&mut self.bits, key_of(self.rest.last_key_value())) {
            Some(greatest) => Some(greatest.clone()),
            None => key_of(self.rest.pop_last()),
        }
    }

    /// Keeps only the elements for which `keep` is true, visiting them in ascending order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let (mut unvisited, mut kept) = (self.bits, 0);
        self.rest.retain(|other, ()| {
            kept |= bits::filter_below(&mut unvisited, Some(other), &mut keep);
            keep(other)
        });
        self.bits = kept | bits::filter_below(&mut unvisited, None, keep);
    }

    /// Moves every element of `other` into this set.
    pub fn append(&mut self, other: &mut Self) {
        *self |= &*other;
        other.clear();
    }

    /// Removes and returns the elements from `element` on.
    pub fn split_off<Q: Key<T> + ?Sized>(&mut self, element: &Q) -> Self {
        let bits = bits::filter(self.bits, |held| element.cmp_key(held).is_le());
        self.bits ^= bits;
        let rest = self.rest.split_off(element);
        Self { bits, rest }
    }
}

/// The element that an entry of `rest` stands for.
#[inline]
fn key_of<K, V>(entry: Option<(K, V)>) -> Option<K> {
    let (key, _) = entry?;
    Some(key)
}
