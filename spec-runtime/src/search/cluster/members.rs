//! Who is in a cluster.

use std::time::Duration;

use super::broken;
use crate::control::Stop;

/// Each process has two connections and three threads for every other process.
const MAX_PROCESSES: usize = 1024;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// A shorter timeout would mistake a busy machine for a dead machine.
const LEAST_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Membership {
    pub(super) hosts: Vec<String>,
    pub(super) process: usize,
    pub(super) timeout: Duration,
}

impl Membership {
    pub(crate) fn new(
        hosts: &[String],
        process: usize,
        timeout: Option<Duration>,
    ) -> Result<Self, Stop> {
        if let Some((index, cause)) = bad_host(hosts) {
            return Err(broken(format!("host {index}: {cause}")));
        }
        if process >= hosts.len() {
            let count = hosts.len();
            return Err(broken(format!(
                "there is no process {process}: the list of hosts has {count}, numbered from 0"
            )));
        }
        Ok(Self {
            hosts: hosts.to_vec(),
            process,
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT).max(LEAST_TIMEOUT),
        })
    }

    pub(super) fn name(&self, process: usize) -> String {
        match self.hosts.get(process) {
            Some(host) => format!("process {process} ({host})"),
            None => format!("process {process}"),
        }
    }
}

/// The index of the first host that can't be in the list, and why.
pub(crate) fn bad_host(hosts: &[String]) -> Option<(usize, String)> {
    let is_address = |host: &str| {
        host.rsplit_once(':').is_some_and(|(name, port)| {
            let is_name = |c: char| c.is_ascii_alphanumeric() || "-._:[]%".contains(c);
            !name.is_empty() && name.chars().all(is_name) && matches!(port.parse(), Ok(1_u16..))
        })
    };
    hosts.iter().enumerate().find_map(|(index, host)| {
        let cause = if index == MAX_PROCESSES {
            format!("a cluster has at most {MAX_PROCESSES} processes")
        } else if !is_address(host) {
            format!(
                "{:?} isn't a host and port, such as 10.0.0.1:7000",
                format!("{host:.80}")
            )
        } else if hosts[..index].contains(host) {
            format!("{host} is there twice; each process needs an address of its own")
        } else {
            return None;
        };
        Some((index, cause))
    })
}
