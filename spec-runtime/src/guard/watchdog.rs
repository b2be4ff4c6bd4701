//! Enforces a run's time limit, memory limit and cancellation inside a long step.
//!
//! Generated code calls [`tick`] wherever it can repeat. That only compares two numbers, since
//! reading the clock would cost more than most turns of a loop. One thread changes the shared
//! number every few milliseconds, and sleeps while no spec code runs.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Thread};
use std::time::Duration;

use super::fault::{Runaway, is_guarded, stop_at};
use crate::control::{Budget, Limit, current_budget, memory};

const PERIOD: Duration = Duration::from_millis(10);

/// The time limit can't stop a step until the step has run for this many periods. So an ordinary
/// step always ends by itself, even if its thread was kept waiting.
const GRACE: u32 = 4;

/// A step may use this much memory whatever the user's limit. Only the whole process's memory can
/// be measured, and other tests in the process allocate too.
const LEAST_MEMORY: u64 = 128 << 20;

/// Fails if a step that has taken this many bytes must stop. Whatever the budget, it is stopped
/// before it exhausts the machine.
fn check_memory(budget: &Budget, taken: u64) -> Result<(), Limit> {
    // A buffer that grows is doubled while the old one is still there, so it needs a margin.
    let safe = taken.saturating_add(memory::free()) / 5;
    let asked = budget.limits.memory.filter(|_| !budget.limits.may_spill);
    match asked.map_or(safe, |asked| asked.min(safe)) {
        limit if taken > limit.max(LEAST_MEMORY.min(safe)) => Err(Limit::Memory(limit)),
        _ => Ok(()),
    }
}

static PERIODS: AtomicU32 = AtomicU32::new(1);

thread_local! {
    /// The value of `PERIODS` when this thread last called `look`.
    static SEEN: Cell<u32> = const { Cell::new(0) };
    /// How many times the current step has been checked against the budget.
    static LOOKS: Cell<u32> = const { Cell::new(0) };
    /// The process's memory when the current step was first seen to take long.
    static BASELINE: Cell<u64> = const { Cell::new(0) };
}

/// Starts timing a new step.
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
    let Some(budget) = current_budget().filter(|_| is_guarded()) else {
        return;
    };
    LOOKS.set(LOOKS.get().saturating_add(1));
    let resident = || memory::resident().unwrap_or(0);
    let time = match LOOKS.get() {
        0 | 1 => return,
        2 => return BASELINE.set(resident()),
        GRACE.. => budget.check(),
        _ => Ok(()),
    };
    let memory = |()| check_memory(&budget, resident().saturating_sub(BASELINE.get()));
    if let Err(limit) = time.and_then(memory) {
        if line > 0 {
            budget.stopped_at.get_or_init(|| line);
        }
        stop_at(Runaway::Budget(limit));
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
