//! Counts a search's progress, and pauses or stops the search at its limits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use super::trail::Link;
use crate::control::{Budget, Limit, Limits, Progress, Stop};

/// A search may hold this many bytes before it first asks how much memory there is.
const FIRST_ALLOWANCE: u64 = 8 << 20;

pub(crate) struct Monitor<'a> {
    pub(crate) budget: &'a Budget,
    pub(crate) limits: &'a Limits,
    stop: OnceLock<Stop>,
    /// Whether stopping lost work, so that the search couldn't resume from here.
    is_unresumable: AtomicBool,
    /// Asks the threads to end the round.
    is_paused: AtomicBool,
    pause_at: Mutex<Option<Instant>>,
    /// Whether exceeding the allowance pauses the search to spill, instead of stopping it.
    can_spill: AtomicBool,
    /// Whether exceeding the limit on memory pauses the search to unpack, and whether it has.
    can_unpack: AtomicBool,
    must_unpack: AtomicBool,
    found: AtomicU64,
    expanded: AtomicU64,
    depth: AtomicUsize,
    memory: AtomicU64,
    /// The memory that is known to be within the limit.
    allowance: AtomicU64,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        let limits = &budget.limits;
        Self {
            budget,
            limits,
            stop: OnceLock::new(),
            is_unresumable: AtomicBool::new(false),
            is_paused: AtomicBool::new(false),
            pause_at: Mutex::new(None),
            can_spill: AtomicBool::new(false),
            can_unpack: AtomicBool::new(false),
            must_unpack: AtomicBool::new(false),
            found: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            depth: AtomicUsize::new(0),
            // The first table isn't allocated through `allocate`, but is freed through `free`.
            memory: AtomicU64::new(16 << 10),
            allowance: AtomicU64::new(FIRST_ALLOWANCE.min(limits.memory.unwrap_or(u64::MAX))),
        }
    }

    /// Makes a monitor for further work under other limits. It goes on showing the same counts.
    pub(crate) fn followed_by<'b>(&self, budget: &'b Budget) -> Monitor<'b> {
        let next = Monitor::new(budget);
        next.enter_level(self.depth.load(Relaxed), self.found.load(Relaxed), 0);
        next
    }

    /// Stops the search. The first reason given is kept.
    pub(crate) fn stop(&self, stop: Stop) {
        use Limit::{Depth, Interrupted, States, Time};
        if !matches!(
            stop,
            Stop::Limit(Depth(_) | Interrupted | States(_) | Time(_))
        ) {
            self.mark_unresumable();
        }
        self.stop.get_or_init(|| stop);
    }

    pub(super) fn mark_unresumable(&self) {
        self.is_unresumable.store(true, Relaxed);
    }

    pub(super) fn is_unresumable(&self) -> bool {
        self.is_unresumable.load(Relaxed)
    }

    pub(super) fn pause(&self) {
        self.is_paused.store(true, Relaxed);
    }

    #[inline]
    pub(super) fn is_round_over(&self) -> bool {
        self.is_paused.load(Relaxed) || self.is_stopped()
    }

    /// Begins a round, which ends at the `deadline` if not before.
    pub(super) fn begin_round(&self, deadline: Option<Instant>) {
        let mut pause_at = self.pause_at.lock().unwrap_or_else(PoisonError::into_inner);
        *pause_at = deadline;
        self.is_paused.store(false, Relaxed);
    }

    /// From now on memory is never refused: the round ends when `held` has grown past `room`.
    pub(super) fn spill_past(&self, held: usize, room: usize) {
        self.can_spill.store(true, Relaxed);
        self.memory.store(held as u64, Relaxed);
        self.allowance.store(room as u64, Relaxed);
    }

    pub(super) fn set_packed(&self, is_packed: bool) {
        self.can_unpack.store(is_packed, Relaxed);
    }

    pub(super) fn must_unpack(&self) -> bool {
        self.must_unpack.load(Relaxed)
    }

    #[inline]
    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.get().is_some()
    }

    pub(crate) fn stopped(&self) -> Option<Stop> {
        self.stop.get().cloned()
    }

    /// `found` counts the states of every process, and `queued` those that wait in this process.
    pub(super) fn enter_level(&self, depth: usize, found: u64, queued: u64) {
        self.depth.store(depth, Relaxed);
        self.found.store(found, Relaxed);
        self.expanded.store(found - queued, Relaxed);
    }

    /// Counts states that are new to the table, and the bytes that they take. Passing the limit on
    /// states only ends the round, since the disk may already have some of them.
    pub(super) fn found(&self, states: u64, bytes: usize) {
        if self.found.fetch_add(states, Relaxed) + states > self.most_states() {
            self.pause();
        }
        self.allocate(bytes);
    }

    /// Subtracts states that were counted as new, but turned out to be on the disk.
    pub(super) fn found_again(&self, states: u64) {
        self.found.fetch_sub(states, Relaxed);
    }

    pub(super) fn most_states(&self) -> u64 {
        self.limits.states.min(Link::MAX_STATES)
    }

    pub(super) fn has_too_many_states(&self) -> bool {
        self.found.load(Relaxed) > self.most_states()
    }

    /// Counts a random walk through this many states.
    pub(crate) fn walked(&self, states: u64, depth: usize) {
        self.found.fetch_add(states, Relaxed);
        self.expanded.fetch_add(states, Relaxed);
        self.depth.fetch_max(depth, Relaxed);
    }

    /// Counts states that have left the queue, and the bytes that they took there.
    pub(super) fn expanded(&self, states: u64, bytes: usize) {
        self.expanded.fetch_add(states, Relaxed);
        self.free(bytes);
    }

    /// Says whether there is memory for this many more bytes, and stops or pauses the search if not.
    pub(crate) fn allocate(&self, bytes: usize) -> bool {
        let held = self.memory.fetch_add(bytes as u64, Relaxed);
        let wanted = held + bytes as u64;
        if wanted <= self.allowance.load(Relaxed) {
            return true;
        }
        if self.can_spill.load(Relaxed) {
            self.pause();
            return true;
        }
        let allowance = self.budget.check_memory(held, wanted);
        match &allowance {
            Ok(bytes) => self.allowance.store(*bytes, Relaxed),
            Err(_) if self.can_unpack.load(Relaxed) => {
                self.must_unpack.store(true, Relaxed);
                self.pause();
            }
            Err(limit) => self.stop(limit.clone().into()),
        }
        allowance.is_ok()
    }

    /// Counts something that took `old` bytes and now takes `new`.
    pub(super) fn resize(&self, old: usize, new: usize) {
        self.free(old.saturating_sub(new));
        self.allocate(new.saturating_sub(old));
    }

    pub(crate) fn free(&self, bytes: usize) {
        self.memory.fetch_sub(bytes as u64, Relaxed);
    }

    /// Runs `search`, while another thread watches the clock and reports progress.
    pub(crate) fn watch<T>(&self, search: impl FnOnce() -> T) -> T {
        // A small search would be over before the first poll.
        if self.budget.check() == Err(Limit::Interrupted) {
            self.stop(Limit::Interrupted.into());
        }
        self.budget.watch(&|| self.poll(), search)
    }

    fn poll(&self) -> Progress {
        if let Err(limit) = self.budget.check() {
            self.stop(limit.into());
        }
        let pause_at = *self.pause_at.lock().unwrap_or_else(PoisonError::into_inner);
        if pause_at.is_some_and(|deadline| Instant::now() >= deadline) {
            self.pause();
        }
        let states = self.found.load(Relaxed);
        Progress {
            states,
            queue: states.saturating_sub(self.expanded.load(Relaxed)),
            depth: self.depth.load(Relaxed),
            elapsed: self.budget.elapsed(),
        }
    }
}
