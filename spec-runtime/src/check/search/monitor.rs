//! Counts a search's progress, shows it, and pauses or stops the search at its limits.

use std::io::{IsTerminal, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, Once, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::Limits;
use super::frontier::Link;
use crate::Warning;
use crate::check::report::{Limit, Verdict};
use crate::control::memory;
use crate::guard::watchdog::INTERRUPTED;
use crate::render::progress::{Progress, UNOPTIMISED};

const POLL: Duration = Duration::from_millis(100);
const QUIET_START: Duration = Duration::from_secs(1);
const SLOW: Duration = Duration::from_secs(5);
/// How much a search may allocate between looks at the machine's free memory.
const MEMORY_STRIDE: u64 = 8 << 20;

pub(in crate::check) struct Monitor<'a> {
    pub(in crate::check) limits: &'a Limits,
    stop: OnceLock<Verdict>,
    /// Whether work was lost in stopping, so that the search couldn't go on from here.
    is_spoilt: AtomicBool,
    /// Asks the threads to end the round.
    is_paused: AtomicBool,
    pause_at: Mutex<Option<Instant>>,
    /// Whether passing the allowance is a reason to pause and spill, and not to stop.
    can_spill: AtomicBool,
    /// What the user should hear before the end of a long run.
    early_warning: OnceLock<Warning>,
    found: AtomicU64,
    expanded: AtomicU64,
    depth: AtomicUsize,
    memory: AtomicU64,
    /// The memory that is known to be within the limit.
    allowance: AtomicU64,
}

impl<'a> Monitor<'a> {
    pub(in crate::check) fn new(limits: &'a Limits) -> Self {
        Self {
            limits,
            stop: OnceLock::new(),
            is_spoilt: AtomicBool::new(false),
            is_paused: AtomicBool::new(false),
            pause_at: Mutex::new(None),
            can_spill: AtomicBool::new(false),
            early_warning: OnceLock::new(),
            found: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            depth: AtomicUsize::new(0),
            // The first table isn't allocated through `allocate`, but is freed through `free`.
            memory: AtomicU64::new(16 << 10),
            allowance: AtomicU64::new(MEMORY_STRIDE.min(limits.memory.unwrap_or(u64::MAX))),
        }
    }

