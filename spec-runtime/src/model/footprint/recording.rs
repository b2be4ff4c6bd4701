//! Gathers the accesses that traced code reports on this thread.
//!
//! Recordings nest deeply, and most of them are never asked for their footprint. So all share one
//! list of accesses, and each knows only where its own begin.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::strays::strays;
use super::{Footprint, Slot};
use crate::value::Repr;
use crate::value::datum::Datum;

/// A recording keeps this many accesses before it looks for repeats among them.
const UNCHECKED: usize = 256;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Read(Slot),
    Write(Slot),
}

struct Recordings {
    /// Those under way, innermost last.
    open: Vec<Recording>,
    /// The accesses since the outermost began. They may repeat.
    accesses: Vec<Access>,
}

/// One call of [`record`] that is under way.
struct Recording {
    /// The index of its first access.
    start: usize,
    /// Once it has more accesses than this, the repeats are removed.
    limit: usize,
    /// The id of the instance whose steps are being tried. Its variables have no other name.
    instance: Option<Datum>,
    /// The reads that led the successor function to the step that it is at, outermost first.
    preconditions: Vec<BTreeSet<Slot>>,
    /// How many reads other threads had made when it began.
    reads_elsewhere: u64,
}

thread_local! {
    static RECORDINGS: RefCell<Recordings> = const {
        RefCell::new(Recordings { open: Vec::new(), accesses: Vec::new() })
    };
    static HOME: Home = Home(Arc::default());
}

/// The thread that a watched value reports to. It counts the reads that other threads make, which
/// can't reach its recordings.
#[derive(Clone)]
pub(super) struct Home(Arc<AtomicU64>);

impl Home {
    pub(super) fn here() -> Self {
        HOME.with(Self::clone)
    }

    /// Notes a read that is made on any thread, and even while that thread is ending.
    pub(super) fn note_read(&self, slot: Slot) {
        if HOME.try_with(|here| Arc::ptr_eq(&here.0, &self.0)) == Ok(true) {
            note_read(slot);
        } else {
            self.0.fetch_add(1, Ordering::SeqCst);
        }
    }

    fn reads_elsewhere() -> u64 {
        HOME.with(|here| here.0.load(Ordering::SeqCst)) + strays()
    }
}

impl Recording {
    /// Keeps a loop that reads the same slots again and again from filling the memory.
    fn limit_repeats(&mut self, accesses: &mut Vec<Access>) {
        if accesses.len() - self.start > self.limit {
            let distinct = BTreeSet::from_iter(accesses.drain(self.start..));
            self.limit = UNCHECKED + 2 * distinct.len();
            accesses.extend(distinct);
        }
    }
}

/// Applies `change` to the innermost recording, if there is one, and to the list of accesses.
fn innermost<T>(change: impl FnOnce(&mut Recording, &mut Vec<Access>) -> T) -> Option<T> {
    let changed = RECORDINGS.try_with(|recordings| {
        let Recordings { open, accesses } = &mut *recordings.borrow_mut();
        let recording = open.last_mut()?;
        let result = change(recording, accesses);
        recording.limit_repeats(accesses);
        Some(result)
    });
    changed.ok().flatten()
}

/// Runs `code`, and gives the footprint of whatever traced code it runs on this thread.
///
/// Calls may nest. An inner footprint counts towards the outer one, also if its code panics.
pub fn record<T>(code: impl FnOnce() -> T) -> (T, Footprint) {
    let mut footprint = Footprint::default();
    let result = Session::start(true, Some(&mut footprint)).run(code);
    (result, footprint)
}

/// As [`record`], where only an outer recording needs the footprint.
pub(super) fn record_for_outer<T>(code: impl FnOnce() -> T) -> T {
    Session::start(true, None).run(code)
}

/// As [`record`], for steps that are tried on a copy of the state. Only their reads count towards
/// an outer recording.
pub(crate) fn record_reads<T>(code: impl FnOnce() -> T) -> T {
    Session::start(false, None).run(code)
}

/// Notes, in any recording under way, that the whole state was read.
pub fn read_everything() {
    note_read(Slot::EVERYTHING);
}

