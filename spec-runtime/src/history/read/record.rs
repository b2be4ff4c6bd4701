//! One record of a history file, whatever its format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

/// The fields that mean something. One that is missing is null, but for `value`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(
    default,
    expecting = "a record with `process`, `type`, `f` and `value`"
)]
pub(super) struct Fields {
    pub(super) process: Json,
    #[serde(rename = "type")]
    pub(super) kind: Json,
    pub(super) f: Json,
    pub(super) key: Json,
    #[serde(deserialize_with = "present")]
    pub(super) value: Option<Json>,
    pub(super) start: Json,
    pub(super) end: Json,
    pub(super) result: Json,
}

/// Tells a null from a missing field.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

/// A call or a completion in a history file.
///
/// EDN is seen as JSON: `nil` is null, a keyword is a string without its colon, and a list or a
/// set is an array.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) f: String,
    pub(crate) key: Json,
    pub(crate) value: Option<Json>,
}

impl Record {
    /// The operation's name.
    pub fn f(&self) -> &str {
        &self.f
    }

    /// A call's argument, or a completion's result. One that is missing is null.
    ///
    /// # Errors
    ///
    /// If it isn't a `T`.
    pub fn value<T: DeserializeOwned>(&self) -> Result<T, String> {
        self.parse("value", self.value.as_ref().unwrap_or(&Json::Null))
    }

    /// The call's `key`.
    ///
    /// # Errors
    ///
    /// If it isn't a `T`.
    pub fn key<T: DeserializeOwned>(&self) -> Result<T, String> {
        self.parse("key", &self.key)
    }

    /// The record as a completion: a `result` takes the place of its value.
    pub(super) fn with_result(mut self, result: Json) -> Self {
        if !result.is_null() {
            self.value = Some(result);
        }
        self
    }

    fn parse<T: DeserializeOwned>(&self, field: &str, json: &Json) -> Result<T, String> {
        T::deserialize(json)
            .map_err(|error| format!("the {field} of `{}` is wrong: {error}", self.f))
    }
}
