//! How traced code reports its accesses to a variable.

use std::marker::PhantomData;

use super::Slot;
use super::lookup::Lookup;
use super::watcher::watch;
use crate::value::datum::Datum;
use crate::value::watch::Watch;

/// How a slot is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// It is only read.
    Read,
    /// It is overwritten, and nothing depends on its old value.
    Write,
    /// It may be written, in a way that depends on its old value.
    ReadWrite,
    /// An `insert` or `remove`, which overwrites an entry if it can name one that isn't a count.
    WriteEntry,
}

/// A global variable, a process, or a process's variable, of type `V`. Generated code has a
/// constant for each.
#[derive(Debug)]
pub struct Variable<V> {
    /// What a tracer is told.
    pub name: Name,
    ty: PhantomData<fn() -> V>,
}

/// The part of a [`Variable`] that doesn't depend on its type.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    /// An index into `SpecInfo::variables`.
    pub(super) index: usize,
    part: usize,
    member: Option<&'static str>,
    /// Whether each instance of the process has one of its own.
    pub(super) is_per_instance: bool,
}

impl<V> Variable<V> {
    /// A global variable or a whole process, by its indices in `SpecInfo::variables` and `parts`.
    #[must_use]
    pub const fn part(index: usize, part: usize) -> Self {
        Self::new(index, part, None, false)
    }

    /// A variable of the process with this index in `SpecInfo::parts`.
    #[must_use]
    pub const fn member(
        index: usize,
        part: usize,
        name: &'static str,
        is_per_instance: bool,
    ) -> Self {
        Self::new(index, part, Some(name), is_per_instance)
    }

    const fn new(
        index: usize,
        part: usize,
        member: Option<&'static str>,
        is_per_instance: bool,
    ) -> Self {
        let name = Name {
            index,
            part,
            member,
            is_per_instance,
        };
        let ty = PhantomData;
        Self { name, ty }
    }

    /// The operation `O` on this variable, with this key.
    #[inline(always)]
    pub fn lookup<O, Q>(self, key: &Q) -> Lookup<'_, V, O, Q> {
        Lookup::new(key)
    }

    /// A watch for a global variable, or for a variable of a process that has no ids.
    #[must_use]
    pub fn watch(self) -> Watch {
        watch(self.name.slot(None, None), false)
    }

    /// A watch for the map of a process's instances.
    #[must_use]
    pub fn watch_instances(self) -> Watch {
        watch(self.name.slot(None, None), true)
    }
}

impl Name {
    pub(super) fn slot(self, instance: Option<Datum>, entry: Option<Datum>) -> Slot {
        Slot {
            part: Some(self.part),
            instance,
            variable: self.member,
            entry,
        }
    }
}

/// Shows a key to `note`, and passes it on.
#[inline(always)]
pub fn noted<Q>(key: Q, note: impl FnOnce(&Q)) -> Q {
    note(&key);
    key
}
