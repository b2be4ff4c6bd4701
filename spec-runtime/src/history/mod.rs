//! Histories of calls and returns: their linearizability and sequential consistency, the
//! [isolation](Isolation) of transactions, and Jepsen's other [workloads](Workload).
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

mod allowance;
pub(crate) mod anomalies;
mod checker;
pub(crate) mod evidence;
mod intervals;
pub(crate) mod isolation;
mod keys;
mod monitors;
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
pub(crate) mod workloads;

pub use anomalies::{Anomaly, AnomalyReport};
pub use checker::HistoryChecker;
pub use intervals::{Interval, IntervalError};
pub use isolation::{Isolation, IsolationChecker, MicroOp, Transactions};
pub use object::Object;
pub(crate) use object::Replayed;
pub use operations::{History, Operation};
pub use read::Record;
#[cfg(feature = "cli")]
pub(crate) use read::{Field, Form};
pub use recorder::{HistoryRecorder, OpenCall};
pub use report::{HistoryReport, HistoryVerdict, Rejection};
#[cfg(feature = "cli")]
pub(crate) use search::{Hint, Values};
pub use spec_object::SpecObject;
pub use workloads::{Workload, WorkloadChecker};
