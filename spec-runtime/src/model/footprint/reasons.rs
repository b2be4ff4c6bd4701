//! Why a condition came out as it did.
//!
//! Traced code opens and closes each clause that it evaluates. What didn't decide the outcome is
//! dropped as each clause closes, so a quantifier over a million choices leaves a few.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Debug;

use super::Slot;
use crate::text::{Debugged, clipped};

/// How many cases of a quantifier are kept, if none of them stands out.
const MAX_CASES: usize = 3;
const MAX_DEPTH: usize = 32;
const MAX_READS: usize = 64;
const MAX_VALUE_BYTES: usize = 300;

/// A condition that evaluates more clauses than this goes unexplained.
const MAX_CLAUSES: u32 = 2_000_000;

/// A part of a condition that is a `bool` itself.
#[derive(Debug)]
pub struct Clause {
    /// It tells the clause from the others of its spec.
    pub number: usize,
    /// How its parts decide it.
    pub kind: ClauseKind,
    /// Its line.
    pub line: u32,
    /// Its text, or the name of the `fn` that it calls.
    pub text: &'static str,
}

/// How a clause's parts decide it. A `!` is no clause, since each clause gives its own value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseKind {
    /// `&&`.
    All,
    /// `||` or `implies!`.
    Any,
    /// `==` or one of its like.
    Comparison,
    /// A call of one of the spec's `fn`s.
    Call,
    /// `forall!` or `exists!`.
    Quantifier,
    /// A quantifier's condition, for one combination of its choices.
    Case,
    /// Any other Rust, which may have clauses within it.
    Other,
}

/// What an evaluation came down to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Why {
    /// The text and value of each operand, argument or witness.
    pub(crate) values: Vec<(&'static str, String)>,
    pub(crate) parts: Vec<Reason>,
    /// The slots that were read outside the parts.
    reads: BTreeSet<Slot>,
}

/// One evaluation of a clause.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) clause: &'static Clause,
    pub(crate) holds: bool,
    /// How many other evaluations came out the same, and are left out.
    pub(crate) alike: u64,
    pub(crate) why: Why,
}

impl Why {
    /// The slots that were read, by the parts too.
    pub(crate) fn all_reads(&self) -> BTreeSet<Slot> {
        let within = self.parts.iter().flat_map(|part| part.why.all_reads());
        within.chain(self.reads.iter().cloned()).collect()
    }

    /// A clause that is evaluated again and again keeps only its last run of equal outcomes, since
    /// a loop ends at the turn that decides it.
    fn add(&mut self, mut reason: Reason) {
        let is_same = |it: &Reason| it.clause.number == reason.clause.number;
        self.parts
            .retain(|it| !is_same(it) || it.holds == reason.holds);
        match (self.parts.iter().rposition(is_same), reason.clause.kind) {
            (Some(last), ClauseKind::Case) if last + 1 >= MAX_CASES => {
                return self.parts[last].alike += 1;
            }
            (None, _) | (_, ClauseKind::Case) => {}
            (Some(last), _) => reason.alike = self.parts.remove(last).alike + 1,
        }
        self.parts.push(reason);
    }

    /// Drops the parts, and keeps what they read.
    fn flatten(&mut self) {
        self.reads = self.all_reads().into_iter().take(MAX_READS).collect();
        self.parts.clear();
    }
}

/// The clauses that are open, innermost last. The first entry is the condition as a whole.
struct Notes {
    open: Vec<Why>,
    clauses: u32,
}

impl Notes {
    fn new() -> Self {
        Self {
            open: vec![Why::default()],
            clauses: 0,
        }
    }

    /// Gives up the clauses from this depth on, which `return` or the like has left.
    fn unwind_to(&mut self, depth: usize) {
        while self.open.len() > depth.max(1)
            && let Some(left) = self.open.pop()
            && let Some(outer) = self.open.last_mut()
        {
            left.parts.into_iter().for_each(|part| outer.add(part));
            outer.reads.extend(left.reads);
        }
    }

