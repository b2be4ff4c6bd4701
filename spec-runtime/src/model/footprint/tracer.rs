//! The type parameter that selects one of the copies of a spec's code.

use super::recording::{is_recording, note_read, note_write, record_for_outer, running_instance};
use super::strays::note_stray;
use super::variable::{AccessKind, Name};
use super::{Slot, reasons};
use crate::collections::Key;
use crate::value::Repr;
use crate::value::datum::Datum;
use crate::value::watch::entry_name;

/// How generated code reports its accesses. A copy is compiled only if some code names it.
pub trait Tracer: 'static {
    /// Generated code tests this before each report, so the untraced copy holds none of them.
    const IS_ON: bool;

    /// Whether each path gets a [`Footprint`](super::Footprint) of its own, and conditions report
    /// their clauses.
    const RECORDS: bool = false;

    /// What names an entry of a collection, or an instance of a process.
    type Entry;

    /// The entry for a key, if it can be named. `is_count` says that the collection is a bag.
    fn entry<K: Repr>(_key: &(impl Key<K> + ?Sized), _is_count: bool) -> Option<Self::Entry> {
        None
    }

    /// Notes an access to an entry or, without one, to the whole variable. Of a process's variable,
    /// it is the running instance's.
    fn note(_variable: &Name, _kind: AccessKind, _entry: Option<Self::Entry>) {}

    /// Notes an access through `process[id]`. Without an id, it may be to any instance.
    fn note_instance(
        _variable: &Name,
        _kind: AccessKind,
        _id: Option<Self::Entry>,
        _entry: Option<Self::Entry>,
    ) {
    }

    /// Whether to evaluate the next conjunct of a property that is a `forall!`.
    #[inline(always)]
    fn wants_conjunct() -> bool {
        true
    }

    /// Runs `code`, in a recording of its own if this tracer records. Such code must run through
    /// this, since only then is its footprint sound when it panics.
    #[inline(always)]
    fn run<R>(code: impl FnOnce() -> R) -> R {
        code()
    }
}

/// The choices of a property's `forall!` that the tracer wants.
#[inline(always)]
pub fn conjuncts<T: Tracer, I: Iterator>(choices: I) -> impl Iterator<Item = I::Item> {
    choices.filter(|_| T::wants_conjunct())
}

/// The copy that reports nothing.
#[derive(Debug)]
pub struct Untraced;

impl Tracer for Untraced {
    const IS_ON: bool = false;
    type Entry = ();
}

/// The copy that reports each access to [`record`](super::record).
#[derive(Debug)]
pub struct Traced;

/// The one entry that a lookup touches.
#[derive(Debug)]
pub struct Entry {
    key: Datum,
    /// Whether the entry is a bag's count, which `insert` and `remove` change but don't replace.
    is_count: bool,
}

impl Tracer for Traced {
    const IS_ON: bool = true;
    const RECORDS: bool = true;
    type Entry = Entry;

    fn entry<K: Repr>(key: &(impl Key<K> + ?Sized), is_count: bool) -> Option<Entry> {
        entry_name(&*key.to_key()).map(|key| Entry { key, is_count })
    }

    fn note(variable: &Name, kind: AccessKind, entry: Option<Entry>) {
        let is_replaced = entry.as_ref().is_some_and(|entry| !entry.is_count);
        let kind = match kind {
            AccessKind::WriteEntry if is_replaced => AccessKind::Write,
            _ => kind,
        };
        let instance = variable.is_per_instance.then(running_instance).flatten();
        record(variable.slot(instance, entry.map(|it| it.key)), kind);
    }

    fn note_instance(variable: &Name, kind: AccessKind, id: Option<Entry>, entry: Option<Entry>) {
        let [id, entry] = [id, entry].map(|entry| entry.map(|it| it.key));
        record(variable.slot(id, entry), kind);
    }

    #[inline(always)]
    fn run<R>(code: impl FnOnce() -> R) -> R {
        record_for_outer(code)
    }
}

fn record(slot: Slot, kind: AccessKind) {
    if !is_recording() {
        return note_stray();
    }
    if kind != AccessKind::Write {
        reasons::note_read(&slot);
        note_read(slot.clone());
    }
    if kind != AccessKind::Read {
        note_write(slot);
    }
}
