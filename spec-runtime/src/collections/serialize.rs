//! The collections in `serde`, where they look like their counterparts in `std`.

use std::fmt::{self, Formatter};
use std::iter::from_fn;
use std::marker::PhantomData;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::json_key::{Unquoted, is_json, is_json_key};
use super::{Bag, Map, Seq, Set};
use crate::Value;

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
            return from_fn(|| entries.next_entry().transpose()).collect();
        }
        let mut next = || entries.next_entry_seed(Unquoted(PhantomData::<K>), PhantomData::<V>);
        from_fn(|| next().transpose()).collect()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pairs: A) -> Result<Map<K, V>, A::Error> {
        from_fn(|| pairs.next_element().transpose()).collect()
    }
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
                Vec::deserialize(deserializer).map(Self::from_iter)
            }
        }
    )+};
}

as_list!(Set<T: Value>, Seq<T: Clone>, Bag<T: Value>);
