//! Jepsen's checks that aren't of linearizability. Each takes one pass, and no search.

mod bank;
mod breach;
mod calls;
mod counter;
mod deliveries;
mod set;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::time::Instant;

use super::anomalies::{AnomalyReport, Subject};
use super::{History, HistoryVerdict};
use crate::log::open;
use crate::{Limit, LogError};
pub(crate) use breach::{Absence, Breach};
use breach::{Findings, anomaly};

/// A kind of test, with what its histories must satisfy.
///
/// ```no_run
/// use spec_runtime::history::Workload;
///
/// let checker = Workload::Set.checker().operation("insert", "add");
/// checker.read("history.json")?.assert_accepted();
/// # Ok::<(), spec_runtime::LogError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Workload {
    /// What `add` acknowledges is in the last `read`, and no read has anything else.
    Set,
    /// Each `read` is within what the calls of `add` so far can sum to.
    Counter,
    /// No two calls of `generate` return the same.
    UniqueIds,
    /// Each `read` of the balances has the same total, whatever `transfer` does.
    Bank,
    /// What `enqueue` acknowledges comes out of `dequeue` or `drain`, and nothing else does.
    TotalQueue,
}

impl Workload {
    /// A checker for this workload, to be configured and then given a file.
    pub fn checker(self) -> WorkloadChecker {
        WorkloadChecker {
            workload: self,
            names: BTreeMap::new(),
            is_strict: false,
            bank: bank::Rules::default(),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Set => "set",
            Self::Counter => "counter",
            Self::UniqueIds => "unique-ids",
            Self::Bank => "bank",
            Self::TotalQueue => "total-queue",
        }
    }

    fn operations(self) -> &'static [&'static str] {
        match self {
            Self::Set => &["add", "broadcast", "read"],
            Self::Counter => &["add", "increment", "read"],
            Self::UniqueIds => &["generate"],
            Self::Bank => &["transfer", "read"],
            Self::TotalQueue => &["enqueue", "dequeue", "drain"],
        }
    }
}

/// Checks files against a [`Workload`]. [`Workload::checker`] makes one.
#[derive(Clone, Debug)]
#[must_use = "a checker does nothing until it is given a file"]
pub struct WorkloadChecker {
    workload: Workload,
    names: BTreeMap<String, String>,
    is_strict: bool,
    bank: bank::Rules,
}

impl WorkloadChecker {
    /// Takes the file's operation `name` as one of the workload's own, or ignores it as `"skip"`.
    pub fn operation(mut self, name: impl Into<String>, meaning: impl Into<String>) -> Self {
        self.names.insert(name.into(), meaning.into());
        self
    }

    /// Whether to reject a set's stale reads, and duplicates in a set or from a queue. By default
    /// they are only counted.
    pub fn strict(mut self, strict: bool) -> Self {
        self.is_strict = strict;
        self
    }

    /// What a bank's balances must sum to. By default it is the commonest sum among the reads.
    pub fn total(mut self, total: i64) -> Self {
        self.bank.total = Some(total);
        self
    }

    /// The only accounts that a bank has. By default it may have any.
    pub fn accounts(mut self, accounts: impl IntoIterator<Item: ToString>) -> Self {
        self.bank.accounts = Some(accounts.into_iter().map(|it| it.to_string()).collect());
        self
    }

    /// Whether a bank's balances may be negative. By default they may not.
    pub fn negative_balances(mut self, allowed: bool) -> Self {
        self.bank.may_be_negative = allowed;
        self
    }

    /// Checks a file, in any of the formats of [`History::read`].
    ///
    /// # Errors
    ///
    /// If it can't be read, or has an operation or a value that the workload doesn't.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<AnomalyReport, LogError> {
        let (name, file) = open(path.as_ref())?;
        self.read_from(&name, file)
    }

    /// As [`read`](Self::read), from any source. Reports and errors give `name` as the file.
    pub fn read_from(&self, name: &str, reader: impl Read) -> Result<AnomalyReport, LogError> {
        let history = History::from_reader(
            name,
            reader,
            |it| self.call(it),
            |op, it| self.reply(op, it),
        )?;
        let start = Instant::now();
        let operations = &history.operations;
        let mut findings = Findings::default();
        match self.workload {
            Workload::Set => set::check(operations, &mut findings),
            Workload::Counter => counter::check(operations, &mut findings),
            Workload::UniqueIds => deliveries::check_ids(operations, &mut findings),
            Workload::Bank => self.bank.check(operations, &mut findings),
            Workload::TotalQueue => deliveries::check_queue(operations, &mut findings),
        }
        let mut report = AnomalyReport::new(&history, Subject::Workload(self.workload));
        for (name, (count, breach)) in findings.breaches {
            findings.counts.push((name, count));
            let is_minor = matches!(breach, Breach::Stale(_) | Breach::Duplicated { .. });
            if self.is_strict || !is_minor || self.workload == Workload::UniqueIds {
                report.anomalies.push(anomaly(&history, breach));
            }
        }
        report.verdict = match findings.gap {
            _ if !report.anomalies.is_empty() => HistoryVerdict::Rejected,
            Some(gap) if report.warnings.is_empty() => {
                HistoryVerdict::Incomplete(Limit::Untested(gap.to_owned()))
            }
            _ => HistoryVerdict::Accepted,
        };
        (report.counts, report.elapsed) = (findings.counts, start.elapsed());
        Ok(report)
    }
}
