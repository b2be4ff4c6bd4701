//! Turns the reads of a watched variable into slots.

use std::sync::Arc;

use super::Slot;
use super::recording::Home;
use crate::value::datum::Datum;
use crate::value::watch::{Watch, Watcher};

struct VariableWatcher {
    variable: Slot,
    /// Whether the variable is a process, whose keys are the ids of its instances.
    is_process: bool,
    home: Home,
}

/// A watch that reports to the recordings of this thread.
pub(super) fn watch(variable: Slot, is_process: bool) -> Watch {
    Watch(Arc::new(VariableWatcher {
        variable,
        is_process,
        home: Home::here(),
    }))
}

impl Watcher for VariableWatcher {
    fn note(&self, key: Option<Datum>) {
        let mut slot = self.variable.clone();
        if self.is_process {
            slot.instance = key;
        } else {
            slot.entry = key;
        }
        self.home.note_read(slot);
    }
}
