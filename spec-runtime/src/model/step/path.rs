//! One path through a step's choices.
//!
//! A step is straight-line code that asks its [`Path`] at each `with` and `either`. It is run again
//! for each combination of answers, in depth-first order, so generated code needs no continuations
//! and grows linearly with the spec.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::Debug;

use super::attempt::{Chosen, Refusal};
use super::forks::{Forks, LaterForks, nondeterministic, too_many_paths};
use crate::guard::limits::limits;
use crate::guard::watchdog::tick;
use crate::model::info::Site;
use crate::parts::traffic::Traffic;
use crate::tables::SmallSet;
use crate::text::Debugged;
use crate::value::Repr;
use crate::value::choice::Choice;

/// This path of the step doesn't happen.
#[derive(Debug)]
pub struct Blocked(());

/// The result of step code.
pub type Flow<T> = Result<T, Blocked>;

/// What a path notes for a report, when it is explaining.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) choices: Vec<Chosen>,
    pub(crate) refusal: Option<Refusal>,
    pub(crate) traffic: Vec<Traffic>,
    /// These are noted even when it isn't explaining.
    pub(crate) arms: SmallSet,
}

/// The part of a [`Path`] that needs the heap. It is reused from step to step.
#[derive(Default)]
pub(crate) struct PathStore {
    forks: LaterForks,
    /// For each position along the path, a `Vec` of each type of choice that has been met there.
    /// The first holds the choices of the current `with`, and the others are kept for reuse.
    ///
    /// Choices are kept so that every path of a step sees the same list, even if their iterator
    /// has no fixed order.
    choices: RefCell<Vec<Vec<Box<dyn Any + Send>>>>,
    notes: RefCell<Notes>,
    /// The arms from [`LATER_ARMS`] on that the path has passed.
    later_arms: RefCell<SmallSet>,
}

/// This bit of a path's arms stands for all the arms that have no bit of their own.
const LATER_ARMS: u32 = 63;

/// The arms that a path has passed. They can be listed until the next path runs.
#[derive(Clone, Copy)]
pub(crate) struct Arms<'a> {
    bits: u64,
    store: &'a PathStore,
}

impl Arms<'_> {
    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.bits == 0
    }

    #[inline]
    pub(crate) fn to_set(self) -> SmallSet {
        let mut set = SmallSet::of_bits(self.bits & !(1 << LATER_ARMS));
        if self.bits >> LATER_ARMS == 1 {
            set.extend(self.store.later_arms.borrow().iter());
        }
        set
    }
}

/// The choices of the path being run, the arms that it has passed, and the variables that it may
/// have written.
///
/// Its methods are all inlined, and pass only its store to other functions. That lets the optimiser
/// keep a path in registers.
pub struct Path<'a> {
    written: Cell<u64>,
    arms: Cell<u64>,
    forks: Forks<'a>,
    is_explaining: bool,
    store: &'a PathStore,
}

impl<'a> Path<'a> {
    /// The first path of a step. If explaining, it notes its choices, and what blocked it.
    #[inline(always)]
    pub(crate) fn first(store: &'a PathStore, is_explaining: bool) -> Self {
        Self {
            written: Cell::new(0),
            arms: Cell::new(0),
            forks: Forks::new(&store.forks),
            is_explaining,
            store,
        }
    }

    /// Marks variables as possibly written.
    #[inline(always)]
    pub fn write(&self, mask: u64) {
        self.written.set(self.written.get() | mask);
    }

    /// Whether any of these variables may have been written.
    #[inline(always)]
    pub fn has_written(&self, mask: u64) -> bool {
        self.written.get() & mask != 0
    }

    #[inline(always)]
    pub(crate) fn take_written(&mut self) -> u64 {
        self.written.replace(0)
    }

    /// Notes that the path passes through the arm of this number.
    #[inline(always)]
    pub fn pass(&self, arm: u32) {
        let before = self
            .arms
            .replace(self.arms.get() | 1 << if arm < LATER_ARMS { arm } else { LATER_ARMS });
        if arm >= LATER_ARMS {
            self.store.pass(arm, before >> LATER_ARMS == 0);
        }
    }

