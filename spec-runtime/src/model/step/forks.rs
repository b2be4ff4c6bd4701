//! The points of choice along one path of a step, counted through in depth-first order.
//!
//! Most steps have one fork at most. [`Forks`] keeps the first in plain fields, and never passes a
//! reference to itself to a call that isn't inlined. So the optimiser can turn an `either` into an
//! ordinary loop.

use std::cell::{Cell, RefCell};

use crate::guard::fault::{Fault, Runaway, raise};
use crate::guard::limits::limits;
use crate::guard::watchdog::tick;

/// Each run repeats the choices before the last, so a longer path would take quadratic time.
const MAX_FORKS: usize = 10_000;

#[derive(Clone, Copy)]
struct Fork {
    taken: u32,
    count: u32,
    line: u32,
}

/// The forks after the first.
#[derive(Default)]
pub(super) struct LaterForks(RefCell<Vec<Fork>>);

pub(super) struct Forks<'a> {
    /// How many forks this run has passed.
    passed: Cell<usize>,
    /// How many of the path's forks have been met, by this run or by earlier ones.
    known: Cell<usize>,
    first: Cell<Fork>,
    later: &'a LaterForks,
    /// How many paths of this step have been run.
    runs: u64,
}

impl<'a> Forks<'a> {
    #[inline(always)]
    pub(super) fn new(later: &'a LaterForks) -> Self {
        let first = Cell::new(Fork {
            taken: 0,
            count: 0,
            line: 0,
        });
        Self {
            passed: Cell::new(0),
            known: Cell::new(0),
            first,
            later,
            runs: 0,
        }
    }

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

    /// Passes a new fork, and takes the first of its `count` branches.
    #[inline(always)]
    pub(super) fn open(&self, count: u32, line: u32) {
        let position = self.passed.get();
        let fork = Fork {
            taken: 0,
            count,
            line,
        };
        if position == 0 {
            self.first.set(fork);
        } else {
            self.later.open(position, fork);
        }
        self.passed.set(position + 1);
        self.known.set(position + 1);
    }

    /// Passes a known fork, which must be at the same line as before, and gives the branch to take.
    #[inline(always)]
    pub(super) fn replay(&self, line: u32) -> usize {
        let position = self.passed.replace(self.passed.get() + 1);
        let fork = if position == 0 {
            self.first.get()
        } else {
            self.later.0.borrow()[position - 1]
        };
        if fork.line != line {
            nondeterministic();
        }
        fork.taken as usize
    }

    /// Moves on to the step's next path, if it has one.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> bool {
        let known = self.known.get();
        if known == 0 {
            return false;
        }
        if self.passed.replace(0) != known {
            nondeterministic();
        }
        let later = if known > 1 {
            self.later.backtrack()
        } else {
            None
        };
        let (known, line) = match (later, self.first.get_mut()) {
            (Some(later), _) => later,
            (None, first) if first.taken + 1 < first.count => {
                first.taken += 1;
                (1, first.line)
            }
            (None, _) => return false,
        };
        self.known.set(known);
        self.runs += 1;
        tick(line);
        if self.runs >= limits().paths {
            too_many_paths(limits().paths, line);
        }
        true
    }
}

impl LaterForks {
    #[inline]
    fn open(&self, position: usize, fork: Fork) {
        if position == MAX_FORKS {
            let limit = MAX_FORKS as u64;
            let line = fork.line;
            raise(Fault::Runaway(Runaway::ChoicesOnPath { limit, line }));
        }
        let mut forks = self.0.borrow_mut();
        forks.truncate(position - 1);
        forks.push(fork);
    }

    /// Takes the next branch of the last fork that has one left. Returns how many forks the path is
    /// then known to have, and the line of that fork.
    fn backtrack(&self) -> Option<(usize, u32)> {
        let mut forks = self.0.borrow_mut();
        let last = forks.iter().rposition(|fork| fork.taken + 1 < fork.count)?;
        forks.truncate(last + 1);
        forks[last].taken += 1;
        Some((last + 2, forks[last].line))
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
