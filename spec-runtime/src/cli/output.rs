//! What the commands print, and the status that they end with.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use serde_json::{Value as Json, json};

use super::arguments::ReplayArguments;
use super::registry::Entry;
use super::terminal;
use crate::drive::report::DriveSummary;
use crate::explore::CheckSummary;
use crate::history::{AnomalyReport, HistoryReport, HistoryVerdict};
use crate::render::Text;
use crate::render::batch::Tally;
use crate::render::coverage::CoverageTable;
use crate::render::listing::Listing;
use crate::text::{Counted, wrapped};
use crate::{Limit, LogBatch, LogReport, LogVerdict, Verdict};

/// The outcome of a command. With several outcomes, the program exits with the greatest.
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

impl From<&HistoryVerdict> for Status {
    fn from(verdict: &HistoryVerdict) -> Self {
        match verdict {
            HistoryVerdict::Accepted => Self::Passed,
            HistoryVerdict::Rejected => Self::Failed,
            HistoryVerdict::Incomplete(_) => Self::Incomplete,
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

impl Output {
    /// Applies `deny` to the report if warnings are denied.
    pub(super) fn judged<R>(self, report: R, deny: fn(R) -> R) -> R {
        match self.deny_warnings {
            true => deny(report),
            false => report,
        }
    }

    /// Prints a result. A closed pipe, as after `head`, doesn't change the status.
    fn print(self, text: &dyn Display, status: Status) -> Status {
        match terminal::write(io::stdout().lock(), text) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                self.error(&format_args!("can't write the result: {error}"))
            }
            _ => status,
        }
    }

    fn print_report(self, Text { headline, body }: Text, status: Status) -> Status {
        let style = terminal::style(status);
        let [headline, body] = [headline, body].map(|text| wrapped(&text, terminal::width()));
        self.print(&format_args!("{style}{headline}{style:#}\n{body}"), status)
    }

    fn print_json(self, object: Json, status: Status) -> Status {
        self.print(&format_args!("{}\n", terminal::inert_json(&object)), status)
    }

    pub(super) fn error(self, error: &dyn Display) -> Status {
        terminal::remark("error", Status::Unusable, error);
        Status::Unusable
    }

    pub(super) fn note(self, text: &dyn Display) {
        terminal::remark("note", Status::Incomplete, text);
    }

    /// Says how many inputs were never looked at, because of Ctrl-C.
    pub(super) fn unread(self, count: usize) -> Status {
        if count == 0 {
            return Status::Passed;
        }
        self.note(&format_args!(
            "interrupted with {} still to read",
            Counted(count as u64, "input")
        ));
        Status::Incomplete
    }

    /// Says where the explorer is.
    pub(super) fn address(self, address: &str) {
        match self.json {
            true => self.print_json(json!({ "address": address }), Status::Passed),
            false => self.print(
                &format_args!("The explorer is at {address}\n"),
                Status::Passed,
            ),
        };
    }

    pub(super) fn list(self, entries: &[Entry], with_logs: &[&str]) -> Status {
        let print = |entry: &Entry| {
            let listing = Listing {
                name: entry.name,
                info: entry.info,
                validates: with_logs.contains(&entry.name),
                defaults: entry.defaults,
            };
            match self.json {
                true => self.print_json(listing.to_json(), Status::Passed),
                false => self.print(
                    &wrapped(&listing.to_string(), terminal::width()),
                    Status::Passed,
                ),
            }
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
        match (Status::from(report.verdict()), self.json) {
            (Status::Unusable, _) => {
                self.error(&report.headline());
                report
                    .warnings()
                    .iter()
                    .for_each(|warning| self.note(warning));
                Status::Unusable
            }
            (status, true) => self.print_json(report.to_json(), status),
            (status, false) => self.print_report(report.text(), status),
        }
    }

    pub(super) fn replay(self, summary: &DriveSummary, arguments: &ReplayArguments) -> Status {
        let status = Status::from(summary.verdict());
        if let Some(error) = summary.error() {
            return self.error(&format_args!("{}: {error}", summary.spec.info.name));
        }
        if let Some(test) = arguments
            .as_test
            .then(|| crate::render::test_source(summary))
            .flatten()
        {
            return self.print(&test, status);
        }
        if !self.json {
            return self.print_report(summary.text(), status);
        }
        let mut object = summary.to_json();
        object["file"] = json!(arguments.file.display().to_string());
        self.print_json(object, status)
    }

    pub(super) fn history(
        self,
        report: &HistoryReport,
        orders: Option<Result<u64, Limit>>,
    ) -> Status {
        let status = report.verdict().into();
        if self.json {
            let mut object = report.to_json();
            if let Some(Ok(count)) = orders {
                object["orders"] = json!(count);
            }
            return self.print_json(object, status);
        }
        let mut text = report.text();
        match orders {
            Some(Ok(count)) => text.body += &format!("  valid orders: {count}\n"),
            Some(Err(_)) => text.body += "  valid orders: at least 1; the count didn't finish\n",
            None => {}
        }
        self.print_report(text, status)
    }

    pub(super) fn anomalies(self, report: &AnomalyReport) -> Status {
        match self.json {
            true => self.print_json(report.to_json(), report.verdict().into()),
            false => self.print_report(report.text(), report.verdict().into()),
        }
    }

    pub(super) fn log_coverage(self, batch: &LogBatch) -> Status {
        if self.json {
            return self.print_json(batch.coverage_json(), Status::Passed);
        }
        let table = String::from_iter(
            batch
                .covered()
                .iter()
                .map(|it| CoverageTable(it).to_string()),
        );
        let text = format!("\n{table}\n{}", Tally(batch));
        self.print(&wrapped(&text, terminal::width()), Status::Passed)
    }

    /// The status of a check. An error is printed here, since it has no report.
    pub(super) fn check_status(self, summary: &CheckSummary) -> Status {
        match &summary.verdict {
            Verdict::Holds => Status::Passed,
            Verdict::Violated(_) => Status::Failed,
            Verdict::Incomplete(_) => Status::Incomplete,
            Verdict::Error(error) => {
                self.error(error);
                summary.causes().iter().for_each(|cause| self.note(cause));
                Status::Unusable
            }
        }
    }

    pub(super) fn check(self, summary: &CheckSummary, with_coverage: bool) -> Status {
        let status = self.check_status(summary);
        if status == Status::Unusable {
            return status;
        }
        if self.json {
            let mut object = summary.to_json();
            if let (Json::Object(fields), false) = (&mut object, with_coverage) {
                fields
                    .retain(|name, _| !["coverage", "arms", "reachables"].contains(&name.as_str()));
            }
            return self.print_json(object, status);
        }
        let mut text = summary.text();
        if with_coverage {
            text.body += &format!("\n{}", CoverageTable(&summary.coverage));
        }
        self.print_report(text, status)
    }
}
