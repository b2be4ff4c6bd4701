//! A command line over the specs that a crate registers. It needs the `cli` feature.
//!
//! ```no_run
//! use spec_runtime::{cli::Cli, prelude::*};
//!
//! spec! {
//!     pub mod light {
//!         var on: bool = false;
//!         action toggle { on = !on; }
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Cli::new().spec::<light::Spec>("light").run()
//! }
//! ```

mod arguments;
mod explore;
mod files;
mod follow;
mod histories;
mod independent;
mod linearize;
mod objects;
mod output;
mod registry;
mod scale;
mod signals;
mod step_log;
mod terminal;
#[cfg(test)]
mod tests;
mod usage;
mod validate;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::process::ExitCode;

use serde::de::DeserializeOwned;

use crate::text::name_flags;
use crate::{Checker, Log, LogError, LogReport, LogStream, Model};
use arguments::{Arguments, Command};
use files::Files;
use output::{Output, Status};
use registry::Entry;
use usage::UsageError;
pub use validate::ValidateFlags;
use validate::{Reach, Validate};

/// The specs that a command line offers.
#[derive(Default)]
#[must_use = "nothing happens until `run` is called"]
pub struct Cli {
    entries: Vec<Entry>,
    validators: Vec<(&'static str, Validate)>,
}

impl Cli {
    /// A command line with no specs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers the spec `M` under this name, which no other spec may have. `validate` takes its
    /// [step logs](crate::StepLine), unless the name has a [validator](Self::validator) too and
    /// `--steps` isn't given.
    pub fn spec<M: Model>(self, name: &'static str) -> Self {
        self.spec_with::<M>(name, |spec| spec.checker())
    }

    /// As [`spec`](Self::spec), but `check` begins with the options of this checker, such as a view
    /// or a refinement, and its flags add to them. `simulate` and `explore` take from it only
    /// whether to look for deadlock.
    pub fn spec_with<M: Model>(
        mut self,
        name: &'static str,
        checker: fn(M) -> Checker<'static, M>,
    ) -> Self {
        self.entries.push(Entry::new::<M>(name, checker));
        self
    }

    /// Offers `validate NAME LOG..`. The function gets each log first, so that it can take the
    /// spec's constants from it. With `--merge` it gets all the files [end to end](Log::merge), and
    /// is to put them in order.
    ///
    /// While the command runs, its flags and Ctrl-C reach every validator in the process. With
    /// [`validator_with`](Self::validator_with) they reach only the one that you choose.
    pub fn validator<E: DeserializeOwned>(
        mut self,
        name: &'static str,
        validate: impl Fn(Log<E>) -> Result<LogReport, LogError> + Sync + 'static,
    ) -> Self {
        let validate = Validate::new(Reach::Process, move |log, _| validate(log));
        self.validators.push((name, validate));
        self
    }

    /// As [`validator`](Self::validator), but the function is also given the command's flags. It
    /// applies them by running its validator with [`ValidateFlags::run`].
    pub fn validator_with<E: DeserializeOwned>(
        mut self,
        name: &'static str,
        validate: impl Fn(Log<E>, &ValidateFlags) -> Result<LogReport, LogError> + Sync + 'static,
    ) -> Self {
        self.validators
            .push((name, Validate::new(Reach::Argument, validate)));
        self
    }

    /// As [`validator`](Self::validator), but standard input and `--follow` are validated while they
    /// are written. Other files are read whole, and so is any input for `--merge`, `--dot` or
    /// `--shiviz`. The flags reach the validator that [watches](crate::Validator::watch) the stream.
    pub fn monitor<E: DeserializeOwned + Send + 'static>(
        mut self,
        name: &'static str,
        watch: impl Fn(LogStream<E>) -> Result<LogReport, LogError> + Sync + 'static,
    ) -> Self {
        self.validators.push((name, Validate::streaming(watch)));
        self
    }

    /// Runs the command in the program's arguments. The status is 0 for holds or accepted, 1 for
    /// violated or rejected, 2 for bad usage or unreadable input, and 3 for incomplete.
    #[must_use = "return this from `main`, or a violation will look like a pass"]
    pub fn run(self) -> ExitCode {
        self.run_from(std::env::args_os())
    }

    /// As [`run`](Self::run), with these arguments. The first is the program's name.
    #[must_use = "return this from `main`, or a violation will look like a pass"]
    pub fn run_from(self, arguments: impl IntoIterator<Item: Into<OsString>>) -> ExitCode {
        name_flags();
        let words = Vec::from_iter(arguments.into_iter().map(Into::into));
        self.run_with(Arguments::of(&words)).into()
    }

    fn run_with(&self, arguments: Arguments) -> Status {
        let Arguments {
            command,
            json,
            deny_warnings,
        } = arguments;
        let output = Output {
            json,
            deny_warnings,
        };
        let files = Files::of(&command, output);
        let ran = (files.examine().map_err(UsageError::from))
            .and_then(|()| self.execute(&command, output, &files));
        let status = ran.unwrap_or_else(|error| output.error(&error));
        status.max(files.finish())
    }

    fn execute(
        &self,
        command: &Command,
        output: Output,
        files: &Files,
    ) -> Result<Status, UsageError> {
        let specs = Vec::from_iter(self.entries.iter().map(|entry| entry.name));
        let with_logs = Vec::from_iter(self.validators.iter().map(|(name, _)| *name));
        // Running only the first of two with one name would pass the second off as checked.
        if let Some(name) = repeated(&specs).or(repeated(&with_logs)) {
            return Err(UsageError::RegisteredTwice(name));
        }
        match command {
            Command::List => Ok(output.list(&self.entries, &with_logs)),
            Command::Check(it) => self.find(&it.run.spec)?.check(it, output, files),
            Command::Simulate(it) => self.find(&it.run.spec)?.simulate(it, output, files),
            Command::Replay(it) => self.find(&it.spec)?.replay(it, output, files),
            Command::Explore(it) => {
                let own = self.validators.iter().find(|(name, _)| *name == it.spec);
                explore::run(self.find(&it.spec)?, own.map(|(_, it)| it), it, output)
            }
            Command::Linearize(arguments) => linearize::run(arguments, output, files),
            Command::Isolation(arguments) => arguments.run(output, files),
            Command::Workload(arguments) => arguments.run(output, files),
            Command::Validate(arguments) => {
                let own = self.validators.iter().find(|it| it.0 == arguments.spec);
                let of_steps;
                let validate = match own {
                    Some((_, own)) if arguments.step_log.allows_a_mapping()? => own,
                    None if !specs.contains(&arguments.spec.as_str()) => {
                        let known = BTreeSet::from_iter(specs.into_iter().chain(with_logs));
                        return Err(UsageError::UnknownSpec {
                            name: arguments.spec.clone(),
                            known: known.into_iter().collect(),
                        });
                    }
                    _ => {
                        let entry = self.find(&arguments.spec)?;
                        of_steps = arguments.step_log.validate(entry, arguments.follow)?;
                        &of_steps
                    }
                };
                validate::run(validate, arguments, output, files)
            }
        }
    }

    fn find(&self, name: &str) -> Result<&Entry, UsageError> {
        self.entries
            .iter()
            .find(|entry| entry.name == name)
            .ok_or_else(|| UsageError::UnknownSpec {
                name: name.to_owned(),
                known: self.entries.iter().map(|entry| entry.name).collect(),
            })
    }
}

fn repeated(names: &[&'static str]) -> Option<&'static str> {
    let mut seen = BTreeSet::new();
    names.iter().copied().find(|name| !seen.insert(*name))
}
