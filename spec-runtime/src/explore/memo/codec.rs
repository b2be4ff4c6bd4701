//! Packs states, and unpacks them into a kernel.

use super::kernel::{MarkedKernel, Which};
use super::numbering::{Journal, Numbering};
use super::slots::{Role, Slot, SlotSet, Slots, Variables, keys_of};
use crate::machine::AnyValue;
use crate::model::info::SpecInfo;
use crate::search::packed::Words;
use crate::value::stored::Stored;

const HAS_ENTRIES: &str = "a variable's type doesn't change";

/// The state that a kernel holds.
#[derive(Clone)]
struct Held {
    words: Words,
    numbers: Vec<u32>,
}

pub(super) struct Codec<'a> {
    pub(super) slots: Slots,
    pub(super) numbering: Numbering<'a>,
    /// The kernel's current state, and its scratch state.
    held: [Held; 2],
    buffer: Vec<u8>,
}

/// How one state differs from another.
#[derive(Default)]
pub(super) struct Difference {
    pub(super) bits: Words,
    /// The slots on whose old values the bits depend.
    pub(super) slots: SlotSet,
}

impl<'a> Codec<'a> {
    /// The kernel must hold the same example on every thread. That state is packed as zeros.
    pub(super) fn new(
        info: &SpecInfo,
        kernel: &dyn MarkedKernel,
        journal: &'a Journal,
    ) -> Option<Self> {
        let example = |variable, instance| kernel.variable(kernel.current(), variable, instance);
        let slots = Slots::new(info, &example)?;
        let first_value = |slot: &Slot| {
            let mut value = example(slot.variable, slot.instance);
            if let Role::Entry { position } = slot.role {
                value = value.entries().expect(HAS_ENTRIES).stored_at(position);
            }
            let mut bytes = Vec::new();
            value.write_to(&mut bytes);
            bytes
        };
        let held = Held {
            words: Words::default(),
            numbers: vec![0; slots.all.len()],
        };
        Some(Self {
            numbering: Numbering::new(journal, slots.all.iter().map(first_value)),
            slots,
            held: [held.clone(), held],
            buffer: Vec::new(),
        })
    }

    /// Makes one of the kernel's states this one, by decoding the slots that differ.
    #[inline]
    pub(super) fn load(&mut self, kernel: &mut dyn MarkedKernel, which: Which, state: &Words) {
        let Held { words, numbers } = &mut self.held[which as usize];
        let mut stale = self.numbering.renumber(words, state, numbers);
        *words = *state;
        while let Some(index) = stale.pop_first() {
            let slot = self.slots.all[index];
            let value = self.numbering.value(index, numbers[index]);
            let variable = kernel.variable_mut(which, slot.variable, slot.instance);
            match slot.role {
                Role::Whole => variable.read_from(value),
                Role::Shape { entries, .. } => {
                    variable.read_from(value);
                    (index + 1..=index + entries).for_each(|entry| stale.insert(entry));
                }
                Role::Entry { position } if numbers[index - position - 1] == 0 => {
                    let entries = variable.entries_mut().expect(HAS_ENTRIES);
                    entries.stored_at_mut(position).read_from(value);
                }
                Role::Entry { .. } => {}
            }
        }
    }

    /// The result is meaningless if the numbering then needs more bits than a state can have.
    pub(super) fn pack(&mut self, kernel: &dyn MarkedKernel, state: &dyn AnyValue) -> Words {
        let mut difference = Difference::default();
        let variables = |variable, instance| kernel.variable(state, variable, instance);
        for slot in 0..self.slots.all.len() {
            self.compare(slot, &variables, &mut difference);
        }
        let current = self.held[Which::Current as usize].words;
        std::array::from_fn(|word| current[word] ^ difference.bits[word])
    }

    /// Adds how `state` differs from the kernel's current state in the variable that begins at this
    /// slot. For an entry's slot it does nothing.
    #[inline]
    pub(super) fn compare(
        &mut self,
        index: usize,
        state: &Variables<'_>,
        difference: &mut Difference,
    ) {
        let slot = self.slots.all[index];
        let variable = || state(slot.variable, slot.instance);
        match slot.role {
            Role::Whole => self.set(index, Some(variable()), difference),
            Role::Entry { .. } => {}
            Role::Shape { entries, keys } => {
                let variable = variable();
                let split = variable.entries().filter(|it| keys_of(*it) == Some(keys));
                self.set(index, split.is_none().then_some(variable), difference);
                for position in 0..entries {
                    let entry = split.map(|split| split.stored_at(position));
                    self.set(index + 1 + position, entry, difference);
                    if split.is_none() {
                        difference.slots.insert(index + 1 + position);
                    }
                }
            }
        }
    }

    /// Adds the change of one slot to this value or, without one, to the number 0.
    #[inline]
    fn set(&mut self, slot: usize, value: Option<&dyn Stored>, difference: &mut Difference) {
        let old = self.held[Which::Current as usize].numbers[slot];
        let new = value.map_or(0, |value| {
            self.buffer.clear();
            value.write_to(&mut self.buffer);
            match self.numbering.value(slot, old) == self.buffer {
                true => old,
                false => self.numbering.number(slot, &self.buffer),
            }
        });
        if new != old {
            self.numbering.flip(slot, old ^ new, &mut difference.bits);
            difference.slots.insert(slot);
        }
    }
}
