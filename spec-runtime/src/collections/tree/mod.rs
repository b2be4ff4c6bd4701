//! The tree tier, and the only code that knows of `im` and `imbl`.
//!
//! It uses only operations that the property tests hold to `std`'s on trees of several levels. In
//! particular it never walks an `im` map backwards or gives its ranges an upper bound, both of
//! which go wrong there.

#[cfg(not(any(feature = "im", feature = "imbl")))]
mod fallback;
#[macro_use]
mod width;

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ptr;
use std::sync::{Arc, OnceLock};

use ecow::EcoVec;
#[cfg(not(any(feature = "im", feature = "imbl")))]
use fallback::{OrdMap, Range, Vector};
#[cfg(all(feature = "im", not(feature = "imbl")))]
use im::{OrdMap, Vector, ordmap::Iter as Range};
#[cfg(feature = "imbl")]
use imbl::{OrdMap, Vector};

use super::tiers::Tree;
use width::{ByWidth, Held, is_wide};

#[cfg(feature = "imbl")]
type Range<'a, K, V> = imbl::ordmap::RangedIter<'a, K, V, imbl::shared_ptr::DefaultSharedPtr>;

#[derive(Clone)]
pub(super) struct MapTree<K, V>(ByWidth<OrdMap<K, V>, OrdMap<Arc<K>, Arc<V>>>);

impl<K: Ord + Clone, V: Clone> Tree<(K, V)> for MapTree<K, V> {
    fn from_flat(entries: &[(K, V)]) -> Self {
        let mut tree = Self(by_width!((K, V), new OrdMap::new()));
        for (key, value) in entries {
            tree.insert(key.clone(), value.clone());
        }
        tree
    }

    fn to_flat(&self) -> EcoVec<(K, V)> {
        let mut flat = EcoVec::with_capacity(self.len());
        for (key, value) in self.walk_from(Unbounded) {
            flat.push((key.clone(), value.clone()));
        }
        flat
    }

    fn len(&self) -> usize {
        by_width!((K, V), &self.0, |map| map.len())
    }
}

fn lend<'a, K, V>((key, value): (&'a impl Held<K>, &'a impl Held<V>)) -> (&'a K, &'a V) {
    (key.item(), value.item())
}

fn lend_pair<K, V>((key, value): &(impl Held<K>, impl Held<V>)) -> (&K, &V) {
    lend((key, value))
}

impl<K: Ord + Clone, V: Clone> MapTree<K, V> {
    #[cold]
    pub(super) fn get(&self, key: &K) -> Option<(&K, &V)> {
        by_width!((K, V), &self.0, |map| map.get_key_value(key).map(lend))
    }

    #[cold]
    pub(super) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        by_width!((K, V), &mut self.0, |map| map
            .get_mut(key)
            .map(Held::item_mut))
    }

    /// Adds an entry for a key that is missing.
    #[cold]
    pub(super) fn insert(&mut self, key: K, value: V) {
        by_width!((K, V), &mut self.0, |map| {
            map.insert(Held::hold(key), Held::hold(value));
        });
    }

    #[cold]
    pub(super) fn remove(&mut self, key: &K) -> Option<(K, V)> {
        by_width!((K, V), &mut self.0, |map| {
            let (key, value) = map.remove_with_key(key)?;
            Some((key.into_item(), value.into_item()))
        })
    }

    #[cold]
    pub(super) fn first(&self) -> Option<(&K, &V)> {
        by_width!((K, V), &self.0, |map| map.get_min().map(lend_pair))
    }

    #[cold]
    pub(super) fn last(&self) -> Option<(&K, &V)> {
        by_width!((K, V), &self.0, |map| map.get_max().map(lend_pair))
    }

    /// The entries between two bounds. It is boxed to keep the iterators of flat maps small.
    #[cold]
    pub(super) fn walk(&self, start: Bound<&K>, end: Bound<&K>) -> Box<Walk<'_, K, V>> {
        let mut ahead = self.walk_from(start);
        let beyond = match end {
            Included(key) => self.walk_from(Excluded(key)).next(),
            Excluded(key) => self.walk_from(Included(key)).next(),
            Unbounded => None,
        };
        let stop = beyond.map(|(key, _)| key);
        let is_before_stop =
            |(key, _): &(&K, &V)| stop.is_none_or(|stop| K::cmp(key, stop).is_lt());
        Box::new(Walk {
            tree: self,
            front: ahead.next().filter(is_before_stop),
            ahead,
            stop,
            listed: Vec::new(),
            most: self.len(),
        })
    }

    fn walk_from(&self, start: Bound<&K>) -> Ahead<'_, K, V> {
        let range = (start, Unbounded);
        Ahead(by_width!(
            (K, V),
            &self.0,
            |map| ByWidth::Narrow(map.range::<_, K>(range)),
            ByWidth::Wide(map.range::<_, K>(range))
        ))
    }
}

/// The entries of a [`MapTree`] from some key on.
struct Ahead<'a, K, V>(ByWidth<Range<'a, K, V>, Range<'a, Arc<K>, Arc<V>>>);

