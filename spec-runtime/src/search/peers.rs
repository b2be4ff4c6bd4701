//! The other processes of a cluster, as the search sees them.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::batch::{Batch, Successor};
use super::fingerprint;
use super::frontier::read_state;
use super::monitor::Monitor;
use super::trail::Link;
use crate::control::{CheckError, Stop};
use crate::value::codec::{read_number, write_number};

/// States on their way to the process that owns them.
pub(crate) type Packet = Vec<u8>;

/// Every process makes the same calls in the same order, though a level's number of rounds may
/// vary. A process that is stopped stops the others. An error means that the cluster is broken.
pub(crate) trait Peers {
    fn share(&self) -> Share;

    fn enter_level(&mut self, depth: usize) -> Result<(), Stop>;

    /// Ends a round by sending each packet to the process of that index.
    fn send(
        &mut self,
        packets: Vec<(usize, Packet)>,
        ends_level: bool,
        monitor: &Monitor<'_>,
    ) -> Result<(), Stop>;

    /// Waits for packets. The result is empty once this process may begin another round or, at the
    /// end of a level, once it has received every packet.
    fn receive(&mut self, monitor: &Monitor<'_>) -> Result<Vec<Packet>, Stop>;

    /// Sends `note` to every process, and returns all their notes in the order of the processes.
    fn gather(&mut self, note: Vec<u8>, monitor: &Monitor<'_>) -> Result<Vec<Vec<u8>>, Stop>;

    /// Records that all processes agreed to end. Dropping the peers without this fails the others.
    fn finish(&mut self);
}

/// Gives every process's value, in order.
pub(super) fn gather<T: Serialize + DeserializeOwned>(
    peers: &mut Option<Box<dyn Peers>>,
    own: T,
    monitor: &Monitor<'_>,
) -> Result<Vec<T>, Stop> {
    let Some(peers) = peers else {
        return Ok(vec![own]);
    };
    let garbled = |cause: serde_json::Error| {
        let cause = format!("another process sent what this one can't read: {cause}");
        Stop::Error(CheckError::Cluster(cause))
    };
    let notes = peers.gather(serde_json::to_vec(&own).map_err(garbled)?, monitor)?;
    notes
        .iter()
        .map(|note| serde_json::from_slice(note).map_err(garbled))
        .collect()
}

/// Which states a process owns.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub(super) process: usize,
    pub(super) processes: usize,
}

impl Share {
    pub(super) const WHOLE: Self = Self {
        process: 0,
        processes: 1,
    };

    #[inline]
    pub(super) fn is_whole(self) -> bool {
        self.processes == 1
    }

    /// Picks the owner by the fingerprint's low bits, since the high bits choose a table slot.
    #[inline]
    fn owner(self, key: &[u8]) -> usize {
        ((u64::from(fingerprint(key) as u32) * self.processes as u64) >> 32) as usize
    }

    /// The cluster-wide number of this process's `index`th state.
    #[inline]
    pub(super) fn number(self, index: u64) -> u64 {
        index * self.processes as u64 + self.process as u64
    }

    /// The index of the state with this number, if it is this process's.
    pub(super) fn index(self, number: u64) -> Option<u64> {
        let processes = self.processes as u64;
        (number % processes == self.process as u64).then_some(number / processes)
    }
}

/// The states that one thread has found for other processes.
#[derive(Default)]
pub(super) struct Outbox {
    /// For each process, its packet and the parent of the last state in it.
    packets: Vec<(Packet, u64)>,
}

impl Outbox {
    /// A round ends when an outbox has this many bytes, which bounds the states in flight.
    const FULL: usize = 512 << 10;

    /// Empties the batch into `own` and the packets.
    pub(super) fn sort(&mut self, batch: &mut Batch, share: Share, own: &mut Batch) {
        self.packets.resize_with(share.processes, Default::default);
        for successor in batch.successors() {
            let Successor { state, key, link } = successor;
            let owner = share.owner(if key.is_empty() { state } else { key });
            if owner == share.process {
                own.push(successor);
                continue;
            }
            let (packet, parent) = &mut self.packets[owner];
            write_number(link.parent().wrapping_sub(*parent), packet);
            write_number(link.position() as u64, packet);
            for bytes in [state, key] {
                write_number(bytes.len() as u64, packet);
                packet.extend_from_slice(bytes);
            }
            *parent = link.parent();
        }
        batch.clear();
    }

    pub(super) fn is_full(&self) -> bool {
        let sizes = self.packets.iter().map(|(packet, _)| packet.len());
        sizes.sum::<usize>() >= Self::FULL
    }

    /// Each packet, with the process that it is for.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (usize, Packet)> {
        let packets = self.packets.drain(..).map(|(packet, _)| packet);
        packets.enumerate().filter(|(_, packet)| !packet.is_empty())
    }
}

#[inline]
pub(super) fn unpack(mut packet: &[u8]) -> impl Iterator<Item = Successor<'_>> {
    let mut parent = 0_u64;
    std::iter::from_fn(move || {
        if packet.is_empty() {
            return None;
        }
        parent = parent.wrapping_add(read_number(&mut packet));
        let link = Link::new(parent, read_number(&mut packet));
        let state = read_state(&mut packet);
        let key = read_state(&mut packet);
        Some(Successor { state, key, link })
    })
}
