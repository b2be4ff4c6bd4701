//! The other processes of a cluster, as the search sees them.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::batch::{Batch, Successor};
use super::fingerprint;
use super::frontier::{Link, read_state};
use super::monitor::Monitor;
use crate::check::report::{CheckError, Verdict};
use crate::value::codec::{read_number, write_number};

/// States on their way to the process that owns them.
pub(in crate::check) type Parcel = Vec<u8>;

/// Every process makes the same calls in the same order, but for the number of rounds in a level.
/// A process that is stopped stops the others. An error means that the cluster is broken.
pub(in crate::check) trait Peers {
    fn share(&self) -> Share;

    fn enter_level(&mut self, depth: usize) -> Result<(), Verdict>;

    /// Ends a round by sending each parcel to the process of that index.
    fn send(
        &mut self,
        parcels: Vec<(usize, Parcel)>,
        ends_level: bool,
        monitor: &Monitor<'_>,
    ) -> Result<(), Verdict>;

    /// Waits for parcels. There are none once this process may begin another round or, at the end
    /// of a level, once it has had them all.
    fn receive(&mut self, monitor: &Monitor<'_>) -> Result<Vec<Parcel>, Verdict>;

    /// Gives every process's note, in order.
    fn gather(&mut self, note: Vec<u8>, monitor: &Monitor<'_>) -> Result<Vec<Vec<u8>>, Verdict>;

    /// Says that all have agreed to end. Being dropped without this fails the others.
    fn finish(&mut self);
}

/// Gives every process's value, in order.
pub(super) fn gather<T: Serialize + DeserializeOwned>(
    peers: &mut Option<Box<dyn Peers>>,
    own: T,
    monitor: &Monitor<'_>,
) -> Result<Vec<T>, Verdict> {
    let Some(peers) = peers else {
        return Ok(vec![own]);
    };
    let garbled = |cause: serde_json::Error| {
        let cause = format!("another process sent what this one can't read: {cause}");
        Verdict::Error(CheckError::Cluster(cause))
    };
    let notes = peers.gather(serde_json::to_vec(&own).map_err(garbled)?, monitor)?;
    notes
        .iter()
        .map(|note| serde_json::from_slice(note).map_err(garbled))
        .collect()
}

/// Which states a process owns.
#[derive(Clone, Copy)]
pub(in crate::check) struct Share {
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

    /// By the low bits, since the high ones choose a slot in the table.
    #[inline]
    fn owner(self, key: &[u8]) -> usize {
        ((u64::from(fingerprint(key) as u32) * self.processes as u64) >> 32) as usize
    }

    /// The number by which every process knows this one's `index`th state.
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

/// What one thread has for other processes.
#[derive(Default)]
pub(super) struct Outbox {
    /// For each process, its parcel and the parent of the last state in it.
    parcels: Vec<(Parcel, u64)>,
}

impl Outbox {
    /// A round ends at this many bytes, which is what bounds the states in flight.
    const FULL: usize = 512 << 10;

    /// Empties the batch into `own` and the parcels.
    pub(super) fn sort(&mut self, batch: &mut Batch, share: Share, own: &mut Batch) {
        self.parcels.resize_with(share.processes, Default::default);
        for successor in batch.successors() {
            let Successor { state, key, link } = successor;
            let owner = share.owner(if key.is_empty() { state } else { key });
            if owner == share.process {
                own.push(successor);
                continue;
            }
            let (parcel, parent) = &mut self.parcels[owner];
            write_number(link.parent().wrapping_sub(*parent), parcel);
            write_number(link.position() as u64, parcel);
            for bytes in [state, key] {
                write_number(bytes.len() as u64, parcel);
                parcel.extend_from_slice(bytes);
            }
            *parent = link.parent();
        }
        batch.clear();
    }

    pub(super) fn is_full(&self) -> bool {
        let sizes = self.parcels.iter().map(|(parcel, _)| parcel.len());
        sizes.sum::<usize>() >= Self::FULL
    }

    /// Each parcel, with the process that it is for.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (usize, Parcel)> {
        let parcels = self.parcels.drain(..).map(|(parcel, _)| parcel);
        parcels.enumerate().filter(|(_, parcel)| !parcel.is_empty())
    }
}

#[inline]
pub(super) fn unpack(mut parcel: &[u8]) -> impl Iterator<Item = Successor<'_>> {
    let mut parent = 0_u64;
    std::iter::from_fn(move || {
        if parcel.is_empty() {
            return None;
        }
        parent = parent.wrapping_add(read_number(&mut parcel));
        let link = Link::new(parent, read_number(&mut parcel));
        let state = read_state(&mut parcel);
        let key = read_state(&mut parcel);
        Some(Successor { state, key, link })
    })
}
