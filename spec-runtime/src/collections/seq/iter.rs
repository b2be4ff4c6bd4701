//! Iterating over a sequence.

use std::iter::FusedIterator;
use std::ops::Range;
use std::slice;

use super::Seq;
use crate::collections::tiers::{OwnedItems, Tree};
use crate::collections::tree::SeqTree;

impl<T: Clone> Seq<T> {
    /// The items, in order.
    #[inline]
    pub fn iter(&self) -> SeqIter<'_, T> {
        let (flat, tree) = self.tiers.whole();
        SeqIter {
            flat,
            tree,
            indices: 0..tree.map_or(flat.len(), Tree::len),
        }
    }
}

impl<T: Clone> IntoIterator for Seq<T> {
    type Item = T;
    type IntoIter = SeqIntoIter<T>;

    #[inline]
    fn into_iter(self) -> SeqIntoIter<T> {
        SeqIntoIter(self.tiers.into_items())
    }
}

impl<'a, T: Clone> IntoIterator for &'a mut Seq<T> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.as_mut_slice().iter_mut()
    }
}

/// The items of a [`Seq`], from [`Seq::iter`].
#[derive(Clone)]
pub struct SeqIter<'a, T> {
    flat: &'a [T],
    tree: Option<&'a SeqTree<T>>,
    /// The indices of the items that are left.
    indices: Range<usize>,
}

impl<'a, T: Clone> SeqIter<'a, T> {
    #[inline]
    fn item(&self, index: usize) -> Option<&'a T> {
        if index < self.flat.len() {
            Some(&self.flat[index])
        } else {
            self.tree?.get(index)
        }
    }
}

impl<'a, T: Clone> Iterator for SeqIter<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        let index = self.indices.start;
        if index >= self.indices.end {
            return None;
        }
        self.indices.start += 1;
        self.item(index)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<&'a T> {
        let index = self.indices.nth(skipped)?;
        self.item(index)
    }

    #[inline]
    fn last(mut self) -> Option<&'a T> {
        self.next_back()
    }
}

impl<T: Clone> DoubleEndedIterator for SeqIter<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let index = self.indices.next_back()?;
        self.item(index)
    }
}

impl<T: Clone> ExactSizeIterator for SeqIter<'_, T> {}
impl<T: Clone> FusedIterator for SeqIter<'_, T> {}

/// The items of a [`Seq`], by value.
#[derive(Clone)]
pub struct SeqIntoIter<T>(OwnedItems<T>);
wrap_iterator!(exact [T: Clone] SeqIntoIter<T> => T);
