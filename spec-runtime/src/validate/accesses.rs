//! Footprints in a form that is cheap to compare, and to keep for every event of a long log.
//!
//! Names and keys are hashed. A collision only makes two slots seem to overlap, which is safe.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use crate::model::footprint::{Footprint, Slot};

/// The field of a [`SlotId`] that stands for all values.
const ALL: u32 = 0;

/// Beyond this many accesses, entries are no longer told apart, so that comparing stays quick.
const MAX_ACCESSES: usize = 128;

/// A global variable or a process, by its index, and perhaps the hash of one key or id in it.
pub(super) type RegionId = (usize, Option<u32>);

pub(super) fn hashed(value: &impl Hash) -> u32 {
    (BuildHasherDefault::<DefaultHasher>::default().hash_one(value) as u32).max(ALL + 1)
}

/// A [`Slot`], hashed field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SlotId {
    part: u32,
    instance: u32,
    variable: u32,
    entry: u32,
}

impl SlotId {
    pub(super) fn of(slot: &Slot) -> Self {
        Self {
            part: slot.part.map_or(ALL, |part| part as u32 + 1),
            instance: slot.instance.as_ref().map_or(ALL, hashed),
            variable: slot.variable.as_ref().map_or(ALL, hashed),
            entry: slot.entry.as_ref().map_or(ALL, hashed),
        }
    }

    /// The smallest region that holds this slot, unless it is the whole state.
    pub(super) fn region(self) -> Option<RegionId> {
        let key = match (self.instance, self.variable) {
            (ALL, ALL) => self.entry,
            (instance, _) => instance,
        };
        Some((
            self.part.checked_sub(1)? as usize,
            (key != ALL).then_some(key),
        ))
    }

    fn overlaps(self, other: Self) -> bool {
        let agree = |one, other| one == other || one == ALL || other == ALL;
        agree(self.part, other.part)
            && agree(self.entry, other.entry)
            && agree(self.instance, other.instance)
            && agree(self.variable, other.variable)
    }

    fn contains(self, other: Self) -> bool {
        let has = |outer, inner| outer == inner || outer == ALL;
        has(self.part, other.part)
            && has(self.entry, other.entry)
            && has(self.instance, other.instance)
            && has(self.variable, other.variable)
    }

    fn variable(self) -> Self {
        Self { entry: ALL, ..self }
    }
}

/// The use of one slot. A write conflicts with all that a read does, so it stands for both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Access {
    pub(super) slot: SlotId,
    pub(super) is_write: bool,
}

impl Access {
    const EVERYTHING: Self = Self {
        slot: SlotId {
            part: ALL,
            instance: ALL,
            variable: ALL,
            entry: ALL,
        },
        is_write: true,
    };

    fn covers(self, other: Self) -> bool {
        self.is_write >= other.is_write && self.slot.contains(other.slot)
    }
}

/// The slots that an event uses.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Accesses(Rc<[Access]>);

impl Accesses {
    /// The accesses of a run of a mapping. One that failed changed nothing, so it only read.
    pub(super) fn of(footprint: &Footprint, has_succeeded: bool) -> Self {
        let access = |is_write| {
            move |slot| Access {
                slot: SlotId::of(slot),
                is_write,
            }
        };
        let writes = footprint.writes.iter().map(access(has_succeeded));
        Self::from_list(
            writes
                .chain(footprint.reads.iter().map(access(false)))
                .collect(),
        )
    }

    /// The accesses of an event that can't be said to commute with any other.
    pub(super) fn everything() -> Self {
        Self([Access::EVERYTHING].into())
    }

