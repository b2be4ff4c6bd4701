//! The options of a check of transactions, and running it.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::io::Read;
use std::path::Path;

use super::audit::Audit;
use super::decide::{Finding, Verdicts, failed_audit};
use super::numbered::{MAX_SIZE, Numbered, Outcome, Record, Unfit};
use super::proof::Site;
use super::{Isolation, MicroOp, Transactions, TxnHistory};
use crate::control::Limits;
use crate::history::allowance::{Allowance, default_limits, limit_setters};
use crate::history::anomalies::{Anomaly, AnomalyReport, Example, ShownStep, Subject};
use crate::history::{History, HistoryVerdict, Operation};
use crate::log::open;
use crate::text::{Count, Debugged};
use crate::{LogError, Warning};

/// Checks transactions against a model. [`Isolation::checker`] makes one.
#[derive(Debug)]
#[must_use = "a checker does nothing until it is run"]
pub struct IsolationChecker {
    model: Isolation,
    pub(crate) limits: Limits,
}

impl Isolation {
    /// A checker for this model, to be configured and then run.
    pub fn checker(self) -> IsolationChecker {
        IsolationChecker {
            model: self,
            limits: default_limits(),
        }
    }
}

impl IsolationChecker {
    limit_setters!();

    /// Checks a file, in any of the formats of [`History::read`].
    ///
    /// # Errors
    ///
    /// If it can't be read, isn't a history of such transactions, or writes a value twice.
    pub fn read(
        &self,
        workload: Transactions,
        path: impl AsRef<Path>,
    ) -> Result<AnomalyReport, LogError> {
        let (name, file) = open(path.as_ref())?;
        self.read_from(workload, &name, file)
    }

    pub(crate) fn read_from(
        &self,
        workload: Transactions,
        name: &str,
        reader: impl Read,
    ) -> Result<AnomalyReport, LogError> {
        self.check(&workload.read(name, reader)?, Some(workload))
    }

    /// Checks a history in which each operation is a transaction. One that failed was aborted, and
    /// one that is indeterminate may have committed.
    ///
    /// # Errors
    ///
    /// If a value is written twice to one key, if there are both lists and registers, or if a
    /// transaction doesn't return one result for each read.
    pub fn run<K: Eq + Hash + Debug, V: Eq + Hash + Debug>(
        &self,
        history: &History<Vec<MicroOp<K, V>>, Vec<Vec<V>>>,
    ) -> Result<AnomalyReport, LogError> {
        self.check(history, None)
    }

    fn check<K: Eq + Hash + Debug, V: Eq + Hash + Debug>(
        &self,
        history: &TxnHistory<K, V>,
        workload: Option<Transactions>,
    ) -> Result<AnomalyReport, LogError> {
        let budget = self.limits.start();
        let allowance = Allowance::whole(&budget);
        let all = Numbered::new(history.operations.iter().map(record));
        let mut all = all.map_err(|unfit| refusal(history, unfit))?;
        // Reads alone don't show that they are of registers.
        all.has_lists &= workload != Some(Transactions::RwRegister);
        let mut verdicts = Verdicts::default();
        let mut limit = verdicts.decide(&all, self.model, allowance).err();

        // A proof that is in hand is checked even if the time is up, unless that takes a search.
        let mut is_sound = true;
        verdicts.findings.retain(|_, finding| {
            let confirmed = Audit(history).confirms(finding, allowance);
            is_sound &= confirmed != Ok(false);
            confirmed.map_err(|hit| limit = Some(hit)) == Ok(true)
        });
        let fits = |model| verdicts.fits(model).filter(|_| is_sound);
        let mut smallest = BTreeMap::<&String, &Finding>::new();
        for ((name, models), finding) in verdicts.findings.iter().filter(|_| is_sound) {
            let is_smaller = |old: &&Finding| finding.proof.size() < old.proof.size();
            if models.contains(&self.model) && smallest.get(name).is_none_or(is_smaller) {
                smallest.insert(name, finding);
            }
        }
        let mut smallest = Vec::from_iter(smallest.into_values());
        smallest.sort_by_key(|it| (it.models.first().copied(), it.proof.size()));

        let is_read = |it: &Operation<_, Vec<_>>| it.ret().is_some_and(|reads| !reads.is_empty());
        let mut report = AnomalyReport::new(history, Subject::Model(self.model));
        if report.warnings.is_empty() && !history.operations.iter().any(is_read) {
            report.warnings.push(Warning::NothingRead);
        }
        report.verdict = match fits(self.model) {
            Some(true) => HistoryVerdict::Accepted,
            Some(false) => HistoryVerdict::Rejected,
            None => HistoryVerdict::Incomplete(
                limit
                    .filter(|_| is_sound)
                    .unwrap_or_else(|| failed_audit("an example of an anomaly")),
            ),
        };
        report.models = Vec::from(Isolation::ALL.map(|model| (model, fits(model))));
        report.anomalies = Vec::from_iter(
            smallest
                .into_iter()
                .map(|it| anomaly(history, it, all.has_lists)),
        );
        report.elapsed = budget.elapsed();
        Ok(report)
    }
}

