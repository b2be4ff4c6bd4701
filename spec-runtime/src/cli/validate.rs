//! The `validate` command.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::arguments::ValidateArguments;
use super::files::{Files, Format};
use super::output::{Output, Status};
use super::signals::{cancel_on_interrupt, reading_stdin};
use super::usage::UsageError;
use crate::validate::Requests;
use crate::{Limit, Log, LogBatch, LogError, LogReader, LogReport, Model, Validator};

/// The flags of `validate` that bear on a validator, such as `--all-orders`, and its Ctrl-C.
#[derive(Debug)]
pub struct ValidateFlags(pub(super) Requests);

impl ValidateFlags {
    /// As [`Validator::run`], with these flags. It may be called on any thread.
    pub fn run<M: Model, E: Debug>(
        &self,
        validator: &Validator<'_, M, E>,
        log: &Log<E>,
    ) -> LogReport {
        validator.run_with(log, &self.0)
    }
}

/// How the flags get to a user's validator.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Argument,
    Process,
}

/// Reads files as one log, and validates the log.
type ReadAndValidate =
    dyn Fn(&LogReader, &[PathBuf], &ValidateFlags) -> Result<LogReport, LogError> + Sync;

pub(super) struct Validate {
    reach: Reach,
    function: Box<ReadAndValidate>,
}

impl Validate {
    pub(super) fn new<E: DeserializeOwned>(
        reach: Reach,
        validate: impl Fn(Log<E>, &ValidateFlags) -> Result<LogReport, LogError> + Sync + 'static,
    ) -> Self {
        let function = Box::new(move |reader: &LogReader, paths: &[PathBuf], flags: &_| {
            let logs = paths.iter().map(|path| match is_stdin(path) {
                true => reading_stdin(|it| reader.read_from("standard input", it)),
                false => reader.read(path),
            });
            validate(Log::merge(logs.collect::<Result<Vec<_>, _>>()?), flags)
        });
        Self { reach, function }
    }
}

pub(super) fn run(
    validate: &Validate,
    arguments: &ValidateArguments,
    output: Output,
    files: &Files,
) -> Result<Status, UsageError> {
    let paths = &arguments.logs;
    read_stdin_once(paths)?;
    let cancel = cancel_on_interrupt(false);
    let flags = ValidateFlags(Requests {
        all_orders: arguments.all_orders,
        tree: arguments.dot.is_some(),
        timeline: arguments.shiviz.is_some(),
        max_time: arguments.max_time,
        cancel: Some(cancel.clone()),
    });
    let reader = LogReader::new().skip_text(arguments.skip_text);
    let reader = (arguments.skip_containing.iter()).fold(reader, LogReader::skip_containing);
    let one = |paths| {
        let mut report = (validate.function)(&reader, paths, &flags)?;
        if report.is_vacuous() && !arguments.allow_empty {
            report = report.withheld(Limit::NothingChecked);
        }
        Ok(output.judged(report, LogReport::deny_warnings))
    };
    let logs = paths.chunks(if arguments.merge { paths.len() } else { 1 });
    let count = logs.len();
    let mut status = Status::Passed;
    let all = || {
        let threads = arguments.threads.map_or(0, usize::from);
        LogBatch::watched(
            threads,
            logs.take_while(|_| !cancel.is_cancelled()),
            &one,
            &mut |result| {
                status = status.max(match result {
                    Ok(report) => output.validation(report),
                    Err(error) => output.error(error),
                });
            },
        )
    };
    let batch = match validate.reach {
        Reach::Argument => all(),
        Reach::Process => flags.0.for_program(all),
    };
    status = status.max(output.unread(count - batch.results().len()));
    if arguments.coverage {
        status = status.max(output.log_coverage(&batch));
    }
    if let [Ok(report)] = batch.results() {
        export(report, output, files);
    }
    Ok(status)
}

fn export(report: &LogReport, output: Output, files: &Files) {
    files.write(Format::Html, || Ok(report.to_html()));
    files.write_graph(report.dot());
    files.write(Format::Shiviz, || {
        let timeline = report.timeline.as_ref().filter(|it| !it.events.is_empty());
        let timeline = timeline.ok_or("there are no events")?;
        if !timeline.has_clocks {
            output.note(&"the log has no vector clocks, so for ShiViz each file is a host, and an arrow is no message");
        }
        Ok(timeline)
    });
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn read_stdin_once(paths: &[PathBuf]) -> Result<(), UsageError> {
    let count = paths.iter().filter(|path| is_stdin(path)).count();
    (count <= 1).then_some(()).ok_or(UsageError::StdinTwice)
}
