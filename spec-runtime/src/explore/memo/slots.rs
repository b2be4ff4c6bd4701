//! The slots of a packed state: one for each global, each instance's variable, and each entry of a
//! global collection that begins with a few small keys.

use std::ops::{BitAnd, BitOr, Range};

use crate::model::footprint::marks::{OWN, mark_of, marks_on};
use crate::model::info::SpecInfo;
use crate::value::stored::{Entries, Stored};

pub(super) const MAX_SLOTS: usize = 256;

/// A collection is split only if it begins with this many entries.
const SPLIT_ENTRIES: Range<usize> = 2..17;

/// Gives the variable at an index of `SpecInfo::variables`, of the instance at a position.
pub(super) type Variables<'a> = dyn Fn(usize, usize) -> &'a (dyn Stored + 'a) + 'a;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct SlotSet([u64; MAX_SLOTS / 64]);

impl SlotSet {
    #[inline]
    pub(super) fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    #[inline]
    pub(super) fn pop_first(&mut self) -> Option<usize> {
        let (index, word) = (self.0.iter_mut().enumerate()).find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(index * 64 + bit)
    }

    #[inline]
    pub(super) fn is_within(self, other: Self) -> bool {
        self & other == self
    }
}

impl BitOr for SlotSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for SlotSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// An index into `SpecInfo::variables`.
    pub(super) variable: usize,
    pub(super) instance: usize,
    pub(super) role: Role,
    /// The marks on its variable that stand for it.
    marks: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Whole,
    /// The slot before a collection's entries. While the collection has the keys that it began
    /// with, this slot has the number 0. Otherwise it holds the whole collection, and they have 0.
    Shape {
        entries: usize,
        keys: u64,
    },
    Entry {
        position: usize,
    },
}

/// The set of a collection's keys by their ranks, if it is one that may be split.
#[inline]
pub(super) fn keys_of(collection: &dyn Entries) -> Option<u64> {
    let count = Some(collection.entry_count()).filter(|count| SPLIT_ENTRIES.contains(count))?;
    (0..count).try_fold(0, |keys, position| {
        Some(keys | 1 << collection.rank_at(position)?)
    })
}

pub(super) struct Slots {
    pub(super) all: Vec<Slot>,
    /// For each of `SpecInfo::variables`, the slots within it.
    pub(super) within: Vec<Range<usize>>,
    /// For each part, how many instances it has.
    pub(super) instances: Vec<usize>,
}

impl Slots {
    /// Returns `None` if there are too many.
    pub(super) fn new(info: &SpecInfo, example: &Variables<'_>) -> Option<Self> {
        let split = Self::list(info, example, true);
        split.or_else(|| Self::list(info, example, false))
    }

    fn list(info: &SpecInfo, example: &Variables<'_>, may_split: bool) -> Option<Self> {
        let (mut all, mut within) = (Vec::new(), Vec::<Range<usize>>::new());
        let mut instances = vec![1; info.parts.len()];
        // The last process that was met, with the marks of its instances.
        let (mut process, mut marks) = (0, Vec::new());
        for (variable, described) in info.variables.iter().enumerate() {
            let first = all.len();
            let mut add = |instance, role, marks| {
                all.push(Slot {
                    variable,
                    instance,
                    role,
                    marks,
                })
            };
            if described.is_member {
                (marks.iter().enumerate()).for_each(|(at, marks)| add(at, Role::Whole, *marks));
                within[process].end = all.len();
            } else if described.part >= info.globals {
                process = variable;
                marks = match example(variable, 0).entries() {
                    Some(ids) if ids.entry_count() > MAX_SLOTS => return None,
                    Some(ids) => {
                        Vec::from_iter((0..ids.entry_count()).map(|at| mark_of(ids.rank_at(at))))
                    }
                    None => vec![u64::MAX],
                };
                instances[described.part] = marks.len();
            } else if let Some(collection) = example(variable, 0).entries().filter(|_| may_split)
                && let Some(keys) = keys_of(collection)
            {
                let entries = collection.entry_count();
                add(0, Role::Shape { entries, keys }, u64::MAX);
                for position in 0..entries {
                    add(
                        0,
                        Role::Entry { position },
                        mark_of(collection.rank_at(position)),
                    );
                }
            } else {
                add(0, Role::Whole, u64::MAX);
            }
            within.push(first..all.len());
        }
        (all.len() <= MAX_SLOTS).then_some(Self {
            all,
            within,
            instances,
        })
    }

    /// The slots that this thread's marks stand for, if the instance at `own` was running.
    pub(super) fn marked(&self, own: usize) -> SlotSet {
        let mut marked = SlotSet::default();
        for (variable, within) in self.within.iter().enumerate() {
            let marks = marks_on(variable);
            if marks == 0 {
                continue;
            }
            for (index, slot) in within.clone().zip(&self.all[within.clone()]) {
                if marks & slot.marks != 0 || (marks & OWN != 0 && slot.instance == own) {
                    marked.insert(index);
                }
            }
        }
        marked
    }
}
