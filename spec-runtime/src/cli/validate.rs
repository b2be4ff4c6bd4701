//! The `validate` command.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::arguments::ValidateArguments;
use super::files::{Files, Format};
use super::follow;
use super::output::{Output, Status};
use super::signals::{cancel_on_interrupt, reading_stdin};
use super::usage::UsageError;
use crate::log::Feed;
use crate::validate::Requests;
use crate::{
    Cancel, Limit, Log, LogBatch, LogCause, LogError, LogReader, LogReport, LogStream, Model,
    Validator,
};

const STDIN: &str = "standard input";

/// The flags of `validate` that bear on a validator, such as `--all-orders`, and its Ctrl-C.
#[derive(Debug)]
pub struct ValidateFlags(Requests);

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

impl Reach {
    fn within<T>(self, flags: &ValidateFlags, code: impl FnOnce() -> T) -> T {
        match self {
            Self::Argument => code(),
            Self::Process => flags.0.for_program(code),
        }
    }
}

/// The files that make one log, and how to read them.
struct Input<'a> {
    reader: &'a LogReader,
    paths: &'a [PathBuf],
    /// Whether the command lets standard input be validated before its end.
    may_stream: bool,
    follows: bool,
}

impl Input<'_> {
    fn whole<E: DeserializeOwned>(&self) -> Result<Log<E>, LogError> {
        let logs = self.paths.iter().map(|path| match is_stdin(path) {
            true => reading_stdin(|it| self.reader.read_from(STDIN, it)),
            false => self.reader.read(path),
        });
        Ok(Log::merge(logs.collect::<Result<Vec<_>, _>>()?))
    }

    /// A file is followed until `done` is cancelled.
    fn stream<E: DeserializeOwned + Send + 'static>(
        &self,
        done: &Cancel,
    ) -> Result<LogStream<E>, LogError> {
        Ok(match self.paths {
            [path] if is_stdin(path) && self.may_stream => self.reader.stream(STDIN, io::stdin()),
            [path] if self.follows => {
                let (name, path, done) = (path.to_string_lossy(), path.clone(), done.clone());
                let open = move || follow::open(&path, done);
                LogStream::live(Feed::of_lines(self.reader, &name, open))
            }
            _ => self.whole()?.into(),
        })
    }
}

/// Reads files as one log, and validates the log.
type ReadAndValidate = dyn Fn(&Input<'_>, &ValidateFlags) -> Result<LogReport, LogError> + Sync;

pub(super) struct Validate {
    reach: Reach,
    can_stream: bool,
    function: Box<ReadAndValidate>,
}

impl Validate {
    pub(super) fn new<E: DeserializeOwned>(
        reach: Reach,
        validate: impl Fn(Log<E>, &ValidateFlags) -> Result<LogReport, LogError> + Sync + 'static,
    ) -> Self {
        Self {
            reach,
            can_stream: false,
            function: Box::new(move |input, flags| validate(input.whole()?, flags)),
        }
    }

    pub(super) fn streaming<E: DeserializeOwned + Send + 'static>(
        watch: impl Fn(LogStream<E>) -> Result<LogReport, LogError> + Sync + 'static,
    ) -> Self {
        let function = move |input: &Input<'_>, flags: &ValidateFlags| {
            let done = Cancel::new();
            let result = watch(input.stream(&done)?.heeding(flags.0.clone()));
            done.cancel();
            result
        };
        Self {
            reach: Reach::Argument,
            can_stream: true,
            function: Box::new(function),
        }
    }

    /// Validates one log, and keeps the whole of the behaviour that explains it.
    pub(super) fn for_explorer(&self, path: &Path) -> Result<LogReport, UsageError> {
        let flags = ValidateFlags(Requests {
            course: true,
            ..Requests::default()
        });
        let input = Input {
            reader: &LogReader::new(),
            paths: &[path.to_owned()],
            may_stream: false,
            follows: false,
        };
        Ok(self
            .reach
            .within(&flags, || (self.function)(&input, &flags))?)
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
    if arguments.follow && paths.len() > 1 {
        return Err(UsageError::FollowsSeveral(paths.len()));
    }
    if arguments.follow && !validate.can_stream {
        return Err(UsageError::NoStreams(arguments.spec.clone()));
    }
    let cancel = cancel_on_interrupt(false);
    let flags = ValidateFlags(Requests {
        all_orders: arguments.all_orders,
        tree: arguments.dot.is_some(),
        timeline: arguments.shiviz.is_some(),
        course: false,
        max_time: arguments.max_time,
        cancel: Some(cancel.clone()),
    });
    let reader = LogReader::new().skip_text(arguments.skip_text);
    let reader = (arguments.skip_containing.iter()).fold(reader, LogReader::skip_containing);
    let one = |paths| {
        let input = Input {
            reader: &reader,
            paths,
            may_stream: !(arguments.merge || flags.0.tree || flags.0.timeline),
            follows: arguments.follow,
        };
        let mut report = (validate.function)(&input, &flags)?;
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
                    Err(error) if matches!(error.cause(), LogCause::Stopped(_)) => {
                        output.note(error);
                        Status::Incomplete
                    }
                    Err(error) => output.error(error),
                });
            },
        )
    };
    let batch = validate.reach.within(&flags, all);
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
