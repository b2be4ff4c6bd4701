//! A value as an untyped tree. Reports hold these; steps never do.

use std::fmt::{self, Display, Formatter};

use crate::text::{Commas, Debugged};

/// Any value, for display and comparison in reports. A variant's name is `Type::Variant`, or
/// `::Variant` if Rust's prelude has it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    /// A `bool`.
    Bool(bool),
    /// An integer of any type, so that the sign and all 128 bits fit.
    Int {
        /// Whether it is below zero.
        negative: bool,
        /// Its distance from zero.
        magnitude: u128,
    },
    /// A `char`.
    Char(char),
    /// A `String`.
    Text(String),
    /// A symmetric id: its type's name, and its index.
    Id(&'static str, u32),
    /// A tuple struct or variant, a unit one, or, with an empty name, a tuple.
    Tuple(&'static str, Vec<Datum>),
    /// A struct or variant with named fields.
    Record(&'static str, Vec<(&'static str, Datum)>),
    /// A sequence or array.
    Seq(Vec<Datum>),
    /// A set's elements, ascending.
    Set(Vec<Datum>),
    /// A bag's elements, ascending, each as often as it is held.
    Bag(Vec<Datum>),
    /// A map's entries, ascending.
    Map(Vec<(Datum, Datum)>),
}

impl Datum {
    /// The named fields of a struct or variant.
    pub(crate) fn fields(&self) -> &[(&'static str, Self)] {
        match self {
            Self::Record(_, fields) => fields,
            _ => &[],
        }
    }
}

/// A field's name as users see it. Generated code has its own name for a process's calls.
pub(crate) fn shown_field(name: &str) -> &str {
    if name == "__stack" { "calls" } else { name }
}

/// The variant that a [`Datum`]'s name is of, unless it is of a struct.
pub(crate) fn variant_of(name: &str) -> Option<&str> {
    Some(name.split_once("::")?.1)
}

/// A [`Datum`]'s name without its enum's.
pub(crate) fn short(name: &str) -> &str {
    variant_of(name).unwrap_or(name)
}

/// Reads as Rust's `Debug` does. Text is quoted and escaped, so it can't act on a terminal.
impl Display for Datum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int {
                negative,
                magnitude,
            } => {
                write!(f, "{}{magnitude}", if *negative { "-" } else { "" })
            }
            Self::Char(value) => write!(f, "{value:?}"),
            Self::Text(value) => Debugged(value).fmt(f),
            Self::Id(name, index) => write!(f, "{name}({index})"),
            Self::Tuple(name, items) if items.is_empty() && !name.is_empty() => {
                f.write_str(short(name))
            }
            Self::Tuple(name, items) => write!(f, "{}({})", short(name), Commas(items)),
            Self::Record(name, fields) if fields.is_empty() => f.write_str(short(name)),
            Self::Record(name, fields) => {
                write!(f, "{} {{ {} }}", short(name), Pairs(fields))
            }
            Self::Seq(items) => write!(f, "[{}]", Commas(items)),
            Self::Set(items) | Self::Bag(items) => write!(f, "{{{}}}", Commas(items)),
            Self::Map(entries) => write!(f, "{{{}}}", Pairs(entries)),
        }
    }
}

/// Fields or entries. They are written one by one, so a writer that has had enough can stop them.
struct Pairs<'a, K>(&'a [(K, Datum)]);

impl<K: Display> Display for Pairs<'_, K> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, (key, value)) in self.0.iter().enumerate() {
            write!(f, "{}{key}: {value}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}
