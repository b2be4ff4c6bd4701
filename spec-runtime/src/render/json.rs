//! Reports as JSON. A field that doesn't apply is left out.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::examples::paragraphs;
use crate::drive::report::{DriveSummary, Mode};
use crate::explore::CheckSummary;
use crate::history::anomalies::Subject;
use crate::history::report::Entry;
use crate::history::{Anomaly, AnomalyReport, HistoryReport, Rejection};
use crate::machine::{Arm, Refutation};
use crate::{CheckReport, DriveReport, LogBatch, LogReport, LogVerdict, Model, Verdict, Warning};

impl<M: Model> CheckReport<M> {
    /// The report's facts, as `check --json --coverage` prints them.
    pub fn to_json(&self) -> Json {
        self.summary.to_json()
    }
}

impl CheckSummary {
    pub(crate) fn to_json(&self) -> Json {
        let (property, limit) = match &self.verdict {
            Verdict::Holds => (None, None),
            Verdict::Violated(property) => (Some(property), None),
            Verdict::Incomplete(limit) => (None, Some(limit.to_string())),
            Verdict::Error(error) => return json!({"verdict": "error", "error": error.to_string()}),
        };
        let states = |it: &Refutation| it.trace.transitions.len() + 1;
        let named = |it: &Refutation| (it.violation.property(self.spec.info), states(it));
        applicable(json!({
            "verdict": self.verdict_word(),
            "property": property,
            "limit": limit,
            "distinct_states": self.simulated.is_none().then_some(self.distinct_states),
            "audit_sampled": self.rests_on_a_sample.then_some(true),
            "seed": self.simulated.map(|simulated| simulated.seed),
            "depth": self.depth,
            "checkpoint": self.checkpoint.as_ref().map(|folder| folder.to_string_lossy()),
            "counterexample_states": self.refutation.as_ref().map(states),
            "counterexamples": (!self.further.is_empty()).then(|| Json::from_iter(self.refutations().map(named))),
            "witness_states": self.witness.as_ref().map(states),
            "warnings": sentences(&self.warnings),
            "coverage": Json::from_iter(self.coverage.named_steps()),
            "arms": arms(self.coverage.placed_arms()),
            "reachables": reachables(self.coverage.reachables()),
        }))
    }
}

impl LogReport {
    /// The report's facts, as `validate --json` prints them.
    pub fn to_json(&self) -> Json {
        applicable(json!({
            "verdict": self.verdict().to_string(),
            "file": self.file(),
            "events": self.events(),
            "skipped_lines": Some(self.skipped_lines()).filter(|lines| *lines > 0),
            "line": self.line(),
            "limit": self.limit().map(ToString::to_string),
            "error": self.error().map(ToString::to_string),
            "warnings": sentences(&self.warnings()),
            "property": self.property(),
        }))
    }
}

impl LogBatch {
    /// The batch's verdict and coverage, with each log's [report](LogReport::to_json) in `results`.
    pub fn to_json(&self) -> Json {
        let results = self.results().iter().map(|result| match result {
            Ok(report) => report.to_json(),
            Err(error) => json!({"verdict": "error", "error": error.to_string()}),
        });
        let mut object = self.coverage_json();
        object["verdict"] = json!(self.verdict().to_string());
        object["results"] = results.collect();
        object
    }

    pub(crate) fn coverage_json(&self) -> Json {
        applicable(json!({
            "logs": self.results().len(),
            "accepted": self.count(LogVerdict::Accepted),
            "coverage": Json::from_iter(self.coverage()),
            "arms": arms(self.arms()),
            "reachables": reachables(self.reachables()),
            "never_taken": self.never_taken(),
        }))
    }
}

impl<M: Model> DriveReport<M> {
    /// The report's facts. For a replay, they are what `replay --json` prints, without `file`.
    pub fn to_json(&self) -> Json {
        self.summary.to_json()
    }
}

