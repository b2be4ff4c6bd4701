//! The ordered collections of `std` as values.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;

use serde_json::Value as Json;

use super::comparison::check_tie;
use super::datum::Datum;
use super::json::{Read, collection, entries};
use super::reflect::entries_inside;
use super::symmetry::{Outline, Renaming};
use super::tlc_order;
use super::{Repr, items};

macro_rules! sequence {
    ($sequence:ident, $as_mut_slice:ident) => {
        #[diagnostic::do_not_recommend]
        impl<T: Repr> Repr for $sequence<T> {
            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                items::encode(self.iter(), out);
            }

            fn append_summary(&self, out: &mut Vec<u8>) {
                items::summarise(self.iter(), out);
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

            fn tlc_order(&self, other: &Self) -> Ordering {
                tlc_order::of_sequences(self.iter(), other.iter())
            }

            #[inline]
            fn differs(&self, other: &Self) -> bool {
                if T::IS_PLAIN {
                    self != other
                } else {
                    items::differ(self.iter(), other.iter())
                }
            }

            fn has_plain_order(&self) -> bool {
                self.iter().all(T::has_plain_order)
            }

            fn from_json(json: &Json) -> Read<Self> {
                collection::<T, _>(json)
            }

            entries_inside!(usize => T, |all, index| all.get(*index));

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

/// Collects a set or map by `Ord` alone. Its own `FromIterator` would also drop keys that are `==`.
struct Inserted<C>(C);

impl<T, C: Default + Extend<T>> FromIterator<T> for Inserted<C> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut all = C::default();
        all.extend(items);
        Self(all)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Repr> Repr for BTreeSet<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        items::encode(self.iter(), out);
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        items::summarise(self.iter(), out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        if T::IS_PLAIN {
            items::decode(input)
        } else {
            items::decode::<T, Inserted<_>>(input).0
        }
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        tlc_order::of_sets(self.iter(), other.iter())
    }

    fn differs(&self, other: &Self) -> bool {
        items::differ(self.iter(), other.iter())
    }

    fn has_plain_order(&self) -> bool {
        self.iter().all(T::has_plain_order)
    }

    fn from_json(json: &Json) -> Read<Self> {
        Ok(collection::<T, Inserted<_>>(json)?.0)
    }

    fn datum(&self) -> Datum {
        Datum::Set(items::data(self))
    }

    fn rename(&mut self, renaming: &Renaming) {
        for mut element in mem::take(self) {
            element.rename(renaming);
            if !T::IS_PLAIN
                && let Some(held) = self.get(&element)
            {
                check_tie(held, &element);
            }
            self.insert(element);
        }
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

    fn append_summary(&self, out: &mut Vec<u8>) {
        items::summarise(self.keys(), out);
        items::summarise(self.values(), out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        if K::IS_PLAIN {
            items::decode(input)
        } else {
            items::decode::<(K, V), Inserted<_>>(input).0
        }
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        tlc_order::of_maps(self.iter(), other.iter())
    }

    fn differs(&self, other: &Self) -> bool {
        items::entries_differ(self.iter(), other.iter())
    }

    fn has_plain_order(&self) -> bool {
        self.keys().all(K::has_plain_order) && self.values().all(V::has_plain_order)
    }

    fn from_json(json: &Json) -> Read<Self> {
        Ok(entries::<K, V, Inserted<_>>(json)?.0)
    }

    entries_inside!(K => V, |all, key| all.get(key));

    fn datum(&self) -> Datum {
        items::map_datum(self.iter())
    }

    fn rename(&mut self, renaming: &Renaming) {
        for mut entry in mem::take(self) {
            entry.rename(renaming);
            if !K::IS_PLAIN
                && let Some((held, _)) = self.get_key_value(&entry.0)
            {
                check_tie(held, &entry.0);
            }
            self.insert(entry.0, entry.1);
        }
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        items::outline_entries(self.iter(), place, outline)
    }
}
