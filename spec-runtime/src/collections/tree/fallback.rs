//! The trees of a build with neither `im` nor `imbl`, under the names that those give them.
//!
//! Both are one persistent B-tree that is indexed by position. Its nodes are split when full and
//! dropped when empty, but never merged, so its height follows the most items that it has held.

use std::borrow::Borrow;
use std::ops::{Bound, RangeBounds};
use std::slice;
use std::sync::Arc;

/// The most items or children that a node has.
const WIDTH: usize = 32;

#[derive(Clone)]
pub(super) struct Vector<T> {
    len: usize,
    root: Arc<Node<T>>,
}

#[derive(Clone)]
enum Node<T> {
    Leaf(Vec<T>),
    /// No child is empty.
    Branch(Vec<Vector<T>>),
}

/// The child that holds the item at `index`, or else the last child, and the index within it.
fn locate<T>(children: &[Vector<T>], mut index: usize) -> (usize, usize) {
    let mut child = 0;
    while child + 1 < children.len() && index >= children[child].len {
        index -= children[child].len;
        child += 1;
    }
    (child, index)
}

/// Removes the upper half of a node's parts, if it has too many.
fn overflow<T>(parts: &mut Vec<T>) -> Option<Vec<T>> {
    (parts.len() > WIDTH).then(|| parts.split_off(WIDTH / 2))
}

impl<T: Clone> Vector<T> {
    pub(super) fn new() -> Self {
        Self::of(Node::Leaf(Vec::new()))
    }

    fn of(node: Node<T>) -> Self {
        let len = match &node {
            Node::Leaf(items) => items.len(),
            Node::Branch(children) => children.iter().map(Self::len).sum(),
        };
        let root = Arc::new(node);
        Self { len, root }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The items from `index` to the end of its leaf.
    fn run_from(&self, index: usize) -> &[T] {
        match &*self.root {
            Node::Leaf(items) => items.get(index..).unwrap_or_default(),
            Node::Branch(children) => {
                let (child, index) = locate(children, index);
                children[child].run_from(index)
            }
        }
    }

    pub(super) fn get(&self, index: usize) -> Option<&T> {
        self.run_from(index).first()
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        match Arc::make_mut(&mut self.root) {
            Node::Leaf(items) => items.get_mut(index),
            Node::Branch(children) => {
                let (child, index) = locate(children, index);
                children[child].get_mut(index)
            }
        }
    }

    pub(super) fn iter(&self) -> Iter<'_, T> {
        self.iter_from(0)
    }

    fn iter_from(&self, index: usize) -> Iter<'_, T> {
        Iter {
            all: self,
            run: [].iter(),
            next_run: index,
        }
    }

    /// As a slice's `partition_point`.
    fn partition_point(&self, is_before: &impl Fn(&T) -> bool) -> usize {
        match &*self.root {
            Node::Leaf(items) => items.partition_point(is_before),
            Node::Branch(children) => {
                let starts_before = |child: &Self| child.get(0).is_some_and(is_before);
                let child = children[1..].partition_point(starts_before);
                let passed: usize = children[..child].iter().map(Self::len).sum();
                passed + children[child].partition_point(is_before)
            }
        }
    }

    fn insert(&mut self, index: usize, item: T) {
        if let Some(sibling) = self.insert_and_split(index, item) {
            *self = Self::of(Node::Branch(vec![self.clone(), sibling]));
        }
    }

    /// Inserts an item, and returns the upper half of this node if that made it too large.
    fn insert_and_split(&mut self, index: usize, item: T) -> Option<Self> {
        self.len += 1;
        let sibling = Self::of(match Arc::make_mut(&mut self.root) {
            Node::Leaf(items) => {
                items.insert(index, item);
                Node::Leaf(overflow(items)?)
            }
            Node::Branch(children) => {
                let (child, index) = locate(children, index);
                let sibling = children[child].insert_and_split(index, item)?;
                children.insert(child + 1, sibling);
                Node::Branch(overflow(children)?)
            }
        });
        self.len -= sibling.len;
        Some(sibling)
    }

    fn remove(&mut self, index: usize) -> T {
        self.len -= 1;
        let children = match Arc::make_mut(&mut self.root) {
            Node::Leaf(items) => return items.remove(index),
            Node::Branch(children) => children,
        };
        let (child, index) = locate(children, index);
        let item = children[child].remove(index);
        children.retain(|child| child.len > 0);
        if let [only] = children.as_slice() {
            *self = only.clone();
        }
        item
    }

    pub(super) fn push_back(&mut self, item: T) {
        self.insert(self.len, item);
    }

    pub(super) fn push_front(&mut self, item: T) {
        self.insert(0, item);
    }

    pub(super) fn pop_back(&mut self) -> Option<T> {
        Some(self.remove(self.len.checked_sub(1)?))
    }

    pub(super) fn pop_front(&mut self) -> Option<T> {
        (self.len > 0).then(|| self.remove(0))
    }
}

