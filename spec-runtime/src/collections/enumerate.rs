//! The sets of all maps and of all subsets.

use std::panic::Location;

use super::{Map, Set};
use crate::Value;
use crate::guard::fault::{Runaway, stop_at};
use crate::guard::watchdog::tick;
use crate::value::choice::Choice;

/// A larger result would exhaust memory before any check could use it.
const MAX_MEMBERS_LOG2: usize = 24;

/// Whether there are too many ways to give each of `places` one of `options`. That is the checker's
/// limit and no fault of a spec, so within a run it makes the run incomplete.
#[track_caller]
fn is_too_many(method: &'static str, options: usize, places: usize) -> bool {
    let count = options.saturating_pow(u32::try_from(places).unwrap_or(u32::MAX));
    let limit = 1 << MAX_MEMBERS_LOG2;
    let line = Location::caller().line();
    let is_too_many = count as u64 > limit;
    if is_too_many {
        stop_at(Runaway::Members {
            method,
            limit,
            line,
        });
    }
    is_too_many
}

impl<K: Value, V: Value> Map<K, V> {
    /// Every map from all of `keys` to any of `values`: TLA+'s `[keys -> values]`.
    ///
    /// More than 2<sup>24</sup> make a run incomplete, and outside a run are a panic.
    ///
    /// ```
    /// use spec_runtime::Map;
    ///
    /// assert_eq!(Map::all(0..3, [true, false]).len(), 8);
    /// ```
    #[track_caller]
    pub fn all<Ks, Vs>(keys: Ks, values: Vs) -> Set<Self>
    where
        Ks: IntoIterator<Item: Choice<K>>,
        Vs: IntoIterator<Item: Choice<V>>,
    {
        let keys: Set<K> = keys.into_iter().map(Choice::into_value).collect();
        if keys.is_empty() {
            return Set::from([Self::new()]);
        }
        // Checking each value as it arrives stops a huge range of values before it fills memory.
        let mut options = Set::new();
        for value in values {
            options.insert(value.into_value());
            assert!(
                !is_too_many("Map::all", options.len(), keys.len()),
                "`Map::all` would give more than 2^{MAX_MEMBERS_LOG2} maps: \
                 there are {} keys and at least {} values",
                keys.len(),
                options.len(),
            );
        }
        let options = Vec::from_iter(options);
        let count = options.len().pow(keys.len() as u32);
        // A map's number has a digit for each key, so the maps come in ascending order.
        let nth_map = |number: usize| {
            tick(0);
            let mut weight = count;
            Self::from_fn(&keys, |_| {
                weight /= options.len();
                options[number / weight % options.len()].clone()
            })
        };
        (0..count).map(nth_map).collect()
    }
}

impl<T: Value> Set<T> {
    /// Every subset, from the empty one to this set itself: TLA+'s `SUBSET`.
    ///
    /// More than 2<sup>24</sup> make a run incomplete, and outside a run are a panic.
    ///
    /// ```
    /// use spec_runtime::set;
    ///
    /// assert_eq!(set![1, 2].subsets(), set![set![], set![1], set![2], set![1, 2]]);
    /// ```
    #[track_caller]
    pub fn subsets(&self) -> Set<Self> {
        assert!(
            !is_too_many("subsets", 2, self.len()),
            "`subsets` would give more than 2^{MAX_MEMBERS_LOG2} sets: there are {} elements",
            self.len(),
        );
        let mut subsets = Vec::with_capacity(1 << self.len());
        push_extensions(Self::new(), &Vec::from_iter(self), &mut subsets);
        Set::from_iter(subsets)
    }
}

/// Pushes `base` and then each union of it with some `greater` elements, in ascending order.
fn push_extensions<T: Value>(base: Set<T>, greater: &[&T], subsets: &mut Vec<Set<T>>) {
    tick(0);
    subsets.push(base.clone());
    for (index, element) in greater.iter().enumerate() {
        let mut extended = base.clone();
        extended.insert(T::clone(element));
        push_extensions(extended, &greater[index + 1..], subsets);
    }
}