pub(super) fn record<K, V>(
    operation: &Operation<Vec<MicroOp<K, V>>, Vec<Vec<V>>>,
) -> Record<'_, K, V> {
    Record {
        client: operation.client,
        call: operation.call,
        end: operation.end_time(),
        outcome: match operation.end {
            Some(_) => Outcome::Committed,
            None if operation.failed => Outcome::Aborted,
            None => Outcome::Unknown,
        },
        steps: &operation.op,
        results: operation.ret().map(Vec::as_slice),
    }
}

fn refusal<K: Debug, V: Debug>(history: &TxnHistory<K, V>, unfit: Unfit) -> LogError {
    let (txn, message) = match unfit {
        Unfit::Repeated(first, second) => {
            let step = &history.operations[second.txn].op[second.step];
            let value = step
                .written()
                .map(|it| Debugged(it).to_string())
                .unwrap_or_default();
            let message = format!(
                "{value} is written to key {} again, as at {}; a key's values must be distinct, \
                 so that a read tells who wrote it",
                Debugged(step.key()),
                history.place(first.txn)
            );
            (second.txn, message)
        }
        Unfit::Mixed(txn) => (txn, "the history has both appends and writes".to_owned()),
        Unfit::Results(txn) => {
            let message = "a transaction must return a result for each read, and a register has at most one value";
            (txn, message.to_owned())
        }
        Unfit::TooLong(txn) => {
            let most = Count(MAX_SIZE as u64);
            (
                txn,
                format!("the history has more than {most} steps and values read"),
            )
        }
    };
    history.place(txn).invalid(message)
}

fn anomaly<K: Eq + Debug, V: Eq + Debug>(
    history: &TxnHistory<K, V>,
    finding: &Finding,
    has_lists: bool,
) -> Anomaly {
    let mut txns = finding.proof.txns();
    txns.extend(finding.commits.iter().map(|(_, read)| read.txn));
    txns.sort_unstable();
    txns.dedup();
    let text = |value: &V| Debugged(value).to_string();
    let mut steps = BTreeMap::new();
    let mut entry = |txn: usize| {
        let operation = &history.operations[txn];
        let mut results = operation.ret().into_iter().flatten();
        let mut words = Vec::new();
        for (index, step) in operation.op.iter().enumerate() {
            let shown = ShownStep {
                is_list: has_lists,
                is_write: step.written().is_some(),
                key: Debugged(step.key()).to_string(),
                values: match step.written() {
                    Some(value) => Some(vec![text(value)]),
                    None => results.next().map(|seen| seen.iter().map(text).collect()),
                },
            };
            words.push(shown.to_string());
            steps.insert(Site::new(txn, index), shown);
        }
        history.entry(txn, words.join(" "), |_| "()".to_owned())
    };
    Anomaly {
        name: finding.proof.name(),
        operations: txns.into_iter().map(&mut entry).collect(),
        example: Example::Transactions {
            proof: finding.proof.clone(),
            commits: finding.commits.clone(),
            steps,
        },
    }
}
