//! A search over several processes, on timely dataflow.
//!
//! Each state belongs to one process, by its fingerprint. The timestamp is the depth and, within
//! that, the round. A level is over when timely's frontier has passed all its rounds. Timely has no
//! flow control, so a process waits whenever it is [`LEAD`] rounds ahead of the frontier.

mod dataflow;
mod join;
mod links;
mod members;

use std::time::Duration;

use serde_bytes::ByteBuf;

use super::Signature;
use super::build::Build;
use super::monitor::Monitor;
use super::peers::{Parcel, Peers, Share, gather};
use crate::check::report::{CheckError, Verdict};
use crate::guard::fault::{Fault, guard};
use dataflow::{Dataflow, Letter, Time};
use links::Links;
pub(in crate::check) use members::Membership;
#[cfg(feature = "cli")]
pub(crate) use members::bad_host;

/// Enough for sending to overlap with expanding.
const LEAD: Time = 2;
/// How long to sleep without looking at the monitor.
const PATIENCE: Duration = Duration::from_millis(50);
/// Within a depth, the time after any round, from which the gatherings are numbered.
const LEVEL_END: Time = 1 << 63;

struct Cluster {
    members: Membership,
    /// Taken only in dropping.
    dataflow: Option<Dataflow>,
    links: Links,
    level_start: Time,
    /// What the frontier must reach before this process goes on.
    awaited: Time,
    parcels: Vec<Parcel>,
    notes: Vec<(Time, usize, Vec<u8>)>,
    is_stop_known: bool,
    is_finished: bool,
}

fn broken(cause: String) -> Verdict {
    Verdict::Error(CheckError::Cluster(cause))
}

/// Joins the other processes, and makes sure that they run the same check.
pub(in crate::check) fn connect(
    members: &Membership,
    signature: &Signature,
    monitor: &Monitor<'_>,
) -> Result<Option<Box<dyn Peers>>, Verdict> {
    let mut cluster = Cluster {
        members: members.clone(),
        dataflow: None,
        links: Links::default(),
        level_start: 0,
        awaited: 0,
        parcels: Vec::new(),
        notes: Vec::new(),
        is_stop_known: false,
        is_finished: false,
    };
    let failed = |cause| broken(format!("can't set up the connections: {cause}"));
    let mut links = Vec::new();
    for (process, pair) in join::join(members, monitor)?.into_iter().enumerate() {
        let link = pair.map(|pair| cluster.links.watch(process, pair, members.timeout));
        links.push(link.transpose().map_err(failed)?);
    }
    let dataflow = guard(|| Dataflow::new(links, members.process));
    cluster.dataflow = Some(
        dataflow
            .map_err(|fault| cluster.lost(&fault))?
            .map_err(failed)?,
    );

    let mut peers: Option<Box<dyn Peers>> = Some(Box::new(cluster));
    match first_difference(&mut peers, signature, monitor)? {
        None => Ok(peers),
        Some((process, difference)) => {
            // If any two differ, each differs from some other, so all end here.
            peers.iter_mut().for_each(|peers| peers.finish());
            Err(broken(format!("{} {difference}", members.name(process))))
        }
    }
}

/// The first process that runs another check than this one, and how.
fn first_difference(
    peers: &mut Option<Box<dyn Peers>>,
    signature: &Signature,
    monitor: &Monitor<'_>,
) -> Result<Option<(usize, String)>, Verdict> {
    let build = Build::running();
    let all = gather(peers, (signature.clone(), build), monitor)?;
    let mut differences = all
        .iter()
        .map(|(other, _)| signature.difference(other))
        .enumerate();
    let first = differences.find_map(|(process, difference)| Some((process, difference?)));
    if first.is_some() || all.iter().all(|(_, other)| other.is_surely(build)) {
        return Ok(first);
    }
    let unreadable = |cause| broken(format!("can't read this program to compare it: {cause}"));
    let checksum = Build::checksum().map_err(unreadable)?;
    let odd = gather(peers, checksum, monitor)?
        .iter()
        .position(|other| *other != checksum);
    let cause = "runs another build of the program; copy one build to every machine";
    Ok(odd.map(|process| (process, cause.to_owned())))
}

impl Cluster {
    fn lost(&self, fault: &Fault) -> Verdict {
        broken(match (self.links.loss.get(), fault) {
            (Some((process, how)), _) => format!("lost {}: {how}", self.members.name(*process)),
            (None, Fault::Panic(panic)) => format!("the dataflow failed: {panic}"),
            (None, _) => "the dataflow failed".to_owned(),
        })
    }

    fn call<T>(&mut self, code: impl FnOnce(&mut Dataflow) -> T) -> Result<T, Verdict> {
        let dataflow = self.dataflow.as_mut().expect("it isn't being dropped");
        guard(|| code(dataflow)).map_err(|fault| self.lost(&fault))
    }

