//! The flags of `check` for a disk, checkpoints and a cluster.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::check::Scale;
use crate::search::disk::Saving;

#[derive(Args)]
#[command(next_help_heading = "Large models")]
pub(super) struct ScaleArguments {
    /// Move what doesn't fit in --max-memory to this folder, and keep checkpoints there
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,

    /// Write a checkpoint this often, such as 10m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, requires = "work_dir")]
    checkpoint_every: Option<Duration>,

    /// Go on from the folder's checkpoint
    #[arg(long, requires = "work_dir")]
    resume: bool,

    /// Run on a cluster: this file has a host:port for each process, one on a line
    #[arg(long, value_name = "FILE", requires = "process")]
    hosts: Option<PathBuf>,

    /// Which of the hosts this is, from 0; process 0 prints the report
    #[arg(long, value_name = "I", requires = "hosts")]
    process: Option<usize>,

    /// Give up on a process that doesn't join, or is silent, for this long [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, requires = "hosts")]
    peer_timeout: Option<Duration>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum HostsError {
    #[cfg(not(feature = "cluster"))]
    #[error("--hosts needs a program that was built with the cargo feature `cluster`")]
    NotBuilt,
    #[cfg(feature = "cluster")]
    #[error("can't read {}: {cause}", .path.display())]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[cfg(feature = "cluster")]
    #[error("{} lists no hosts; write a host:port on each line", .0.display())]
    Empty(PathBuf),
    #[cfg(feature = "cluster")]
    #[error("{}:{line}: {cause}", .path.display())]
    BadLine {
        path: PathBuf,
        line: usize,
        cause: String,
    },
}

impl ScaleArguments {
    pub(super) fn scale(&self) -> Result<Scale, HostsError> {
        let cluster = match self.hosts.as_ref().zip(self.process) {
            None => None,
            #[cfg(not(feature = "cluster"))]
            Some(_) => return Err(HostsError::NotBuilt),
            #[cfg(feature = "cluster")]
            Some((path, process)) => Some((read_hosts(path)?, process)),
        };
        Ok(Scale {
            work_dir: self.work_dir.clone(),
            saving: Saving {
                every: self.checkpoint_every,
                resume: self.resume,
            },
            cluster,
            #[cfg(feature = "cluster")]
            peer_timeout: self.peer_timeout,
        })
    }

    pub(super) fn has_work_dir(&self) -> bool {
        self.work_dir.is_some()
    }

    /// Whether another process reports the result.
    pub(super) fn is_follower(&self) -> bool {
        self.process.is_some_and(|process| process > 0)
    }
}

/// Reads a file of hosts, ignoring blank lines and anything after a `#`.
#[cfg(feature = "cluster")]
fn read_hosts(path: &std::path::Path) -> Result<Vec<String>, HostsError> {
    use std::io::{Error, Read, read_to_string};
    const MAX_BYTES: u64 = 1 << 20;
    let read = || match read_to_string(std::fs::File::open(path)?.take(MAX_BYTES))? {
        text if text.len() as u64 == MAX_BYTES => Err(Error::other("it has 1 MiB or more")),
        text => Ok(text),
    };
    let path = path.to_owned();
    let text = match read() {
        Ok(text) => text,
        Err(cause) => return Err(HostsError::Unreadable { path, cause }),
    };
    let lines = text.trim_start_matches('\u{feff}').lines();
    let hosts = lines.map(|line| line.split('#').next().unwrap_or_default().trim().to_owned());
    let (lines, hosts): (Vec<usize>, Vec<_>) = (1..)
        .zip(hosts)
        .filter(|(_, host)| !host.is_empty())
        .unzip();
    match crate::search::cluster::bad_host(&hosts) {
        None if hosts.is_empty() => Err(HostsError::Empty(path)),
        None => Ok(hosts),
        Some((index, cause)) => {
            let line = lines[index];
            Err(HostsError::BadLine { path, line, cause })
        }
    }
}