    #[inline(always)]
    pub(crate) fn take_arms(&mut self) -> Arms<'a> {
        let (bits, store) = (self.arms.replace(0), self.store);
        Arms { bits, store }
    }

    pub(crate) fn take_notes(&mut self) -> Notes {
        self.store.notes.take()
    }

    /// Whether a failed condition is worth describing.
    #[inline(always)]
    pub fn is_explaining(&self) -> bool {
        self.is_explaining
    }

    /// Blocks at a condition that is false.
    #[inline(always)]
    pub fn block(&self, site: &'static Site) -> Blocked {
        self.block_on(site, &[])
    }

    /// Blocks at a condition that is false, giving the text and value of each of its operands.
    #[inline(always)]
    pub fn block_on(
        &self,
        site: &'static Site,
        operands: &[(&'static str, Option<&dyn Debug>)],
    ) -> Blocked {
        if self.is_explaining {
            self.store.note_await(site, operands);
        }
        Blocked(())
    }

    /// Which branch of an `either` to take, given each branch's line.
    #[inline(always)]
    pub fn either(&self, lines: &'static [u32]) -> usize {
        let taken = if self.is_replaying() {
            self.forks.replay(lines[0])
        } else {
            self.forks.open(lines.len() as u32, lines[0]);
            0
        };
        if self.is_explaining {
            self.store.note_branch(lines, taken);
        }
        taken
    }

    /// Whether the next `with` was already reached by an earlier run, and so has its choices.
    #[inline(always)]
    pub fn is_replaying(&self) -> bool {
        self.forks.is_replaying()
    }

    /// One of `choices`. They are consumed on every run, since that may have effects.
    #[inline(always)]
    pub fn choose<T: Repr>(
        &self,
        site: &'static Site,
        choices: impl Iterator<Item: Choice<T>>,
    ) -> Flow<T> {
        if self.is_replaying() {
            choices.for_each(drop);
            return self.replay(site);
        }
        let position = self.forks.position();
        let count = self.store.keep(position, site, choices);
        if count == 0 {
            if self.is_explaining {
                self.store.note_refusal(Refusal::NoChoice { site });
            }
            return Err(Blocked(()));
        }
        self.forks.open(count, site.line);
        Ok(self.take(site, position, 0))
    }

    /// This path's value among the choices that an earlier run gave to [`Self::choose`].
    #[inline(always)]
    pub fn replay<T: Repr>(&self, site: &'static Site) -> Flow<T> {
        let position = self.forks.position();
        Ok(self.take(site, position, self.forks.replay(site.line)))
    }

    #[inline(always)]
    fn take<T: Repr>(&self, site: &'static Site, position: usize, taken: usize) -> T {
        let value: T = self.store.kept(position, taken);
        if self.is_explaining {
            self.store.note(Chosen::Value {
                site,
                value: value.datum(),
            });
        }
        value
    }

    /// Moves on to the step's next path, if it has one.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> bool {
        self.forks.advance()
    }
}

impl PathStore {
    fn pass(&self, arm: u32, is_first: bool) {
        let mut arms = self.later_arms.borrow_mut();
        if is_first {
            *arms = SmallSet::default();
        }
        arms.insert(arm as usize);
    }

    /// Keeps the choices of the `with` at this position, and counts them.
    #[inline]
    fn keep<T: Repr>(
        &self,
        position: usize,
        site: &'static Site,
        choices: impl Iterator<Item: Choice<T>>,
    ) -> u32 {
        let mut lists = self.choices.borrow_mut();
        let kept = empty_list::<T>(&mut lists, position);
        let limit = limits().paths.min(u32::MAX.into());
        for choice in choices {
            tick(site.line);
            if kept.len() as u64 == limit {
                too_many_paths(limit, site.line);
            }
            kept.push(choice.into_value());
        }
        kept.len() as u32
    }

    #[inline]
    fn kept<T: Repr>(&self, position: usize, taken: usize) -> T {
        let lists = self.choices.borrow();
        let list = lists.get(position).and_then(|lists| lists.first());
        let value = list.and_then(|list| list.downcast_ref::<Vec<T>>()?.get(taken));
        value.unwrap_or_else(|| nondeterministic()).clone()
    }

    #[cold]
    fn note_await(&self, site: &'static Site, operands: &[(&'static str, Option<&dyn Debug>)]) {
        let shown = operands
            .iter()
            .filter_map(|(text, value)| Some((*text, Debugged((*value)?).to_string())));
        self.note_refusal(Refusal::Await {
            site,
            values: shown.collect(),
            why: None,
        });
    }

    #[cold]
    fn note_refusal(&self, refusal: Refusal) {
        self.notes.borrow_mut().refusal = Some(refusal);
    }

    #[cold]
    fn note_branch(&self, lines: &[u32], taken: usize) {
        let line = *lines.get(taken).unwrap_or_else(|| nondeterministic());
        self.note(Chosen::Branch {
            number: taken + 1,
            line,
        });
    }

    #[cold]
    fn note(&self, chosen: Chosen) {
        self.notes.borrow_mut().choices.push(chosen);
    }
}

/// Puts an empty list of this type first at `position`.
#[inline]
fn empty_list<T: Repr>(all: &mut Vec<Vec<Box<dyn Any + Send>>>, position: usize) -> &mut Vec<T> {
    if all.len() <= position {
        all.resize_with(position + 1, Vec::new);
    }
    let lists = &mut all[position];
    let found = lists
        .iter()
        .position(|list| list.is::<Vec<T>>())
        .unwrap_or_else(|| {
            lists.push(Box::new(Vec::<T>::new()));
            lists.len() - 1
        });
    lists.swap(0, found);
    let list = lists[0]
        .downcast_mut::<Vec<T>>()
        .expect("the list was picked by its type");
    list.clear();
    list
}
