//! The search's one loop, whether its states are in memory, on a disk or spread over a cluster.

mod forms;

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::disk::{Disk, Position};
use super::monitor::Monitor;
use super::packed::Form;
use super::peers::{Peers, Share, gather};
use super::store::Store;
use super::trail::Link;
use super::visited::Visited;
use super::worker::{Culprit, Shared, Worker};
use super::{End, Expand, Identities, Resources, Searched, Tally, on_each};
use crate::control::{CheckError, Limit, Stop};

/// There must be at least one expander.
pub(crate) fn search(
    expanders: Vec<&mut dyn Expand>,
    identities: &Identities,
    monitor: &Monitor<'_>,
    Resources { mut disk, peers }: Resources,
) -> Result<Searched, Stop> {
    let share = peers.as_ref().map_or(Share::WHOLE, |peers| peers.share());
    let visited = match &mut disk {
        Some(disk) => disk.table().map_err(Stop::Error)?,
        None => Visited::share_of(share.processes),
    };
    let mut search = Search {
        shared: Shared {
            monitor,
            identities,
            visited: &visited,
            share,
            form: Form::Bytes,
            may_spill: disk.is_some(),
            max_state_size: usize::MAX,
        },
        workers: expanders.into_iter().map(Worker::new).collect(),
        store: Store::new(disk),
        peers,
        depth: 0,
        states: 0,
        largest_initial: 0,
        sample: Vec::new(),
    };
    search.start();
    let end = search.run()?;
    monitor.set_packed(false);
    monitor.free(search.store.held() + visited.size());
    search.conclude(end)
}

struct Search<'a, 'w> {
    shared: Shared<'a>,
    workers: Vec<Worker<'w>>,
    store: Store,
    peers: Option<Box<dyn Peers>>,
    /// The depth of the level being expanded. It is 0 while the initial states are being listed.
    depth: usize,
    /// How many states all processes have at this depth and before it.
    states: u64,
    largest_initial: usize,
    sample: Vec<Vec<u8>>,
}

/// One process's summary of a level. Every process reads all the summaries, so all decide alike.
#[derive(Serialize, Deserialize)]
struct LevelSummary {
    next_states: u64,
    culprit: Option<Culprit>,
    is_stopped: bool,
    most_depth: usize,
    most_states: u64,
}

impl Search<'_, '_> {
    /// Resumes from a checkpoint, or else finds the initial states.
    fn start(&mut self) {
        let resumed = self.store.disk.as_mut().and_then(Disk::take_resumed);
        if let Some(saved) = resumed {
            self.stop_packing(&[]);
            (self.depth, self.states) = (saved.depth, saved.states);
            (self.largest_initial, self.store.next_states) =
                (saved.largest_initial, saved.next_states);
            self.workers[0].expander.tally().add(&saved.tally);
            let queued = saved.next_states;
            (self.shared.monitor).enter_level(self.depth, self.states + queued, queued);
        } else if !self.start_packed() {
            let (shared, store) = (&self.shared, &mut self.store);
            begin_round(store, shared, 0);
            self.largest_initial = self.workers[0].start(shared, |next| {
                next.drain_into(&mut store.arrivals);
                if let Err(error) = end_round(store, shared) {
                    shared.monitor.stop(Stop::Error(error));
                }
                begin_round(store, shared, 0);
            });
        }
        let growth = self.shared.monitor.limits.state_growth;
        self.shared.max_state_size = self.largest_initial.saturating_add(growth);
    }

