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
pub(crate) mod cluster;
pub(crate) mod disk;
mod frontier;
mod identity;
mod levels;
pub(crate) mod monitor;
pub(crate) mod packed;
mod peers;
mod signature;
mod store;
mod table;
mod tally;
mod trail;
mod visited;
mod worker;

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::control::{Stop, parallel_map};
pub(crate) use batch::Batch;
use disk::Disk;
pub(crate) use identity::{Identities, fingerprint, place_among};
pub(crate) use levels::search;
use packed::{ExpandPacked, Form};
use peers::Peers;
pub(crate) use signature::Signature;
pub(crate) use tally::Tally;

/// Takes a state and its key. The key is empty if the state is its own key.
pub(crate) type Emit<'a> = dyn FnMut(&[u8], &[u8]) -> ControlFlow<()> + 'a;

/// The spec, as the search sees it. Each thread has its own.
pub(crate) trait Expand: Send {
    /// Gives `emit` each initial state. Returns any violation that expanding them wouldn't find.
    fn start(&mut self, emit: &mut Emit<'_>) -> Result<Option<Broken>, Stop>;

    /// Runs on the thread that will use this expander, before it expands anything. What it
    /// allocates then shares no cache line with another thread's memory.
    fn move_to_thread(&mut self);

    /// Checks a state, and adds its successors to `batch` in a fixed order.
    fn expand(&mut self, state: &[u8], batch: &mut Batch) -> Result<Option<Finding>, Stop>;

    /// How many bytes the expander has kept about the states that it expanded.
    fn memory(&self) -> usize;

    fn tally(&mut self) -> &mut Tally;

    /// This expander, for as long as it can pack states.
    fn packed(&mut self) -> Option<&mut dyn ExpandPacked>;
}

/// A safety violation. Of several that are equally near, the least is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Broken {
    /// The invariant, transition or plain `always` at this index is false.
    Property(usize),
    /// The refinement at this index fails.
    Refinement(usize),
    Assertion,
    Deadlock,
}

/// A violation in a state, or one step after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) after_step: bool,
    pub(crate) broken: Broken,
}

impl Finding {
    pub(crate) fn here(broken: Broken) -> Self {
        Self {
            after_step: false,
            broken,
        }
    }

    pub(crate) fn next(broken: Broken) -> Self {
        Self {
            after_step: true,
            broken,
        }
    }
}

pub(crate) enum End {
    Exhausted,
    /// The route gives each state's position among the initial states or among its predecessor's
    /// successors. It is empty for an initial state that a constraint excludes.
    Found {
        finding: Finding,
        route: Vec<usize>,
    },
    Stopped(Stop),
}

pub(crate) struct Searched {
    pub(crate) end: End,
    pub(crate) states: u64,
    pub(crate) depth: usize,
    /// The form that the states were in at the end.
    pub(crate) form: Form,
    pub(crate) tally: Tally,
    /// Some states of the last level, or of a level that is at least half as deep.
    pub(crate) sample: Vec<Vec<u8>>,
    /// The disk, which still has its last checkpoint.
    pub(crate) disk: Option<Disk>,
}

/// What a search may use beside this process's memory.
#[derive(Default)]
pub(crate) struct Resources {
    pub(crate) disk: Option<Disk>,
    pub(crate) peers: Option<Box<dyn Peers>>,
}

/// Runs `work` on each worker. The workers must take their jobs from a shared queue, since a worker
/// may start only after the others have ended.
pub(crate) fn on_each<W: Send>(workers: &mut [W], work: impl Fn(&mut W) + Sync) {
    parallel_map(workers.len(), workers.iter_mut(), work, drop);
}

/// Sees an expanded state, what is wrong with it, and its successors. It gives the position of the
/// successor to go on from, if any.
pub(crate) type Pick<'a> = dyn FnMut(&[u8], Option<Finding>, &Batch) -> Option<usize> + 'a;

/// Goes from `start` to one successor after another, for as long as `pick` gives one.
pub(crate) fn walk(
    expander: &mut dyn Expand,
    start: &[u8],
    pick: &mut Pick<'_>,
) -> Result<(), Stop> {
    let mut state = start.to_vec();
    let mut batch = Batch::default();
    loop {
        batch.clear();
        let finding = expander.expand(&state, &mut batch)?;
        match pick(&state, finding, &batch).and_then(|position| batch.state(position)) {
            Some(next) => next.clone_into(&mut state),
            None => return Ok(()),
        }
    }
}
