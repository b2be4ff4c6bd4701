//! The files that a command writes beside its report.
//!
//! They are examined before the run and written after the report, and stderr says so if a file is
//! left as it was.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::slice::from_ref;

use same_file::Handle;

use super::arguments::{Command, RunArguments};
use super::histories::Inputs;
use super::output::{Output, Status};
use super::validate::is_stdin;
use crate::DotError;
use crate::saved::overwrite::overwrite;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Html,
    Saved,
    Itf,
    Dot,
    Shiviz,
}

impl Format {
    fn flag(self) -> &'static str {
        match self {
            Self::Html => "--html",
            Self::Saved => "--save",
            Self::Itf => "--itf",
            Self::Dot => "--dot",
            Self::Shiviz => "--shiviz",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{flag} {}: {cause}", path.display())]
pub(super) struct FileError {
    flag: &'static str,
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("can't be written: {0}")]
    Io(#[from] io::Error),
    #[error("that file is also {0}")]
    Taken(String),
    #[error("the report goes to standard output, so name a file")]
    Dash,
    #[error("a file is of one report, and this would make {0}; give one input at a time")]
    SeveralReports(usize),
    #[error(
        "a file is of one report, and this would make {0}; give one input at a time, or --merge"
    )]
    SeveralLogs(usize),
    #[error(transparent)]
    Graph(DotError),
}

struct Target<'a> {
    format: Format,
    path: &'a Path,
    /// Whether the file was written, or the user has been told why not.
    is_settled: Cell<bool>,
}

pub(super) struct Files<'a> {
    targets: Vec<Target<'a>>,
    inputs: &'a [PathBuf],
    reports: usize,
    can_merge: bool,
    output: Output,
    status: Cell<Status>,
}

impl<'a> Files<'a> {
    pub(super) fn of(command: &'a Command, output: Output) -> Self {
        use Format::{Dot, Html, Itf, Saved, Shiviz};
        let of_run =
            |run: &'a RunArguments| vec![(Html, &run.html), (Saved, &run.save), (Itf, &run.itf)];
        let of_histories = |it: &'a Inputs| (vec![(Html, &it.html)], &it.histories[..]);
        let (flags, inputs): (_, &[PathBuf]) = match command {
            Command::List | Command::Explore(_) => (Vec::new(), &[]),
            Command::Check(it) if it.scale.is_follower() => (Vec::new(), &[]),
            Command::Check(it) => ([of_run(&it.run), vec![(Dot, &it.dot)]].concat(), &[]),
            Command::Simulate(it) => (of_run(&it.run), it.prefix.as_slice()),
            Command::Replay(it) => (vec![(Html, &it.html), (Itf, &it.itf)], from_ref(&it.file)),
            Command::Validate(it) => (
                vec![(Html, &it.html), (Dot, &it.dot), (Shiviz, &it.shiviz)],
                &it.logs,
            ),
            Command::Linearize(it) => of_histories(&it.inputs),
            Command::Isolation(it) => of_histories(&it.inputs),
            Command::Workload(it) => of_histories(&it.inputs),
        };
        let target = |(format, path): (Format, &'a Option<PathBuf>)| {
            Some(Target {
                format,
                path: path.as_ref()?,
                is_settled: Cell::new(false),
            })
        };
        Self {
            targets: flags.into_iter().filter_map(target).collect(),
            inputs,
            reports: match command {
                Command::Validate(validate) if validate.merge => 1,
                _ => inputs.len(),
            },
            can_merge: matches!(command, Command::Validate(_)),
            output,
            status: Cell::new(Status::Passed),
        }
    }

    /// Checks before the run that each file can be written, and leaves every file as it was.
    pub(super) fn examine(&self) -> Result<(), FileError> {
        let mut probes = Vec::<(Format, Probe)>::new();
        for target in &self.targets {
            let probe = self.probe(target.path, &probes);
            let probe = probe.map_err(|cause| target.error(cause))?;
            probes.extend(probe.map(|probe| (target.format, probe)));
        }
        Ok(())
    }

