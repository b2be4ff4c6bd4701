//! The persistent collections, with their iterators and entries.
//!
//! Cloning one is O(1), and a write never shows in a clone. A small or unshared collection is one
//! flat buffer, which is written in place; a large one that is written while shared becomes a
//! tree, so that each version costs O(log n). Only speed depends on which it is.

#[macro_use]
mod boilerplate;

mod bag;
mod enumerate;
mod json_key;
mod key;
mod literals;
mod map;
mod seq;
mod serialize;
mod set;
mod summary;
#[cfg(test)]
mod tests;
mod tiers;
mod tree;
mod upper;

pub use bag::{Bag, BagIntoIter, BagIter};
#[doc(hidden)]
pub use key::Key;
pub use map::Map;
pub use map::entry::{Entry, OccupiedEntry, VacantEntry};
pub use map::iter::{
    IntoKeys, IntoValues, Keys, MapIntoIter, MapIter, MapIterMut, MapRange, Values, ValuesMut,
};
pub use seq::Seq;
pub use seq::iter::{SeqIntoIter, SeqIter};
pub use set::Set;
pub use set::algebra::SetCombination;
pub use set::iter::{SetIntoIter, SetIter, SetRange};
