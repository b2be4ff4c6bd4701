//! The `validate` command.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::arguments::ValidateArguments;
use super::files::{Files, Format};
use super::output::{Output, Status};
use super::registry::UsageError;
use crate::validate::Requests;
use crate::{Limit, Log, LogBatch, LogError, LogReader, LogReport};

/// Reads files as one log, and validates that.
pub(super) type Validate =
    dyn Fn(&ValidateArguments, &[PathBuf]) -> Result<LogReport, LogError> + Sync;

pub(super) fn reading<E: DeserializeOwned>(
    validate: impl Fn(Log<E>) -> Result<LogReport, LogError> + Sync + 'static,
) -> Box<Validate> {
    Box::new(move |arguments, paths| {
        let reader = LogReader::new().skip_text(arguments.skip_text);
        let markers = arguments.skip_containing.iter();
        let reader = markers.fold(reader, LogReader::skip_containing);
        let logs = paths.iter().map(|path| match is_stdin(path) {
            true => reader.read_from("standard input", std::io::stdin().lock()),
            false => reader.read(path),
        });
        validate(Log::merge(logs.collect::<Result<Vec<_>, _>>()?))
    })
}

pub(super) fn run(
    validate: &Validate,
    arguments: &ValidateArguments,
    output: Output,
    files: &Files,
) -> Result<Status, UsageError> {
    let paths = &arguments.logs;
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(UsageError::StdinTwice);
    }
    let files_in_a_log = if arguments.merge { paths.len() } else { 1 };
    let requests = Requests {
        all_orders: arguments.all_orders,
        tree: arguments.dot.is_some(),
        timeline: arguments.shiviz.is_some(),
    };
    requests.set_for_program();

    let mut status = Status::Passed;
    let batch = LogBatch::watched(
        arguments.threads.map_or(0, usize::from),
        &Vec::from_iter(paths.chunks(files_in_a_log)),
        |paths| {
            let mut report = validate(arguments, paths)?;
            if report.is_vacuous() && !arguments.allow_empty {
                report = report.withheld(Limit::NothingChecked);
            }
            Ok(output.judged(report, LogReport::deny_warnings))
        },
        |result| {
            status = status.max(match result {
                Ok(report) => output.validation(report),
                Err(error) => output.error(error),
            });
        },
    );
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
