//! Indexing a sequence by integers of any type, and by ranges of them.

use std::fmt::Debug;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::{
    Index, IndexMut, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo,
    RangeToInclusive,
};

use super::Seq;
use crate::value::scalars::Integer;

#[cold]
#[track_caller]
fn out_of_range(index: &dyn Debug, len: usize) -> ! {
    panic!("the index {index:?} is out of range for a sequence of length {len}")
}

/// Converts `index`, and panics unless it is below `limit`. The message gives the length `len`.
#[inline]
#[track_caller]
pub(super) fn index_below(limit: usize, index: impl Integer, len: usize) -> usize {
    match index.to_usize() {
        Some(index) if index < limit => index,
        _ => out_of_range(&index, len),
    }
}

/// Converts `count` to a length, and panics if it is negative or too large.
#[inline]
#[track_caller]
pub(super) fn length(count: impl Integer) -> usize {
    match count.to_usize() {
        Some(count) => count,
        None => panic!("a sequence can't have length {count:?}"),
    }
}

impl<T: Clone> Seq<T> {
    /// Converts `index`, and panics unless the sequence has an item there.
    #[inline]
    #[track_caller]
    pub(super) fn checked(&self, index: impl Integer) -> usize {
        let len = self.len();
        index_below(len, index, len)
    }
}

impl<T: Clone, I: Integer> Index<I> for Seq<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, index: I) -> &T {
        match self.get(index) {
            Some(item) => item,
            None => out_of_range(&index, self.len()),
        }
    }
}

impl<T: Clone, I: Integer> IndexMut<I> for Seq<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut T {
        self.item_mut(self.checked(index))
    }
}

/// A range of integers of any type, as a part of a sequence.
#[diagnostic::on_unimplemented(message = "expected a range of integers, found `{Self}`")]
pub trait Span {
    /// The indices that it covers. Panics unless it lies within a sequence of length `len`.
    #[track_caller]
    fn within(self, len: usize) -> Range<usize>;
}

#[inline]
fn indices<I: Integer>(range: &impl RangeBounds<I>, len: usize) -> Option<Range<usize>> {
    let start = match range.start_bound() {
        Included(start) => start.to_usize()?,
        Excluded(start) => start.to_usize()?.checked_add(1)?,
        Unbounded => 0,
    };
    let end = match range.end_bound() {
        Included(end) => end.to_usize()?.checked_add(1)?,
        Excluded(end) => end.to_usize()?,
        Unbounded => len,
    };
    (start <= end && end <= len).then_some(start..end)
}

macro_rules! span {
    ($range:ty, of $int:ty $(, for $param:ident)?) => {
        impl$(<$param: Integer>)? Span for $range {
            #[inline]
            fn within(self, len: usize) -> Range<usize> {
                match indices::<$int>(&self, len) {
                    Some(indices) => indices,
                    None => out_of_range(&self, len),
                }
            }
        }

        impl<T: Clone $(, $param: Integer)?> Index<$range> for Seq<T> {
            type Output = [T];

            #[inline]
            #[track_caller]
            fn index(&self, range: $range) -> &[T] {
                &self.as_slice()[range.within(self.len())]
            }
        }

        impl<T: Clone $(, $param: Integer)?> IndexMut<$range> for Seq<T> {
            #[inline]
            #[track_caller]
            fn index_mut(&mut self, range: $range) -> &mut [T] {
                let indices = range.within(self.len());
                &mut self.as_mut_slice()[indices]
            }
        }
    };
}

span!(Range<I>, of I, for I);
span!(RangeFrom<I>, of I, for I);
span!(RangeInclusive<I>, of I, for I);
span!(RangeTo<I>, of I, for I);
span!(RangeToInclusive<I>, of I, for I);
span!(RangeFull, of usize);
