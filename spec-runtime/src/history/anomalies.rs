//! What a check of transactions, or of another workload, found.

use std::collections::BTreeMap;
use std::time::Duration;

use super::isolation::proof::{Proof, Site};
use super::report::Entry;
use super::workloads::Breach;
use super::{History, HistoryVerdict, Isolation, Workload};
use crate::control::warning;
use crate::{Limit, Warning};

/// The result of an [`IsolationChecker`](super::IsolationChecker) or a
/// [`WorkloadChecker`](super::WorkloadChecker). Print it for people.
#[derive(Clone, Debug)]
#[must_use = "a report does nothing until it is asserted on or printed"]
#[non_exhaustive]
pub struct AnomalyReport {
    pub(crate) verdict: HistoryVerdict,
    pub(crate) subject: Subject,
    pub(crate) file: Option<String>,
    pub(crate) operations: usize,
    pub(crate) elapsed: Duration,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) anomalies: Vec<Anomaly>,
    /// For transactions, each model with whether they fit it, if that was decided.
    pub(crate) models: Vec<(Isolation, Option<bool>)>,
    /// For another workload, how many elements or reads are of each kind.
    pub(crate) counts: Vec<(&'static str, usize)>,
}

/// What a history was checked against.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    Model(Isolation),
    Workload(Workload),
}

impl AnomalyReport {
    /// The report on a history in which nothing wrong has been found.
    pub(super) fn new<Op, Ret>(history: &History<Op, Ret>, subject: Subject) -> Self {
        let is_vacuous = history.operations.iter().all(|it| it.end.is_none());
        Self {
            verdict: HistoryVerdict::Accepted,
            subject,
            file: history.source.as_ref().map(|source| source.file.clone()),
            operations: history.operations.len(),
            elapsed: Duration::ZERO,
            warnings: Vec::from_iter(is_vacuous.then_some(Warning::NothingReturned)),
            anomalies: Vec::new(),
            models: Vec::new(),
            counts: Vec::new(),
        }
    }

    /// The verdict.
    pub fn verdict(&self) -> &HistoryVerdict {
        &self.verdict
    }

    /// If the verdict is incomplete, why.
    pub fn limit(&self) -> Option<&Limit> {
        self.verdict.limit()
    }

    /// How long the check took, without reading the history.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// If rejected, an example of each kind of anomaly that was found and isn't allowed.
    pub fn anomalies(&self) -> &[Anomaly] {
        &self.anomalies
    }

    /// Whether the transactions fit a model, which needn't be the one that was asked for. Other
    /// models get a bounded effort, so this is `None` if that wasn't enough.
    pub fn fits(&self, model: Isolation) -> Option<bool> {
        self.models.iter().find(|(it, _)| *it == model)?.1
    }

    /// Signs that less may have been checked than it seems.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Turns an acceptance that has [warnings](Self::warnings) into an incomplete run.
    pub fn deny_warnings(mut self) -> Self {
        if !self.warnings.is_empty() {
            self.verdict.withhold(Limit::Warnings);
        }
        self
    }

    /// Panics with the report, unless the history is accepted. It prints any warnings.
    #[track_caller]
    pub fn assert_accepted(&self) {
        assert!(self.verdict == HistoryVerdict::Accepted, "{self}");
        warning::print(&self.warnings);
    }

    /// Panics with the report, unless the history is rejected.
    #[track_caller]
    pub fn assert_rejected(&self) {
        assert!(self.verdict == HistoryVerdict::Rejected, "{self}");
    }
}

/// Something that a history has and mustn't, with an example.
#[derive(Clone, Debug)]
pub struct Anomaly {
    pub(crate) name: String,
    /// These are in the order of their calls.
    pub(crate) operations: Vec<Entry>,
    pub(crate) example: Example,
}

impl Anomaly {
    /// Its name, such as `G1a`, `G-single-realtime` or `lost`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The example's operations, by their index in [`History::operations`].
    pub fn operations(&self) -> impl Iterator<Item = usize> {
        self.operations.iter().map(|entry| entry.index)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Example {
    Transactions {
        proof: Proof,
        /// For each transaction of unknown outcome, a write of it and a read of that.
        commits: Vec<(Site, Site)>,
        steps: BTreeMap<Site, ShownStep>,
    },
    Workload(Breach),
}

/// A step of a transaction, as a report shows it.
#[derive(Clone, Debug)]
pub(crate) struct ShownStep {
    pub(crate) is_list: bool,
    pub(crate) is_write: bool,
    pub(crate) key: String,
    /// What was written or read, if that is known.
    pub(crate) values: Option<Vec<String>>,
}
