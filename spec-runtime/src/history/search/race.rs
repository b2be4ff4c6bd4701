//! Searches that take turns, and what may be concluded from each.

use std::collections::VecDeque;

use super::plan::Plan;
use super::walk::{Progress, Style, Walk};
use super::{Allowance, Condition, Decision, Stuck};
use crate::Limit;
use crate::history::Object;

pub(super) struct Race<'a, O: Object> {
    pub(super) plan: &'a Plan,
    /// The index in the history of each of the plan's operations.
    pub(super) ops: &'a [usize],
    pub(super) walks: VecDeque<Walk<'a, O>>,
    /// An operation whose return no order explains together with all earlier returns. Once it is
    /// set, the verdict is known, and the race goes on only to find how far an order gets.
    pub(super) refuted: Option<u32>,
    /// The furthest time that any retired walk reached, with that walk's order and state.
    pub(super) best: (usize, Vec<u32>, O::State),
}

impl<'a, O: Object> Race<'a, O> {
    pub(super) fn run(
        mut self,
        allowance: Allowance<'a>,
        work: &mut u64,
    ) -> Result<Decision<O::State>, Limit> {
        let turn = 2_000 + 50 * self.ops.len() as u64;
        let mut work_to_locate = 10_000_000 + 100 * turn;
        let mut limit = None;
        while *work > 0 && work_to_locate > 0 {
            let Some(mut walk) = self.walks.pop_front() else {
                break;
            };
            let horizon = self
                .refuted
                .map_or(usize::MAX, |op| self.plan.shape(op).end);
            let goal = walk
                .plan
                .returns
                .partition_point(|op| walk.plan.shape(*op).end < horizon);
            let others = self.walks.iter().map(Walk::bytes).sum();
            let before = walk.work();
            let progress = walk.run(turn.min(*work), goal as u32, allowance.less(others));
            let done = walk.work() - before;
            *work = work.saturating_sub(done);
            if self.refuted.is_some() {
                work_to_locate = work_to_locate.saturating_sub(done);
            }

            let is_exact = std::ptr::eq(walk.plan, self.plan);
            match (progress, walk.style) {
                (Ok(Progress::Paused), _) => self.walks.push_back(walk),
                (Ok(Progress::Arrived), Style::Relaxed) => {}
                (Ok(Progress::Exhausted), Style::Relaxed) => {
                    self.refuted = Some(self.plan.returns[walk.position() as usize]);
                }
                (Ok(Progress::Exhausted), _) if !is_exact => self.retire(walk)?,
                (Ok(progress), _) => {
                    let (order, state, overdue) = walk.furthest()?;
                    let culprit = if progress == Progress::Arrived {
                        self.refuted
                    } else {
                        overdue
                    };
                    return Ok(match culprit {
                        Some(culprit) => self.rejected(culprit, &order, state, true),
                        None => Decision::Accepted(self.in_history(&order)),
                    });
                }
                // The other walks may get by with the memory that this walk frees.
                (Err(hit), _) => {
                    limit = Some(hit);
                    self.retire(walk)?;
                }
            }
        }

        let Some(culprit) = self.refuted else {
            return Ok(match limit.filter(|_| self.walks.is_empty()) {
                Some(limit) => Decision::Stopped(limit, self.overdue()),
                None => Decision::Undecided,
            });
        };
        while let Some(walk) = self.walks.pop_front() {
            self.retire(walk)?;
        }
        Ok(self.rejected(culprit, &self.best.1, self.best.2.clone(), false))
    }

    fn retire(&mut self, mut walk: Walk<'_, O>) -> Result<(), Limit> {
        let time = walk.plan.time(walk.position());
        if walk.position() > 0 && time > self.best.0 && !matches!(walk.style, Style::Relaxed) {
            let (order, state, _) = walk.furthest()?;
            self.best = (time, order, state);
        }
        Ok(())
    }

    /// The first return that no linearization so far has explained.
    fn overdue(&self) -> Option<usize> {
        let is_linear = self.plan.condition == Condition::Linearizable;
        let mut returns = self.plan.returns.iter().filter(|_| is_linear);
        let overdue = returns.find(|op| self.plan.shape(**op).end >= self.best.0)?;
        Some(self.ops[*overdue as usize])
    }

    fn rejected(
        &self,
        culprit: u32,
        order: &[u32],
        state: O::State,
        is_longest: bool,
    ) -> Decision<O::State> {
        let culprit = self.ops[culprit as usize];
        let order = self.in_history(order);
        Decision::Rejected(Stuck {
            culprit,
            order,
            state,
            is_longest,
        })
    }

    fn in_history(&self, order: &[u32]) -> Vec<usize> {
        order.iter().map(|op| self.ops[*op as usize]).collect()
    }
}
