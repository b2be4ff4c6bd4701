//! One thread's share of a round.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::batch::Successor;
use super::frontier::{Arrivals, Chunk, Chunks, Packer};
use super::monitor::Monitor;
use super::packed::{Form, Halt, PackedBatch, Width, Words, from_bytes, resized, with_width};
use super::peers::{Outbox, Packet, Share, unpack};
use super::trail::Link;
use super::visited::{Lookup, Visited};
use super::{Batch, Expand, Finding, Identities, disk, fingerprint};
use crate::control::{Limit, Stop};
use crate::value::codec::SLACK;

/// A batch is large enough to hide the table's cache misses, and small enough to stay in the cache.
const BATCH_STATES: usize = 256;

pub(super) struct Shared<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) identities: &'a Identities,
    pub(super) visited: &'a Visited,
    pub(super) share: Share,
    pub(super) form: Form,
    pub(super) may_spill: bool,
    pub(super) max_state_size: usize,
}

/// A state with a violation. The least is reported, and the fingerprint breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Culprit {
    pub(super) finding: Finding,
    fingerprint: u64,
    pub(super) number: u64,
}

/// A worker is aligned so that no two workers share a cache line.
#[repr(align(128))]
pub(super) struct Worker<'a> {
    is_on_its_thread: bool,
    pub(super) expander: &'a mut dyn Expand,
    batch: Batch,
    packed_batch: PackedBatch,
    /// The words of the packed chunk that is being expanded.
    words: Vec<u64>,
    pub(super) next: NextLevel,
    pub(super) culprit: Option<Culprit>,
}

/// The new states that one thread has found.
#[derive(Default)]
pub(super) struct NextLevel {
    lookup: Lookup,
    packer: Packer,
    fingerprints: Vec<u64>,
    /// In a cluster, the states of a batch that this process owns. The rest go to `outbox`.
    own: Batch,
    pub(super) outbox: Outbox,
}

impl<'a> Worker<'a> {
    pub(super) fn new(expander: &'a mut dyn Expand) -> Self {
        Self {
            is_on_its_thread: false,
            expander,
            batch: Batch::default(),
            packed_batch: PackedBatch::default(),
            words: Vec::new(),
            next: NextLevel::default(),
            culprit: None,
        }
    }

