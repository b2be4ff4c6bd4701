//! What the commands print, and the status that they end with.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use serde_json::{Value as Json, json};

use super::arguments::ReplayArguments;
use super::ink;
use super::registry::Entry;
use crate::check::report::Summary;
use crate::history::{HistoryReport, HistoryVerdict, Rejection};
use crate::render::batch::Tally;
use crate::render::coverage::CoverageTable;
use crate::render::drive;
use crate::render::listing::Listing;
use crate::render::validation::Body;
use crate::text::Excerpt;
use crate::validate::report::Conclusion;
use crate::{
    CheckReport, DriveReport, Limit, LogBatch, LogReport, LogVerdict, Model, Verdict, Warning,
};

/// Of several outcomes, the greatest is the program's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Passed,
    Incomplete,
    Failed,
    Unusable,
}

impl Status {
    pub(super) fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Unusable => 2,
            Self::Incomplete => 3,
        }
    }
}

impl From<LogVerdict> for Status {
    fn from(verdict: LogVerdict) -> Self {
        match verdict {
            LogVerdict::Accepted => Self::Passed,
            LogVerdict::Violated | LogVerdict::Rejected => Self::Failed,
            LogVerdict::Incomplete => Self::Incomplete,
            LogVerdict::Error => Self::Unusable,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        status.code().into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub(super) json: bool,
    pub(super) deny_warnings: bool,
}

fn sentences(warnings: &[Warning]) -> Option<Vec<String>> {
    (!warnings.is_empty()).then(|| warnings.iter().map(ToString::to_string).collect())
}

impl Output {
    /// The report, after its own `deny` if warnings are denied.
    pub(super) fn judged<R>(self, report: R, deny: fn(R) -> R) -> R {
        match self.deny_warnings {
            true => deny(report),
            false => report,
        }
    }

    /// Prints a result. A reader that has gone, as `head` does, doesn't change the status.
    fn print(self, text: &dyn Display, status: Status) -> Status {
        match ink::write(io::stdout().lock(), text) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                self.error(&format_args!("can't write the result: {error}"))
            }
            _ => status,
        }
    }

