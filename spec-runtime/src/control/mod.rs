//! What governs a run of any engine: its budget, its threads, and the ways in which it can end
//! without a verdict. Nothing here knows what a spec is.

mod budget;
mod cancel;
mod current;
mod limit;
pub(crate) mod memory;
mod parallel;
mod progress;
mod shrink;
mod stop;
pub(crate) mod warning;

pub(crate) use budget::{Budget, Limits, StepLimits, Usage, budget_setters};
pub use cancel::Cancel;
pub(crate) use current::{current_budget, limits, unhurried, with_limits};
pub use limit::Limit;
pub(crate) use parallel::{STACK_BYTES, parallel_map, thread_count};
pub(crate) use progress::Observer;
pub use progress::Progress;
pub(crate) use shrink::Cuts;
pub use stop::{CheckError, Stop};
pub use warning::Warning;
