//! The set of states seen so far, in one table that all threads share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::batch::Batch;
use super::identity::Identities;
use super::monitor::Monitor;
use super::packed::{Form, TOP_BIT, Width, Words, identity};
use super::table::Table;

/// A new table has at least this many slots, and fewer than twice as many.
const FIRST_SLOTS: usize = 1 << 10;
const SMALL_SLOTS: usize = 1 << 20;
/// A table doubles up to this size, and then grows by half, which wastes less.
const LARGE_SLOTS: usize = 1 << 22;

const RECENT: usize = 1 << 12;

pub(super) struct Visited {
    /// Threads insert under the read lock, a batch at a time; growing takes the write lock.
    table: RwLock<Table>,
    /// The fingerprints in the table, and room for those in the batches being inserted.
    reserved: AtomicUsize,
    /// A table that would outgrow this many slots is cleared instead, and the disk has to remember.
    most_slots: usize,
    has_forgotten: AtomicBool,
    /// Whether it holds packed states. They are never cleared, since no disk has them.
    is_packed: AtomicBool,
}

/// What [`Visited::insert`] found for a batch.
#[derive(Default)]
pub(super) struct Lookup {
    pub(super) fingerprints: Vec<u64>,
    /// The indices of the states that are new.
    pub(super) new: Vec<usize>,
    /// Packed states that this thread has inserted. Neighbours in a level share many successors.
    recent: Vec<u64>,
}

impl Lookup {
    /// Notes each state's identity, and takes those that this thread hasn't just inserted as new.
    #[inline(always)]
    fn pass_over_recent<const W: usize>(&mut self, states: &[[u64; W]]) {
        if self.recent.len() != RECENT * W {
            self.recent = vec![TOP_BIT; RECENT * W];
        }
        let recent = &mut self.recent.as_chunks_mut::<W>().0[..RECENT];
        self.fingerprints.resize(states.len(), 0);
        self.new.resize(states.len(), 0);
        let (new, mut count) = (self.new.as_mut_slice(), 0);
        for (index, (state, fingerprint)) in states.iter().zip(&mut self.fingerprints).enumerate() {
            *fingerprint = identity(state);
            let place = (*fingerprint >> (u64::BITS - RECENT.ilog2())) as usize;
            new[count] = index;
            count += usize::from(std::mem::replace(&mut recent[place], *state) != *state);
        }
        self.new.truncate(count);
    }

    /// Keeps the new states for which `is_new` gives true. Unlike `retain`, it has no branch that the
    /// processor would have to guess.
    #[inline(always)]
    fn narrow(&mut self, is_new: impl Fn(usize, u64) -> bool) {
        let (new, fingerprints, mut count) =
            (self.new.as_mut_slice(), self.fingerprints.as_slice(), 0);
        for position in 0..new.len() {
            let index = new[position];
            new[count] = index;
            count += usize::from(is_new(index, fingerprints[index]));
        }
        self.new.truncate(count);
    }
}

impl Visited {
    /// Makes the table for one of `processes`. Together their tables have one table's size.
    pub(super) fn share_of(processes: usize) -> Self {
        let slots = FIRST_SLOTS * processes.next_power_of_two() / processes;
        Self::new(slots, usize::MAX)
    }

