//! Write a spec with `spec!`, model-check it, and validate real logs against it.

mod value;

pub use value::Value;
