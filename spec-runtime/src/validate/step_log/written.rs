//! A line as JSON, before any of its names is looked up.

use std::fmt::{self, Formatter};

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::error::LineError;
use super::strict::Strict;

/// A field that is `null` counts as left out, as many languages write it so.
#[derive(Default, Serialize)]
pub(crate) struct Written {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) step: Option<String>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub(super) args: Entries,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub(super) state: Entries,
    #[serde(skip_serializing_if = "Json::is_null")]
    pub(super) node: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    pub(super) clock: Json,
    #[serde(skip_serializing_if = "Json::is_null")]
    pub(super) note: Json,
}

/// An object's entries in their order. Unlike a map, it can't lose a repeated key unnoticed.
#[derive(Default)]
pub(super) struct Entries(pub(super) Vec<(String, Json)>);

impl Entries {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("an object from names to values")
    }

    fn visit_unit<E: Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((name, Strict(value))) = object.next_entry()? {
            self.0.push((name, value));
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Written {
    type Value = Self;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(r#"an object such as {"step": "NAME"}"#)
    }

    /// An unknown field is refused, since it may be an argument or a value that was meant to be
    /// checked.
    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        let mut seen = Vec::new();
        while let Some(field) = object.next_key::<String>()? {
            match field.as_str() {
                _ if seen.contains(&field) => {
                    return Err(Error::custom(LineError::Repeated(field)));
                }
                "step" => self.step = object.next_value()?,
                "args" => self.args = object.next_value()?,
                "state" => self.state = object.next_value()?,
                "node" => self.node = object.next_value()?,
                "clock" => self.clock = object.next_value::<Strict>()?.0,
                "note" => self.note = object.next_value()?,
                _ => return Err(Error::custom(LineError::UnknownField(field))),
            }
            seen.push(field);
        }
        Ok(self)
    }
}
