//! Linearizability and sequential consistency of histories of calls and returns.
//!
//! ```
//! use spec_runtime::history::History;
//! use spec_runtime::history::objects::{Queue, QueueOp};
//!
//! let mut history = History::new();
//! history.call(0, QueueOp::Enqueue(7));
//! history.returned(0, None);
//! history.call(1, QueueOp::Dequeue);
//! history.returned(1, None);
//!
//! // The dequeue found nothing, although the enqueue had returned.
//! assert!(!history.is_linearizable(&Queue::new()));
//! assert!(history.is_sequentially_consistent(&Queue::new()));
//! println!("{}", history.checker(&Queue::new()).run());
//! ```

mod checker;
pub(crate) mod evidence;
mod intervals;
mod keys;
mod object;
pub mod objects;
mod operations;
mod orders;
mod read;
mod recorder;
pub(crate) mod report;
mod search;
mod shrink;
mod spec_object;
#[cfg(test)]
mod tests;
pub(crate) mod window;

pub use checker::HistoryChecker;
pub use intervals::{Interval, IntervalError};
pub use object::Object;
pub use operations::{History, Operation};
pub use read::Record;
#[cfg(feature = "cli")]
pub(crate) use read::{Field, Form};
pub use recorder::{HistoryRecorder, OpenCall};
pub use report::{HistoryReport, HistoryVerdict, Rejection};
pub use spec_object::SpecObject;
