//! A map's keys in JSON, where each must be a string.
//!
//! `serde_json` quotes a key that is a number or a `bool`, and unquotes it again. But inside a
//! tagged or untagged enum or a flattened struct, serde first buffers the key as a string, and then
//! nothing unquotes it.

use std::any::type_name;
use std::fmt::{self, Formatter};
use std::io::sink;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer};

use crate::Value;
use crate::value::datum::Datum;

/// Whether `S` writes JSON. Only its error type tells it from formats that may allow any key.
pub(super) fn is_json<S: Serializer>() -> bool {
    type_name::<S::Error>() == type_name::<serde_json::Error>()
}

/// Whether `serde_json` can write `key` as the key of an object, and it can be read back.
pub(super) fn is_json_key(key: &(impl Serialize + Value)) -> bool {
    let mut trial = serde_json::Serializer::new(sink());
    let is_quoted = || !serde_json::to_value(key).is_ok_and(|json| json.is_string());
    trial.collect_map([(key, ())]).is_ok() && !(is_untagged(&key.datum()) && is_quoted())
}

/// Whether a key that JSON can hold is within a variant. The variant's enum must then be untagged,
/// and its reader would take a quoted number for a string.
fn is_untagged(key: &Datum) -> bool {
    match key {
        Datum::Tuple(name, items) if !items.is_empty() => {
            let is_users_variant = name.contains("::") && !name.starts_with("::");
            is_users_variant || items.iter().any(is_untagged)
        }
        _ => key.fields().iter().any(|(_, field)| is_untagged(field)),
    }
}

/// Wraps a key's seed, its deserializer, or the visitor of a newtype or `Option` around it, so that
/// a number or `bool` within may be quoted.
pub(super) struct Unquoted<T>(pub(super) T);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Unquoted<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Unquoted(from))
    }
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*))+) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V)
            -> Result<V::Value, D::Error> {
            self.0.$method($($argument,)* visitor)
        }
    )+};
}

macro_rules! scalars {
    ($($method:ident)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            self.0.deserialize_any(Scalar(visitor))
        }
    )+};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Unquoted<D> {
    type Error = D::Error;

    scalars! {
        deserialize_bool
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
    }

    forward! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_f32()
        deserialize_f64() deserialize_char() deserialize_str() deserialize_string()
        deserialize_bytes() deserialize_byte_buf() deserialize_unit() deserialize_seq()
        deserialize_map()
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_option(Unquoted(visitor))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_newtype_struct(name, Unquoted(visitor))
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Unquoted<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_none()
    }

    fn visit_unit<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Unquoted(from))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(Unquoted(from))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<V::Value, A::Error> {
        self.0.visit_seq(fields)
    }
}

/// Gives the visitor of a number or `bool` what it finds, without its quotes.
struct Scalar<V>(V);

macro_rules! pass_on {
    ($($method:ident($type:ty))+) => {$(
        fn $method<E: Error>(self, value: $type) -> Result<V::Value, E> {
            self.0.$method(value)
        }
    )+};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Scalar<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    pass_on! { visit_bool(bool) visit_u64(u64) visit_i64(i64) visit_u128(u128) visit_i128(i128) }

    fn visit_str<E: Error>(self, text: &str) -> Result<V::Value, E> {
        if let Ok(number) = text.parse() {
            self.0.visit_u64(number)
        } else if let Ok(number) = text.parse() {
            self.0.visit_i64(number)
        } else if let Ok(number) = text.parse() {
            self.0.visit_u128(number)
        } else if let Ok(number) = text.parse() {
            self.0.visit_i128(number)
        } else if let Ok(truth) = text.parse() {
            self.0.visit_bool(truth)
        } else {
            self.0.visit_str(text)
        }
    }
}
