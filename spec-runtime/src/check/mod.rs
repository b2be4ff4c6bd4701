//! Model checking: exploring every state that a spec can reach.

mod checker;
mod further;
mod run;
mod scale;

pub use checker::Checker;
pub(crate) use run::Check;
#[cfg(feature = "cli")]
pub(crate) use scale::Scale;
