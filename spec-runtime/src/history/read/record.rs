//! One record of a history file, whatever its format.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

/// The fields that mean something. One that is missing is null.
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
    pub(super) value: Json,
    pub(super) start: Json,
    pub(super) end: Json,
    pub(super) result: Json,
}

/// A call or a completion in a history file.
///
/// EDN is seen as JSON: `nil` is null, a keyword is a string without its colon, and a list or a
/// set is an array.
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) f: String,
    pub(super) key: Json,
    pub(super) value: Json,
}

impl Record {
    /// The operation's name.
    pub fn f(&self) -> &str {
        &self.f
    }

    /// A call's argument, or a completion's result.
    ///
    /// # Errors
    ///
    /// If it isn't a `T`.
    pub fn value<T: DeserializeOwned>(&self) -> Result<T, String> {
        self.parse("value", &self.value)
    }

    /// The record's `key`.
    ///
    /// # Errors
    ///
    /// If it isn't a `T`.
    pub fn key<T: DeserializeOwned>(&self) -> Result<T, String> {
        self.parse("key", &self.key)
    }

    fn parse<T: DeserializeOwned>(&self, field: &str, json: &Json) -> Result<T, String> {
        T::deserialize(json)
            .map_err(|error| format!("the {field} of `{}` is wrong: {error}", self.f))
    }
}
