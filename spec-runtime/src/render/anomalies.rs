//! The report on transactions, or on another workload.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};

use super::examples::{Paragraph, paragraphs};
use super::{Text, write_lines};
use crate::history::anomalies::{Example, Subject};
use crate::history::report::Entry;
use crate::history::{Anomaly, AnomalyReport, HistoryVerdict};
use crate::text::{Commas, Count, Counted, Excerpt, Plain};

/// A proof that took a long search may have thousands of transactions and cases.
pub(super) const MAX_SHOWN: usize = 40;

impl Display for AnomalyReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl AnomalyReport {
    pub(crate) fn text(&self) -> Text {
        let name = Excerpt(self.file.as_deref().unwrap_or("the history"));
        let verdict = match self.verdict {
            HistoryVerdict::Accepted => self.verdict.to_string(),
            _ => self.verdict.to_string().to_uppercase(),
        };
        let headline = format!("{name}: {verdict}: {} ({})", self.outcome(), self.extent());
        Text::new(headline, |out| {
            write_lines(
                out,
                self.warnings.iter().map(|it| format!("  warning: {it}")),
            )?;
            write_lines(out, self.summary().iter().map(|it| format!("  {it}")))?;
            self.anomalies.iter().try_for_each(|it| explain(out, it))
        })
    }

    pub(super) fn outcome(&self) -> String {
        let names = Vec::from_iter(self.anomalies.iter().map(Anomaly::name));
        match (&self.verdict, self.subject) {
            (HistoryVerdict::Incomplete(limit), _) => limit.to_string(),
            (HistoryVerdict::Accepted, Subject::Model(model)) => model.to_string(),
            (HistoryVerdict::Accepted, Subject::Workload(it)) => {
                format!("a valid {} history", it.name())
            }
            (_, Subject::Model(model)) => format!("not {model}: {}", Commas(&names)),
            (_, Subject::Workload(it)) => {
                format!("not a valid {} history: {}", it.name(), Commas(&names))
            }
        }
    }

    pub(super) fn extent(&self) -> String {
        let noun = match self.subject {
            Subject::Model(_) => "transaction",
            Subject::Workload(_) => "operation",
        };
        Counted(self.operations as u64, noun).to_string()
    }

    /// The names of the models that have this verdict.
    pub(super) fn models_that(&self, fit: Option<bool>) -> Vec<&'static str> {
        let models = self.models.iter().filter(|(_, it)| *it == fit);
        models.map(|(model, _)| model.name()).collect()
    }

    /// The models that the history fits, or a workload's counts.
    pub(super) fn summary(&self) -> Vec<String> {
        if self.models.is_empty() {
            let count = |(name, count): &(&str, usize)| format!("{name}: {}", Count(*count as u64));
            return vec![Vec::from_iter(self.counts.iter().map(count)).join(", ")];
        }
        let lists = [
            ("fits", Some(true)),
            ("doesn't fit", Some(false)),
            ("undecided", None),
        ];
        let line = |(lead, fit)| match self.models_that(fit) {
            models if models.is_empty() => None,
            models if models.len() == self.models.len() => {
                Some(format!("{lead}: all {} models", models.len()))
            }
            models => Some(format!("{lead}: {}", Commas(&models))),
        };
        lists.into_iter().filter_map(line).collect()
    }
}

fn explain(out: &mut dyn Write, anomaly: &Anomaly) -> fmt::Result {
    writeln!(out, "\n  {}", anomaly.title())?;
    let names = anomaly.names();
    for entry in anomaly.operations.iter().take(MAX_SHOWN) {
        writeln!(
            out,
            "    {} is client {}, {entry}",
            names[&entry.index], entry.client
        )?;
    }
    if let Some(more) = more(anomaly.operations.len(), "more transaction") {
        writeln!(out, "    {more}")?;
    }
    let paragraphs = paragraphs(anomaly);
    for Paragraph {
        lead, sentences, ..
    } in paragraphs.iter().take(MAX_SHOWN)
    {
        writeln!(out, "    {}", Plain(lead))?;
        let shown = sentences.iter().take(MAX_SHOWN).cloned();
        let shown = shown.chain(more(sentences.len(), "more step"));
        write_lines(out, shown.map(|it| format!("      {}", Plain(&it))))?;
    }
    write_lines(
        out,
        more(paragraphs.len(), "more case").map(|it| format!("    {it}")),
    )
}

pub(super) fn more(all: usize, noun: &'static str) -> Option<String> {
    let more = all.checked_sub(MAX_SHOWN).filter(|more| *more > 0)?;
    Some(format!(
        "and {}, which the JSON report has",
        Counted(more as u64, noun)
    ))
}

impl Anomaly {
    /// What the example calls each of its operations, by their indices in the history.
    pub(super) fn names(&self) -> BTreeMap<usize, String> {
        let letter = match self.example {
            Example::Transactions { .. } => "T",
            Example::Workload(_) => "Op",
        };
        let name = |(number, entry): (usize, &Entry)| (entry.index, format!("{letter}{number}"));
        (1..).zip(&self.operations).map(name).collect()
    }

    pub(super) fn title(&self) -> String {
        let (name, through) = match self.name.rsplit_once('-') {
            Some((name, "process")) => (name, ", through a client's own order"),
            Some((name, "realtime")) => (name, ", through real time"),
            _ => (self.name.as_str(), ""),
        };
        let meaning = match name {
            "G0" => "a cycle of writes",
            "G1a" => "a read of an aborted write",
            "G1b" => "a read of an intermediate write",
            "G1c" => "a cycle of writes and reads",
            "G-single" => "a cycle with one missed write",
            "G-nonadjacent" => "a cycle with missed writes, no two in a row",
            "G2-item" => "a cycle with two missed writes in a row",
            "lost-update" => "two writes made from one version",
            "internal" => "a transaction that contradicts itself",
            _ => return self.name.clone(),
        };
        format!("{}: {meaning}{through}", self.name)
    }
}