pub(super) struct Iter<'a, T> {
    all: &'a Vector<T>,
    run: slice::Iter<'a, T>,
    /// The index of the first item after `run`.
    next_run: usize,
}

impl<'a, T: Clone> Iterator for Iter<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        if self.run.len() == 0 {
            self.run = self.all.run_from(self.next_run).iter();
            self.next_run += self.run.len();
        }
        self.run.next()
    }
}

/// The entries are sorted by key.
#[derive(Clone)]
pub(super) struct OrdMap<K, V>(Vector<(K, V)>);

pub(super) type Range<'a, K, V> = std::iter::Map<Iter<'a, (K, V)>, fn(&(K, V)) -> (&K, &V)>;

impl<K: Clone, V: Clone> OrdMap<K, V> {
    pub(super) fn new() -> Self {
        Self(Vector::new())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len
    }

    /// As a slice's `binary_search`.
    fn search<Q: Ord>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        let order = |(held, _): &(K, V)| key.cmp(held.borrow());
        let index = self.0.partition_point(&|entry| order(entry).is_gt());
        match self.0.get(index) {
            Some(entry) if order(entry).is_eq() => Ok(index),
            _ => Err(index),
        }
    }

    pub(super) fn get_key_value<Q: Ord>(&self, key: &Q) -> Option<(&K, &V)>
    where
        K: Borrow<Q>,
    {
        let (key, value) = self.0.get(self.search(key).ok()?)?;
        Some((key, value))
    }

    pub(super) fn get_mut<Q: Ord>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        Some(&mut self.0.get_mut(self.search(key).ok()?)?.1)
    }

    /// Adds an entry for a key that is missing.
    pub(super) fn insert(&mut self, key: K, value: V)
    where
        K: Ord,
    {
        let (Ok(index) | Err(index)) = self.search(&key);
        self.0.insert(index, (key, value));
    }

    pub(super) fn remove_with_key<Q: Ord>(&mut self, key: &Q) -> Option<(K, V)>
    where
        K: Borrow<Q>,
    {
        Some(self.0.remove(self.search(key).ok()?))
    }

    pub(super) fn get_min(&self) -> Option<&(K, V)> {
        self.0.get(0)
    }

    pub(super) fn get_max(&self) -> Option<&(K, V)> {
        self.0.get(self.len().checked_sub(1)?)
    }

    /// The entries from the start of `range`, which must have no end.
    pub(super) fn range<R: RangeBounds<Q>, Q: Ord>(&self, range: R) -> Range<'_, K, V>
    where
        K: Borrow<Q>,
    {
        let start = match range.start_bound() {
            Bound::Included(key) => self.search(key).unwrap_or_else(|slot| slot),
            Bound::Excluded(key) => self.search(key).map_or_else(|slot| slot, |slot| slot + 1),
            Bound::Unbounded => 0,
        };
        self.0.iter_from(start).map(|(key, value)| (key, value))
    }
}
