//! Gathers the accesses that traced code reports on this thread.

use std::cell::RefCell;

use super::{Footprint, Slot};
use crate::value::Repr;
use crate::value::datum::Datum;

/// One call of [`record`] that is under way.
#[derive(Default)]
struct Recording {
    footprint: Footprint,
    /// The id of the instance whose steps are being tried. Its variables have no other name.
    instance: Option<Datum>,
    /// The reads that led the successor function to the step that it is at, outermost first.
    preconditions: Vec<Footprint>,
}

thread_local! {
    /// The recordings under way, innermost last.
    static RECORDINGS: RefCell<Vec<Recording>> = const { RefCell::new(Vec::new()) };
}

/// Applies `change` to the innermost recording, if there is one.
fn innermost<T>(change: impl FnOnce(&mut Recording) -> T) -> Option<T> {
    RECORDINGS.with_borrow_mut(|recordings| recordings.last_mut().map(change))
}

/// Runs `code`, and gives the footprint of whatever traced code it runs on this thread.
///
/// Calls may nest. An inner footprint counts towards the outer one, also if its code panics.
pub fn record<T>(code: impl FnOnce() -> T) -> (T, Footprint) {
    let session = Session::start();
    let result = code();
    (result, session.finish())
}

/// As [`record`], for steps that are tried on a copy of the state. Only their reads count towards
/// an outer recording.
pub(crate) fn record_reads<T>(code: impl FnOnce() -> T) -> T {
    let mut session = Session::start();
    session.keeps_writes = false;
    let result = code();
    session.finish();
    result
}

/// Notes, in any recording under way, that the whole state was read.
pub fn read_everything() {
    note_read(&Slot::EVERYTHING);
}

/// Counts accesses that were made earlier towards any recording under way.
pub(crate) fn note(footprint: &Footprint) {
    innermost(|recording| recording.footprint.add(footprint));
}

/// Whether a recording is under way on this thread.
#[inline]
pub(crate) fn is_recording() -> bool {
    RECORDINGS.with_borrow(|recordings| !recordings.is_empty())
}

/// Ends its recording when it is finished, or when a panic drops it.
struct Session {
    keeps_writes: bool,
    is_finished: bool,
}

impl Session {
    fn start() -> Self {
        let recording = Recording {
            instance: running_instance(),
            ..Recording::default()
        };
        RECORDINGS.with_borrow_mut(|recordings| recordings.push(recording));
        Self {
            keeps_writes: true,
            is_finished: false,
        }
    }

    fn finish(mut self) -> Footprint {
        self.is_finished = true;
        self.end()
    }

    fn end(&self) -> Footprint {
        let recording = RECORDINGS.with_borrow_mut(Vec::pop);
        let mut footprint = recording.unwrap_or_default().footprint;
        if !self.is_finished {
            // A panic's message may show more of a collection than one entry, such as its length.
            let reads = std::mem::take(&mut footprint.reads).into_iter();
            footprint.reads = reads
                .map(|slot| Slot {
                    entry: None,
                    ..slot
                })
                .collect();
        }
        if !self.keeps_writes {
            footprint.writes.clear();
        }
        innermost(|outer| outer.footprint.add(&footprint));
        footprint
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !self.is_finished {
            self.end();
        }
    }
}

pub(super) fn note_read(slot: &Slot) {
    innermost(|recording| {
        recording.footprint.reads.insert(slot.clone());
        if let Some(precondition) = recording.preconditions.last_mut() {
            precondition.reads.insert(slot.clone());
        }
    });
}

pub(super) fn note_write(slot: Slot) {
    innermost(|recording| recording.footprint.writes.insert(slot));
}

pub(super) fn running_instance() -> Option<Datum> {
    innermost(|recording| recording.instance.clone()).flatten()
}

/// Notes that the steps of the instance with this id are tried next.
pub fn enter_instance(id: &impl Repr) {
    let id = id.datum();
    innermost(|recording| recording.instance = Some(id));
}

/// Begins the reads on which it depends whether the next steps are offered. Those are the read of
/// a `pc`, or the reads of one argument's choices.
pub fn open_precondition() {
    innermost(|recording| recording.preconditions.push(Footprint::default()));
}

/// Ends the reads that the last [`open_precondition`] began, so that later steps don't get them.
pub fn close_precondition() {
    innermost(|recording| recording.preconditions.pop());
}

/// The reads that led the successor function to the step that it is at.
pub(crate) fn preconditions() -> Footprint {
    let mut all = Footprint::default();
    innermost(|recording| recording.preconditions.iter().for_each(|one| all.add(one)));
    all
}
