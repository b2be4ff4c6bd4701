//! Write a design as a PlusCal-like spec, model-check it, and validate real logs against it, all
//! from `cargo test`.
//!
//! ```
//! use spec_runtime::prelude::*;
//!
//! spec! {
//!     /// Two threads add one to a counter without a lock.
//!     mod counter {
//!         var count: u8 = 0;
//!
//!         process thread(me: u8 in 0..2) {
//!             var seen: u8 = 0;
//!             'read: seen = count;
//!             'write: count = seen + 1;
//!         }
//!
//!         invariant no_lost_update:
//!             implies!(thread.values().all(|t| t.pc == ThreadPc::Done), count == 2);
//!     }
//! }
//!
//! fn main() {
//!     let report = counter::Spec::default().check();
//!     println!("{report}");
//!     report.assert_violates("no_lost_update");
//! }
//! ```
//!
//! [`spec!`] makes a module whose `Spec` implements [`Model`]. From there:
//!
//! | To | Start from | And get |
//! |---|---|---|
//! | Explore every state | [`Model::check`], [`Model::checker`] | [`CheckReport`] |
//! | Go beyond memory, or resume | [`Checker::work_dir`] | [`CheckReport`] |
//! | Take random walks | [`Model::simulator`] | [`CheckReport`] |
//! | Validate a [`Log`] | [`Model::validator`] | [`LogReport`] |
//! | Validate one without a mapping | [`Model::step_validator`], [`StepLine`] | [`LogReport`] |
//! | Validate a running system | [`Monitor`], [`Validator::watch`] | [`LogReport`] |
//! | Validate many | [`LogBatch::run`] | [`LogBatch`] |
//! | Log what a system does | [`Recorder`], [`Clock`] | [`Log`] |
//! | Drive an implementation | [`Simulator::drive`], [`Model::tour`] | [`DriveReport`] |
//! | Save and replay a failure | [`Behaviour`], [`Model::replay`] | [`DriveReport`] |
//! | Write a search of your own | [`Model::machine`] | [`StateMachine`] |
//! | Check linearizability | [`history::History`] | [`history::HistoryReport`] |
//!
//! A run that stops at a limit is incomplete, never a pass. State is made of [`Value`]s, among them
//! the persistent [`Map`], [`Set`], [`Seq`] and [`Bag`]. [`parts`] has networks, timers and the other
//! values that a distributed system needs.
//!
//! A report displays as text, and has assertions that print it when they fail. A panic in a spec is
//! caught and reported as a violation; under `panic = "abort"` it is printed, and ends the process.
//! Checks run about 20 times faster with `opt-level = 2` under `[profile.dev]`.
//!
//! # Pages, and files for other tools
//!
//! | For | Call | And get |
//! |---|---|---|
//! | A browser | `to_html` on any report | One self-contained page to step through |
//! | The `itf` crate | [`CheckReport::to_itf`], [`DriveReport::to_itf`] | A behaviour in the Informal Trace Format |
//! | Graphviz | [`Model::to_dot`], [`Validator::to_dot`] | A small state graph, or the tree of a rejected log |
//! | ShiViz | [`Log::to_shiviz`] | A log with its vector clocks |
//!
//! # Cargo features
//!
//! Only `im` is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `html` | `to_html` on each report |
//! | `explorer` | `Model::explorer`, to step through a spec in a browser; it includes `html` |
//! | `edn` | Jepsen's EDN histories and text logs, in [`history::History::read`] |
//! | `cli` | `cli::Cli`, a command line over a crate's own specs; it includes `html`, `explorer` and `edn` |
//! | `cluster` | `Checker::cluster`, and `--hosts` with `cli`: one search over several machines |
//! | `tracing` | `RecorderLayer`, which gives the events of the `tracing` crate to a [`Recorder`] |
//! | `im` | Trees from the `im` crate for large collections |
//! | `imbl` | Trees from `imbl`, the maintained fork of `im`, in their place |
//!
//! `im` is no longer maintained, so `cargo deny` and `cargo audit` report it. To build without it,
//! write `default-features = false, features = ["imbl"]`. With neither feature, large collections
//! are simpler trees of our own. Verdicts, counts and stored files are the same in all three cases.
//! Those tools also report `bincode` and `paste`, which only `cluster` brings in.

// Reports hold the same data in every build, and only pages or the command line read some of it.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

// `derive(Value)` names this crate as its users do.
extern crate self as spec_runtime;

mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod collections;
mod components;
mod control;
mod drive;
mod explore;
#[cfg(feature = "explorer")]
mod explorer;
mod guard;
pub mod history;
mod log;
mod machine;
mod matching;
mod model;
pub mod parts;
pub mod prelude;
mod probe;
mod render;
mod saved;
mod search;
mod simulate;
mod simulator;
mod tables;
mod text;
mod validate;
mod value;
mod walk;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use check::Checker;
pub use collections::{Bag, Map, Seq, Set};
pub use control::{Cancel, CheckError, Limit, Progress, Stop, Warning};
pub use drive::{DriveReport, Replay, Tour};
pub use explore::{CheckReport, Counterexample, PropertyVerdict, Verdict};
#[cfg(feature = "explorer")]
pub use explorer::{Explorer, ExplorerError, Serving};
#[cfg(feature = "tracing")]
pub use log::RecorderLayer;
pub use log::{Clock, Log, LogCause, LogError, LogReader, Recorder, VectorClock};
pub use machine::{Arm, Blocked, PropertyValue, StateMachine};
pub use matching::{LogVerdict, Matched, Matcher, Mismatch};
pub use model::Model;
pub use model::info::PropertyKind;
pub use render::DotError;
pub use saved::{Behaviour, BehaviourError};
pub use simulator::Simulator;
pub use spec_macros::{Value, choose, exists, forall, spec, symmetric};
pub use validate::monitor::{LogStream, Monitor};
pub use validate::step_log::StepLine;
pub use validate::{LogBatch, LogReport, Validator};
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
