//! `--watch`: runs a command again each time that one of its files is saved.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use super::Error;
use super::arguments::Request;
use super::run::commands;

const PAUSE: Duration = Duration::from_millis(100);

/// When each file was last written, and its length.
type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// It returns only with an error. Ctrl-C ends it.
pub(super) fn watch(request: &Request) -> Result<u8, Error> {
    loop {
        let before = stamps(request);
        let has_changed = || {
            thread::sleep(PAUSE);
            stamps(request) != before
        };
        match commands(request) {
            Ok(commands) => commands
                .into_iter()
                .try_for_each(|it| run_until(it, has_changed))?,
            Err(error) => error.print(),
        }
        if !has_changed() {
            eprintln!("Waiting for a change. Ctrl-C ends this.");
            while !has_changed() {}
        }
        // An editor may save a file in several steps.
        thread::sleep(PAUSE);
        eprintln!();
    }
}

/// A run of an old version is of no use, and the explorer would never end by itself.
fn run_until(mut command: Command, has_changed: impl Fn() -> bool) -> Result<(), Error> {
    let run = |command: &mut Command| {
        let mut child = command.spawn()?;
        while child.try_wait()?.is_none() {
            if has_changed() {
                child.kill()?;
                child.wait()?;
            }
        }
        Ok(())
    };
    run(&mut command).map_err(Error::at(command.get_program()))
}

/// A TLA+ spec may use any module beside it.
fn stamps(request: &Request) -> Stamps {
    let mut files = Vec::from_iter([&request.file].into_iter().chain(&request.config).cloned());
    if request.config.is_some() {
        let folder = Path::new(".").join(request.file.parent().unwrap_or(Path::new("")));
        let beside = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path());
        files.extend(beside.filter(|it| it.extension().is_some_and(|it| it == "tla")));
    }
    files.sort();
    let stamp = |path: &Path| {
        fs::metadata(path)
            .ok()
            .and_then(|it| Some((it.modified().ok()?, it.len())))
    };
    files
        .into_iter()
        .map(|it| (it.clone(), stamp(&it)))
        .collect()
}
