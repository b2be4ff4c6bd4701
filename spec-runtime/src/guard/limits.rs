//! The bounds on the work within one step, and the counters that generated code keeps for them.

use std::cell::Cell;

use super::fault::{Runaway, stop_at};
use super::watchdog::tick;
pub(crate) use crate::control::{StepLimits, limits, with_limits};

const MAX_RECURSION: u64 = 1_000;

/// The bytes of stack reserved for the calls between two spec functions, and for unwinding.
const STACK_RESERVE: usize = 256 << 10;

thread_local! {
    static RECURSION: Cell<u64> = const { Cell::new(0) };
    /// The address below which the stack is nearly full. It is found at the first call.
    static STACK_FLOOR: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Counts the turns of the loops in one piece of spec code.
#[derive(Debug, Default)]
pub struct Turns(Cell<u64>);

impl Turns {
    /// A counter at zero.
    #[inline(always)]
    pub const fn new() -> Self {
        Self(Cell::new(0))
    }

    /// Counts a turn of the loop at `line`.
    #[inline]
    pub fn turn(&self, line: u32) {
        tick(line);
        self.0.set(self.0.get() + 1);
        let limit = limits().loop_turns;
        if self.0.get() > limit {
            stop_at(Runaway::LoopTurns { limit, line });
        }
    }
}

/// Enters the function at `line`, which may recurse. A stack overflow can't be caught.
#[inline]
pub fn descend(line: u32) {
    tick(line);
    let local = 0_u8;
    let here = (&raw const local).addr();
    if here < STACK_FLOOR.get() {
        check_stack(here, line);
    }
}

#[cold]
fn check_stack(here: usize, line: u32) {
    let Some(left) = stacker::remaining_stack() else {
        return STACK_FLOOR.set(0);
    };
    if STACK_FLOOR.get() == usize::MAX {
        // A thread with a small stack reserves only a quarter of it.
        STACK_FLOOR.set(here.saturating_sub(left) + STACK_RESERVE.min(left / 4));
    } else if left < STACK_RESERVE {
        stop_at(Runaway::Stack { line });
    }
}

/// Counts one level of recursion for as long as a call to a recursive `fn` lasts.
#[derive(Debug)]
pub struct Recursion(());

impl Recursion {
    /// Enters the `fn` declared at `line`.
    #[inline]
    pub fn enter(line: u32) -> Self {
        descend(line);
        if RECURSION.get() >= MAX_RECURSION {
            let limit = MAX_RECURSION;
            stop_at(Runaway::Recursion { limit, line });
        }
        RECURSION.set(RECURSION.get() + 1);
        Self(())
    }
}

impl Drop for Recursion {
    #[inline]
    fn drop(&mut self) {
        RECURSION.set(RECURSION.get() - 1);
    }
}
