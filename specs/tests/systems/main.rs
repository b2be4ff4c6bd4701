//! Real implementations against their specs: correct runs are accepted, and each bug is rejected
//! at the event that shows it.

mod blocking_queue;
mod driving;
mod etcd_raft;
mod ewd998;
mod ewd998_logs;
mod lease;
mod raft;
mod snapshot_store;
mod two_phase;

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use spec_runtime::{Log, LogError, LogReport, Recorder};
use tempfile::TempDir;

/// A log file for each node of one run.
struct Files {
    folder: TempDir,
    paths: Vec<PathBuf>,
}

impl Files {
    fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            paths: Vec::new(),
        }
    }

    fn recorder<E: Serialize>(&mut self, name: &str) -> Recorder<E> {
        let path = self.folder.path().join(name);
        self.paths.push(path.clone());
        Recorder::create(path).unwrap()
    }

    fn merged<E: DeserializeOwned>(&self) -> Result<Log<E>, LogError> {
        let logs: Result<Vec<_>, _> = self.paths.iter().map(Log::read).collect();
        logs.map(Log::merge)
    }

    /// The report must reject the last line of this file that contains `text`.
    #[track_caller]
    fn assert_rejected_at_last(&self, report: &LogReport, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        let log = std::fs::read_to_string(&path).unwrap();
        let found = (1..).zip(log.lines()).filter(|(_, l)| l.contains(text));
        report.assert_rejected_at(found.last().unwrap().0);
        assert_eq!(report.file(), path.to_str());
    }
}

/// The position, counted from 1, of the first event that `is_it` picks.
fn line_of<E>(log: &Log<E>, is_it: impl FnMut(&E) -> bool) -> usize {
    log.iter().position(is_it).unwrap() + 1
}

#[track_caller]
fn assert_says(report: &LogReport, text: &str) {
    assert!(report.to_string().contains(text), "no {text} in:\n{report}");
}
