//! JSON in which no object has a key twice. Otherwise the first value would go unchecked.

use std::fmt::{self, Formatter};

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json};

use super::error::LineError;

#[derive(Default)]
pub(super) struct Strict(pub(super) Json);

impl<'de> Deserialize<'de> for Strict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! scalars {
    ($($method:ident: $scalar:ty),+) => {$(
        fn $method<E: Error>(self, value: $scalar) -> Result<Self, E> {
            Ok(Self(value.into()))
        }
    )+};
}

impl<'de> Visitor<'de> for Strict {
    type Value = Self;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self, A::Error> {
        let mut items = Vec::new();
        while let Some(Self(item)) = array.next_element()? {
            items.push(item);
        }
        Ok(Self(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        let mut entries = Map::new();
        while let Some((key, Self(value))) = object.next_entry::<String, _>()? {
            if entries.contains_key(&key) {
                return Err(Error::custom(LineError::Repeated(key)));
            }
            entries.insert(key, value);
        }
        Ok(Self(entries.into()))
    }
}
