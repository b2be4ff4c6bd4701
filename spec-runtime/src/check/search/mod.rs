//! Breadth-first search over encoded states. It knows no spec's types, so it is compiled once.
//!
//! The search goes a level at a time. Threads take chunks of the level, expand each state into a
//! batch, and look the whole batch up in one shared table, which hides the table's cache misses.
//! A state is checked when it is expanded, and a level is always finished, so the violation that is
//! reported is a nearest one and the same on any number of threads.
//!
//! A level is expanded in rounds. In memory one round does it all. With a disk or a cluster the
//! threads pause when they have found enough, and between rounds states are spilled or exchanged.

mod batch;
mod build;
#[cfg(feature = "cluster")]
pub(super) mod cluster;
pub(super) mod disk;
mod frontier;
mod identity;
mod levels;
pub(super) mod monitor;
mod peers;
mod signature;
mod store;
mod table;
mod tally;
mod worker;

use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::report::Verdict;
use super::rules::Broken;
use crate::guard::limits::{limits, with_limits};
pub(super) use batch::Batch;
use disk::Disk;
pub(super) use identity::{Identities, fingerprint};
pub(super) use levels::search;
use peers::Peers;
pub(super) use signature::Signature;
pub(super) use tally::Tally;

/// Takes a state and its key, which is empty if the state is its own.
pub(super) type Emit<'a> = dyn FnMut(&[u8], &[u8]) -> ControlFlow<()> + 'a;

/// The spec, as the search sees it. Each thread has its own.
pub(super) trait Expand: Send {
    /// Gives `emit` each initial state. The result is a violation that expanding them wouldn't find.
    fn start(&mut self, emit: &mut Emit<'_>) -> Result<Option<Broken>, Verdict>;

    /// Called on the thread that will use it, before it expands anything. What it allocates then
    /// shares no cache line with another thread's.
    fn settle_in(&mut self);

    /// Checks a state, and adds its successors to `batch` in a fixed order.
    fn expand(&mut self, state: &[u8], batch: &mut Batch) -> Result<Option<Finding>, Verdict>;

    /// How many bytes it has kept about the states that it expanded.
    fn memory(&self) -> usize;

    fn tally(&mut self) -> &mut Tally;
}

/// A violation in a state, or one step on from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Finding {
    pub(super) after_step: bool,
    pub(super) broken: Broken,
}

impl Finding {
    pub(super) fn here(broken: Broken) -> Self {
        Self {
            after_step: false,
            broken,
        }
    }

    pub(super) fn next(broken: Broken) -> Self {
        Self {
            after_step: true,
            broken,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(super) states: u64,
    pub(super) depth: usize,
    pub(crate) time: Option<Duration>,
    pub(super) memory: Option<u64>,
    pub(super) state_growth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            states: u64::MAX,
            depth: 1_000_000,
            time: None,
            memory: None,
            state_growth: 32 << 10,
        }
    }
}

impl Limits {
    /// The limits on making use of a search that these have ended, of which `held` bytes are kept.
    pub(super) fn overtime(&self, held: usize) -> Self {
        let rest = |bytes: u64| bytes.saturating_sub(held as u64).max(bytes / 4);
        Self {
            time: self.time.map(|time| (time / 4).max(Duration::from_secs(1))),
            memory: self.memory.map(rest),
            ..self.clone()
        }
    }
}

/// How a search ended.
pub(super) enum End {
    Exhausted,
    /// The route is the position of each state on the way among the initial states or its
    /// predecessor's successors. It is empty for an initial state that a constraint excludes.
    Found {
        finding: Finding,
        route: Vec<usize>,
    },
    Stopped(Verdict),
}

pub(super) struct Outcome {
    pub(super) end: End,
    pub(super) states: u64,
    pub(super) depth: usize,
    pub(super) tally: Tally,
    /// Some states of the last level, or of one that is at least half as deep.
    pub(super) sample: Vec<Vec<u8>>,
    /// Still with its last checkpoint.
    pub(super) disk: Option<Disk>,
}

/// What a search may use beside this process's memory.
#[derive(Default)]
pub(super) struct Resources {
    pub(super) disk: Option<Disk>,
    pub(super) peers: Option<Box<dyn Peers>>,
}

/// Runs `work` on each worker, the first on this thread. Workers must share out the job between
/// them, since those whose threads can't start do nothing.
pub(super) fn in_parallel<W: Send>(workers: &mut [W], work: impl Fn(&mut W) + Sync) {
    match workers {
        [] => {}
        [only] => work(only),
        [first, others @ ..] => thread::scope(|scope| {
            let (work, limits) = (&work, limits());
            for worker in others {
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || with_limits(limits, || work(worker)));
            }
            work(first);
        }),
    }
}