    fn close(&mut self, depth: usize, clause: &'static Clause, holds: bool) {
        self.unwind_to(depth + 1);
        let [.., outer, why] = &mut self.open[..] else {
            return;
        };
        match (clause.kind, holds) {
            (ClauseKind::All, false) | (ClauseKind::Any, true) => {
                why.parts.drain(..why.parts.len().saturating_sub(1));
            }
            (ClauseKind::Case, _) => why.values.clone_from(&outer.values),
            (ClauseKind::Quantifier, _) => {
                why.values.clear();
                why.parts
                    .retain(|part| part.clause.kind == ClauseKind::Case);
            }
            _ => {}
        }
        if clause.kind == ClauseKind::Comparison || depth >= MAX_DEPTH {
            why.flatten();
        }
        outer.add(Reason {
            clause,
            holds,
            alike: 0,
            why: std::mem::take(why),
        });
        self.open.pop();
    }
}

thread_local! {
    static NOTES: RefCell<Option<Notes>> = const { RefCell::new(None) };
}

/// Applies `change` to this thread's notes, if anything is listening.
#[inline]
fn with_notes<T>(change: impl FnOnce(&mut Notes) -> T) -> Option<T> {
    let changed = NOTES.try_with(|notes| notes.borrow_mut().as_mut().map(change));
    changed.ok().flatten()
}

/// Runs traced code that doesn't unwind, and says why its last condition came out as it did. A
/// listener that is off keeps an outer one from hearing a step that is only tried.
pub(crate) fn listen<T>(is_on: bool, code: impl FnOnce() -> T) -> (T, Option<Why>) {
    let outer = NOTES.replace(is_on.then(Notes::new));
    let result = code();
    let why = NOTES.replace(outer).and_then(|mut notes| {
        notes.unwind_to(1);
        notes.open.pop()
    });
    (result, why)
}

/// Forgets all that came before.
#[inline]
pub fn begin_condition() {
    with_notes(|notes| *notes = Notes::new());
}

/// Begins a clause, and gives the number to close it by.
#[inline]
pub fn open_clause() -> usize {
    let opened = with_notes(|notes| {
        notes.clauses += 1;
        notes.open.push(Why::default());
        (notes.open.len() - 1, notes.clauses)
    });
    let (depth, clauses) = opened.unwrap_or_default();
    if clauses > MAX_CLAUSES {
        NOTES.set(None);
    }
    depth
}

/// Ends a clause, and any within it that are still open.
#[inline]
pub fn close_clause(depth: usize, clause: &'static Clause, holds: bool) {
    with_notes(|notes| notes.close(depth, clause, holds));
}

/// Gives the innermost clause these values, in place of any that have the same names.
#[inline]
pub fn note_values(values: &[(&'static str, Option<&dyn Debug>)]) {
    if with_notes(|_| ()).is_none() {
        return;
    }
    // A user's `Debug` runs outside the borrow of the notes.
    let shown = shown_values(values);
    with_notes(|notes| {
        if let Some(why) = notes.open.last_mut() {
            why.values
                .retain(|old| values.iter().all(|new| new.0 != old.0));
            why.values.extend(shown);
        }
    });
}

/// The values that can be shown, and that say more than their text does.
fn shown_values(values: &[(&'static str, Option<&dyn Debug>)]) -> Vec<(&'static str, String)> {
    let shown = |(text, value): &(&'static str, Option<&dyn Debug>)| {
        Some((*text, clipped(Debugged((*value)?), MAX_VALUE_BYTES))).filter(|(text, it)| text != it)
    };
    values.iter().filter_map(shown).collect()
}

#[inline]
pub(super) fn note_read(slot: &Slot) {
    with_notes(|notes| {
        let why = notes
            .open
            .last_mut()
            .filter(|it| it.reads.len() < MAX_READS)?;
        Some(why.reads.insert(slot.clone()))
    });
}
