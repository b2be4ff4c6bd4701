//! Write a spec with `spec!`, model-check it, and validate real logs against it.

mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod collections;
mod log;
mod model;
pub mod prelude;
mod render;
mod step;
mod story;
mod validate;
mod value;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use check::{
    CheckError, CheckReport, Checker, Counterexample, Limit, PropertyVerdict, Simulator, Verdict,
    Warning,
};
pub use collections::{Bag, Map, Seq, Set};
pub use log::{Log, LogCause, LogError, VectorClock};
pub use model::Model;
pub use spec_macros::{Value, exists, forall, spec, symmetric};
pub use validate::{LogReport, LogVerdict, Matched, Matcher, Mismatch, Validator};
pub use value::Value;

/// Logical implication. The second condition is evaluated only if the first holds.
///
/// ```
/// # use spec_runtime::implies;
/// let log: Vec<u8> = Vec::new();
/// assert!(implies!(!log.is_empty(), log[0] > 0));
/// ```
#[macro_export]
macro_rules! implies {
    ($premise:expr, $conclusion:expr $(,)?) => {
        if $premise { $conclusion } else { true }
    };
}