    fn probe(&self, path: &Path, earlier: &[(Format, Probe)]) -> Result<Option<Probe>, Cause> {
        if is_stdin(path) {
            return Err(Cause::Dash);
        }
        if self.reports > 1 {
            return Err(match self.can_merge {
                true => Cause::SeveralLogs(self.reports),
                false => Cause::SeveralReports(self.reports),
            });
        }
        let Some(probe) = Probe::open(path)? else {
            return Ok(None);
        };
        let is_it = |other: io::Result<Handle>| other.is_ok_and(|other| other == probe.handle);
        let is_input = |input: &&PathBuf| match is_stdin(input) {
            true => is_it(Handle::stdin()),
            false => input.is_file() && is_it(Handle::from_path(input)),
        };
        let twin = earlier
            .iter()
            .find(|(_, other)| other.handle == probe.handle);
        let other_use = if let Some(input) = self.inputs.iter().find(is_input) {
            format!("the input {}", input.display())
        } else if let Some((format, _)) = twin {
            format!("given to {}", format.flag())
        } else if is_it(Handle::stdout()) {
            "where the report goes".to_owned()
        } else {
            return Ok(Some(probe));
        };
        Err(Cause::Taken(other_use))
    }

    /// If this format was asked for, writes its contents, or says why there are none.
    pub(super) fn write<T: Display>(
        &self,
        format: Format,
        contents: impl FnOnce() -> Result<T, &'static str>,
    ) {
        let Some(target) = self.target(format) else {
            return;
        };
        match contents() {
            Ok(contents) => {
                target.is_settled.set(true);
                if let Err(error) = overwrite(target.path, &contents.to_string()) {
                    self.fail(target, error.into());
                }
            }
            Err(reason) => self.pass_over(target, reason),
        }
    }

    /// A log that isn't rejected has no graph, as a spec that holds has no counterexample. Any
    /// other refusal is an error.
    pub(super) fn write_graph(&self, graph: Result<String, DotError>) {
        match (graph, self.target(Format::Dot)) {
            (_, None) => {}
            (Ok(graph), _) => self.write(Format::Dot, || Ok(graph)),
            (Err(DotError::NotRejected(_)), Some(target)) => {
                self.pass_over(target, "the log isn't rejected");
            }
            (Err(error), Some(target)) => self.fail(target, Cause::Graph(error)),
        }
    }

    /// Points out the files that an error left as they were, and says whether writing went well.
    pub(super) fn finish(self) -> Status {
        for target in &self.targets {
            if !target.is_settled.get() && target.path.is_file() {
                self.pass_over(target, "there was an error");
            }
        }
        self.status.get()
    }

    fn target(&self, format: Format) -> Option<&Target<'a>> {
        self.targets.iter().find(|target| target.format == format)
    }

    fn pass_over(&self, target: &Target<'_>, reason: &str) {
        target.is_settled.set(true);
        let stale = match target.path.is_file() {
            true => "; what it holds is not from this run",
            false => "",
        };
        let path = target.path.display();
        (self.output).note(&format_args!("{reason}, so {path} wasn't written{stale}"));
    }

    fn fail(&self, target: &Target<'_>, cause: Cause) {
        self.status.set(self.output.error(&target.error(cause)));
    }
}

impl Target<'_> {
    fn error(&self, cause: Cause) -> FileError {
        FileError {
            flag: self.format.flag(),
            path: self.path.to_owned(),
            cause,
        }
    }
}

/// A file that is open for writing, to learn that it can be and which file it is.
struct Probe {
    handle: Handle,
    /// The file's real path, if the probe created the file.
    made: Option<PathBuf>,
}

impl Probe {
    /// Skips a pipe or a device, since a pipe's reader would take the probe for the contents.
    fn open(path: &Path) -> io::Result<Option<Self>> {
        let is_new = !path.try_exists()?;
        if !(is_new || path.is_file() || path.is_dir()) {
            return Ok(None);
        }
        let file = File::options().append(true).create(true).open(path)?;
        Ok(Some(Self {
            handle: Handle::from_file(file)?,
            // The path may be a symbolic link to the new file.
            made: is_new.then(|| path.canonicalize()).transpose()?,
        }))
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        if let Some(path) = &self.made {
            let _ = fs::remove_file(path);
        }
    }
}
