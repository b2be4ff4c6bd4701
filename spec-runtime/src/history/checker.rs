//! The options of a check, and running it.

use std::fmt::{self, Debug, Formatter};
use std::time::Duration;

use super::allowance::{Allowance, default_limits, limit_setters};
use super::report::Entry;
use super::search::{Condition, Decision, Search, Strategies, Stuck};
use super::{History, HistoryReport, HistoryVerdict, Object, Rejection, keys, orders, shrink};
use crate::Limit;
use crate::control::Limits;
use crate::text::Debugged;

/// How many operations of the longest order, and of the cut-down history, a report describes.
const ORDER_SHOWN: usize = 5;
const CORE_SHOWN: usize = 24;

/// Checks a [`History`] against an [`Object`]. [`History::checker`] makes one.
#[must_use = "a checker does nothing until it is run"]
pub struct HistoryChecker<'a, O: Object> {
    search: Search<'a, O>,
    threads: usize,
    limits: Limits,
    shrink: bool,
}

impl<'a, O: Object> HistoryChecker<'a, O> {
    pub(super) fn new(history: &'a History<O::Op, O::Ret>, object: &'a O) -> Self {
        let search = Search {
            history,
            object,
            condition: Condition::Linearizable,
            strategies: Strategies::ALL,
        };
        Self {
            search,
            threads: 0,
            limits: default_limits(),
            shrink: true,
        }
    }

    /// Whether to check sequential consistency, in place of linearizability.
    pub fn sequential(mut self, sequential: bool) -> Self {
        self.search.condition = if sequential {
            Condition::Sequential
        } else {
            Condition::Linearizable
        };
        self
    }

    /// How many [keys](Object::key) to check at a time; 0, the default, is one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    limit_setters!();

    /// Whether to cut a rejected history down, which often takes longer than the verdict. On by
    /// default.
    pub fn shrink(mut self, shrink: bool) -> Self {
        self.shrink = shrink;
        self
    }

    /// Looks for a valid order. A limit that is hit once a rejection is proved leaves the verdict,
    /// and shortens only its explanation.
    pub fn run(&self) -> HistoryReport {
        let (mut report, elapsed) = self.within_limits(|it| (self.run_within(it), it.elapsed()));
        report.elapsed = elapsed;
        report
    }

    fn within_limits<T>(&self, work: impl FnOnce(Allowance<'_>) -> T) -> T {
        let budget = self.limits.start();
        budget.enter(|| work(Allowance::whole(&budget)))
    }

    fn run_within(&self, allowance: Allowance<'_>) -> HistoryReport {
        let parts = keys::split(&self.search);
        let (outcome, part) = keys::decide(&self.search, &parts, self.threads, allowance);
        let history = self.search.history;
        let mut report = HistoryReport {
            verdict: verdict_of(&outcome),
            is_sequential: self.search.condition == Condition::Sequential,
            file: history.source.as_ref().map(|source| source.file.clone()),
            operations: history.operations.len(),
            events: history.source.as_ref().map_or(0, |source| source.records),
            keys: parts.count(part),
            is_vacuous: history.operations.iter().all(|it| it.end.is_none()),
            elapsed: Duration::ZERO,
            witness: None,
            rejection: None,
            stopped_at: None,
            window: Default::default(),
        };
        match outcome {
            Decision::Accepted(order) => report.witness = Some(order),
            Decision::Rejected(stuck) => {
                report.rejection = Some(self.explain(stuck, part, allowance))
            }
            Decision::Stopped(_, overdue) => report.stopped_at = overdue.map(|op| self.entry(op)),
            Decision::Undecided => {}
        }
        let entry = |index| self.entry(index);
        report.window = super::window::Window::new(&history.operations, &report, part, entry);
        report
    }

    /// Every valid order of a small history, as indices of its [operations](History::operations).
    /// An order has all those that returned, and any of the indeterminate ones.
    ///
    /// # Errors
    ///
    /// The limit that was hit.
    pub fn orders(&self) -> Result<Vec<Vec<usize>>, Limit> {
        let (mut all, mut bytes) = (Vec::new(), 0);
        let keep = |order: &[usize]| {
            all.push(order.to_vec());
            bytes += size_of_val(order) + size_of::<Vec<usize>>();
            bytes
        };
        self.within_limits(|allowance| orders::visit(&self.search, allowance, keep))?;
        Ok(all)
    }

    /// How many [`orders`](Self::orders) there are. It takes as long, but doesn't keep them.
    ///
    /// # Errors
    ///
    /// The limit that was hit.
    pub fn count_orders(&self) -> Result<u64, Limit> {
        let mut count = 0;
        let tally = |_: &[usize]| {
            count += 1;
            0
        };
        self.within_limits(|allowance| orders::visit(&self.search, allowance, tally))?;
        Ok(count)
    }

    pub(crate) fn verdict(&self) -> HistoryVerdict {
        let parts = keys::split(&self.search);
        let (decision, _) =
            self.within_limits(|it| keys::decide(&self.search, &parts, self.threads, it));
        verdict_of(&decision)
    }

    fn explain(
        &self,
        stuck: Stuck<O::State>,
        part: &[usize],
        allowance: Allowance<'_>,
    ) -> Rejection {
        let core = match self.shrink {
            true => shrink::shrink(&self.search, part, &stuck, allowance),
            false => shrink::Core::uncut(&self.search, part, stuck.culprit),
        };
        let entries = |ops: &[usize]| ops.iter().map(|op| self.entry(*op)).collect();
        Rejection {
            culprit: self.entry(stuck.culprit),
            state: Debugged(&stuck.state).to_string(),
            is_longest: stuck.is_longest,
            order_end: entries(&stuck.order[stuck.order.len().saturating_sub(ORDER_SHOWN)..]),
            timeline: entries(&core.excerpt(stuck.culprit, CORE_SHOWN)),
            order: stuck.order,
            core: core.ops,
            other_start: None,
        }
    }

    fn entry(&self, index: usize) -> Entry {
        let history = self.search.history;
        let op = &history.operations[index].op;
        Entry {
            has_no_result: self.search.object.has_no_result(op),
            ..history.entry(index, Debugged(op).to_string(), |ret| {
                Debugged(ret).to_string()
            })
        }
    }
}

fn verdict_of<S>(outcome: &Decision<S>) -> HistoryVerdict {
    match outcome {
        Decision::Accepted(_) => HistoryVerdict::Accepted,
        Decision::Rejected(_) => HistoryVerdict::Rejected,
        Decision::Stopped(limit, _) => HistoryVerdict::Incomplete(limit.clone()),
        Decision::Undecided => HistoryVerdict::Incomplete(Limit::Interrupted),
    }
}

impl<O: Object> Debug for HistoryChecker<'_, O> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("HistoryChecker")
            .field("condition", &self.search.condition)
            .finish_non_exhaustive()
    }
}
