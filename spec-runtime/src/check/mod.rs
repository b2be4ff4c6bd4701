//! Model checking: exploring every state that a spec can reach.

mod checker;
mod counterexample;
mod expander;
mod growth;
mod replay;
pub(crate) mod report;
mod rules;
mod run;
mod search;

pub use checker::Checker;
pub use counterexample::Counterexample;
pub(crate) use counterexample::{Ending, Story};
pub use report::{CheckError, CheckReport, Limit, PropertyVerdict, Verdict, Warning};
#[cfg(feature = "cli")]
pub(crate) use search::monitor::INTERRUPTED;