    fn from_list(mut list: Vec<Access>) -> Self {
        list.sort_unstable();
        list.dedup();
        if list.len() > MAX_ACCESSES {
            list.iter_mut().for_each(|it| it.slot = it.slot.variable());
            list.sort_unstable();
            list.dedup();
        }
        let is_needed = |one: &&Access| !list.iter().any(|it| it != *one && it.covers(**one));
        Self(list.iter().filter(is_needed).copied().collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Access> {
        self.0.iter().copied()
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = SlotId> {
        self.iter().filter(|it| it.is_write).map(|it| it.slot)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn is_everything(&self) -> bool {
        *self.0 == [Access::EVERYTHING]
    }

    /// Whether the order of the two may matter.
    pub(super) fn conflicts_with(&self, other: &Self) -> bool {
        for one in &*self.0 {
            for other in &*other.0 {
                if (one.is_write || other.is_write) && one.slot.overlaps(other.slot) {
                    return true;
                }
            }
        }
        false
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        (other.iter()).all(|inner| self.iter().any(|outer| outer.covers(inner)))
    }
}

/// All that each event of a log, and its hidden steps, have been seen to use in any state.
#[derive(Clone)]
pub(super) struct Footprints {
    pub(super) events: Vec<Accesses>,
    pub(super) hidden: Accesses,
    /// For each event that has been tried, whether it has ever passed.
    has_passed: Vec<Option<bool>>,
    /// Most events use the same slots as many others, and share one list.
    shared: HashSet<Accesses>,
}

impl Footprints {
    pub(super) fn new(events: usize) -> Self {
        Self {
            events: vec![Accesses::default(); events],
            hidden: Accesses::default(),
            has_passed: vec![None; events],
            shared: HashSet::new(),
        }
    }

    /// What is known of an event or, for `None`, of the hidden steps.
    pub(super) fn of(&self, event: Option<usize>) -> &Accesses {
        event.map_or(&self.hidden, |event| &self.events[event])
    }

    pub(super) fn learn(&mut self, event: Option<usize>, seen: &Accesses) {
        let known = self.of(event);
        if known.covers(seen) {
            return;
        }
        let all = match known.is_empty() {
            true => seen.clone(),
            false => Accesses::from_list(known.iter().chain(seen.iter()).collect()),
        };
        let all = self.share(all);
        *event.map_or(&mut self.hidden, |event| &mut self.events[event]) = all;
    }

    pub(super) fn note_try(&mut self, event: usize, has_passed: bool) {
        self.has_passed[event] = self.has_passed[event].max(Some(has_passed));
    }

    /// The events that have been tried, and have always failed.
    pub(super) fn never_passed(&self) -> impl Iterator<Item = usize> {
        (0..self.has_passed.len()).filter(|event| self.has_passed[*event] == Some(false))
    }

    /// The one copy of these accesses that is kept.
    pub(super) fn share(&mut self, accesses: Accesses) -> Accesses {
        if let Some(shared) = self.shared.get(&accesses) {
            return shared.clone();
        }
        self.shared.insert(accesses.clone());
        accesses
    }
}

/// A value for each of some slots, which is found by any slot that overlaps it.
#[derive(Default)]
pub(super) struct SlotMap<V> {
    variables: Vec<(SlotId, Values<V>)>,
}

#[derive(Default)]
struct Values<V> {
    whole: Option<V>,
    entries: HashMap<u32, V>,
    /// The updates of all entries together, for a slot that overlaps each of them.
    any_entry: Option<V>,
}

impl<V: Default> SlotMap<V> {
    pub(super) fn update(&mut self, slot: SlotId, update: impl Fn(&mut V)) {
        let found = (self.variables).binary_search_by_key(&slot.variable(), |(it, _)| *it);
        let index = found.unwrap_or_else(|index| {
            (self.variables).insert(index, (slot.variable(), Values::default()));
            index
        });
        let values = &mut self.variables[index].1;
        if slot.entry == ALL {
            update(values.whole.get_or_insert_default());
        } else {
            update(values.entries.entry(slot.entry).or_default());
            update(values.any_entry.get_or_insert_default());
        }
    }

    pub(super) fn overlapping(&self, slot: SlotId) -> impl Iterator<Item = &V> {
        let variables = self.variables.iter();
        let variables = variables.filter(move |(variable, _)| variable.overlaps(slot));
        variables.flat_map(move |(_, values)| {
            let entry = match slot.entry {
                ALL => values.any_entry.as_ref(),
                entry => values.entries.get(&entry),
            };
            values.whole.iter().chain(entry)
        })
    }
}
