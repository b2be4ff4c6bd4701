//! The levels and the trail: in memory, with whatever doesn't fit on a disk.

use std::mem::take;

use super::disk::{BYTES_TO_DEDUPLICATE, Disk};
use super::frontier::{Arrivals, Chunks};
use super::trail::{Link, Trail};
use super::worker::Shared;
use crate::control::CheckError;

#[derive(Default)]
pub(super) struct Store {
    /// The part of this level that is in memory and not yet expanded.
    pub(super) current: Chunks,
    pub(super) arrivals: Arrivals,
    next: Chunks,
    /// How many states the next level has, in memory or not.
    pub(super) next_states: u64,
    /// How each state that isn't on disk was first reached, in the order of the search.
    trail: Trail,
    pub(super) disk: Option<Disk>,
}

impl Store {
    pub(super) fn new(disk: Option<Disk>) -> Self {
        Self {
            disk,
            ..Self::default()
        }
    }

    fn states_on_disk(&self) -> u64 {
        self.disk.as_ref().map_or(0, Disk::states)
    }

    pub(super) fn states(&self) -> u64 {
        self.states_on_disk() + self.trail.len()
    }

    /// The bytes that spilling would free.
    pub(super) fn held(&self) -> usize {
        self.current.size()
            + self.next.size()
            + self.arrivals.chunks.size()
            + self.trail.size()
            + self.arrivals.fingerprints.len() * BYTES_TO_DEDUPLICATE
            + self.disk.as_ref().map_or(0, Disk::held)
    }

    /// Moves the arrivals that are truly new to the next level, and numbers them.
    pub(super) fn admit(&mut self, shared: &Shared<'_>) -> Result<(), CheckError> {
        let Arrivals {
            mut chunks,
            fingerprints,
        } = take(&mut self.arrivals);
        let is_new = match &mut self.disk {
            Some(disk) => disk.deduplicate(fingerprints, shared.visited)?,
            None => None,
        };
        let known = is_new.iter().flatten().filter(|is_new| !**is_new).count();
        shared.monitor.found_again(known as u64);
        let mut is_new = is_new.map(Vec::into_iter);
        let start = self.states_on_disk();
        let before = self.states();
        let size = |store: &Self, waiting: usize| store.trail.size() + store.next.size() + waiting;
        let old_size = size(self, chunks.size());
        while let Some(mut chunk) = chunks.pop() {
            if let Some(is_new) = &mut is_new {
                chunk.retain(is_new);
            }
            chunk.number(start, &mut self.trail);
            if chunk.size() > 0 {
                self.next.push(chunk);
            }
        }
        self.next_states += self.states() - before;
        shared.monitor.resize(old_size, size(self, 0));
        Ok(())
    }

    /// Spills, if there is a disk and too little room for another round.
    pub(super) fn make_room(&mut self, shared: &Shared<'_>) -> Result<(), CheckError> {
        let Some(room) = self.disk.as_ref().map(Disk::room) else {
            return Ok(());
        };
        if self.held() > room / 8 * 7 {
            self.admit(shared)?;
            if self.held() > room / 2 {
                self.spill(shared)?;
            }
        }
        Ok(())
    }

    /// Moves everything to the disk, if there is one.
    pub(super) fn spill(&mut self, shared: &Shared<'_>) -> Result<(), CheckError> {
        self.admit(shared)?;
        let Some(disk) = &mut self.disk else {
            return Ok(());
        };
        let (current, next) = (take(&mut self.current), take(&mut self.next));
        disk.write(current, next, take(&mut self.trail))
    }

    /// Puts both levels into another form, and spills them as they outgrow the room. Without a disk,
    /// it drops the states that are left when the search is stopped for lack of memory.
    pub(super) fn recode(
        &mut self,
        shared: &Shared<'_>,
        recode: &mut dyn FnMut(&[u8], &mut Vec<u8>),
    ) -> Result<(), CheckError> {
        let levels = [
            (take(&mut self.current), false),
            (take(&mut self.next), true),
        ];
        for (mut chunks, is_next) in levels {
            while let Some(chunk) = chunks.pop() {
                shared.monitor.free(chunk.size());
                if self.disk.is_none() && shared.monitor.is_stopped() {
                    continue;
                }
                let chunk = chunk.recoded(recode);
                shared.monitor.allocate(chunk.size());
                match is_next {
                    true => self.next.push(chunk),
                    false => self.current.push(chunk),
                }
                self.make_room(shared)?;
            }
        }
        Ok(())
    }

    /// Reads more of this level, if none of it is in memory.
    pub(super) fn refill(&mut self) -> Result<(), CheckError> {
        match &mut self.disk {
            Some(disk) if self.current.is_empty() => disk.read_level(&mut self.current),
            _ => Ok(()),
        }
    }

    pub(super) fn is_level_done(&self) -> bool {
        self.current.is_empty() && self.disk.as_ref().is_none_or(Disk::is_level_read)
    }

    /// Makes the next level the current one, and gives how many states it has.
    pub(super) fn advance(&mut self) -> u64 {
        self.current = take(&mut self.next);
        self.disk.iter_mut().for_each(Disk::advance);
        take(&mut self.next_states)
    }

    pub(super) fn sample(&mut self) -> Result<Vec<Vec<u8>>, CheckError> {
        self.refill()?;
        Ok(self.current.sample())
    }

    /// How this process's `index`th state was first reached.
    pub(super) fn link(&mut self, index: u64) -> Result<Link, CheckError> {
        let start = self.states_on_disk();
        match &mut self.disk {
            Some(disk) if index < start => disk.link(index),
            _ => Ok(self.trail.get(index - start)),
        }
    }
}
