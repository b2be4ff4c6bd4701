//! Making types into state values.

mod ranks;
mod symmetric;
mod value;

pub use symmetric::{Symmetric, symmetric};
pub use value::{Order, value};
