//! Breadth-first search over encoded states. It knows no spec's types, so it is compiled once.
//!
//! The search goes a level at a time. Threads take chunks of the level, expand each state into a
//! batch, and look the whole batch up in one shared table, which hides the table's cache misses.
//! A state is checked when it is expanded, and a level is always finished, so the violation that is
//! reported is a nearest one and the same on any number of threads.

mod batch;
mod frontier;
mod identity;
pub(super) mod monitor;
mod table;
mod worker;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::report::{Limit, Verdict};
use super::rules::Broken;
use crate::step::fault::{limits, with_limits};
pub(super) use batch::Batch;
use frontier::{Chunk, Link};
pub(super) use identity::{Identities, fingerprint};
use monitor::Monitor;
use table::Visited;
use worker::{Shared, Worker};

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
}

/// A violation in a state, or one step on from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Some states from the levels whose depth is a power of two, then from the last.
    pub(super) samples: Vec<Vec<Vec<u8>>>,
}

pub(super) fn search(
    expanders: Vec<&mut dyn Expand>,
    identities: &Identities,
    monitor: &Monitor<'_>,
) -> Outcome {
    let visited = Visited::new();
    let mut search = Search {
        shared: Shared {
            monitor,
            identities,
            visited: &visited,
            max_state_size: usize::MAX,
        },
        workers: expanders.into_iter().map(Worker::new).collect(),
        trail: Vec::new(),
        depth: 0,
        samples: Vec::new(),
    };
    let end = search.run(monitor.limits);
    monitor.free(size_of_val(search.trail.as_slice()) + visited.size());
    Outcome {
        end,
        states: search.trail.len() as u64,
        depth: search.depth,
        samples: search.samples,
    }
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

struct Search<'a, 'w> {
    shared: Shared<'a>,
    workers: Vec<Worker<'w>>,
    /// For each state, in the order of the search, how it was first reached.
    trail: Vec<Link>,
    depth: usize,
    samples: Vec<Vec<Vec<u8>>>,
}

impl Search<'_, '_> {
    fn run(&mut self, limits: &Limits) -> End {
        let excluded = match self.workers[0].start(&self.shared) {
            Ok(excluded) => excluded,
            Err(verdict) => return End::Stopped(verdict),
        };
        if let Some(broken) = excluded {
            return End::Found {
                finding: Finding::here(broken),
                route: Vec::new(),
            };
        }
        let mut level = self.collect();
        let largest = level.iter().flat_map(Chunk::states).map(<[u8]>::len).max();
        self.shared.max_state_size = largest.unwrap_or(0).saturating_add(limits.state_growth);
        loop {
            if !level.is_empty() && self.depth == limits.depth {
                self.shared
                    .monitor
                    .stop(Verdict::Incomplete(Limit::Depth(limits.depth)));
                self.samples.push(frontier::sample(&level));
            } else {
                self.enter(&mut level);
            }
            if let Some(verdict) = self.shared.monitor.stopped() {
                return End::Stopped(verdict);
            }
            if level.is_empty() {
                return End::Exhausted;
            }
            self.expand(level);
            let found = self
                .workers
                .iter_mut()
                .filter_map(|worker| worker.found.take())
                .min();
            if let Some((finding, _, state)) = found {
                return End::Found {
                    finding,
                    route: self.route_to(state),
                };
            }
            level = self.collect();
        }
    }

    fn collect(&mut self) -> Vec<Chunk> {
        let mut level = Vec::new();
        self.workers
            .iter_mut()
            .for_each(|worker| worker.drain_into(&mut level));
        level
    }

    /// Numbers the states of a new level.
    fn enter(&mut self, level: &mut [Chunk]) {
        if level.is_empty() {
            return;
        }
        for chunk in &mut *level {
            chunk.number(&mut self.trail);
        }
        self.depth += 1;
        self.shared.monitor.enter_level(self.depth);
        if self.depth.is_power_of_two() || self.shared.monitor.stopped().is_some() {
            self.samples.push(frontier::sample(level));
        }
    }

    fn expand(&mut self, level: Vec<Chunk>) {
        let busy = level.len().min(self.workers.len());
        let chunks = Mutex::new(level.into_iter());
        in_parallel(&mut self.workers[..busy], |worker| {
            worker.work(&chunks, &self.shared)
        });
    }

    fn route_to(&self, mut state: u64) -> Vec<usize> {
        let mut route = Vec::with_capacity(self.depth);
        for _ in 0..self.depth {
            let link = self.trail[state as usize];
            route.push(link.position());
            state = link.parent();
        }
        route.reverse();
        route
    }
}
