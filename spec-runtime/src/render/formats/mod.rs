//! Formats that other tools read.

mod dot;
mod itf;
mod shiviz;

pub use dot::DotError;
pub(crate) use dot::state_graph;
