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
use super::peers::{Packet, Peers, Share, gather};
use crate::control::{CheckError, Stop};
use crate::guard::fault::{Fault, guard};
use dataflow::{Dataflow, Message, Time};
use links::Links;
pub(crate) use members::Membership;
#[cfg(feature = "cli")]
pub(crate) use members::bad_host;

/// A process may run this many rounds ahead, which lets sending overlap with expanding.
const LEAD: Time = 2;
/// How long a process sleeps while it waits for timely.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Within a depth, this time is after every round. Calls of `gather` are numbered from it.
const LEVEL_END: Time = 1 << 63;

struct Cluster {
    members: Membership,
    /// This is `None` only while the cluster connects or is dropped.
    dataflow: Option<Dataflow>,
    links: Links,
    level_start: Time,
    /// What the frontier must reach before this process goes on.
    awaited: Time,
    packets: Vec<Packet>,
    notes: Vec<(Time, usize, Vec<u8>)>,
    is_stop_known: bool,
    is_finished: bool,
}

fn broken(cause: String) -> Stop {
    Stop::Error(CheckError::Cluster(cause))
}

/// Joins the other processes, and makes sure that they run the same check.
pub(crate) fn connect(
    members: &Membership,
    signature: &Signature,
    monitor: &Monitor<'_>,
) -> Result<Option<Box<dyn Peers>>, Stop> {
    let mut cluster = Cluster {
        members: members.clone(),
        dataflow: None,
        links: Links::default(),
        level_start: 0,
        awaited: 0,
        packets: Vec::new(),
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
    let dataflow = dataflow.map_err(|fault| cluster.lost(&fault))?;
    cluster.dataflow = Some(dataflow.map_err(failed)?);

    let mut peers: Option<Box<dyn Peers>> = Some(Box::new(cluster));
    match first_difference(&mut peers, signature, monitor)? {
        None => Ok(peers),
        Some((process, difference)) => {
            // If any two processes differ, every process differs from some other, so all end here.
            peers.iter_mut().for_each(|peers| peers.finish());
            Err(broken(format!("{} {difference}", members.name(process))))
        }
    }
}

/// The first process whose check differs from this process's check, and how it differs.
fn first_difference(
    peers: &mut Option<Box<dyn Peers>>,
    signature: &Signature,
    monitor: &Monitor<'_>,
) -> Result<Option<(usize, String)>, Stop> {
    let build = Build::running();
    let all = gather(peers, (signature.clone(), build), monitor)?;
    let mut others = all.iter().enumerate();
    let first = others.find_map(|(at, (other, _))| Some((at, signature.difference(other)?)));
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
    fn lost(&self, fault: &Fault) -> Stop {
        broken(match (self.links.loss.get(), fault) {
            (Some((process, how)), _) => format!("lost {}: {how}", self.members.name(*process)),
            (None, Fault::Panic(panic)) => format!("the dataflow failed: {panic}"),
            (None, _) => "the dataflow failed".to_owned(),
        })
    }

    fn call<T>(&mut self, code: impl FnOnce(&mut Dataflow) -> T) -> Result<T, Stop> {
        let dataflow = self.dataflow.as_mut().expect("it isn't being dropped");
        guard(|| code(dataflow)).map_err(|fault| self.lost(&fault))
    }

    /// Sends the messages and advances the input's time, which flushes them. Returns the new time.
    fn post(&mut self, messages: Vec<(usize, Message)>, next: Option<Time>) -> Result<Time, Stop> {
        self.call(|Dataflow { input, .. }| {
            for (to, message) in messages {
                input.send((to as u64, message));
            }
            input.advance_to(next.unwrap_or(input.time() + 1));
            *input.time()
        })
    }

    fn to_all(&self, message: &Message) -> Vec<(usize, Message)> {
        let processes = 0..self.members.hosts.len();
        processes.map(|to| (to, message.clone())).collect()
    }

    /// Messages that stop the others, if this process has stopped and they may not know.
    fn stop_messages(&mut self, monitor: &Monitor<'_>) -> Vec<(usize, Message)> {
        let from = self.members.process;
        let message = match monitor.stopped().filter(|_| !self.is_stop_known) {
            Some(Stop::Limit(limit)) => Message::Stopped(limit),
            Some(Stop::Error(error)) => {
                let cause = error.to_string();
                Message::Failed { from, cause }
            }
            _ => return Vec::new(),
        };
        self.is_stop_known = true;
        self.to_all(&message)
    }

    /// Lets timely work, and returns whether the frontier has reached `awaited`.
    fn step(&mut self, sleep: Duration, monitor: &Monitor<'_>) -> Result<bool, Stop> {
        let awaited = self.awaited;
        let (messages, has_come) = self.call(|dataflow| {
            dataflow.worker.step_or_park(Some(sleep));
            (
                dataflow.delivered.take(),
                !dataflow.probe.less_than(&awaited),
            )
        })?;
        for message in messages {
            self.is_stop_known |= matches!(message, Message::Stopped(_) | Message::Failed { .. });
            match message {
                Message::States(packet) => self.packets.push(packet.into_vec()),
                Message::Note { time, from, bytes } => {
                    self.notes.push((time, from, bytes.into_vec()))
                }
                Message::Stopped(limit) => monitor.stop(Stop::Limit(limit)),
                Message::Failed { from, cause } => {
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

    fn enter_level(&mut self, depth: usize) -> Result<(), Stop> {
        self.level_start = self.post(Vec::new(), Some((depth as Time) << 64))?;
        Ok(())
    }

    fn send(
        &mut self,
        packets: Vec<(usize, Packet)>,
        ends_level: bool,
        monitor: &Monitor<'_>,
    ) -> Result<(), Stop> {
        let mut messages = self.stop_messages(monitor);
        let packets = packets.into_iter();
        messages.extend(packets.map(|(to, packet)| (to, Message::States(ByteBuf::from(packet)))));
        let now = self.post(messages, ends_level.then_some(self.level_start + LEVEL_END))?;
        self.awaited = match ends_level {
            true => now,
            false => now.saturating_sub(LEAD).max(self.level_start),
        };
        Ok(())
    }

    fn receive(&mut self, monitor: &Monitor<'_>) -> Result<Vec<Packet>, Stop> {
        let mut sleep = Duration::ZERO;
        while !self.step(sleep, monitor)? && self.packets.is_empty() {
            sleep = POLL_INTERVAL;
        }
        Ok(std::mem::take(&mut self.packets))
    }

    fn gather(&mut self, note: Vec<u8>, monitor: &Monitor<'_>) -> Result<Vec<Vec<u8>>, Stop> {
        let time = self.call(|dataflow| *dataflow.input.time())?;
        let from = self.members.process;
        let bytes = ByteBuf::from(note);
        let mut messages = self.stop_messages(monitor);
        messages.extend(self.to_all(&Message::Note { time, from, bytes }));
        self.awaited = self.post(messages, None)?;
        while !self.step(POLL_INTERVAL, monitor)? {}
        let mut notes = Vec::from_iter(self.notes.extract_if(.., |note| note.0 == time));
        notes.sort_unstable();
        let senders = notes.iter().map(|note| note.1);
        if !senders.eq(0..self.members.hosts.len()) {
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