    fn run(&mut self) -> Result<End, Stop> {
        let monitor = self.shared.monitor;
        loop {
            self.expand_level()?;
            let own = self.level_summary();
            let all = gather(&mut self.peers, own, monitor)?;
            if let Some(culprit) = all.iter().filter_map(|each| each.culprit).min() {
                return Ok(End::Found {
                    finding: culprit.finding,
                    route: self.route_to(culprit.number)?,
                });
            }
            let next: u64 = all.iter().map(|each| each.next_states).sum();
            let too_deep = all.iter().map(|each| each.most_depth).min();
            let too_deep = too_deep.filter(|most| next > 0 && self.depth >= *most);
            let too_many = all.iter().map(|each| each.most_states).min();
            let too_many = too_many.filter(|most| self.states + next > *most);
            let stop = if all.iter().any(|each| each.is_stopped) {
                monitor.stopped().or(Some(Stop::Limit(Limit::Interrupted)))
            } else {
                let limit = too_deep.map(Limit::Depth).or(too_many.map(Limit::States));
                limit.map(Stop::Limit)
            };
            match stop {
                Some(stop) => return self.stop(stop, next, too_deep.is_some()),
                None if next == 0 => return Ok(End::Exhausted),
                None => self.enter_level(next)?,
            }
        }
    }

    fn enter_level(&mut self, states: u64) -> Result<(), Stop> {
        (self.depth, self.states) = (self.depth + 1, self.states + states);
        let own = self.store.advance();
        self.shared
            .monitor
            .enter_level(self.depth, self.states, own);
        // A limit may leave no next level to take the sample from.
        if self.depth.is_power_of_two() {
            self.take_sample()?;
        }
        let peers = self.peers.as_mut();
        peers.map_or(Ok(()), |peers| peers.enter_level(self.depth))
    }

    /// Expands this level unless the search is stopped, and numbers the next.
    fn expand_level(&mut self) -> Result<(), Stop> {
        loop {
            self.store.refill().map_err(Stop::Error)?;
            let packing = self.packing_size();
            begin_round(&self.store, &self.shared, packing);
            let busy = self.store.current.len().min(self.workers.len());
            let chunks = Mutex::new(&mut self.store.current);
            on_each(&mut self.workers[..busy], |worker| {
                worker.work(&chunks, &self.shared)
            });
            self.collect()?;
            let is_stopped = self.shared.monitor.is_stopped();
            let ends_level = is_stopped || self.store.is_level_done();
            self.exchange(ends_level)?;
            let is_due = |disk: &Disk| disk.due().is_some_and(|due| Instant::now() >= due);
            if !is_stopped && self.store.disk.as_ref().is_some_and(is_due) {
                self.checkpoint_if_sound().map_err(Stop::Error)?;
            }
            if ends_level {
                return self.store.admit(&self.shared).map_err(Stop::Error);
            }
        }
    }

    fn collect(&mut self) -> Result<(), Stop> {
        for worker in &mut self.workers {
            worker.next.drain_into(&mut self.store.arrivals);
        }
        self.settle_form().map_err(Stop::Error)?;
        end_round(&mut self.store, &self.shared).map_err(Stop::Error)
    }

    /// Sends other processes the states that they own, and receives this process's states.
    fn exchange(&mut self, ends_level: bool) -> Result<(), Stop> {
        let Some(peers) = &mut self.peers else {
            return Ok(());
        };
        let outboxes = self.workers.iter_mut().map(|each| &mut each.next.outbox);
        let packets: Vec<_> = outboxes.flat_map(|outbox| outbox.drain()).collect();
        let size: usize = packets.iter().map(|(_, packet)| packet.len()).sum();
        self.workers[0].expander.tally().bytes_sent += size as u64;
        peers.send(packets, ends_level, self.shared.monitor)?;
        while let Some(peers) = &mut self.peers {
            let packets = peers.receive(self.shared.monitor)?;
            if packets.is_empty() {
                break;
            }
            let busy = packets.len().min(self.workers.len());
            let packets = Mutex::new(packets);
            let take = || packets.lock().unwrap_or_else(PoisonError::into_inner).pop();
            on_each(&mut self.workers[..busy], |worker| {
                while let Some(packet) = take() {
                    worker.receive(&packet, &self.shared);
                }
            });
            self.collect()?;
        }
        Ok(())
    }

    fn level_summary(&self) -> LevelSummary {
        let monitor = self.shared.monitor;
        if self.shared.share.number(self.store.states()) > Link::MAX_STATES {
            monitor.stop(Stop::Limit(Limit::States(self.states)));
        }
        LevelSummary {
            next_states: self.store.next_states,
            culprit: self.workers.iter().filter_map(|each| each.culprit).min(),
            is_stopped: monitor.is_stopped(),
            most_depth: monitor.limits.depth,
            most_states: monitor.most_states(),
        }
    }

