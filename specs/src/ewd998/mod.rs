//! Safra's termination detection on a ring, from Dijkstra's note EWD998, and its logs.

mod format;
mod mapping;
mod ring;
pub mod system;
pub mod termination;

pub use format::Line;
pub use mapping::validate;
pub use ring::ewd998::{Message, Node, NodeVars, Spec, State, Step, Token};
