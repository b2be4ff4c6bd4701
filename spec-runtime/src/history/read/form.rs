//! The values of a history file, whatever its format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use serde_json::Value as Json;

use super::number::Number;

const MAX_NESTING: usize = 127;

/// A value. JSON's own type wouldn't do: it rounds numbers, and has no sets.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    #[default]
    Nil,
    Bool(bool),
    Number(Number),
    /// A string, or the name of a keyword, symbol or character.
    Text(String),
    /// An array, a vector or a list.
    List(Vec<Form>),
    Map(BTreeMap<Form, Form>),
    #[cfg_attr(not(feature = "edn"), expect(dead_code))]
    Set(BTreeSet<Form>),
    #[cfg_attr(not(feature = "edn"), expect(dead_code))]
    Tagged(String, Box<Form>),
}

/// The depth of the items of a value at `depth`. The limit keeps recursion within the stack.
pub(super) fn deeper(depth: usize) -> Result<usize, String> {
    match depth < MAX_NESTING {
        true => Ok(depth + 1),
        false => Err(format!("it nests more than {MAX_NESTING} deep")),
    }
}

impl Form {
    pub(crate) fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items of an array, a vector or a list. A set has no order, so it gives `None`.
    pub(crate) fn list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            Self::Tagged(_, form) => form.list(),
            _ => None,
        }
    }

    pub(crate) fn tuple<const N: usize>(&self) -> Option<&[Self; N]> {
        self.list()?.try_into().ok()
    }

    /// The members of a set or a list.
    pub(crate) fn elements(&self) -> Option<Vec<&Self>> {
        match self {
            Self::Set(items) => Some(items.iter().collect()),
            other => Some(other.list()?.iter().collect()),
        }
    }

    /// The number, if it is whole and fits a `T`.
    pub(crate) fn whole<T: TryFrom<i128>>(&self) -> Option<T> {
        match self {
            Self::Number(number) => number.whole(),
            _ => None,
        }
    }

    /// The value as a [`Record`](super::Record) shows it to a program.
    pub(super) fn to_json(&self) -> Result<Json, String> {
        Ok(match self {
            Self::Nil => Json::Null,
            Self::Bool(bool) => (*bool).into(),
            Self::Number(number) => number
                .to_string()
                .parse()
                .map_err(|_| format!("the number {number} is too large"))?,
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_json).collect::<Result<_, _>>()?,
            Self::Set(items) => items.iter().map(Self::to_json).collect::<Result<_, _>>()?,
            Self::Tagged(_, form) => form.to_json()?,
            Self::Map(map) => {
                let entry = |(key, value): (&Self, &Self)| match key.to_json()? {
                    Json::String(name) => Ok((name, value.to_json()?)),
                    Json::Array(_) | Json::Object(_) => {
                        Err("a map's key is a collection".to_owned())
                    }
                    scalar => Ok((scalar.to_string(), value.to_json()?)),
                };
                Json::Object(map.iter().map(entry).collect::<Result<_, String>>()?)
            }
        })
    }
}

/// Writes JSON where JSON has the value, and different text for different values.
impl Display for Form {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        let mut list = |open, items: &mut dyn Iterator<Item = &Self>, close| {
            f.write_str(open)?;
            for (index, item) in items.enumerate() {
                write!(f, "{}{item}", comma(index))?;
            }
            f.write_str(close)
        };
        match self {
            Self::Nil => f.write_str("null"),
            Self::Bool(bool) => write!(f, "{bool}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "{}", Json::from(text.as_str())),
            Self::List(items) => list("[", &mut items.iter(), "]"),
            Self::Set(items) => list("#{", &mut items.iter(), "}"),
            Self::Tagged(tag, form) => write!(f, "#{tag} {form}"),
            Self::Map(map) => {
                f.write_str("{")?;
                for (index, (key, value)) in map.iter().enumerate() {
                    write!(f, "{}{key}:{value}", comma(index))?;
                }
                f.write_str("}")
            }
        }
    }
}
