//! The set of states seen so far, as 64-bit fingerprints in one table that all threads share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{PoisonError, RwLock};

use super::batch::Batch;
use super::identity::{Identities, place_among};
use super::monitor::Monitor;

/// Marks a free slot, so no fingerprint has this value.
const FREE: u64 = 0;

/// A new table has at least this many slots, and fewer than twice as many.
const FIRST_SLOTS: usize = 1 << 10;
const SMALL_SLOTS: usize = 1 << 20;

/// Open addressing with linear probing. Slots are in the order of fingerprints, so growing
/// reads and writes memory in order.
struct Table {
    slots: Box<[AtomicU64]>,
}

impl Table {
    fn with_slots(count: usize) -> Self {
        Self {
            slots: (0..count).map(|_| AtomicU64::new(FREE)).collect(),
        }
    }

    #[inline]
    fn home(&self, fingerprint: u64) -> usize {
        place_among(self.slots.len(), fingerprint)
    }

    #[inline]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.slots.len() {
            0
        } else {
            index + 1
        }
    }

    /// Says whether the fingerprint is new. Nothing else is published through a slot, so relaxed
    /// ordering is enough.
    #[inline]
    fn insert(&self, fingerprint: u64) -> bool {
        let mut index = self.home(fingerprint);
        loop {
            let slot = &self.slots[index];
            let mut found = slot.load(Relaxed);
            if found == FREE {
                match slot.compare_exchange(FREE, fingerprint, Relaxed, Relaxed) {
                    Ok(_) => return true,
                    Err(other) => found = other,
                }
            }
            if found == fingerprint {
                return false;
            }
            index = self.after(index);
        }
    }

    /// Empties the table, and returns how many fingerprints it held.
    fn clear(&mut self) -> usize {
        let slots = self.slots.iter_mut();
        slots
            .map(|slot| usize::from(std::mem::replace(slot.get_mut(), FREE) != FREE))
            .sum()
    }

    fn grown(&self, slots: usize) -> Self {
        let mut larger = Self::with_slots(slots);
        for fingerprint in self
            .slots
            .iter()
            .map(|slot| slot.load(Relaxed))
            .filter(|found| *found != FREE)
        {
            let mut index = larger.home(fingerprint);
            while *larger.slots[index].get_mut() != FREE {
                index = larger.after(index);
            }
            *larger.slots[index].get_mut() = fingerprint;
        }
        larger
    }
}

pub(super) struct Visited {
    /// Threads insert under the read lock, a batch at a time; growing takes the write lock.
    table: RwLock<Table>,
    /// The fingerprints in the table, and room for those in the batches being inserted.
    reserved: AtomicUsize,
    /// A table that would outgrow this many slots is cleared instead, and the disk has to remember.
    most_slots: usize,
    has_forgotten: AtomicBool,
}

/// What [`Visited::insert`] found for a batch.
#[derive(Default)]
pub(super) struct Lookup {
    pub(super) fingerprints: Vec<u64>,
    /// The indices of the states that are new.
    pub(super) new: Vec<usize>,
}

impl Visited {
    /// Makes the table for one of `processes`. Together their tables have one table's size.
    pub(super) fn share_of(processes: usize) -> Self {
        let slots = FIRST_SLOTS * processes.next_power_of_two() / processes;
        Self::new(slots, usize::MAX)
    }

    /// Makes a table that keeps doubling up to about `bytes`.
    pub(super) fn within(bytes: usize) -> Self {
        let slots = (bytes / size_of::<u64>()).max(FIRST_SLOTS);
        let doublings = (slots / FIRST_SLOTS).ilog2();
        Self::new(slots >> doublings, slots >> doublings << doublings)
    }

    fn new(slots: usize, most_slots: usize) -> Self {
        Self {
            table: RwLock::new(Table::with_slots(slots)),
            reserved: AtomicUsize::new(0),
            most_slots,
            has_forgotten: AtomicBool::new(false),
        }
    }

    /// Grows an empty table to fit `count` fingerprints, if allowed, and returns a function that
    /// inserts them. Sorted fingerprints would crowd into one end of a growing table.
    pub(super) fn restorer(&mut self, count: u64) -> Option<impl FnMut(u64)> {
        let count = usize::try_from(count).ok()?;
        let mut slots = self.size() / size_of::<u64>();
        while count > self.capacity(slots) {
            slots = Some(2 * slots).filter(|slots| *slots <= self.most_slots)?;
        }
        *self.reserved.get_mut() = count;
        let table = self.table.get_mut().unwrap_or_else(PoisonError::into_inner);
        *table = Table::with_slots(slots);
        Some(|fingerprint| {
            table.insert(fingerprint);
        })
    }