impl<'a, K: Ord + Clone, V: Clone> Iterator for Ahead<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        by_width!((K, V), &mut self.0, |entries| entries.next().map(lend))
    }
}

/// A double-ended iterator over a [`MapTree`] that only ever steps forwards in it.
pub(super) struct Walk<'a, K, V> {
    tree: &'a MapTree<K, V>,
    /// The next entry, or `None` once the two ends have met.
    front: Option<(&'a K, &'a V)>,
    /// The entries after `front`.
    ahead: Ahead<'a, K, V>,
    /// The first key past the back end.
    stop: Option<&'a K>,
    /// The entries up to `stop`, listed when a step back first needs them.
    listed: Vec<(&'a K, &'a V)>,
    /// How many entries are left at most; exact if the walk began unbounded.
    pub(super) most: usize,
}

impl<'a, K: Ord + Clone, V: Clone> Walk<'a, K, V> {
    pub(super) fn peek(&self) -> Option<(&'a K, &'a V)> {
        self.front
    }

    #[cold]
    pub(super) fn peek_back(&mut self) -> Option<(&'a K, &'a V)> {
        self.front?;
        if self.stop.is_none() {
            return self.tree.last();
        }
        if self.listed.is_empty() {
            self.listed = self.clone().collect();
        }
        self.listed.last().copied()
    }

    #[cold]
    pub(super) fn next_back(&mut self) -> Option<(&'a K, &'a V)> {
        let entry = self.peek_back()?;
        self.listed.pop();
        self.stop = Some(entry.0);
        self.advance_to(self.front);
        Some(entry)
    }

    fn advance_to(&mut self, front: Option<(&'a K, &'a V)>) {
        self.front = front.filter(|(key, _)| !self.stop.is_some_and(|stop| ptr::eq(*key, stop)));
        self.most -= 1;
    }
}

impl<'a, K: Ord + Clone, V: Clone> Iterator for Walk<'a, K, V> {
    type Item = (&'a K, &'a V);

    #[cold]
    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.front?;
        let following = self.ahead.next();
        self.advance_to(following);
        Some(entry)
    }
}

impl<K: Ord + Clone, V: Clone> Clone for Walk<'_, K, V> {
    fn clone(&self) -> Self {
        let start = self.front.map_or(Unbounded, |(key, _)| Excluded(key));
        Self {
            ahead: self.tree.walk_from(start),
            listed: Vec::new(),
            ..*self
        }
    }
}

type Items<T> = ByWidth<Vector<T>, Vector<Arc<T>>>;

pub(super) struct SeqTree<T> {
    items: Items<T>,
    /// A copy to lend as a slice, dropped at the next write.
    flat: OnceLock<EcoVec<T>>,
}

/// A tree is cloned only to be written, so a clone doesn't get the flat copy.
impl<T: Clone> Clone for SeqTree<T> {
    fn clone(&self) -> Self {
        Self::new(self.items.clone())
    }
}

impl<T: Clone> Tree<T> for SeqTree<T> {
    fn from_flat(items: &[T]) -> Self {
        let mut tree = Self::new(by_width!(T, new Vector::new()));
        for item in items {
            tree.push_back(item.clone());
        }
        tree
    }

    fn to_flat(&self) -> EcoVec<T> {
        match self.flat.get() {
            Some(flat) => flat.clone(),
            None => self.copy(),
        }
    }

    fn len(&self) -> usize {
        by_width!(T, &self.items, |items| items.len())
    }
}

impl<T: Clone> SeqTree<T> {
    fn new(items: Items<T>) -> Self {
        let flat = OnceLock::new();
        Self { items, flat }
    }

    fn copy(&self) -> EcoVec<T> {
        let mut flat = EcoVec::with_capacity(self.len());
        by_width!(T, &self.items, |items| for held in items.iter() {
            flat.push(T::clone(held.item()));
        });
        flat
    }

    fn items_mut(&mut self) -> &mut Items<T> {
        self.flat.take();
        &mut self.items
    }

    #[cold]
    pub(super) fn as_slice(&self) -> &[T] {
        self.flat.get_or_init(|| self.copy())
    }

    #[cold]
    pub(super) fn get(&self, index: usize) -> Option<&T> {
        by_width!(T, &self.items, |items| items.get(index).map(Held::item))
    }

    #[cold]
    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        by_width!(T, self.items_mut(), |items| items
            .get_mut(index)
            .map(Held::item_mut))
    }

    #[cold]
    pub(super) fn push_back(&mut self, item: T) {
        by_width!(T, self.items_mut(), |items| items
            .push_back(Held::hold(item)));
    }

    #[cold]
    pub(super) fn push_front(&mut self, item: T) {
        by_width!(T, self.items_mut(), |items| items
            .push_front(Held::hold(item)));
    }

    #[cold]
    pub(super) fn pop_back(&mut self) -> Option<T> {
        by_width!(T, self.items_mut(), |items| items
            .pop_back()
            .map(Held::into_item))
    }

    #[cold]
    pub(super) fn pop_front(&mut self) -> Option<T> {
        by_width!(T, self.items_mut(), |items| items
            .pop_front()
            .map(Held::into_item))
    }
}