    /// Finds the initial states, and returns the size of the largest. Listing them can't be
    /// resumed, so a pause calls `between_rounds` on the spot.
    pub(super) fn start(
        &mut self,
        shared: &Shared<'_>,
        mut between_rounds: impl FnMut(&mut NextLevel),
    ) -> usize {
        let Self { batch, next, .. } = self;
        let monitor = shared.monitor;
        let mut count = 0;
        let mut largest = 0;
        // Every process lists all the initial states, so the outbox is discarded.
        let mut absorb = |batch: &mut Batch| {
            next.absorb(batch, shared);
            next.outbox = Outbox::default();
            if monitor.is_round_over() {
                between_rounds(next);
            }
        };
        let excluded = self.expander.start(&mut |state, key| {
            let link = Link::new(0, count as u64);
            batch.push(Successor { state, key, link });
            (count, largest) = (count + 1, largest.max(state.len()));
            if count == Link::MAX_SUCCESSORS {
                monitor.stop(Stop::Limit(Limit::States(count as u64)));
            }
            if batch.len() >= BATCH_STATES {
                absorb(batch);
            }
            if monitor.is_stopped() {
                monitor.mark_unresumable();
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        absorb(batch);
        match excluded {
            Ok(excluded) => {
                self.culprit = excluded.map(|broken| Culprit {
                    finding: Finding::here(broken),
                    fingerprint: 0,
                    number: 0,
                });
            }
            Err(stop) => {
                monitor.mark_unresumable();
                monitor.stop(stop);
            }
        }
        largest
    }

    /// Keeps the initial states, once they are packed.
    pub(super) fn start_packed<const W: usize>(&mut self, states: &[Words], shared: &Shared<'_>) {
        let room = self.packed_batch.room::<W>(states.len());
        (room.iter_mut().zip(states)).for_each(|(slot, state)| *slot = resized(state));
        self.packed_batch.keep(0, states.len());
        self.next.keep_packed::<W>(&mut self.packed_batch, shared);
    }

    /// Expands chunks until there are none left or the round is over, and puts back what it hasn't
    /// expanded.
    pub(super) fn work(&mut self, chunks: &Mutex<&mut Chunks>, shared: &Shared<'_>) {
        if !std::mem::replace(&mut self.is_on_its_thread, true) {
            self.expander.move_to_thread();
        }
        let monitor = shared.monitor;
        let chunks = || chunks.lock().unwrap_or_else(PoisonError::into_inner);
        let take = || chunks().pop();
        while let Some(chunk) = take() {
            let memory = self.expander.memory();
            let (expanded, is_whole) = match shared.form {
                Form::Bytes => self.expand_chunk(&chunk, shared),
                Form::Packed(width) => {
                    with_width!(width, W => self.expand_packed::<W>(&chunk, width, shared))
                }
            };
            let rest = (!is_whole).then(|| chunk.after(expanded));
            monitor.expanded(
                expanded,
                chunk.size() - rest.as_ref().map_or(0, Chunk::size),
            );
            monitor.resize(memory, self.expander.memory());
            if let Some(rest) = rest {
                chunks().put_back(rest);
                break;
            }
        }
        match shared.form {
            Form::Bytes => self.next.absorb(&mut self.batch, shared),
            Form::Packed(width) => {
                with_width!(width, W => self.next.keep_packed::<W>(&mut self.packed_batch, shared))
            }
        }
    }

    /// Returns how many of the chunk's states it expanded, and whether those are all.
    fn expand_chunk(&mut self, chunk: &Chunk, shared: &Shared<'_>) -> (u64, bool) {
        let mut expanded = 0;
        for state in chunk.states() {
            let number = shared.share.number(chunk.first + expanded);
            if shared.monitor.is_round_over() || !self.expand(state, number, shared) {
                return (expanded, false);
            }
            expanded += 1;
        }
        (expanded, true)
    }

    /// As [`Self::expand_chunk`], for states of `W` words.
    fn expand_packed<const W: usize>(
        &mut self,
        chunk: &Chunk,
        width: Width,
        shared: &Shared<'_>,
    ) -> (u64, bool) {
        let expander = self
            .expander
            .packed()
            .expect("only a packing expander gets packed states");
        expander.catch_up(width);
        self.words.clear();
        chunk
            .states()
            .for_each(|state| self.words.extend(from_bytes::<W>(state)));
        let (mut rest, mut next) = (self.words.as_slice(), chunk.first);
        let is_over = || shared.monitor.is_round_over();
        while !rest.is_empty() && !is_over() {
            let (expanded, halt) =
                expander.expand_packed(rest, width, next, &mut self.packed_batch, &is_over);
            (rest, next) = (&rest[expanded * W..], next + expanded as u64);
            match halt {
                None => {}
                Some(Halt::Found(finding, fingerprint)) => {
                    let culprit = Culprit {
                        finding,
                        fingerprint,
                        number: next - 1,
                    };
                    self.culprit = self.culprit.into_iter().chain([culprit]).min();
                }
                Some(Halt::Outgrown) => shared.monitor.pause(),
                Some(Halt::Stopped(stop)) => shared.monitor.stop(stop),
            }
            if self.culprit.is_some() {
                self.packed_batch.clear();
            } else if self.packed_batch.is_full() {
                self.next.keep_packed::<W>(&mut self.packed_batch, shared);
            }
        }
        (next - chunk.first, rest.is_empty())
    }

    /// Returns whether the state was fully expanded. If not, a checkpoint must keep it queued.
    #[inline]
    fn expand(&mut self, state: &[u8], number: u64, shared: &Shared<'_>) -> bool {
        self.batch.begin(number);
        match self.expander.expand(state, &mut self.batch) {
            Ok(None) => {}
            Ok(Some(finding)) => {
                let culprit = Culprit {
                    finding,
                    fingerprint: fingerprint(state),
                    number,
                };
                self.culprit = self.culprit.into_iter().chain([culprit]).min();
            }
            Err(stop) => {
                shared.monitor.stop(stop);
                return false;
            }
        }
        if self.culprit.is_some() {
            self.batch.clear();
        } else if self.batch.len() >= BATCH_STATES {
            self.next.absorb(&mut self.batch, shared);
        }
        true
    }

    /// Keeps the new states that another process sent.
    pub(super) fn receive(&mut self, packet: &Packet, shared: &Shared<'_>) {
        for successor in unpack(packet) {
            self.batch.push(successor);
            if self.batch.len() >= BATCH_STATES {
                self.next.keep_new(&mut self.batch, shared);
            }
        }
        self.next.keep_new(&mut self.batch, shared);
    }
}

impl NextLevel {
    /// Empties the batch: each state is sent to its owner, or kept if it is new.
    fn absorb(&mut self, batch: &mut Batch, shared: &Shared<'_>) {
        check_successors(batch.len(), shared);
        if shared.share.is_whole() {
            return self.keep_new(batch, shared);
        }
        let mut own = std::mem::take(&mut self.own);
        self.outbox.sort(batch, shared.share, &mut own);
        self.keep_new(&mut own, shared);
        self.own = own;
        if self.outbox.is_full() {
            shared.monitor.pause();
        }
    }

    fn keep_new(&mut self, batch: &mut Batch, shared: &Shared<'_>) {
        let monitor = shared.monitor;
        shared
            .visited
            .insert(batch, shared.identities, &mut self.lookup, monitor);
        monitor.allocate(shared.identities.take_allocated());
        let Lookup {
            fingerprints, new, ..
        } = &self.lookup;
        let mut size = 0;
        for index in new {
            let (bytes, length, link) = batch.get(*index);
            if length > shared.max_state_size {
                monitor.stop(Stop::Limit(Limit::StateGrowth(monitor.limits.state_growth)));
            }
            size += self.packer.push(bytes, length, link);
        }
        if shared.may_spill {
            self.fingerprints
                .extend(new.iter().map(|index| fingerprints[*index]));
            size += new.len() * disk::BYTES_TO_DEDUPLICATE;
        }
        monitor.found(new.len() as u64, size);
        batch.clear();
    }

    /// As [`Self::keep_new`]. Only a search in one process packs, and it unpacks before it spills.
    fn keep_packed<const W: usize>(&mut self, batch: &mut PackedBatch, shared: &Shared<'_>) {
        check_successors(batch.len(), shared);
        let states = batch.states::<W>();
        (shared.visited).insert_packed(states, &mut self.lookup, shared.monitor);
        let mut size = 0;
        {
            let mut link_of = batch.links();
            let mut bytes = [[0; size_of::<u64>()]; SLACK / size_of::<u64>()];
            for index in &self.lookup.new {
                bytes[..W].copy_from_slice(&states[*index].map(u64::to_le_bytes));
                let length = size_of::<[u64; W]>();
                size += self
                    .packer
                    .push(bytes.as_flattened(), length, link_of(*index));
            }
        }
        shared.monitor.found(self.lookup.new.len() as u64, size);
        batch.clear();
    }

    pub(super) fn drain_into(&mut self, arrivals: &mut Arrivals) {
        self.packer.drain_into(&mut arrivals.chunks);
        let fingerprints = std::mem::take(&mut self.fingerprints);
        arrivals.fingerprints.extend(fingerprints);
    }
}

/// Stops at a batch that may have a state with more successors than a link can tell apart.
fn check_successors(count: usize, shared: &Shared<'_>) {
    if count >= Link::MAX_SUCCESSORS {
        let limit = Limit::States(Link::MAX_SUCCESSORS as u64);
        shared.monitor.mark_unresumable();
        shared.monitor.stop(Stop::Limit(limit));
    }
}
