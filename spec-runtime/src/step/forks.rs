//! The points of choice along one path of a step, counted through in depth-first order.

use std::cell::{Cell, RefCell};

use super::fault::{Fault, Runaway, limits, raise};

/// Each run repeats the choices before the last, so a longer path would take quadratic time.
const MAX_FORKS: usize = 10_000;

/// Nearly every path has no more than this many, and so needs no allocation.
const NEAR: usize = 8;

#[derive(Default)]
struct Fork {
    taken: Cell<u32>,
    count: Cell<u32>,
    line: Cell<u32>,
}

impl Fork {
    #[inline(always)]
    fn open(&self, count: u32, line: u32) {
        self.taken.set(0);
        self.count.set(count);
        self.line.set(line);
    }

    #[inline(always)]
    fn replay(&self, line: u32) -> usize {
        if self.line.get() != line {
            nondeterministic();
        }
        self.taken.get() as usize
    }
}

pub(super) struct Forks {
    /// How many this run has passed.
    passed: Cell<usize>,
    /// How many the path has, as far as earlier runs know it.
    known: Cell<usize>,
    near: [Fork; NEAR],
    far: RefCell<Vec<Fork>>,
    /// How many paths of this step have been run.
    runs: u64,
    max_runs: u64,
}

impl Default for Forks {
    fn default() -> Self {
        Self {
            passed: Cell::new(0),
            known: Cell::new(0),
            near: Default::default(),
            far: RefCell::default(),
            runs: 0,
            max_runs: limits().paths,
        }
    }
}

impl Forks {
    /// The position of the next fork along the path.
    #[inline(always)]
    pub(super) fn position(&self) -> usize {
        self.passed.get()
    }

    /// Whether the next fork was already reached by an earlier run.
    #[inline(always)]
    pub(super) fn is_replaying(&self) -> bool {
        self.passed.get() < self.known.get()
    }

    /// Passes a new fork, and takes the first of its `count` ways.
    #[inline(always)]
    pub(super) fn open(&self, count: u32, line: u32) {
        let position = self.passed.get();
        if position < NEAR {
            self.near[position].open(count, line);
        } else {
            self.open_far(position, count, line);
        }
        self.passed.set(position + 1);
        self.known.set(position + 1);
    }

    #[cold]
    fn open_far(&self, position: usize, count: u32, line: u32) {
        if position == MAX_FORKS {
            let limit = MAX_FORKS as u64;
            raise(Fault::Runaway(Runaway::ChoicesOnPath { limit, line }));
        }
        let mut far = self.far.borrow_mut();
        far.resize_with(position - NEAR + 1, Fork::default);
        far[position - NEAR].open(count, line);
    }

    /// Passes a known fork, which must be at the same line as before, and gives the way to take.
    #[inline(always)]
    pub(super) fn replay(&self, line: u32) -> usize {
        let position = self.passed.replace(self.passed.get() + 1);
        if position < NEAR {
            self.near[position].replay(line)
        } else {
            self.replay_far(position, line)
        }
    }

    #[cold]
    fn replay_far(&self, position: usize, line: u32) -> usize {
        self.far.borrow()[position - NEAR].replay(line)
    }

    /// Moves on to the step's next path, if it has one; otherwise is ready for another step.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> bool {
        match (self.known.get(), self.passed.get()) {
            (0, _) => false,
            (1, 1) => self.turn(1) || self.finish(),
            _ => self.backtrack(),
        }
    }

    #[inline(never)]
    fn backtrack(&mut self) -> bool {
        if self.passed.get() != self.known.get() {
            nondeterministic();
        }
        (1..self.known.get() + 1)
            .rev()
            .any(|known| self.turn(known))
            || self.finish()
    }

    /// Keeps this many forks, and takes the last one's next way, if it has one.
    #[inline(always)]
    fn turn(&mut self, known: usize) -> bool {
        let fork = if known <= NEAR {
            &self.near[known - 1]
        } else {
            &self.far.get_mut()[known - 1 - NEAR]
        };
        fork.taken.set(fork.taken.get() + 1);
        if fork.taken.get() == fork.count.get() {
            return false;
        }
        self.runs += 1;
        if self.runs >= self.max_runs {
            too_many_paths(self.max_runs, fork.line.get());
        }
        self.passed.set(0);
        self.known.set(known);
        true
    }

    #[inline(always)]
    fn finish(&mut self) -> bool {
        self.reset();
        false
    }

    /// Gives up the remaining paths of a step.
    #[inline(always)]
    pub(super) fn reset(&mut self) {
        self.passed.set(0);
        self.known.set(0);
        self.runs = 0;
    }
}

#[cold]
pub(super) fn nondeterministic() -> ! {
    raise(Fault::Nondeterministic)
}

#[cold]
pub(super) fn too_many_paths(limit: u64, line: u32) -> ! {
    raise(Fault::Runaway(Runaway::Paths { limit, line }))
}
