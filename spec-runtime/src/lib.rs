//! Write a spec with `spec!`, model-check it, and validate real logs against it.

pub mod collections;
mod value;

pub use collections::{Bag, Map, Seq, Set};
pub use value::Value;