    /// Prints a report, whose first line has its verdict.
    fn print_report(self, report: &dyn Display, status: Status) -> Status {
        let text = report.to_string();
        let (verdict, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
        let style = ink::style(status);
        self.print(&format_args!("{style}{verdict}{style:#}{rest}"), status)
    }

    /// Prints an object without the fields that don't apply.
    fn print_json(self, mut object: Json, status: Status) -> Status {
        if let Json::Object(fields) = &mut object {
            fields.retain(|_, value| !value.is_null());
        }
        self.print(&format_args!("{}\n", ink::inert_json(&object)), status)
    }

    pub(super) fn error(self, error: &dyn Display) -> Status {
        ink::remark("error", Status::Unusable, error);
        Status::Unusable
    }

    pub(super) fn note(self, text: &dyn Display) {
        ink::remark("note", Status::Incomplete, text);
    }

    pub(super) fn list(self, entries: &[Entry], with_logs: &[&str]) -> Status {
        let print = |entry: &Entry| {
            let Entry { name, info, .. } = entry;
            let validates = with_logs.contains(name);
            if !self.json {
                return self.print(
                    &Listing {
                        name,
                        info,
                        validates,
                        defaults: (entry.defaults)(),
                    },
                    Status::Passed,
                );
            }
            let constants: Vec<_> = info
                .constants
                .iter()
                .map(|constant| constant.name)
                .collect();
            let checkable = info
                .properties
                .iter()
                .filter(|property| property.kind.is_checkable());
            let properties: Vec<_> = checkable.map(|property| property.name).collect();
            self.print_json(
                json!({ "spec": name, "constants": constants, "properties": properties, "validates": validates }),
                Status::Passed,
            )
        };
        let print_validator = |name: &&str| match self.json {
            true => self.print_json(json!({ "spec": name, "validates": true }), Status::Passed),
            false => self.print(
                &format_args!("{name}\n    validates logs\n\n"),
                Status::Passed,
            ),
        };
        let has_no_entry = |name: &&&str| entries.iter().all(|entry| entry.name != **name);
        let others = with_logs.iter().filter(has_no_entry).map(print_validator);
        let statuses = entries.iter().map(print).chain(others);
        statuses.max().unwrap_or(Status::Passed)
    }

    pub(super) fn validation(self, report: &LogReport) -> Status {
        let status = Status::from(report.verdict());
        let warnings = report.warnings();
        if status == Status::Unusable {
            self.error(&Body(report).to_string().trim_end());
            warnings.iter().for_each(|warning| self.note(warning));
            return status;
        }
        if !self.json {
            return self.print_report(&format_args!("{}\n", report.to_string().trim_end()), status);
        }
        let limit = match &report.conclusion {
            Conclusion::Incomplete(limit, _) => Some(limit.to_string()),
            _ => None,
        };
        let object = json!({
            "verdict": report.verdict().to_string(),
            "file": report.file(),
            "events": report.events(),
            "skipped_lines": Some(report.skipped_lines()).filter(|lines| *lines > 0),
            "line": report.line(),
            "limit": limit,
            "warnings": sentences(&warnings),
            "property": report.property(),
        });
        self.print_json(object, status)
    }

    pub(super) fn replay<M: Model>(
        self,
        report: &DriveReport<M>,
        arguments: &ReplayArguments,
    ) -> Status {
        let status = Status::from(report.verdict());
        if status == Status::Unusable {
            return self.error(&drive::Body(report).to_string().trim_end());
        }
        if let Some(test) = arguments.as_test.then(|| report.to_test()).flatten() {
            return self.print(&test, status);
        }
        if !self.json {
            return self.print_report(report, status);
        }
        let states = report
            .account
            .as_ref()
            .map(|account| account.thread.moves.len() + 1);
        let object = json!({
            "verdict": report.verdict().to_string(),
            "file": arguments.file.display().to_string(),
            "property": report.property(),
            "depth": states,
            "counterexample_states": report.property().and(states),
            "warnings": sentences(&report.warnings()),
        });
        self.print_json(object, status)
    }

    pub(super) fn history(
        self,
        report: &HistoryReport,
        seconds: f64,
        orders: Option<Result<u64, Limit>>,
    ) -> Status {
        let (status, limit) = match report.verdict() {
            HistoryVerdict::Accepted => (Status::Passed, None),
            HistoryVerdict::Rejected => (Status::Failed, None),
            HistoryVerdict::Incomplete(limit) => (Status::Incomplete, Some(limit.to_string())),
        };
        if !self.json {
            let count = match orders {
                Some(Ok(count)) => format!("  valid orders: {count}\n"),
                Some(Err(_)) => "  valid orders: at least 1; the count didn't finish\n".to_owned(),
                None => String::new(),
            };
            return self.print_report(&format_args!("{report}{count}"), status);
        }
        let object = json!({
            "verdict": report.verdict().to_string(),
            "file": report.file,
            "operations": report.operations,
            "events": report.events,
            "line": report.rejection().and_then(Rejection::line),
            "limit": limit,
            "orders": orders.and_then(Result::ok),
            "seconds": seconds,
            "warnings": sentences(report.warnings()),
        });
        self.print_json(object, status)
    }

    pub(super) fn log_coverage(self, batch: &LogBatch) -> Status {
        let rows: Vec<_> = batch.coverage().collect();
        if !self.json {
            let (table, tally) = (CoverageTable(&rows), Tally(batch));
            return self.print(&format_args!("\n{table}\n{tally}"), Status::Passed);
        }
        let object = json!({
            "logs": batch.results().len(),
            "accepted": batch.count(LogVerdict::Accepted),
            "coverage": Json::from_iter(rows),
            "never_taken": batch.never_taken(),
        });
        self.print_json(object, Status::Passed)
    }

    /// The status of a check. An error is printed here, since it has no report.
    pub(super) fn check_status(self, summary: &Summary) -> Status {
        match &summary.verdict {
            Verdict::Holds => Status::Passed,
            Verdict::Violated(_) => Status::Failed,
            Verdict::Incomplete(_) => Status::Incomplete,
            Verdict::Error(error) => {
                let status = self.error(error);
                summary
                    .unrepeatable
                    .iter()
                    .for_each(|it| self.note(&Excerpt(it)));
                status
            }
        }
    }

    pub(super) fn check<M: Model>(self, report: &CheckReport<M>, coverage: bool) -> Status {
        let status = self.check_status(&report.summary);
        let (verdict, property, limit) = match report.verdict() {
            Verdict::Holds => ("holds", None, None),
            Verdict::Violated(property) => ("violated", Some(property), None),
            Verdict::Incomplete(limit) => ("incomplete", None, Some(limit.to_string())),
            Verdict::Error(_) => return status,
        };
        let coverage: Option<Vec<_>> = coverage.then(|| report.coverage().collect());
        if !self.json {
            let table = coverage
                .map(|rows| format!("\n{}", CoverageTable(&rows)))
                .unwrap_or_default();
            return self.print_report(&format_args!("{report}{table}"), status);
        }
        let object = json!({
            "verdict": verdict,
            "property": property,
            "limit": limit,
            "distinct_states": report.seed().is_none().then(|| report.distinct_states()),
            "audit_sampled": report.is_audit_sampled().then_some(true),
            "seed": report.seed(),
            "depth": report.depth(),
            "checkpoint": report.summary.checkpoint.as_ref().map(|folder| folder.to_string_lossy()),
            "counterexample_states": report.counterexample().map(|found| found.states().len()),
            "warnings": sentences(report.warnings()),
            "coverage": coverage.map(Json::from_iter),
        });
        self.print_json(object, status)
    }
}
