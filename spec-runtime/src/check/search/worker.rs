//! One thread's share of a level.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::vec::IntoIter;

use super::frontier::{Chunk, Link};
use super::monitor::Monitor;
use super::table::{Lookup, Visited};
use super::{Batch, Expand, Finding, Identities, fingerprint};
use crate::check::report::{Limit, Verdict};
use crate::check::rules::Broken;

/// Enough successors to hide the table's cache misses, and few enough to stay in the cache.
const BATCH_STATES: usize = 256;

pub(super) struct Shared<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) identities: &'a Identities,
    pub(super) visited: &'a Visited,
    pub(super) max_state_size: usize,
}

/// Aligned so that no two share a cache line.
#[repr(align(128))]
pub(super) struct Worker<'a> {
    is_settled: bool,
    expander: &'a mut dyn Expand,
    batch: Batch,
    next: NextLevel,
    /// The least violation, with its state's fingerprint, which breaks ties, and number.
    pub(super) found: Option<(Finding, u64, u64)>,
}

/// The new states that one thread has found.
#[derive(Default)]
struct NextLevel {
    lookup: Lookup,
    open: Chunk,
    sealed: Vec<Chunk>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(expander: &'a mut dyn Expand) -> Self {
        Self {
            is_settled: false,
            expander,
            batch: Batch::default(),
            next: NextLevel::default(),
            found: None,
        }
    }

    /// Finds the initial states.
    pub(super) fn start(&mut self, shared: &Shared<'_>) -> Result<Option<Broken>, Verdict> {
        let Self {
            expander,
            batch,
            next,
            ..
        } = self;
        let mut count = 0;
        let excluded = expander.start(&mut |state, key| {
            batch.bytes.extend_from_slice(state);
            let state_end = batch.bytes.len();
            batch.bytes.extend_from_slice(key);
            batch.finish_keyed_state(0, state_end);
            count += 1;
            if count == Link::MAX_SUCCESSORS {
                shared
                    .monitor
                    .stop(Verdict::Incomplete(Limit::States(count as u64)));
            }
            if batch.len() >= BATCH_STATES {
                next.absorb(batch, shared);
            }
            if shared.monitor.is_stopped() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        next.absorb(batch, shared);
        excluded
    }

    /// Expands chunks until there are none left.
    pub(super) fn work(&mut self, chunks: &Mutex<IntoIter<Chunk>>, shared: &Shared<'_>) {
        if !std::mem::replace(&mut self.is_settled, true) {
            self.expander.settle_in();
        }
        let take = || chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
        while let Some(chunk) = take().filter(|_| !shared.monitor.is_stopped()) {
            let (mut expanded, memory) = (0, self.expander.memory());
            for state in chunk.states().take_while(|_| !shared.monitor.is_stopped()) {
                self.expand(state, chunk.first + expanded, shared);
                expanded += 1;
            }
            shared.monitor.allocate(self.expander.memory() - memory);
            shared.monitor.expanded(expanded, chunk.size());
        }
        self.next.absorb(&mut self.batch, shared);
    }

    #[inline]
    fn expand(&mut self, state: &[u8], number: u64, shared: &Shared<'_>) {
        self.batch.begin(number);
        match self.expander.expand(state, &mut self.batch) {
            Ok(None) => {}
            Ok(Some(finding)) => {
                self.found = self
                    .found
                    .into_iter()
                    .chain([(finding, fingerprint(state), number)])
                    .min();
            }
            Err(verdict) => shared.monitor.stop(verdict),
        }
        if self.found.is_some() {
            self.batch.clear();
        } else if self.batch.len() >= BATCH_STATES {
            self.next.absorb(&mut self.batch, shared);
        }
    }

    pub(super) fn drain_into(&mut self, level: &mut Vec<Chunk>) {
        level.append(&mut self.next.sealed);
        if !self.next.open.is_empty() {
            level.push(self.next.open.seal());
        }
    }
}

impl NextLevel {
    /// Keeps the batch's new states, and empties it.
    fn absorb(&mut self, batch: &mut Batch, shared: &Shared<'_>) {
        let monitor = shared.monitor;
        if batch.len() >= Link::MAX_SUCCESSORS {
            monitor.stop(Verdict::Incomplete(Limit::States(
                Link::MAX_SUCCESSORS as u64,
            )));
        }
        shared
            .visited
            .insert(batch, shared.identities, &mut self.lookup, monitor);
        monitor.allocate(shared.identities.take_allocated());
        let mut size = 0;
        for index in &self.lookup.new {
            let (bytes, length, link) = batch.get(*index);
            if length > shared.max_state_size {
                monitor.stop(Verdict::Incomplete(Limit::StateGrowth(
                    monitor.limits.state_growth,
                )));
            }
            size -= self.open.size() as isize;
            self.open.push(bytes, length, link);
            size += self.open.size() as isize;
            if self.open.is_full() {
                self.sealed.push(self.open.seal());
            }
        }
        let count = self.lookup.new.len();
        monitor.found(count as u64, size as usize + count * size_of::<Link>());
        batch.clear();
    }
}
