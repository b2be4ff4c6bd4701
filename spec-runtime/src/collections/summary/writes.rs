//! The writes to each kind of tree, with the changes that they record.

use super::version::Kind::{Added, Lent, Removed};
use super::{Digest, Placed, Tracked};
use crate::collections::tiers::Tree;
use crate::collections::tree::{MapTree, SeqTree};

impl<T: Clone> Placed<T> for SeqTree<T> {
    const BASE: Digest = Digest::STEP;

    fn successor_of(&self, _: &T, index: usize) -> Option<T> {
        self.get(index).cloned()
    }
}

impl<T: Clone> Tracked<T, SeqTree<T>> {
    #[cold]
    pub(in crate::collections) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        let is_lent = self.lent().is_some_and(|(lent, _)| lent == index);
        if !is_lent && self.begin_write() {
            self.record(Lent, index, self.tree.get(index)?.clone());
        }
        self.tree.get_mut(index)
    }

    #[cold]
    pub(in crate::collections) fn push_back(&mut self, item: T) {
        if self.begin_write() {
            self.record(Added, self.tree.len(), item.clone());
        }
        self.tree.push_back(item);
    }

    #[cold]
    pub(in crate::collections) fn push_front(&mut self, item: T) {
        let is_recorded = self.begin_write();
        self.start -= 1;
        if is_recorded {
            self.record(Added, 0, item.clone());
        }
        self.tree.push_front(item);
    }

    #[cold]
    pub(in crate::collections) fn pop_back(&mut self) -> Option<T> {
        let is_recorded = self.begin_write();
        let item = self.tree.pop_back()?;
        if is_recorded {
            self.record(Removed, self.tree.len(), item.clone());
        }
        Some(item)
    }

    #[cold]
    pub(in crate::collections) fn pop_front(&mut self) -> Option<T> {
        let is_recorded = self.begin_write();
        let item = self.tree.pop_front()?;
        if is_recorded {
            self.record(Removed, 0, item.clone());
        }
        self.start += 1;
        Some(item)
    }
}

impl<K: Ord + Clone, V: Clone> Placed<(K, V)> for MapTree<K, V> {
    /// The keys say where the entries are, so all weigh the same.
    const BASE: Digest = Digest::ONE;

    fn successor_of(&self, (key, _): &(K, V), _: usize) -> Option<(K, V)> {
        self.get(key).map(copied)
    }
}

fn copied<K: Clone, V: Clone>((key, value): (&K, &V)) -> (K, V) {
    (key.clone(), value.clone())
}

impl<K: Ord + Clone, V: Clone> Tracked<(K, V), MapTree<K, V>> {
    #[cold]
    pub(in crate::collections) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let is_lent = self
            .lent()
            .is_some_and(|(_, (lent, _))| key.cmp(lent).is_eq());
        if !is_lent && self.begin_write() {
            self.record(Lent, 0, copied(self.tree.get(key)?));
        }
        self.tree.get_mut(key)
    }

    /// Adds an entry for a key that is missing.
    #[cold]
    pub(in crate::collections) fn insert(&mut self, key: K, value: V) {
        let entry = self.begin_write().then(|| copied((&key, &value)));
        let len = self.tree.len();
        self.tree.insert(key, value);
        match entry {
            // With a faulty `Ord`, the key may have replaced another after all.
            Some(_) if self.tree.len() == len => self.forget_changes(),
            Some(entry) => self.record(Added, 0, entry),
            None => {}
        }
    }

    #[cold]
    pub(in crate::collections) fn remove(&mut self, key: &K) -> Option<(K, V)> {
        let is_recorded = self.begin_write();
        let entry = self.tree.remove(key)?;
        if is_recorded {
            self.record(Removed, 0, entry.clone());
        }
        Some(entry)
    }
}