    /// A monitor for further work under other limits, which goes on showing this one's counts.
    pub(in crate::check) fn followed_by<'b>(&self, limits: &'b Limits) -> Monitor<'b> {
        let next = Monitor::new(limits);
        next.enter_level(self.depth.load(Relaxed), self.found.load(Relaxed), 0);
        next
    }

    /// Stops the search. The first reason given is kept.
    pub(in crate::check) fn stop(&self, verdict: Verdict) {
        use Limit::{Depth, Interrupted, States, Time};
        if !matches!(
            verdict,
            Verdict::Incomplete(Depth(_) | Interrupted | States(_) | Time(_))
        ) {
            self.spoil();
        }
        self.stop.get_or_init(|| verdict);
    }

    pub(in crate::check) fn warn_early(&self, warning: &Warning) {
        self.early_warning.get_or_init(|| warning.clone());
    }

    pub(super) fn spoil(&self) {
        self.is_spoilt.store(true, Relaxed);
    }

    pub(super) fn is_spoilt(&self) -> bool {
        self.is_spoilt.load(Relaxed)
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

    #[inline]
    pub(in crate::check) fn is_stopped(&self) -> bool {
        self.stop.get().is_some()
    }

    pub(in crate::check) fn stopped(&self) -> Option<Verdict> {
        self.stop.get().cloned()
    }

    /// `found` counts the states of every process, and `queued` those that wait in this one.
    pub(super) fn enter_level(&self, depth: usize, found: u64, queued: u64) {
        self.depth.store(depth, Relaxed);
        self.found.store(found, Relaxed);
        self.expanded.store(found - queued, Relaxed);
    }

    /// Counts states that are new to the table, and the bytes that they take. Too many only end the
    /// round, since the disk may know some of them.
    pub(super) fn found(&self, states: u64, bytes: usize) {
        if self.found.fetch_add(states, Relaxed) + states > self.most_states() {
            self.pause();
        }
        self.allocate(bytes);
    }

    /// Takes back states that the disk knew.
    pub(super) fn found_again(&self, states: u64) {
        self.found.fetch_sub(states, Relaxed);
    }

    pub(super) fn most_states(&self) -> u64 {
        self.limits.states.min(Link::MAX_STATES)
    }

    pub(super) fn has_too_many_states(&self) -> bool {
        self.found.load(Relaxed) > self.most_states()
    }

    /// Counts a random walk of this many states.
    pub(in crate::check) fn walked(&self, states: usize) {
        self.found.fetch_add(states as u64, Relaxed);
        self.expanded.fetch_add(states as u64, Relaxed);
        self.depth.fetch_max(states, Relaxed);
    }

    /// Counts states that have left the queue, and the bytes that they took there.
    pub(super) fn expanded(&self, states: u64, bytes: usize) {
        self.expanded.fetch_add(states, Relaxed);
        self.free(bytes);
    }

    /// Says whether there is memory for this many more bytes, and stops the search if not.
    pub(in crate::check) fn allocate(&self, bytes: usize) -> bool {
        let held = self.memory.fetch_add(bytes as u64, Relaxed);
        let wanted = held + bytes as u64;
        if wanted <= self.allowance.load(Relaxed) {
            return true;
        }
        if self.can_spill.load(Relaxed) {
            self.pause();
            return true;
        }
        let limit = match self.limits.memory {
            Some(asked) => memory::within_hard_limits(asked, held),
            None => held.saturating_add(memory::free()) / 2,
        };
        if wanted > limit {
            self.stop(Verdict::Incomplete(Limit::Memory(limit)));
            return false;
        }
        self.allowance
            .store(limit.min(wanted + MEMORY_STRIDE), Relaxed);
        true
    }

    pub(in crate::check) fn free(&self, bytes: usize) {
        self.memory.fetch_sub(bytes as u64, Relaxed);
    }

    /// Runs `search`, while another thread watches the clock and shows progress.
    pub(in crate::check) fn watch<T>(&self, search: impl FnOnce() -> T) -> T {
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || self.poll(&ended));
            let _running = running;
            search()
        })
    }

    fn poll(&self, ended: &mpsc::Receiver<()>) {
        let (start, mut shown, mut has_warned) = (Instant::now(), false, false);
        let wait = self
            .limits
            .time
            .map_or(POLL, |time| time.clamp(Duration::from_millis(1), POLL));
        while ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
            let elapsed = start.elapsed();
            if INTERRUPTED.load(Relaxed) {
                self.stop(Verdict::Incomplete(Limit::Interrupted));
            }
            if let Some(time) = self.limits.time.filter(|time| elapsed >= *time) {
                self.stop(Verdict::Incomplete(Limit::Time(time)));
            }
            let pause_at = self.pause_at.lock().unwrap_or_else(PoisonError::into_inner);
            if pause_at.is_some_and(|deadline| Instant::now() >= deadline) {
                self.pause();
            }
            drop(pause_at);
            if cfg!(unoptimised) && elapsed >= SLOW {
                suggest_optimising(shown);
            }
            if let Some(warning) = self.early_warning.get()
                && elapsed >= QUIET_START
                && !std::mem::replace(&mut has_warned, true)
            {
                let erase = if shown { "\r\x1b[K" } else { "" };
                let _ = writeln!(std::io::stderr(), "{erase}warning: {warning}");
            }
            // The test harness captures `eprint!`, which keeps a passing test quiet.
            if elapsed >= QUIET_START && std::io::stderr().is_terminal() {
                let states = self.found.load(Relaxed);
                let queue = states.saturating_sub(self.expanded.load(Relaxed));
                eprint!(
                    "\r{}\x1b[K",
                    Progress {
                        states,
                        queue,
                        depth: self.depth.load(Relaxed),
                        elapsed
                    }
                );
                shown = true;
            }
        }
        if shown {
            eprint!("\r\x1b[K");
        }
    }
}

/// Once in a process, and past the test harness's capture, since a slow test usually passes.
fn suggest_optimising(over_progress: bool) {
    static SAID: Once = Once::new();
    SAID.call_once(|| {
        let erase = if over_progress { "\r\x1b[K" } else { "" };
        let _ = write!(std::io::stderr(), "{erase}{UNOPTIMISED}");
    });
}
