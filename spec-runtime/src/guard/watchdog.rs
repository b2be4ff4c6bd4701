//! Brings a run's limits on time and memory, and Ctrl-C, inside a step that takes long.
//!
//! Generated code calls [`tick`] wherever it can repeat. That only compares two numbers, since
//! reading the clock would cost more than most turns of a loop. One thread changes the shared
//! number every few milliseconds, and sleeps while no spec code runs.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, LazyLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::fault::{Runaway, Spent, is_guarded, stop_at};
use super::limits::limits;
use crate::control::memory;

/// Set by the command line's Ctrl-C handler.
pub(crate) static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

const PERIOD: Duration = Duration::from_millis(10);

/// A step isn't stopped for want of time until this many periods have passed in it. An ordinary
/// one then always ends by itself, even if its thread was kept waiting.
const GRACE: u32 = 4;

/// A step may take this much whatever the user's limit. Only the whole process's memory can be
/// measured, and other tests in it allocate too.
const LEAST_MEMORY: u64 = 128 << 20;

/// The limits of the run that a step belongs to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// When the run began, and how long it may take.
    pub(crate) time: Option<(Instant, Duration)>,
    /// Whatever this is, a step is stopped before it exhausts the machine.
    pub(crate) memory: Option<u64>,
}

impl Budget {
    pub(crate) const DEFAULT: Self = Self {
        time: None,
        memory: None,
    };

    fn spent_time(self) -> Option<Spent> {
        if INTERRUPTED.load(Relaxed) {
            return Some(Spent::Patience);
        }
        let (_, time) = self.time.filter(|(start, time)| start.elapsed() >= *time)?;
        Some(Spent::Time(time))
    }

    /// `taken` is the memory that the step has taken so far.
    fn spent_memory(self, taken: u64) -> Option<Spent> {
        // A buffer that grows is doubled while the old one is still there, so it needs a margin.
        let safe = taken.saturating_add(memory::free()) / 5;
        let limit = self.memory.map_or(safe, |asked| asked.min(safe));
        (taken > limit.max(LEAST_MEMORY.min(safe))).then_some(Spent::Memory(limit))
    }
}

static PERIODS: AtomicU32 = AtomicU32::new(1);

thread_local! {
    /// What `PERIODS` was at this thread's last look.
    static SEEN: Cell<u32> = const { Cell::new(0) };
    /// How many looks the current step has had.
    static LOOKS: Cell<u32> = const { Cell::new(0) };
    /// The process's memory when the current step was first seen to take long.
    static BASELINE: Cell<u64> = const { Cell::new(0) };
}

/// What runs from here on is timed as a step of its own.
#[inline]
pub(crate) fn begin_step() {
    LOOKS.set(0);
}

/// Stops the step if the run's budget is spent. `line` is 0 for code outside the spec.
#[inline]
pub fn tick(line: u32) {
    if PERIODS.load(Relaxed) != SEEN.get() {
        look(line);
    }
}

#[cold]
fn look(line: u32) {
    static TIMER: LazyLock<Option<Thread>> = LazyLock::new(start_timer);
    SEEN.set(PERIODS.load(Relaxed));
    TIMER.iter().for_each(Thread::unpark);
    let Some(budget) = limits().budget.filter(|_| is_guarded()) else {
        return;
    };
    LOOKS.set(LOOKS.get().saturating_add(1));
    let resident = || memory::resident().unwrap_or(0);
    let spent = match LOOKS.get() {
        0 | 1 => None,
        2 => return BASELINE.set(resident()),
        looks => (budget.spent_time().filter(|_| looks >= GRACE))
            .or_else(|| budget.spent_memory(resident().saturating_sub(BASELINE.get()))),
    };
    if let Some(spent) = spent {
        let line = (line > 0).then_some(line);
        stop_at(Runaway::Budget { spent, line });
    }
}

fn start_timer() -> Option<Thread> {
    let timer = thread::Builder::new().name("spec timer".to_owned());
    let timer = timer.spawn(|| {
        loop {
            thread::park();
            thread::sleep(PERIOD);
            PERIODS.fetch_add(1, Relaxed);
        }
    });
    Some(timer.ok()?.thread().clone())
}
