//! The options of a check, and running it.

use std::fmt::{self, Debug, Formatter};
use std::sync::LazyLock;
use std::time::Duration;

use super::report::Entry;
use super::search::{Budget, Condition, Entrants, Outcome, Search, Stuck};
use super::{History, HistoryReport, HistoryVerdict, Object, Rejection, keys, orders, shrink};
use crate::Limit;
use crate::control::memory;

/// How many operations of the longest order, and of the cut-down history, a report describes.
const ORDER_SHOWN: usize = 5;
const CORE_SHOWN: usize = 24;

/// The system is asked only once, since a spec may check a small history in every state.
static DEFAULT_MEMORY: LazyLock<u64> = LazyLock::new(|| memory::free().min(2 << 30));

/// Checks a [`History`] against an [`Object`]. [`History::checker`] makes one.
#[must_use = "a checker does nothing until it is run"]
pub struct HistoryChecker<'a, O: Object> {
    search: Search<'a, O>,
    threads: usize,
    time: Option<Duration>,
    memory: u64,
    shrink: bool,
}

impl<'a, O: Object> HistoryChecker<'a, O> {
    pub(super) fn new(history: &'a History<O::Op, O::Ret>, object: &'a O) -> Self {
        let search = Search {
            history,
            object,
            condition: Condition::Linearizable,
            entrants: Entrants::ALL,
        };
        Self {
            search,
            threads: 0,
            time: None,
            memory: *DEFAULT_MEMORY,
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

    /// Stops after this long. There is no limit by default.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Stops before it needs more bytes than this, beside the history itself. The default is
    /// 2 GiB, or what is free if that is less.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.memory = memory::within_hard_limits(bytes, 0);
        self
    }

    /// Whether to cut a rejected history down, which often takes longer than the verdict. On by
    /// default.
    pub fn shrink(mut self, shrink: bool) -> Self {
        self.shrink = shrink;
        self
    }

    /// Looks for a valid order. A limit that is hit once a rejection is proved leaves the verdict,
    /// and shortens only its explanation.
    pub fn run(&self) -> HistoryReport {
        let (budget, parts) = (self.budget(), keys::split(&self.search));
        let (outcome, part) = keys::decide(&self.search, &parts, self.threads, budget);
        let history = self.search.history;
        let mut report = HistoryReport {
            verdict: verdict_of(&outcome),
            is_sequential: self.search.condition == Condition::Sequential,
            file: history.source.as_ref().map(|source| source.file.clone()),
            operations: history.operations.len(),
            events: history.source.as_ref().map_or(0, |source| source.records),
            keys: parts.count(part),
            is_vacuous: history.operations.iter().all(|it| it.end.is_none()),
            witness: None,
            rejection: None,
            #[cfg(feature = "html")]
            window: Default::default(),
        };
        match outcome {
            Outcome::Accepted(order) => report.witness = Some(order),
            Outcome::Rejected(stuck) => report.rejection = Some(self.explain(stuck, part, budget)),
            Outcome::Stopped(_) | Outcome::Undecided => {}
        }
        #[cfg(feature = "html")]
        {
            let entry = |index| self.entry(index);
            report.window = super::window::Window::new(&history.operations, &report, part, entry);
        }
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
        orders::visit(&self.search, self.budget(), |order| {
            all.push(order.to_vec());
            bytes += size_of_val(order) + size_of::<Vec<usize>>();
            bytes
        })?;
        Ok(all)
    }

    /// How many [`orders`](Self::orders) there are. It takes as long, but doesn't keep them.
    ///
    /// # Errors
    ///
    /// The limit that was hit.
    pub fn count_orders(&self) -> Result<u64, Limit> {
        let mut count = 0;
        orders::visit(&self.search, self.budget(), |_| {
            count += 1;
            0
        })?;
        Ok(count)
    }

    pub(crate) fn verdict(&self) -> HistoryVerdict {
        let parts = keys::split(&self.search);
        verdict_of(&keys::decide(&self.search, &parts, self.threads, self.budget()).0)
    }

    fn budget(&self) -> Budget {
        Budget::starting_now(self.time, self.memory)
    }

    fn explain(&self, stuck: Stuck<O::State>, part: &[usize], budget: Budget) -> Rejection {
        let core = match self.shrink {
            true => shrink::shrink(&self.search, part, &stuck, budget),
            false => shrink::Core::uncut(&self.search, part, stuck.culprit),
        };
        let entries = |ops: &[usize]| ops.iter().map(|op| self.entry(*op)).collect();
        Rejection {
            culprit: self.entry(stuck.culprit),
            state: format!("{:?}", stuck.state),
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
        let operation = &history.operations[index];
        let lines = |index: usize| history.source.as_ref()?.lines.get(index).copied();
        let line = |index| lines(index).map(|(call, _)| call);
        Entry {
            index,
            client: operation.client,
            op: format!("{:?}", operation.op),
            call: operation.call,
            end: operation
                .end
                .as_ref()
                .map(|(end, ret)| (*end, format!("{ret:?}"))),
            lines: lines(index),
            shares_line: [index.wrapping_sub(1), index + 1]
                .map(line)
                .contains(&line(index)),
        }
    }
}

fn verdict_of<S>(outcome: &Outcome<S>) -> HistoryVerdict {
    match outcome {
        Outcome::Accepted(_) => HistoryVerdict::Accepted,
        Outcome::Rejected(_) => HistoryVerdict::Rejected,
        Outcome::Stopped(limit) => HistoryVerdict::Incomplete(limit.clone()),
        Outcome::Undecided => HistoryVerdict::Incomplete(Limit::Interrupted),
    }
}

impl<O: Object> Debug for HistoryChecker<'_, O> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("HistoryChecker")
            .field("condition", &self.search.condition)
            .finish_non_exhaustive()
    }
}
