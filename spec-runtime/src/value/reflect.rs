//! A value's type as data, so that code which is compiled once can read a part of it from JSON, and
//! reach that part without looking at the rest.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value as Json;

use super::Repr;
use super::datum::Datum;
use super::json::Read;

/// A type of value.
#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub(crate) read: fn(&Json) -> Read<Parsed>,
    pub(crate) datum: fn(&dyn Any) -> Datum,
    pub(crate) inside: fn() -> Inside,
}

/// A value that was read from JSON.
#[derive(Clone, Debug)]
pub(crate) struct Parsed {
    pub(crate) value: Arc<dyn Any + Send + Sync>,
    pub(crate) datum: Datum,
    pub(crate) has_plain_order: bool,
}

/// Gets the field at a position from a struct.
pub type GetField = fn(&dyn Any, usize) -> &dyn Any;

/// Gets the entry for a key from a map or sequence.
pub type GetEntry = for<'a> fn(&'a dyn Any, &dyn Any) -> Option<&'a dyn Any>;

/// The parts of a type that can be reached one at a time.
#[derive(Clone, Copy, Debug)]
pub enum Inside {
    /// It is only ever taken whole.
    Nothing,
    /// A struct's named fields.
    Fields(&'static [(&'static str, Type)], GetField),
    /// A map's or a sequence's type of key, and type of value.
    Entries(Type, Type, GetEntry),
}

impl Type {
    pub(super) const fn of<T: Repr>() -> Self {
        Self {
            read: |json| {
                T::from_json(json).map(|value| Parsed {
                    datum: value.datum(),
                    has_plain_order: value.has_plain_order(),
                    value: Arc::new(value),
                })
            },
            datum: |value| downcast::<T>(value).datum(),
            inside: T::reflected_parts,
        }
    }
}

/// A value as the type that its `Type` stands for.
pub fn downcast<T: Any>(value: &dyn Any) -> &T {
    (value.downcast_ref()).expect("a type's functions are given only its own values")
}

/// Implements [`Repr::reflected_parts`] for a collection, given how to look a key up.
macro_rules! entries_inside {
    ($key:ty => $value:ty, |$all:ident, $wanted:ident| $get:expr) => {
        fn reflected_parts() -> $crate::value::reflect::Inside {
            use $crate::value::reflect::{Inside, downcast};
            Inside::Entries(
                <$key>::REFLECTED_TYPE,
                <$value>::REFLECTED_TYPE,
                |$all, $wanted| {
                    let $all = downcast::<Self>($all);
                    let $wanted = downcast::<$key>($wanted);
                    Some($get?)
                },
            )
        }
    };
}

pub(crate) use entries_inside;