    /// Posts the letters, and gives the next time, to which it moves so that they leave at once.
    fn post(&mut self, letters: Vec<(usize, Letter)>, next: Option<Time>) -> Result<Time, Verdict> {
        self.call(|Dataflow { input, .. }| {
            for (to, letter) in letters {
                input.send((to as u64, letter));
            }
            input.advance_to(next.unwrap_or(input.time() + 1));
            *input.time()
        })
    }

    fn to_all(&self, letter: &Letter) -> Vec<(usize, Letter)> {
        let processes = 0..self.members.hosts.len();
        processes.map(|to| (to, letter.clone())).collect()
    }

    /// Letters that stop the others, if this process has stopped and they may not know.
    fn news_of_stop(&mut self, monitor: &Monitor<'_>) -> Vec<(usize, Letter)> {
        let from = self.members.process;
        let letter = match monitor.stopped().filter(|_| !self.is_stop_known) {
            Some(Verdict::Incomplete(limit)) => Letter::Stopped(limit),
            Some(Verdict::Error(error)) => {
                let cause = error.to_string();
                Letter::Failed { from, cause }
            }
            _ => return Vec::new(),
        };
        self.is_stop_known = true;
        self.to_all(&letter)
    }

    /// Lets timely work, and says whether the frontier has come as far as is awaited.
    fn step(&mut self, sleep: Duration, monitor: &Monitor<'_>) -> Result<bool, Verdict> {
        let awaited = self.awaited;
        let (letters, has_come) = self.call(|dataflow| {
            dataflow.worker.step_or_park(Some(sleep));
            (
                dataflow.delivered.take(),
                !dataflow.probe.less_than(&awaited),
            )
        })?;
        for letter in letters {
            self.is_stop_known |= matches!(letter, Letter::Stopped(_) | Letter::Failed { .. });
            match letter {
                Letter::States(parcel) => self.parcels.push(parcel.into_vec()),
                Letter::Note { time, from, bytes } => {
                    self.notes.push((time, from, bytes.into_vec()))
                }
                Letter::Stopped(limit) => monitor.stop(Verdict::Incomplete(limit)),
                Letter::Failed { from, cause } => {
                    monitor.stop(broken(format!(
                        "{} failed: {cause}",
                        self.members.name(from)
                    )));
                }
            }
        }
        Ok(has_come)
    }
}

impl Peers for Cluster {
    fn share(&self) -> Share {
        Share {
            process: self.members.process,
            processes: self.members.hosts.len(),
        }
    }

    fn enter_level(&mut self, depth: usize) -> Result<(), Verdict> {
        self.level_start = self.post(Vec::new(), Some((depth as Time) << 64))?;
        Ok(())
    }

    fn send(
        &mut self,
        parcels: Vec<(usize, Parcel)>,
        ends_level: bool,
        monitor: &Monitor<'_>,
    ) -> Result<(), Verdict> {
        let mut letters = self.news_of_stop(monitor);
        let parcels = parcels.into_iter();
        letters.extend(parcels.map(|(to, parcel)| (to, Letter::States(ByteBuf::from(parcel)))));
        let now = self.post(letters, ends_level.then_some(self.level_start + LEVEL_END))?;
        self.awaited = match ends_level {
            true => now,
            false => now.saturating_sub(LEAD).max(self.level_start),
        };
        Ok(())
    }

    fn receive(&mut self, monitor: &Monitor<'_>) -> Result<Vec<Parcel>, Verdict> {
        let mut sleep = Duration::ZERO;
        while !self.step(sleep, monitor)? && self.parcels.is_empty() {
            sleep = PATIENCE;
        }
        Ok(std::mem::take(&mut self.parcels))
    }

    fn gather(&mut self, note: Vec<u8>, monitor: &Monitor<'_>) -> Result<Vec<Vec<u8>>, Verdict> {
        let time = self.call(|dataflow| *dataflow.input.time())?;
        let (from, bytes) = (self.members.process, ByteBuf::from(note));
        let mut letters = self.news_of_stop(monitor);
        letters.extend(self.to_all(&Letter::Note { time, from, bytes }));
        self.awaited = self.post(letters, None)?;
        while !self.step(PATIENCE, monitor)? {}
        let mut notes = Vec::from_iter(self.notes.extract_if(.., |note| note.0 == time));
        notes.sort_unstable();
        if !notes
            .iter()
            .map(|note| note.1)
            .eq(0..self.members.hosts.len())
        {
            return Err(broken("a process left before the end".to_owned()));
        }
        Ok(notes.into_iter().map(|note| note.2).collect())
    }

    fn finish(&mut self) {
        self.is_finished = true;
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if !self.is_finished {
            self.links.let_others_notice();
        }
        if let Some(dataflow) = self.dataflow.take() {
            dataflow.close(self.is_finished, || self.links.cut());
        }
    }
}
