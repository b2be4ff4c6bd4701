//! Numbers the values of each slot, and finds the numbers a place in a packed state.
//!
//! A slot gets the next free bit whenever its numbers need one more, so its bits may lie anywhere.
//! Every earlier state has a 0 there already, and so no state ever has to be packed again.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::slots::SlotSet;
use crate::search::packed::{BITS_PER_WORD, Form, MAX_WORDS, Words};
use crate::tables::{Interner, vec_bytes};
use crate::value::codec::{read_bytes, read_number, write_number};

/// Each value that any thread has numbered, with its slot. Every thread reads them in this order,
/// and so comes to the same numbers and bits without sharing a table.
#[derive(Default)]
pub(crate) struct Journal(Mutex<Vec<u8>>);

impl Journal {
    fn lock(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn clear(&self) {
        *self.lock() = Vec::new();
    }
}

#[derive(Default)]
struct Values {
    interner: Interner,
    /// The places of the bits of a number, lowest first.
    places: Vec<usize>,
    longest: usize,
}

/// One thread's copy of the numbering.
pub(super) struct Numbering<'a> {
    journal: &'a Journal,
    /// How much of the journal has been read.
    read: usize,
    slots: Vec<Values>,
    /// For each place in a state, its slot and which bit of that slot's number it is.
    owners: [(u16, u16); MAX_WORDS * 64],
    pub(super) bits: usize,
    /// No state is longer than the example by more than this many bytes.
    pub(super) growth: usize,
}

impl<'a> Numbering<'a> {
    /// `first` has the value that is numbered 0 in each slot.
    pub(super) fn new(journal: &'a Journal, first: impl Iterator<Item = Vec<u8>>) -> Self {
        let values = |bytes: Vec<u8>| {
            let mut values = Values {
                longest: bytes.len(),
                ..Values::default()
            };
            values.interner.intern(&bytes);
            values
        };
        Self {
            journal,
            read: 0,
            slots: first.map(values).collect(),
            owners: [(0, 0); _],
            bits: 0,
            growth: 0,
        }
    }

    pub(super) fn form(&self) -> Form {
        Form::for_bits(self.bits)
    }

    /// Each thread counts the journal as its own, which is too much if there are several.
    pub(super) fn size(&self) -> usize {
        let each = self.slots.iter().map(|values| values.interner.bytes());
        each.sum::<usize>() + vec_bytes(&self.slots) + self.read
    }

    #[inline]
    pub(super) fn value(&self, slot: usize, number: u32) -> &[u8] {
        self.slots[slot].interner.get(number)
    }

    #[inline]
    pub(super) fn number(&mut self, slot: usize, value: &[u8]) -> u32 {
        let known = self.slots[slot].interner.find(value);
        known.unwrap_or_else(|| self.publish(slot, value))
    }

    fn publish(&mut self, slot: usize, value: &[u8]) -> u32 {
        let mut journal = self.journal.lock();
        if self.read < journal.len() {
            self.follow(&journal);
            if let Some(number) = self.slots[slot].interner.find(value) {
                return number;
            }
        }
        write_number(slot as u64, &mut journal);
        write_number(value.len() as u64, &mut journal);
        journal.extend_from_slice(value);
        self.read = journal.len();
        self.add(slot, value)
    }

    /// Learns what other threads have numbered.
    pub(super) fn catch_up(&mut self) {
        self.follow(&self.journal.lock());
    }

    fn follow(&mut self, journal: &[u8]) {
        let mut unread = &journal[std::mem::replace(&mut self.read, journal.len())..];
        while !unread.is_empty() {
            let slot = read_number(&mut unread) as usize;
            self.add(
                slot,
                read_bytes(read_number(&mut unread) as usize, &mut unread),
            );
        }
    }

    fn add(&mut self, slot: usize, value: &[u8]) -> u32 {
        let values = &mut self.slots[slot];
        let number = values.interner.intern(value);
        self.growth += value.len().saturating_sub(values.longest);
        values.longest = values.longest.max(value.len());
        if number.is_power_of_two() {
            let place = self.bits / BITS_PER_WORD * 64 + self.bits % BITS_PER_WORD;
            // Past the last place, or near the last number, the search must unpack.
            self.bits += if number.ilog2() < 31 {
                1
            } else {
                self.owners.len()
            };
            if let Some(owner) = self.owners.get_mut(place) {
                *owner = (slot as u16, number.ilog2() as u16);
                values.places.push(place);
            }
        }
        number
    }

    /// Flips the bits of `state` that are this slot's and are set in `number`.
    #[inline]
    pub(super) fn flip(&self, slot: usize, number: u32, state: &mut Words) {
        for (bit, place) in self.slots[slot].places.iter().enumerate() {
            state[place / 64] ^= u64::from(number >> bit & 1) << (place % 64);
        }
    }

    /// The bits that these slots have.
    pub(super) fn mask(&self, mut slots: SlotSet) -> Words {
        let mut mask = Words::default();
        while let Some(slot) = slots.pop_first() {
            self.flip(slot, u32::MAX, &mut mask);
        }
        mask
    }

    /// Turns the `numbers` of the state `from` into those of `to`, and gives the slots that differ.
    #[inline]
    pub(super) fn renumber(&self, from: &Words, to: &Words, numbers: &mut [u32]) -> SlotSet {
        let mut differing = SlotSet::default();
        for word in 0..MAX_WORDS {
            let mut bits = from[word] ^ to[word];
            while bits != 0 {
                let (slot, bit) = self.owners[word * 64 + bits.trailing_zeros() as usize];
                numbers[usize::from(slot)] ^= 1 << bit;
                differing.insert(slot.into());
                bits &= bits - 1;
            }
        }
        differing
    }
}