/// Counts accesses that were made earlier towards any recording under way.
pub(crate) fn note(footprint: &Footprint) {
    innermost(|_, accesses| {
        accesses.extend(footprint.reads.iter().cloned().map(Access::Read));
        accesses.extend(footprint.writes.iter().cloned().map(Access::Write));
    });
}

/// Whether a recording is under way on this thread.
#[inline]
pub(crate) fn is_recording() -> bool {
    RECORDINGS.with_borrow(|recordings| !recordings.open.is_empty())
}

/// Ends its recording when it is dropped, which a panic does too.
struct Session<'a> {
    keeps_writes: bool,
    is_finished: bool,
    /// Where the footprint goes, if it is wanted.
    footprint: Option<&'a mut Footprint>,
}

impl<'a> Session<'a> {
    fn start(keeps_writes: bool, footprint: Option<&'a mut Footprint>) -> Self {
        RECORDINGS.with_borrow_mut(|Recordings { open, accesses }| {
            open.push(Recording {
                start: accesses.len(),
                limit: UNCHECKED,
                instance: open.last().and_then(|outer| outer.instance.clone()),
                preconditions: Vec::new(),
                reads_elsewhere: Home::reads_elsewhere(),
            });
        });
        Self {
            keeps_writes,
            is_finished: false,
            footprint,
        }
    }

    fn run<T>(mut self, code: impl FnOnce() -> T) -> T {
        let result = code();
        self.is_finished = true;
        result
    }

    fn end(&mut self, recording: &Recording, accesses: &mut Vec<Access>) {
        if Home::reads_elsewhere() != recording.reads_elsewhere {
            accesses.push(Access::Read(Slot::EVERYTHING));
        }
        if !self.keeps_writes {
            let is_write = |access: &mut Access| matches!(access, Access::Write(_));
            accesses
                .extract_if(recording.start.., is_write)
                .for_each(drop);
        }
        if !self.is_finished {
            // A panic's message may show more of a collection than one entry, such as its length.
            // The entry stays too, since it tells a search where to look.
            let widened = |access: &Access| match access {
                Access::Read(slot) => Some(Access::Read(Slot {
                    entry: None,
                    ..slot.clone()
                })),
                Access::Write(_) => None,
            };
            let wider = Vec::from_iter(accesses[recording.start..].iter().filter_map(widened));
            accesses.extend(wider);
        }
        if let Some(footprint) = &mut self.footprint {
            for access in &accesses[recording.start..] {
                match access {
                    Access::Read(slot) => footprint.reads.insert(slot.clone()),
                    Access::Write(slot) => footprint.writes.insert(slot.clone()),
                };
            }
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        RECORDINGS.with_borrow_mut(|Recordings { open, accesses }| {
            if let Some(recording) = open.pop() {
                self.end(&recording, accesses);
            }
            match open.last_mut() {
                Some(outer) => outer.limit_repeats(accesses),
                None => accesses.clear(),
            }
        });
    }
}

pub(super) fn note_read(slot: Slot) {
    innermost(|recording, accesses| {
        if let Some(precondition) = recording.preconditions.last_mut() {
            precondition.insert(slot.clone());
        }
        accesses.push(Access::Read(slot));
    });
}

pub(super) fn note_write(slot: Slot) {
    innermost(|_, accesses| accesses.push(Access::Write(slot)));
}

pub(super) fn running_instance() -> Option<Datum> {
    innermost(|recording, _| recording.instance.clone()).flatten()
}

/// Notes that the steps of the instance with this id are tried next.
pub fn enter_instance(id: &impl Repr) {
    let id = id.datum();
    innermost(|recording, _| recording.instance = Some(id));
}

/// Begins the reads on which it depends whether the next steps are offered. Those are the read of
/// a `pc`, or the reads of one argument's choices.
pub fn open_precondition() {
    innermost(|recording, _| recording.preconditions.push(BTreeSet::new()));
}

/// Ends the reads that the last [`open_precondition`] began, so that later steps don't get them.
pub fn close_precondition() {
    innermost(|recording, _| recording.preconditions.pop());
}

/// The reads that led the successor function to the step that it is at.
pub(crate) fn preconditions() -> Footprint {
    let mut all = Footprint::default();
    innermost(|recording, _| {
        all.reads
            .extend(recording.preconditions.iter().flatten().cloned())
    });
    all
}
