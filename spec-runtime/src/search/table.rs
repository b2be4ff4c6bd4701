//! A hash table of fingerprints or packed states, into which several threads insert at once.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::identity::place_among;
use super::packed::{TOP_BIT, Width, Words, first_word, resized, with_width};

/// Marks a free slot, so no fingerprint has this value.
const FREE: u64 = 0;

/// Most entries lie within this many slots of their place.
const NEARBY: usize = 3;

/// Open addressing with linear probing. Slots are in the order of fingerprints, so the table can
/// grow in place, and reads and writes memory in order as it does.
///
/// A slot is a fingerprint. For a packed state that is its identity, and its later words follow.
/// Those have their top bit set, so that one which isn't yet written can be told.
pub(super) struct Table {
    words: Vec<AtomicU64>,
    width: Width,
}

#[inline(always)]
fn take<const W: usize>(slot: &mut [AtomicU64; W]) -> [u64; W] {
    slot.each_mut()
        .map(|word| std::mem::replace(word.get_mut(), FREE))
}

impl Table {
    pub(super) fn with_slots(count: usize) -> Self {
        let mut table = Self {
            words: Vec::new(),
            width: Width::One,
        };
        table.resize(count);
        table
    }

    fn resize(&mut self, slots: usize) {
        let words = slots * self.width as usize;
        self.words
            .reserve_exact(words.saturating_sub(self.words.len()));
        self.words.resize_with(words, AtomicU64::default);
    }

    pub(super) fn slots(&self) -> usize {
        self.words.len() / self.width as usize
    }

    pub(super) fn slot_size(&self) -> usize {
        self.width as usize * size_of::<u64>()
    }

    /// The table for inserting. `W` must be its width.
    #[inline(always)]
    pub(super) fn open<const W: usize>(&self) -> Open<'_, W> {
        Open(self.words.as_chunks().0)
    }

    /// Empties a table of fingerprints, and returns how many it held.
    pub(super) fn clear(&mut self) -> usize {
        let slots = self.words.iter_mut();
        slots
            .map(|slot| usize::from(std::mem::replace(slot.get_mut(), FREE) != FREE))
            .sum()
    }

    pub(super) fn grow(&mut self, slots: usize) {
        with_width!(self.width, W => self.grow_as::<W>(slots));
    }

    /// Moves each entry up, from the last on. An entry that would land among those that have yet to
    /// move, or past the end, waits until all the others are in place.
    fn grow_as<const W: usize>(&mut self, count: usize) {
        let before = self.slots();
        self.resize(count);
        let slots = self.words.as_chunks_mut::<W>().0;
        let mut waiting = Vec::new();
        for index in (0..before).rev() {
            let entry = take(&mut slots[index]);
            if entry[0] == FREE {
                continue;
            }
            let mut target = place_among(count, entry[0]);
            let is_upwards = target >= index;
            while target < count && *slots[target][0].get_mut() != FREE {
                target += 1;
            }
            match slots.get_mut(target).filter(|_| is_upwards) {
                Some(slot) => *slot = entry.map(AtomicU64::new),
                None => waiting.push(entry),
            }
        }
        for entry in waiting {
            self.open::<W>().insert(entry[0], &entry[1..]);
        }
    }

    /// Gives each packed state more words. No entry changes its slot.
    pub(super) fn widen(&mut self, width: Width) {
        let (slots, old, new) = (self.slots(), self.width as usize, width as usize);
        self.width = width;
        self.resize(slots);
        for slot in (0..slots).rev() {
            let padding = if *self.words[slot * old].get_mut() == FREE {
                FREE
            } else {
                TOP_BIT
            };
            for word in (0..new).rev() {
                let kept = (word < old).then(|| *self.words[slot * old + word].get_mut());
                *self.words[slot * new + word].get_mut() = kept.unwrap_or(padding);
            }
        }
    }

    /// Replaces each packed state by the fingerprint that `recode` gives for it, in place. If that
    /// gives none, the table is of no more use, and this returns false.
    pub(super) fn recode(&mut self, recode: &mut dyn FnMut(&Words) -> Option<u64>) -> bool {
        let (slots, width) = (self.slots(), self.width as usize);
        let mut count = 0;
        for slot in 0..slots {
            let mut state: Words = [FREE; _];
            for (word, stored) in state
                .iter_mut()
                .zip(&mut self.words[slot * width..][..width])
            {
                *word = *stored.get_mut();
            }
            if state[0] != FREE {
                let identity = state[0];
                state = state.map(|word| word & !TOP_BIT);
                state[0] = first_word(identity, &state[1..]);
                let Some(fingerprint) = recode(&state) else {
                    return false;
                };
                *self.words[count].get_mut() = fingerprint;
                count += 1;
            }
        }
        self.width = Width::One;
        self.words.truncate(slots);
        self.words.shrink_to_fit();
        self.spread(count);
        true
    }

    /// Makes a table of the fingerprints that are its first `count` words. Sorted and moved to the
    /// end, each is at or after its slot, unless it must wrap round.
    fn spread(&mut self, count: usize) {
        let slots = self.words.len();
        self.words[..count].sort_unstable_by_key(|word| word.load(Relaxed));
        self.words[count..].fill_with(AtomicU64::default);
        self.words.rotate_left(count);
        let mut waiting = Vec::new();
        let mut next_free = 0;
        for index in slots - count..slots {
            let fingerprint = std::mem::replace(self.words[index].get_mut(), FREE);
            let target = place_among(slots, fingerprint).max(next_free);
            if target <= index {
                *self.words[target].get_mut() = fingerprint;
                next_free = target + 1;
            } else {
                waiting.push(fingerprint);
            }
        }
        for fingerprint in waiting {
            self.open::<1>().insert(fingerprint, &[]);
        }
    }
}

