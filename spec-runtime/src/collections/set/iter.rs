//! Iterating over a set, by merging its bits with its other elements.

use std::iter::FusedIterator;
use std::ops::RangeBounds;

use super::{Set, bits, key_of};
use crate::Value;
use crate::collections::MapIter;
use crate::collections::tiers::OwnedItems;

impl<T: Value> Set<T> {
    /// The elements, in ascending order.
    #[inline]
    pub fn iter(&self) -> SetIter<'_, T> {
        self.iter_with_bits(self.bits)
    }

    /// Iterates as if the set had these bits in place of its own.
    #[inline]
    pub(super) fn iter_with_bits(&self, bits: u64) -> SetIter<'_, T> {
        let rest = self.rest.iter();
        SetIter { bits, rest }
    }

    /// The elements in `range`. There are none if it ends before it starts.
    pub fn range(&self, range: impl RangeBounds<T>) -> SetRange<'_, T> {
        let bits = bits::filter(self.bits, |element: &T| range.contains(element));
        let rest = self.rest.range(range).0;
        SetRange(SetIter { bits, rest })
    }
}

impl<T: Value> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = SetIntoIter<T>;

    #[inline]
    fn into_iter(self) -> SetIntoIter<T> {
        SetIntoIter {
            bits: self.bits,
            rest: self.rest.into_iter().0,
        }
    }
}

/// The elements of a [`Set`], from [`Set::iter`].
#[derive(Clone)]
pub struct SetIter<'a, T: Value> {
    bits: u64,
    rest: MapIter<'a, T, ()>,
}

impl<'a, T: Value> Iterator for SetIter<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        if bits::any::<T>(self.bits)
            && let Some(least) = bits::pop_least(&mut self.bits, self.rest.peek_key())
        {
            return Some(least);
        }
        key_of(self.rest.next())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.bits.count_ones() as usize + self.rest.len();
        (len, Some(len))
    }

    #[inline]
    fn max(mut self) -> Option<&'a T> {
        self.next_back()
    }

    #[inline]
    fn min(mut self) -> Option<&'a T> {
        self.next()
    }
}

impl<T: Value> DoubleEndedIterator for SetIter<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        bits::pop_greatest(&mut self.bits, self.rest.peek_back_key())
            .or_else(|| key_of(self.rest.next_back()))
    }
}

impl<T: Value> ExactSizeIterator for SetIter<'_, T> {}
impl<T: Value> FusedIterator for SetIter<'_, T> {}

/// Some elements of a [`Set`], from [`Set::range`].
#[derive(Clone)]
pub struct SetRange<'a, T: Value>(SetIter<'a, T>);
wrap_iterator!(at_most ['a, T: Value] SetRange<'a, T> => &'a T);

/// The elements of a [`Set`], by value.
#[derive(Clone)]
pub struct SetIntoIter<T> {
    bits: u64,
    rest: OwnedItems<(T, ())>,
}

impl<T: Value> Iterator for SetIntoIter<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let rival = self.rest.as_slice().first().map(|(key, ())| key);
        match bits::pop_least(&mut self.bits, rival) {
            Some(least) => Some(least.clone()),
            None => key_of(self.rest.next()),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.bits.count_ones() as usize + self.rest.len();
        (len, Some(len))
    }
}

impl<T: Value> DoubleEndedIterator for SetIntoIter<T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        let rival = self.rest.as_slice().last().map(|(key, ())| key);
        let greatest = bits::pop_greatest(&mut self.bits, rival).cloned();
        greatest.or_else(|| key_of(self.rest.next_back()))
    }
}

impl<T: Value> ExactSizeIterator for SetIntoIter<T> {}
impl<T: Value> FusedIterator for SetIntoIter<T> {}