impl DriveSummary {
    pub(crate) fn to_json(&self) -> Json {
        let states = (self.followed.as_ref()).map(|followed| followed.requests.len() + 1);
        let mut object = json!({
            "verdict": self.verdict().to_string(),
            "property": self.property(),
            "limit": self.limit().map(ToString::to_string),
            "error": self.error().map(ToString::to_string),
            "depth": states,
            "counterexample_states": self.property().and(states),
            "warnings": sentences(&self.warnings()),
        });
        match self.mode {
            Mode::Replay { .. } => return applicable(object),
            Mode::Walks { seed } => object["seed"] = json!(seed),
            Mode::Tour {
                covered,
                transitions,
            } => {
                object["transitions"] = json!(transitions);
                object["transitions_covered"] = json!(covered);
            }
        }
        let coverage = &self.tally.coverage;
        object["steps_asked"] = json!(self.tally.steps_asked());
        object["steps_taken_as_asked"] = json!(self.tally.steps_obeyed());
        object["coverage"] = Json::from_iter(coverage.named_steps());
        object["arms"] = arms(coverage.placed_arms());
        object["reachables"] = reachables(coverage.reachables());
        applicable(object)
    }
}

impl HistoryReport {
    /// The report's facts, as `linearize --json` prints them.
    pub fn to_json(&self) -> Json {
        applicable(json!({
            "verdict": self.verdict().to_string(),
            "file": self.file,
            "operations": self.operations,
            "events": self.file.as_ref().map(|_| self.events),
            "line": self.rejection().and_then(Rejection::line),
            "limit": self.limit().map(ToString::to_string),
            "seconds": self.elapsed().as_secs_f64(),
            "warnings": sentences(self.warnings()),
        }))
    }
}

impl AnomalyReport {
    /// The report's facts, as `isolation --json` and `workload --json` print them.
    pub fn to_json(&self) -> Json {
        let (model, workload) = match self.subject {
            Subject::Model(model) => (Some(model.name()), None),
            Subject::Workload(workload) => (None, Some(workload.name())),
        };
        let models = |fit| model.map(|_| self.models_that(fit));
        applicable(json!({
            "verdict": self.verdict().to_string(),
            "file": self.file,
            "operations": self.operations,
            "model": model,
            "workload": workload,
            "anomalies": Vec::from_iter(self.anomalies.iter().map(Anomaly::name)),
            "examples": Vec::from_iter(self.anomalies.iter().map(example)),
            "fits": models(Some(true)),
            "violates": models(Some(false)),
            "undecided": models(None),
            "counts": workload.map(|_| BTreeMap::from_iter(self.counts.iter().copied())),
            "limit": self.limit().map(ToString::to_string),
            "seconds": self.elapsed().as_secs_f64(),
            "warnings": sentences(self.warnings()),
        }))
    }
}

fn example(anomaly: &Anomaly) -> Json {
    let names = anomaly.names();
    let operation = |it: &Entry| {
        applicable(json!({"name": names[&it.index], "index": it.index, "lines": it.lines}))
    };
    let paragraphs = paragraphs(anomaly).into_iter();
    json!({
        "anomaly": anomaly.name,
        "operations": Vec::from_iter(anomaly.operations.iter().map(operation)),
        "sentences": Vec::from_iter(paragraphs.flat_map(|it| [it.lead].into_iter().chain(it.sentences))),
    })
}

fn arms(counted: impl Iterator<Item = (Arm, u64)>) -> Json {
    let object = |(Arm { file, line, text }, count)| json!({"file": file, "line": line, "text": text, "count": count});
    let arms = Vec::from_iter(counted.map(object));
    json!((!arms.is_empty()).then_some(arms))
}

fn reachables(all: impl Iterator<Item = (&'static str, bool)>) -> Json {
    let all = BTreeMap::from_iter(all);
    json!((!all.is_empty()).then_some(all))
}

fn sentences(warnings: &[Warning]) -> Option<Vec<String>> {
    (!warnings.is_empty()).then(|| warnings.iter().map(ToString::to_string).collect())
}

fn applicable(mut object: Json) -> Json {
    if let Json::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