/// A table whose width is known.
#[derive(Clone, Copy)]
pub(super) struct Open<'a, const W: usize>(&'a [[AtomicU64; W]]);

impl<const W: usize> Open<'_, W> {
    #[inline(always)]
    pub(super) fn prefetch(self, fingerprint: u64) {
        let place = place_among(self.0.len(), fingerprint);
        prefetch_index::prefetch_index(self.0, place);
        prefetch_index::prefetch_index(self.0, place + NEARBY - 1);
    }

    /// Whether the entry is in one of the first few slots that it may have.
    #[inline(always)]
    pub(super) fn has_nearby(self, fingerprint: u64, later: &[u64]) -> bool {
        let nearby = self.0[place_among(self.0.len(), fingerprint)..].first_chunk::<NEARBY>();
        let is_it = |slot: &[AtomicU64; W]| {
            let is_same = |word: usize| slot[word].load(Relaxed) == later[word - 1] | TOP_BIT;
            (1..W).fold(slot[0].load(Relaxed) == fingerprint, |all, word| {
                all & is_same(word)
            })
        };
        nearby.is_some_and(|slots| slots.iter().fold(false, |any, slot| any | is_it(slot)))
    }

    /// Says whether the entry is new. Each word is written once and shows by itself whether it has
    /// been, so relaxed ordering is enough.
    #[inline(always)]
    pub(super) fn insert(self, fingerprint: u64, later: &[u64]) -> bool {
        let later: [u64; W] = resized(later);
        let mut index = place_among(self.0.len(), fingerprint);
        loop {
            let slot = &self.0[index];
            let mut found = slot[0].load(Relaxed);
            if found == FREE {
                match slot[0].compare_exchange(FREE, fingerprint, Relaxed, Relaxed) {
                    Ok(_) => {
                        (1..W)
                            .for_each(|word| slot[word].store(later[word - 1] | TOP_BIT, Relaxed));
                        return true;
                    }
                    Err(other) => found = other,
                }
            }
            if found == fingerprint
                && (1..W).all(|word| written(&slot[word]) == later[word - 1] | TOP_BIT)
            {
                return false;
            }
            index = if index + 1 == self.0.len() {
                0
            } else {
                index + 1
            };
        }
    }
}

/// A later word of a slot that is taken, which the thread that took it may be about to write.
#[inline(always)]
fn written(word: &AtomicU64) -> u64 {
    loop {
        match word.load(Relaxed) {
            FREE => std::thread::yield_now(),
            word => return word,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use oorandom::Rand64;

    use super::*;
    use crate::search::packed::identity;

    #[test]
    fn probing_wraps_round_the_end() {
        let mut table = Table::with_slots(8);
        let last = [u64::MAX, u64::MAX - 1, u64::MAX - 2];
        assert!(last.iter().all(|it| table.open::<1>().insert(*it, &[])));
        table.grow(16);
        assert!(last.iter().all(|it| !table.open::<1>().insert(*it, &[])));
    }

    #[test]
    fn states_with_one_identity_are_told_apart() {
        let mut table = Table::with_slots(8);
        table.widen(Width::Two);
        let inserted = [1, 2, 1, 2].map(|later| table.open::<2>().insert(5, &[later]));
        assert_eq!(inserted, [true, true, false, false]);
    }

    #[test]
    fn a_table_keeps_its_states_as_it_grows_widens_and_turns_to_fingerprints() {
        for seed in 0..200 {
            let mut random = Rand64::new(seed);
            let mut table = Table::with_slots(8);
            let mut held = HashSet::<Words>::new();
            let insert = |table: &Table, state: &Words| with_width!(table.width, W => table.open::<W>().insert(identity(state), &state[1..W]));
            for width in [Width::One, Width::Two, Width::Four] {
                table.widen(width);
                for _ in 0..3 {
                    while held.len() + 1 < table.slots() {
                        let words =
                            Vec::from_iter((0..width as usize).map(|_| random.rand_range(0..64)));
                        let state = resized(&words);
                        assert_eq!(insert(&table, &state), held.insert(state));
                    }
                    assert!(held.iter().all(|state| !insert(&table, state)));
                    table.grow(table.slots() + table.slots() / 3);
                }
            }
            let mut unseen = held.clone();
            let fingerprint = |state: &Words| identity(state).reverse_bits();
            assert!(table.recode(&mut |state| unseen.remove(state).then(|| fingerprint(state))));
            assert!(unseen.is_empty());
            assert!(
                held.iter()
                    .all(|it| !table.open::<1>().insert(fingerprint(it), &[]))
            );
            assert_eq!(table.clear(), held.len());
        }
    }
}