    /// Makes a table that keeps growing up to about `bytes`.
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
            is_packed: AtomicBool::new(false),
        }
    }

    /// Grows an empty table to fit `count` fingerprints, if allowed, and returns a function that
    /// inserts them. Sorted fingerprints would crowd into one end of a growing table.
    pub(super) fn restorer(&mut self, count: u64) -> Option<impl FnMut(u64)> {
        let count = usize::try_from(count).ok()?;
        let mut slots = self.read().slots();
        while count > self.capacity(slots) {
            slots = Some(self.larger(slots)).filter(|slots| *slots <= self.most_slots)?;
        }
        *self.reserved.get_mut() = count;
        let table = self.table.get_mut().unwrap_or_else(PoisonError::into_inner);
        *table = Table::with_slots(slots);
        Some(|fingerprint| {
            table.open::<1>().insert(fingerprint, &[]);
        })
    }

    fn read(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Table> {
        self.table.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next size of the table. It doesn't pass over the largest that is allowed.
    fn larger(&self, slots: usize) -> usize {
        let larger = slots
            + if slots < LARGE_SLOTS {
                slots
            } else {
                slots / 2
            };
        if slots < self.most_slots {
            larger.min(self.most_slots)
        } else {
            larger
        }
    }

    /// The bytes that the table would take in this form.
    pub(super) fn size_as(&self, form: Form) -> usize {
        let words = match form {
            Form::Packed(width) => width as usize,
            Form::Bytes => 1,
        };
        self.read().slots() * words * size_of::<u64>()
    }

    /// From now on, holds packed states of this width. It must be empty or hold narrower ones.
    pub(super) fn pack(&self, width: Width) {
        self.is_packed.store(true, Relaxed);
        self.write().widen(width);
    }

    /// As [`Table::recode`].
    pub(super) fn unpack(&self, recode: &mut dyn FnMut(&Words) -> Option<u64>) -> bool {
        self.is_packed.store(false, Relaxed);
        self.write().recode(recode)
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
        let table = self.read();
        table.slots() * table.slot_size()
    }

    /// The table, with room for this many more states. It is `None` if the `monitor` refuses the
    /// memory and stops the search.
    #[inline]
    fn reserve(
        &self,
        states: usize,
        lookup: &mut Lookup,
        monitor: &Monitor<'_>,
    ) -> Option<RwLockReadGuard<'_, Table>> {
        lookup.new.clear();
        let needed = self.reserved.fetch_add(states, Relaxed) + states;
        let table = self.read();
        if needed <= self.capacity(table.slots()) {
            return Some(table);
        }
        drop(table);
        self.make_room(monitor).then(|| self.read())
    }

    /// Inserts a batch, unless the `monitor` refuses the memory for it and stops the search.
    pub(super) fn insert(
        &self,
        batch: &Batch,
        identities: &Identities,
        lookup: &mut Lookup,
        monitor: &Monitor<'_>,
    ) {
        let Some(table) = self.reserve(batch.len(), lookup, monitor) else {
            return;
        };
        let table = table.open::<1>();
        lookup.fingerprints.clear();
        for key in batch.keys() {
            let fingerprint = identities.of(key);
            table.prefetch(fingerprint);
            lookup.fingerprints.push(fingerprint);
        }
        for (index, fingerprint) in lookup.fingerprints.iter().enumerate() {
            if table.insert(*fingerprint, &[]) {
                lookup.new.push(index);
            }
        }
        self.reserved
            .fetch_sub(batch.len() - lookup.new.len(), Relaxed);
    }

    /// As [`Self::insert`], for packed states.
    pub(super) fn insert_packed<const W: usize>(
        &self,
        states: &[[u64; W]],
        lookup: &mut Lookup,
        monitor: &Monitor<'_>,
    ) {
        let Some(table) = self.reserve(states.len(), lookup, monitor) else {
            return;
        };
        let table = table.open::<W>();
        lookup.pass_over_recent(states);
        (lookup.new.iter()).for_each(|index| table.prefetch(lookup.fingerprints[*index]));
        lookup.narrow(|index, identity| !table.has_nearby(identity, &states[index][1..]));
        lookup.narrow(|index, identity| table.insert(identity, &states[index][1..]));
        self.reserved
            .fetch_sub(states.len() - lookup.new.len(), Relaxed);
    }

    #[cold]
    fn make_room(&self, monitor: &Monitor<'_>) -> bool {
        let mut table = self.write();
        let enough_from = |mut slots: usize| {
            while self.reserved.load(Relaxed) > self.capacity(slots) {
                slots = self.larger(slots);
            }
            slots
        };
        let is_packed = self.is_packed.load(Relaxed);
        let most = self.most_slots.max(table.slots());
        let mut slots = enough_from(table.slots());
        if slots > most && !is_packed {
            self.reserved.fetch_sub(table.clear(), Relaxed);
            self.has_forgotten.store(true, Relaxed);
            slots = enough_from(most);
        }
        if slots == table.slots() {
            return true;
        }
        // Not every allocator grows a buffer in place, so both sizes count for a moment.
        let (old, new) = (table.slots() * table.slot_size(), slots * table.slot_size());
        if !monitor.allocate(new) {
            // A packed search pauses to unpack. The batches under way must not be lost.
            let fits = self.reserved.load(Relaxed) < table.slots();
            if fits || !is_packed {
                monitor.free(new);
                return is_packed;
            }
        }
        table.grow(slots);
        monitor.free(old);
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
}
