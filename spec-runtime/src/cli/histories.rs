//! What the commands that read histories share, and the two that look for anomalies.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::arguments::size;
use super::files::{Files, Format};
use super::output::{Output, Status};
use super::signals::{cancel_on_interrupt, reading_stdin};
use super::usage::UsageError;
use super::validate::{is_stdin, read_stdin_once};
use crate::history::{AnomalyReport, Isolation, Transactions, Workload};
use crate::log::open;
use crate::{Cancel, Limit, LogError, Warning};

#[derive(Args)]
pub(super) struct Inputs {
    /// Files of Jepsen's records, as EDN, JSON or a text log, or of intervals; - is standard input
    #[arg(required = true, value_name = "HISTORY")]
    pub(super) histories: Vec<PathBuf>,

    /// Accept a history in which no operation returned; else it is incomplete
    #[arg(long)]
    pub(super) allow_empty: bool,

    /// Write the report as a page for a browser
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub(super) html: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct HistoryLimits {
    /// Give up on a history after this long, such as 30s or 10m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, help_heading = "Limits")]
    pub(super) max_time: Option<Duration>,

    /// Give up on a history at this much memory, such as 512M [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub(super) max_memory: Option<u64>,
}

#[derive(Args)]
pub(super) struct IsolationArguments {
    /// What the transactions do
    workload: Transactions,

    #[command(flatten)]
    pub(super) inputs: Inputs,

    /// The model that decides the verdict
    #[arg(long, value_name = "NAME", default_value = "strong-serializable")]
    model: Isolation,

    #[command(flatten)]
    limits: HistoryLimits,
}

impl ValueEnum for Isolation {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

#[derive(Args)]
pub(super) struct WorkloadArguments {
    /// What the history must satisfy
    workload: Workload,

    #[command(flatten)]
    pub(super) inputs: Inputs,

    /// Take an operation as one of the workload's own, or as `skip`; may be repeated
    #[arg(long, value_name = "NAME=MEANING", value_parser = super::arguments::named::<String>)]
    operation: Vec<(String, String)>,

    /// Also reject a set's stale reads, and duplicates in a set or from a queue
    #[arg(long)]
    strict: bool,

    /// What the balances sum to [default: the commonest sum]
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        help_heading = "Bank"
    )]
    total: Option<i64>,

    /// The only accounts that there are, as in 0,1,2
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        help_heading = "Bank"
    )]
    accounts: Vec<String>,

    /// Allow balances below zero
    #[arg(long, help_heading = "Bank")]
    negative_balances: bool,
}

impl Inputs {
    /// Checks each file in turn, until `cancel` is cancelled.
    pub(super) fn each(
        &self,
        output: Output,
        cancel: &Cancel,
        check: impl Fn(&Path) -> Status,
    ) -> Status {
        let read = self.histories.iter().take_while(|_| !cancel.is_cancelled());
        let statuses = Vec::from_iter(read.map(|path| check(path)));
        let unread = output.unread(self.histories.len() - statuses.len());
        statuses.into_iter().fold(unread, Status::max)
    }

    fn find_anomalies(
        &self,
        (output, files): (Output, &Files),
        cancel: &Cancel,
        check: impl Fn(&str, &mut dyn Read) -> Result<AnomalyReport, LogError>,
    ) -> Result<Status, UsageError> {
        read_stdin_once(&self.histories)?;
        Ok(self.each(output, cancel, |path| {
            let mut report = match read(path, &check) {
                Ok(report) => report,
                Err(error) => return output.error(&error),
            };
            if report.warnings().contains(&Warning::NothingReturned) && !self.allow_empty {
                report.verdict.withhold(Limit::NothingChecked);
                report.models.iter_mut().for_each(|(_, fits)| *fits = None);
            }
            let report = output.judged(report, AnomalyReport::deny_warnings);
            let status = output.anomalies(&report);
            files.write(Format::Html, || Ok(report.to_html()));
            status
        }))
    }
}

/// Gives `parse` the name and the contents of a file, or of standard input.
pub(super) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&str, &mut dyn Read) -> Result<T, LogError>,
) -> Result<T, LogError> {
    if is_stdin(path) {
        return parse("standard input", &mut Stdin);
    }
    let (name, mut file) = open(path)?;
    parse(&name, &mut file)
}

/// Standard input, with Ctrl-C ending the program only while it is being read.
struct Stdin;

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        reading_stdin(|mut input| input.read(buffer))
    }

    fn read_to_end(&mut self, bytes: &mut Vec<u8>) -> std::io::Result<usize> {
        reading_stdin(|mut input| input.read_to_end(bytes))
    }
}

impl IsolationArguments {
    pub(super) fn run(&self, output: Output, files: &Files) -> Result<Status, UsageError> {
        let cancel = cancel_on_interrupt(false);
        let mut checker = self.model.checker().cancel_with(&cancel);
        checker.limits.time = self.limits.max_time;
        if let Some(bytes) = self.limits.max_memory {
            checker = checker.max_memory(bytes);
        }
        let check =
            |name: &str, input: &mut dyn Read| checker.read_from(self.workload, name, input);
        self.inputs.find_anomalies((output, files), &cancel, check)
    }
}

impl WorkloadArguments {
    pub(super) fn run(&self, output: Output, files: &Files) -> Result<Status, UsageError> {
        let is_for_bank =
            self.total.is_some() || !self.accounts.is_empty() || self.negative_balances;
        if is_for_bank && self.workload != Workload::Bank {
            return Ok(
                output.error(&"--total, --accounts and --negative-balances are only for bank")
            );
        }
        let mut checker =
            (self.workload.checker().strict(self.strict)).negative_balances(self.negative_balances);
        for (name, meaning) in &self.operation {
            checker = checker.operation(name, meaning);
        }
        if let Some(total) = self.total {
            checker = checker.total(total);
        }
        if !self.accounts.is_empty() {
            checker = checker.accounts(self.accounts.iter().map(|name| name.trim()));
        }
        let check = |name: &str, input: &mut dyn Read| checker.read_from(name, input);
        (self.inputs).find_anomalies((output, files), &cancel_on_interrupt(false), check)
    }
}
