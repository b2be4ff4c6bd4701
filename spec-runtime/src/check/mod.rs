//! Model checking: exploring every state that a spec can reach.

mod audit;
mod checker;
mod counterexample;
mod expander;
mod fairness;
mod growth;
mod liveness;
mod options;
mod refinement;
mod replay;
pub(crate) mod report;
mod rules;
mod run;
mod scale;
mod search;
mod simulation;
mod symmetry;

pub use checker::Checker;
pub use counterexample::Counterexample;
pub(crate) use counterexample::{Ending, Excuse, Forever, Story};
pub(crate) use liveness::{Cycle, judge_cycle, judge_states};
pub use report::{CheckError, CheckReport, Limit, PropertyVerdict, Verdict};
#[cfg(all(feature = "cli", feature = "cluster"))]
pub(crate) use search::cluster::bad_host;
pub(crate) use simulation::Plan;
pub use simulation::Simulator;
