//! Making types into state values.

mod comparison;
mod ranks;
mod symmetric;
mod value;

pub use comparison::order;
pub use symmetric::symmetric;
pub use value::{Order, value};
