//! The alternatives that a search has yet to try, and which of them comes next.
//!
//! They form a stack, so the search is depth-first. But one alternative may be endless, as hidden
//! steps can be, or vast, as the orders of unrelated events are, while the wrong turn was taken
//! just before it. So the search works within a *reach* of the furthest event that it has got to,
//! sets aside what is beyond that, and doubles the reach when nothing within it is left.

use std::collections::VecDeque;

use crate::matching::{Point, Trail};
use crate::validate::cut::Cut;

const FIRST_REACH: usize = 2;

/// How many turns a task gets for each event of reach.
const TURNS_PER_REACH: usize = 16;

pub(super) struct Task {
    pub(super) cut: Cut,
    /// The event that the task is to explain, or to take hidden steps before.
    pub(super) event: usize,
    pub(super) turns: usize,
    pub(super) work: Work,
}

pub(super) enum Work {
    /// Run the mapping from this point, with the choices of the trail.
    Map(Point, Trail),
    /// Continue from each of these points, and from those that hidden steps reach, nearest first.
    Spread {
        untried: VecDeque<Point>,
        unexpanded: VecDeque<Point>,
    },
}

pub(super) struct Agenda {
    stack: Vec<Task>,
    aside: Vec<Task>,
    reach: usize,
}

impl Agenda {
    pub(super) fn new() -> Self {
        Self {
            stack: Vec::new(),
            aside: Vec::new(),
            reach: FIRST_REACH,
        }
    }

    pub(super) fn push(&mut self, cut: Cut, event: usize, turns: usize, work: Work) {
        self.stack.push(Task {
            cut,
            event,
            turns,
            work,
        });
    }

    pub(super) fn pop(&mut self, furthest: usize) -> Option<Task> {
        while !(self.stack.is_empty() && self.aside.is_empty()) {
            let reach = self.reach;
            let Some(task) = self.stack.pop_if(|task| furthest - task.cut.first <= reach) else {
                self.set_reach(reach.saturating_mul(2));
                continue;
            };
            if task
                .event
                .saturating_sub(furthest)
                .max(task.turns / TURNS_PER_REACH)
                <= reach
            {
                return Some(task);
            }
            self.aside.push(task);
        }
        None
    }

    /// Resets the reach, once the search has got to a new furthest event.
    pub(super) fn refocus(&mut self) {
        self.set_reach(FIRST_REACH);
    }

    fn set_reach(&mut self, reach: usize) {
        self.reach = reach;
        self.stack.extend(self.aside.drain(..).rev());
    }
}
