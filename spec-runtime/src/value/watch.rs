//! How a collection tells of the reads that are made of it.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::Repr;
use super::datum::Datum;

/// Whoever wants to know how one variable is read.
pub(crate) trait Watcher: Send + Sync + RefUnwindSafe {
    /// The entry with this key was read, or with no key, the whole variable.
    fn note(&self, key: Option<Datum>);
}

/// A collection's handle on its [`Watcher`].
#[derive(Clone)]
pub struct Watch(pub(crate) Arc<dyn Watcher>);

impl Watch {
    pub(crate) fn read_whole(&self) {
        self.0.note(None);
    }

    pub(crate) fn read_entry(&self, key: &impl Repr) {
        self.0.note(entry_name(key));
    }
}

/// What names the entry that a key finds. A key with a hand-written `Ord` may find an entry whose
/// key is different, so it names none.
pub(crate) fn entry_name(key: &impl Repr) -> Option<Datum> {
    key.has_plain_order().then(|| key.datum())
}
