//! The tree tier, and the only file that knows of `im`.
//!
//! It uses only operations that the property tests hold to `std`'s on trees of several levels. In
//! particular it never walks an `im` map backwards or gives its ranges an upper bound, both of
//! which go wrong there.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ptr;
use std::sync::OnceLock;

use ecow::EcoVec;
use im::{OrdMap, Vector, ordmap};

use super::tiers::Tree;

#[derive(Clone)]
pub(super) struct MapTree<K, V>(OrdMap<K, V>);

impl<K: Ord + Clone, V: Clone> Tree<(K, V)> for MapTree<K, V> {
    fn from_flat(entries: &[(K, V)]) -> Self {
        let mut tree = Self(OrdMap::new());
        for (key, value) in entries {
            tree.insert(key.clone(), value.clone());
        }
        tree
    }

    fn to_flat(&self) -> EcoVec<(K, V)> {
        let mut flat = EcoVec::with_capacity(self.len());
        for (key, value) in &self.0 {
            flat.push((key.clone(), value.clone()));
        }
        flat
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

impl<K: Ord + Clone, V: Clone> MapTree<K, V> {
    #[cold]
    pub(super) fn get(&self, key: &K) -> Option<(&K, &V)> {
        self.0.get_key_value(key)
    }

    #[cold]
    pub(super) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.0.get_mut(key)
    }

    #[cold]
    pub(super) fn insert(&mut self, key: K, value: V) {
        self.0.insert(key, value);
    }

    #[cold]
    pub(super) fn remove(&mut self, key: &K) -> Option<(K, V)> {
        self.0.remove_with_key(key)
    }

    #[cold]
    pub(super) fn first(&self) -> Option<&(K, V)> {
        self.0.get_min()
    }

    #[cold]
    pub(super) fn last(&self) -> Option<&(K, V)> {
        self.0.get_max()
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
        let is_before_stop = |(key, _): &(&K, &V)| stop.is_none_or(|stop| *key < stop);
        Box::new(Walk {
            tree: self,
            front: ahead.next().filter(is_before_stop),
            ahead,
            stop,
            listed: Vec::new(),
            most: self.len(),
        })
    }

    fn walk_from(&self, start: Bound<&K>) -> ordmap::Iter<'_, K, V> {
        self.0.range::<_, K>((start, Unbounded))
    }
}

/// A double-ended iterator over a [`MapTree`] that only ever steps forwards in it.
pub(super) struct Walk<'a, K, V> {
    tree: &'a MapTree<K, V>,
    /// The next entry, or `None` once the two ends have met.
    front: Option<(&'a K, &'a V)>,
    /// The entries after `front`.
    ahead: ordmap::Iter<'a, K, V>,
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
            return self.tree.last().map(|(key, value)| (key, value));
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

pub(super) struct SeqTree<T> {
    items: Vector<T>,
    /// A copy to lend as a slice, dropped at the next write.
    flat: OnceLock<EcoVec<T>>,
}

/// A tree is only cloned to be written, so the flat copy stays behind.
impl<T: Clone> Clone for SeqTree<T> {
    fn clone(&self) -> Self {
        Self::new(self.items.clone())
    }
}

impl<T: Clone> Tree<T> for SeqTree<T> {
    fn from_flat(items: &[T]) -> Self {
        Self::new(items.iter().cloned().collect())
    }

    fn to_flat(&self) -> EcoVec<T> {
        match self.flat.get() {
            Some(flat) => flat.clone(),
            None => self.items.iter().cloned().collect(),
        }
    }

    fn len(&self) -> usize {
        self.items.len()
    }
}

impl<T: Clone> SeqTree<T> {
    fn new(items: Vector<T>) -> Self {
        let flat = OnceLock::new();
        Self { items, flat }
    }

    fn items_mut(&mut self) -> &mut Vector<T> {
        self.flat.take();
        &mut self.items
    }

    #[cold]
    pub(super) fn as_slice(&self) -> &[T] {
        let copy = || self.items.iter().cloned().collect();
        self.flat.get_or_init(copy)
    }

    #[cold]
    pub(super) fn get(&self, index: usize) -> Option<&T> {
        self.items.get(index)
    }

    #[cold]
    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.items_mut().get_mut(index)
    }

    #[cold]
    pub(super) fn push_back(&mut self, item: T) {
        self.items_mut().push_back(item);
    }

    #[cold]
    pub(super) fn push_front(&mut self, item: T) {
        self.items_mut().push_front(item);
    }

    #[cold]
    pub(super) fn pop_back(&mut self) -> Option<T> {
        self.items_mut().pop_back()
    }

    #[cold]
    pub(super) fn pop_front(&mut self) -> Option<T> {
        self.items_mut().pop_front()
    }
}
