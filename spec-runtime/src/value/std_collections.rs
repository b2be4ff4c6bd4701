//! The ordered collections of `std` as values.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;

use serde_json::Value as Json;

use super::datum::Datum;
use super::json::{Read, collection};
use super::symmetry::{Outline, Renaming};
use super::{Repr, items};

macro_rules! sequence {
    ($sequence:ident, $as_mut_slice:ident) => {
        #[diagnostic::do_not_recommend]
        impl<T: Repr> Repr for $sequence<T> {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                items::encode(self.iter(), out);
            }

            fn decode(input: &mut &[u8]) -> Self {
                items::decode::<T, _>(input)
            }

            #[inline]
            fn decode_into(&mut self, input: &mut &[u8]) {
                let len = usize::decode(input);
                self.truncate(len);
                T::decode_all_into(self.$as_mut_slice(), input);
                self.extend((self.len()..len).map(|_| T::decode(input)));
            }

            #[inline]
            fn assign(&mut self, other: &Self) {
                self.truncate(other.len());
                for (item, other) in self.iter_mut().zip(other) {
                    item.assign(other);
                }
                self.extend(other.iter().skip(self.len()).cloned());
            }

            fn from_json(json: &Json) -> Read<Self> {
                collection::<T, _>(json)
            }

            fn datum(&self) -> Datum {
                Datum::Seq(items::data(self))
            }

            fn rename(&mut self, renaming: &Renaming) {
                self.iter_mut().for_each(|item| item.rename(renaming));
            }

            fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
                items::outline_sequence(self.iter(), place, outline)
            }
        }
    };
}

sequence!(Vec, as_mut_slice);
sequence!(VecDeque, make_contiguous);

fn renamed<T: Repr, C: IntoIterator<Item = T> + FromIterator<T>>(all: C, renaming: &Renaming) -> C {
    let rename = |mut item: T| {
        item.rename(renaming);
        item
    };
    all.into_iter().map(rename).collect()
}

#[diagnostic::do_not_recommend]
impl<T: Repr> Repr for BTreeSet<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        items::encode(self.iter(), out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        items::decode(input)
    }

    fn from_json(json: &Json) -> Read<Self> {
        collection::<T, _>(json)
    }

    fn datum(&self) -> Datum {
        Datum::Set(items::data(self))
    }

    fn rename(&mut self, renaming: &Renaming) {
        *self = renamed(mem::take(self), renaming);
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        items::outline_elements(self.iter(), place, outline)
    }
}

#[diagnostic::do_not_recommend]
impl<K: Repr, V: Repr> Repr for BTreeMap<K, V> {
    fn encode(&self, out: &mut Vec<u8>) {
        items::encode_entries(self.iter(), out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        items::decode(input)
    }

    fn from_json(json: &Json) -> Read<Self> {
        collection::<(K, V), _>(json)
    }

    fn datum(&self) -> Datum {
        items::map_datum(self.iter())
    }

    fn rename(&mut self, renaming: &Renaming) {
        *self = renamed(mem::take(self), renaming);
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        items::outline_entries(self.iter(), place, outline)
    }
}