    /// Whether the table has been cleared since the last call.
    pub(super) fn take_forgotten(&self) -> bool {
        self.has_forgotten.swap(false, Relaxed)
    }

    /// How many fingerprints a table of this size may hold. Short probes are worth more than
    /// memory while it is small.
    fn capacity(&self, slots: usize) -> usize {
        if slots <= SMALL_SLOTS && slots < self.most_slots {
            slots / 8 * 3
        } else {
            slots / 4 * 3
        }
    }

    pub(super) fn size(&self) -> usize {
        let table = self.table.read().unwrap_or_else(PoisonError::into_inner);
        size_of_val(&*table.slots)
    }

    /// Inserts a batch, unless the `monitor` refuses the memory for it and stops the search.
    pub(super) fn insert(
        &self,
        batch: &Batch,
        identities: &Identities,
        lookup: &mut Lookup,
        monitor: &Monitor<'_>,
    ) {
        lookup.fingerprints.clear();
        lookup.new.clear();
        let needed = self.reserved.fetch_add(batch.len(), Relaxed) + batch.len();
        let mut table = self.table.read().unwrap_or_else(PoisonError::into_inner);
        if needed > self.capacity(table.slots.len()) {
            drop(table);
            if !self.make_room(monitor) {
                return;
            }
            table = self.table.read().unwrap_or_else(PoisonError::into_inner);
        }
        lookup.fingerprints.extend(batch.keys().map(|key| {
            let fingerprint = identities.of(key);
            prefetch_index::prefetch_index(&table.slots, table.home(fingerprint));
            fingerprint
        }));
        for (index, fingerprint) in lookup.fingerprints.iter().enumerate() {
            if table.insert(*fingerprint) {
                lookup.new.push(index);
            }
        }
        self.reserved
            .fetch_sub(batch.len() - lookup.new.len(), Relaxed);
    }

    #[cold]
    fn make_room(&self, monitor: &Monitor<'_>) -> bool {
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        let enough_from = |mut slots: usize| {
            while self.reserved.load(Relaxed) > self.capacity(slots) {
                slots *= 2;
            }
            slots
        };
        let most = self.most_slots.max(table.slots.len());
        let mut slots = enough_from(table.slots.len());
        if slots > most {
            self.reserved.fetch_sub(table.clear(), Relaxed);
            self.has_forgotten.store(true, Relaxed);
            slots = enough_from(most);
        }
        if slots == table.slots.len() {
            return true;
        }
        if !monitor.allocate(slots * size_of::<u64>()) {
            return false;
        }
        let freed = size_of_val(&*table.slots);
        *table = table.grown(slots);
        monitor.free(freed);
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::control::Limits;

    #[test]
    fn each_key_is_new_exactly_once_while_threads_race_and_the_table_grows() {
        let budget = Limits::default().start();
        let visited = Visited::share_of(3);
        let monitor = Monitor::new(&budget);
        let insert_all = || {
            let mut batch = Batch::default();
            let mut lookup = Lookup::default();
            let mut new = Vec::new();
            for start in (0..400_000_u32).step_by(100) {
                batch.clear();
                for key in start..start + 200 {
                    batch.bytes.extend(key.to_le_bytes());
                    batch.finish_state(0);
                }
                visited.insert(&batch, &Identities::new(false), &mut lookup, &monitor);
                new.extend(lookup.new.iter().map(|index| start + *index as u32));
            }
            new
        };
        let new: Vec<u32> = std::thread::scope(|scope| {
            let threads = [(); 3].map(|()| scope.spawn(insert_all));
            threads
                .into_iter()
                .flat_map(|thread| thread.join().unwrap())
                .collect()
        });
        assert_eq!(new.len(), 400_100);
        assert_eq!(new.iter().collect::<HashSet<_>>().len(), 400_100);
    }

    #[test]
    fn probing_wraps_round_the_end() {
        let table = Table::with_slots(8);
        let last = [u64::MAX, u64::MAX - 1, u64::MAX - 2];
        assert!(last.iter().all(|fingerprint| table.insert(*fingerprint)));
        let table = table.grown(16);
        assert!(last.iter().all(|fingerprint| !table.insert(*fingerprint)));
    }
}
