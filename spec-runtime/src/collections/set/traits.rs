//! A set as a state value, and its standard traits.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Formatter};
use std::mem;

use serde_json::Value as Json;

use super::iter::SetIter;
use super::{Set, bits};
use crate::value::codec::{read_number, write_number};
use crate::value::datum::Datum;
use crate::value::json::{Read, collection};
use crate::value::scalars::SMALL_RANKS;
use crate::value::symmetry::{Outline, Renaming};
use crate::value::tlc_order;
use crate::value::watch::Watch;
use crate::value::{Repr, Value, items};

collection_traits!(Set<T: Value> of T, lends &'a T, by SetIter);
extend_by!(Set<T: Value>::insert);

impl<T: Repr> Set<T> {
    /// Whether the word of bits has room to say if other elements follow, which saves a byte.
    const FLAGS_REST: bool = T::TABLE.is_some() && T::RANKS < u64::BITS;
    const HAS_BITS: bool = T::TABLE.is_some();
}

impl<T: Repr> Repr for Set<T> {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        if Self::FLAGS_REST {
            if self.rest.is_empty() {
                return write_number(self.bits << 1, out);
            }
            write_number(self.bits << 1 | 1, out);
        } else if Self::HAS_BITS {
            write_number(self.bits, out);
        }
        self.rest.encode(out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        let mut set = Self::new();
        set.decode_into(input);
        set
    }

    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        if Self::FLAGS_REST {
            let word = read_number(input);
            self.bits = word >> 1;
            if word & 1 == 0 {
                if !self.rest.is_empty() {
                    self.rest.clear();
                }
                return;
            }
        } else if Self::HAS_BITS {
            self.bits = read_number(input);
        }
        self.rest.decode_into(input);
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        self.bits = other.bits;
        if !(self.rest.is_empty() && other.rest.is_empty()) {
            self.rest.assign(&other.rest);
        }
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        tlc_order::of_sets(self.iter(), other.iter())
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        self.bits != other.bits || self.rest.differs(&other.rest)
    }

    fn has_plain_order(&self) -> bool {
        self.iter().all(T::has_plain_order)
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        write_number(self.bits, out);
        self.rest.append_summary(out);
    }

    fn watch_reads(&mut self, watch: Watch) {
        // Watching the bits would slow every set, so the elements that they stand for are read now.
        if Self::HAS_BITS && T::RANKS > SMALL_RANKS {
            return watch.read_whole();
        }
        for element in T::TABLE.map_or(&[][..], |table| table()) {
            watch.read_entry(element);
        }
        self.rest.watch_reads(watch);
    }

    fn from_json(json: &Json) -> Read<Self> {
        collection::<T, _>(json)
    }

    fn datum(&self) -> Datum {
        Datum::Set(items::data(self))
    }

    // Only small ids have ranks, so renaming can move an element into or out of the bits.
    fn rename(&mut self, renaming: &Renaming) {
        let mut old_bits = mem::take(&mut self.bits);
        if !self.rest.is_empty() {
            self.rest.rename(renaming);
            if Self::HAS_BITS {
                self.rest
                    .retain(|element, ()| sift(element, &mut self.bits));
            }
        }
        while let Some(element) = bits::pop_least::<T>(&mut old_bits, None) {
            let mut element = element.clone();
            element.rename(renaming);
            self.insert(element);
        }
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        items::outline_elements(self.iter(), place, outline)
    }
}

/// Adds `element` to `bits` if it belongs there, and returns whether it belongs in `rest` instead.
#[inline]
fn sift<T: Repr>(element: &T, bits: &mut u64) -> bool {
    let bit = bits::of::<T, T>(element);
    *bits |= bit;
    bit == 0
}

impl<T: Value> Debug for Set<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

impl<T: Value> PartialEq for Set<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits && self.rest == other.rest
    }
}

impl<T: Value> Ord for Set<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if !bits::any::<T>(self.bits | other.bits) {
            return self.rest.cmp(&other.rest);
        }
        if !(self.rest.is_empty() && other.rest.is_empty()) {
            return self.iter().cmp(other);
        }
        if self.bits == other.bits {
            return Ordering::Equal;
        }
        // The set that has the least unshared element is less, unless the other ends there.
        let common = (self.bits ^ other.bits).trailing_zeros();
        match (self.bits >> common, other.bits >> common) {
            (0, _) => Ordering::Less,
            (_, 0) => Ordering::Greater,
            (ours, theirs) => (theirs & 1).cmp(&(ours & 1)),
        }
    }
}

impl<T: Value> FromIterator<T> for Set<T> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        let mut bits = 0;
        let others = elements.into_iter().filter(|x| sift(x, &mut bits));
        let rest = others.map(|element| (element, ())).collect();
        Self { bits, rest }
    }
}
