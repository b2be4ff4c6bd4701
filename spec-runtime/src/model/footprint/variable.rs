//! How traced code reports its accesses to a variable.

use std::marker::PhantomData;

use super::Slot;
use super::lookup::{Entry, Lookup};
use super::recording::{note_read, note_write, running_instance};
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
}

/// A global variable, a process, or a process's variable, of type `V`. Generated code has a
/// constant for each.
#[derive(Debug)]
pub struct Variable<V> {
    name: Name,
    ty: PhantomData<fn() -> V>,
}

/// The part of a [`Variable`] that doesn't depend on its type.
#[derive(Clone, Copy, Debug)]
struct Name {
    part: usize,
    member: Option<&'static str>,
    /// Whether each instance of the process has one of its own.
    is_per_instance: bool,
}

impl<V> Variable<V> {
    /// A global variable or a whole process, by its index in `SpecInfo::parts`.
    #[must_use]
    pub const fn part(part: usize) -> Self {
        Self::new(part, None, false)
    }

    /// A variable of the process with this index in `SpecInfo::parts`.
    #[must_use]
    pub const fn member(part: usize, name: &'static str, is_per_instance: bool) -> Self {
        Self::new(part, Some(name), is_per_instance)
    }

    const fn new(part: usize, member: Option<&'static str>, is_per_instance: bool) -> Self {
        let name = Name {
            part,
            member,
            is_per_instance,
        };
        let ty = PhantomData;
        Self { name, ty }
    }

    /// The operation `O` on this variable, with this key.
    pub fn lookup<O, Q>(self, key: &Q) -> Lookup<'_, V, O, Q> {
        Lookup::new(key)
    }

    /// Notes an access to the whole variable. Of a process's, it is the running instance's.
    pub fn note(self, kind: AccessKind) {
        self.name.note(kind, None);
    }

    /// Notes the access that a lookup makes. If it has no entry, it may use the whole variable.
    pub fn note_entry(self, kind: AccessKind, entry: Option<Entry>) {
        let is_replaced = entry.as_ref().is_some_and(|entry| !entry.is_count);
        let kind = match kind {
            AccessKind::Write if !is_replaced => AccessKind::ReadWrite,
            _ => kind,
        };
        self.name.note(kind, entry);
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

    /// Notes a read through `process[id]`. Without an id, it may be of any instance.
    pub fn note_instance(self, id: Option<Entry>, entry: Option<Entry>) {
        note_read(self.name.slot(id.map(|id| id.key), entry));
    }

    /// Notes a write through `process[id]`, which may depend on the variable's old value.
    pub fn note_instance_write(self, id: Option<Entry>) {
        let slot = self.name.slot(id.map(|id| id.key), None);
        note_read(slot.clone());
        note_write(slot);
    }
}

impl Name {
    fn slot(self, instance: Option<Datum>, entry: Option<Entry>) -> Slot {
        Slot {
            part: Some(self.part),
            instance,
            variable: self.member,
            entry: entry.map(|entry| entry.key),
        }
    }

    fn note(self, kind: AccessKind, entry: Option<Entry>) {
        let instance = self.is_per_instance.then(running_instance).flatten();
        let slot = self.slot(instance, entry);
        if kind != AccessKind::Write {
            note_read(slot.clone());
        }
        if kind != AccessKind::Read {
            note_write(slot);
        }
    }
}

/// Shows a key to `note`, and passes it on.
#[inline(always)]
pub fn noted<Q>(key: Q, note: impl FnOnce(&Q)) -> Q {
    note(&key);
    key
}
