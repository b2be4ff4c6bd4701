//! A sequence as a state value, and its standard traits.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::ops::{Deref, DerefMut};

use serde_json::Value as Json;

use super::Seq;
use super::iter::SeqIter;
use crate::value::choice::Choice;
use crate::value::datum::Datum;
use crate::value::json::{Read, collection};
use crate::value::reflect::entries_inside;
use crate::value::stored::{entries_by_index, has_entries};
use crate::value::symmetry::{Outline, Renaming};
use crate::value::tlc_order;
use crate::value::watch::Watch;
use crate::value::{Repr, items};

collection_traits!(Seq<T: Clone> of T, lends &'a T, by SeqIter);
extend_by!(Seq<T: Clone>::push);

impl<T: Repr> Repr for Seq<T> {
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
        let mut seq = Self::new();
        seq.decode_into(input);
        seq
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
        tlc_order::of_sequences(self.iter(), other.iter())
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        let items_eq = || !items::differ(self.iter(), other.iter());
        !self.tiers.equals(&other.tiers, T::differs, items_eq)
    }

    fn has_plain_order(&self) -> bool {
        self.iter().all(T::has_plain_order)
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        self.tiers.append_summary(out);
    }

    fn watch_reads(&mut self, watch: Watch) {
        self.tiers.watch(watch);
    }

    fn from_json(json: &Json) -> Read<Self> {
        collection::<T, _>(json)
    }

    entries_inside!(usize => T, |all, index| all.get(*index));

    fn datum(&self) -> Datum {
        Datum::Seq(items::data(self))
    }

    fn rename(&mut self, renaming: &Renaming) {
        for item in self {
            item.rename(renaming);
        }
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        items::outline_sequence(self.iter(), place, outline)
    }
}

#[cold]
fn encode_tree<T: Repr>(seq: &Seq<T>, out: &mut Vec<u8>) {
    items::encode(seq.iter(), out);
}

impl<T: Clone> Deref for Seq<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T: Clone> DerefMut for Seq<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

impl<T: Clone> AsRef<[T]> for Seq<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Clone + Debug> Debug for Seq<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<T: Clone + Eq> PartialEq for Seq<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.tiers
            .equals(&other.tiers, T::ne, || self.iter().eq(other))
    }
}

macro_rules! equals_slice {
    ($($slice:ty $(where $len:ident)?),+) => {$(
        impl<T: Clone + Eq $(, const $len: usize)?> PartialEq<$slice> for Seq<T> {
            #[inline]
            fn eq(&self, other: &$slice) -> bool {
                self.len() == other.len() && self.iter().eq(other.iter())
            }
        }

        impl<T: Clone + Eq $(, const $len: usize)?> PartialEq<Seq<T>> for $slice {
            #[inline]
            fn eq(&self, other: &Seq<T>) -> bool {
                other == self
            }
        }
    )+};
}

equals_slice!([T], &[T], Vec<T>, [T; N] where N);

impl<T: Clone + Ord> Ord for Seq<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.tiers.both_flat(&other.tiers) {
            // Slices of bytes would call `memcmp`, which stalls some processors on empty slices.
            Some((ours, theirs)) => ours.iter().cmp(theirs),
            None => self.iter().cmp(other),
        }
    }
}

impl<T: Clone> FromIterator<T> for Seq<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::from_flat(items.into_iter().collect())
    }
}

impl<T: Clone> From<&[T]> for Seq<T> {
    #[inline]
    fn from(items: &[T]) -> Self {
        Self::from_flat(items.into())
    }
}

impl<T: Clone> From<Vec<T>> for Seq<T> {
    fn from(items: Vec<T>) -> Self {
        Self::from_flat(items.into())
    }
}

impl<T: Clone> From<Seq<T>> for Vec<T> {
    fn from(seq: Seq<T>) -> Self {
        seq.into_iter().collect()
    }
}

#[diagnostic::do_not_recommend]
impl<T: crate::Value> Choice<Seq<T>> for &[T] {
    #[inline]
    fn into_value(self) -> Seq<T> {
        Seq::from(self)
    }
}

entries_by_index!(Seq<T>);
