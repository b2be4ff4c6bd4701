//! The third stage: a spec's code to a graph of steps, and to a typed tree of statements.
//!
//! `graph` cuts labelled bodies into segments. `code` then lowers each segment, action, function
//! and expression to the [`Tree`], and reports what stands where the language forbids it.

mod code;
mod context;
mod formula;
mod graph;
mod items;
mod parts;
mod program;
mod template;
pub mod tree;

pub use code::{is_place, recursive_call};
pub use context::Context;
pub use formula::Formula;
pub use graph::{Code, Condition, Graph, Step};
pub use items::program;
pub use program::{Assumption, InitialValue, Program, PropertyCode, Restriction, RoutineCode};
pub use template::{Id, Template};
pub use tree::Tree;