    fn route_to(&mut self, mut number: u64) -> Result<Vec<usize>, Stop> {
        let mut route = Vec::with_capacity(self.depth);
        for _ in 0..self.depth {
            let index = self.shared.share.index(number);
            let own = index.map(|index| self.store.link(index)).transpose();
            let own = own.map_err(Stop::Error)?.map_or(0, |link| link.0);
            // Only the state's owner gives anything but 0.
            let link = Link(
                gather(&mut self.peers, own, self.shared.monitor)?
                    .iter()
                    .sum(),
            );
            route.push(link.position());
            number = link.parent();
        }
        route.reverse();
        Ok(route)
    }

    /// Ends at a limit. The `next` states that were found count, unless they are too deep.
    fn stop(&mut self, stop: Stop, next: u64, is_too_deep: bool) -> Result<End, Stop> {
        let disk = self.store.disk.as_ref();
        if disk.is_some_and(|disk| disk.saves_on(&stop)) {
            self.checkpoint_if_sound().map_err(Stop::Error)?;
        }
        if next > 0 {
            // Advancing here is only for the sample. It deletes none of the checkpoint's files.
            self.store.advance();
            self.take_sample()?;
        }
        if next > 0 && !is_too_deep {
            (self.depth, self.states) = (self.depth + 1, self.states + next);
        }
        Ok(End::Stopped(stop))
    }

    /// Writes a checkpoint, unless a failure or a violation has dropped successors. A search that
    /// resumed from such a checkpoint would never explore the dropped states.
    fn checkpoint_if_sound(&mut self) -> Result<(), CheckError> {
        let has_culprit = self.workers.iter().any(|each| each.culprit.is_some());
        if has_culprit || self.shared.monitor.is_unresumable() {
            self.store.disk.iter_mut().for_each(Disk::stop_saving);
            return Ok(());
        }
        self.unpack()?;
        self.store.spill(&self.shared)?;
        let position = Position {
            depth: self.depth,
            states: self.states,
            next_states: self.store.next_states,
            largest_initial: self.largest_initial,
            tally: self.tally(),
        };
        let disk = self.store.disk.as_mut();
        disk.map_or(Ok(()), |disk| disk.save(position))
    }

    fn tally(&mut self) -> Tally {
        let mut total = self.workers[0].expander.tally().clone();
        for worker in &mut self.workers[1..] {
            total.add(worker.expander.tally());
        }
        total.bytes_written += self.store.disk.as_ref().map_or(0, Disk::bytes_written);
        total
    }

    fn conclude(mut self, end: End) -> Result<Searched, Stop> {
        let own = self.tally();
        let all = gather(&mut self.peers, own, self.shared.monitor)?;
        let mut tally = all[0].clone();
        all[1..].iter().for_each(|other| tally.add(other));
        self.peers.iter_mut().for_each(|peers| peers.finish());
        Ok(Searched {
            end,
            states: self.states,
            depth: self.depth,
            form: self.shared.form,
            tally,
            sample: self.sample,
            disk: self.store.disk,
        })
    }
}

/// `packing` is the memory that unpacking would free.
fn begin_round(store: &Store, shared: &Shared<'_>, packing: usize) {
    let disk = store.disk.as_ref();
    if let Some(disk) = disk {
        shared
            .monitor
            .spill_past(store.held() + packing, disk.room());
    }
    // Peers are heard only between rounds, so a cluster pauses at the monitor's next poll.
    let soon = (!shared.share.is_whole()).then(Instant::now);
    shared
        .monitor
        .begin_round(soon.or(disk.and_then(Disk::due)));
}

fn end_round(store: &mut Store, shared: &Shared<'_>) -> Result<(), CheckError> {
    let monitor = shared.monitor;
    if monitor.has_too_many_states() {
        store.admit(shared)?;
    }
    if monitor.has_too_many_states() {
        monitor.stop(Stop::Limit(Limit::States(monitor.most_states())));
    }
    store.make_room(shared)
}
