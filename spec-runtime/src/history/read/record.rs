//! One record of a history file, whatever its format.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Datum, Form};

/// The fields of a record that a check uses.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(
    default,
    expecting = "a record with `process`, `type`, `f` and `value`"
)]
pub(super) struct Fields {
    pub(super) process: Field,
    #[serde(rename = "type")]
    pub(super) kind: Field,
    pub(super) f: Field,
    pub(super) key: Field,
    pub(super) value: Field,
    pub(super) start: Field,
    pub(super) end: Field,
    pub(super) result: Field,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Field {
    #[default]
    Missing,
    Is(Form),
    /// The value can't be compared, for this reason. That is an error only if the field is used.
    Unusable(String),
}

impl Field {
    /// A field that is missing is nil.
    pub(crate) fn form(&self) -> Result<&Form, &str> {
        match self {
            Self::Missing => Ok(&Form::Nil),
            Self::Is(form) => Ok(form),
            Self::Unusable(cause) => Err(cause),
        }
    }

    pub(crate) fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub(super) fn is_nil(&self) -> bool {
        self.form().is_ok_and(Form::is_nil)
    }

    pub(super) fn text(&self) -> Option<&str> {
        self.form().ok()?.text()
    }

    /// The error message for a field called `name` that doesn't hold what is `expected`.
    pub(super) fn wrong(&self, name: &str, expected: &str) -> String {
        match self.form() {
            Ok(Form::Nil) => format!("`{name}` is missing; expected {expected}"),
            Ok(form) => format!("`{name}` is {form}; expected {expected}"),
            Err(cause) => format!("`{name}` is wrong: {cause}; expected {expected}"),
        }
    }
}

impl From<Result<Form, String>> for Field {
    fn from(parsed: Result<Form, String>) -> Self {
        parsed.map_or_else(Self::Unusable, Self::Is)
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Form::from_json(&Box::<RawValue>::deserialize(deserializer)?).into())
    }
}

/// A call or a completion in a history file.
///
/// EDN is seen as JSON: `nil` is null, a keyword is a string without its colon, and a list or a
/// set is an array. In every format, a whole number such as `7.0` or `7N` is an integer.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) f: String,
    pub(crate) key: Form,
    pub(crate) value: Field,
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
        self.parse("value", self.form()?)
    }

    /// The call's `key`.
    ///
    /// # Errors
    ///
    /// If it isn't a `T`.
    pub fn key<T: DeserializeOwned>(&self) -> Result<T, String> {
        self.parse("key", &self.key)
    }

    /// The record's value, with no rounding.
    pub(crate) fn form(&self) -> Result<&Form, String> {
        self.value
            .form()
            .map_err(|cause| self.wrong("value", cause))
    }

    pub(crate) fn wrong(&self, field: &str, cause: impl Display) -> String {
        format!("the {field} of `{}` is wrong: {cause}", self.f)
    }

    pub(crate) fn expected(&self, what: &str, found: &Form) -> String {
        let found = Datum::from(found);
        self.wrong("value", format_args!("expected {what}, not {found:?}"))
    }

    /// Requires a completion to have a result. If the field were misspelt, every result would be
    /// nil, and what was really returned would go unchecked.
    pub(crate) fn answered(&self) -> Result<&Self, String> {
        match self.value.is_missing() {
            true => Err(format!(
                "`{}` completes with neither a `result` nor a `value`; write one even if it is nil",
                self.f
            )),
            false => Ok(self),
        }
    }

    /// Whether the value is `[key nil]`, as Jepsen's independent tests call what has no argument.
    pub(crate) fn has_only_a_key(&self) -> bool {
        matches!(self.form().ok().and_then(Form::tuple), Some([_, Form::Nil]))
    }

    /// The record as a completion: a `result` takes the place of its value.
    pub(super) fn with_result(mut self, result: Field) -> Self {
        if !result.is_nil() || self.value.is_missing() {
            self.value = result;
        }
        self
    }

    fn parse<T: DeserializeOwned>(&self, field: &str, form: &Form) -> Result<T, String> {
        let json = form.to_json().map_err(|cause| self.wrong(field, cause))?;
        T::deserialize(json).map_err(|error| self.wrong(field, error))
    }
}
