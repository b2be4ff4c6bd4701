//! The collections in `serde`, where they look like their counterparts in `std`.

use std::fmt::{self, Formatter};
use std::iter::from_fn;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::json_key::{Unquoted, is_json, is_json_key};
use super::{Bag, Map, Seq, Set};
use crate::Value;
use crate::guard::fault::guard;

/// JSON's keys are strings, so a map with a key that can't be one is written as a list of pairs.
impl<K: Value + Serialize, V: Clone + Serialize> Serialize for Map<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if is_json::<S>() && !self.keys().all(is_json_key) {
            serializer.collect_seq(self)
        } else {
            serializer.collect_map(self)
        }
    }
}

impl<'de, K: Value + Deserialize<'de>, V: Clone + Deserialize<'de>> Deserialize<'de> for Map<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Entries::new(true))
        } else {
            deserializer.deserialize_map(Entries::new(false))
        }
    }
}

struct Entries<K, V> {
    is_human_readable: bool,
    entry: PhantomData<(K, V)>,
}

impl<K, V> Entries<K, V> {
    fn new(is_human_readable: bool) -> Self {
        Self {
            is_human_readable,
            entry: PhantomData,
        }
    }
}

impl<'de, K: Value + Deserialize<'de>, V: Clone + Deserialize<'de>> Visitor<'de> for Entries<K, V> {
    type Value = Map<K, V>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map, or a list of pairs")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Map<K, V>, A::Error> {
        if !self.is_human_readable {
            return map_of(from_fn(|| entries.next_entry().transpose()));
        }
        let mut next = || entries.next_entry_seed(Unquoted(PhantomData::<K>), PhantomData::<V>);
        map_of(from_fn(|| next().transpose()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pairs: A) -> Result<Map<K, V>, A::Error> {
        map_of(from_fn(|| pairs.next_element().transpose()))
    }
}

fn map_of<K: Value, V: Clone, E: Error>(
    entries: impl Iterator<Item = Result<(K, V), E>>,
) -> Result<Map<K, V>, E> {
    collected(entries.collect::<Result<Vec<_>, E>>()?)
}

/// Collects items as a run would, so that a key which a hand-written `Ord` loses is an error.
fn collected<T, C: FromIterator<T>, E: Error>(items: Vec<T>) -> Result<C, E> {
    guard(|| C::from_iter(items)).map_err(E::custom)
}

macro_rules! as_list {
    ($($name:ident<T: $bound:ident>),+) => {$(
        impl<T: $bound + Serialize> Serialize for $name<T> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self)
            }
        }

        impl<'de, T: $bound + Deserialize<'de>> Deserialize<'de> for $name<T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                collected(Vec::<T>::deserialize(deserializer)?)
            }
        }
    )+};
}

as_list!(Set<T: Value>, Seq<T: Clone>, Bag<T: Value>);
