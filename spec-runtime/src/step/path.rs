//! One path through a step's choices.
//!
//! A step is straight-line code that asks its [`Path`] at each `with` and `either`. It is run again
//! for each combination of answers, in depth-first order, so generated code needs no continuations
//! and grows linearly with the spec.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::Debug;

use super::attempt::{Chosen, Refusal};
use super::fault::limits;
use super::forks::{Forks, nondeterministic, too_many_paths};
use crate::model::info::Site;
use crate::value::Repr;
use crate::value::choice::Choice;

/// This path of the step doesn't happen.
#[derive(Debug)]
pub struct Blocked(());

/// The result of step code.
pub type Flow<T> = Result<T, Blocked>;

/// What a path has to tell a reader.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) choices: Vec<Chosen>,
    pub(crate) refusal: Option<Refusal>,
}

/// The choices of the path being run, and the variables that it may have written.
#[derive(Default)]
pub struct Path {
    written: Cell<u64>,
    forks: Forks,
    /// By position, each `with`'s choices as a `Vec`, and after it those of other types for reuse.
    /// They are kept so that they are evaluated once, and so that an iterator with no fixed order
    /// can't hide one.
    choices: RefCell<Vec<Vec<Box<dyn Any + Send>>>>,
    is_explaining: bool,
    notes: RefCell<Notes>,
}

impl Path {
    /// A path that notes its choices, and what blocked it.
    pub(crate) fn explaining() -> Self {
        Self {
            is_explaining: true,
            ..Self::default()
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

    pub(crate) fn take_notes(&mut self) -> Notes {
        std::mem::take(self.notes.get_mut())
    }

    /// Whether a failed condition is worth describing.
    #[inline(always)]
    pub fn is_explaining(&self) -> bool {
        self.is_explaining
    }

    /// Blocks at a condition that is false.
    #[inline(always)]
    pub fn block(&self, site: &'static Site) -> Blocked {
        if self.is_explaining() {
            self.block_on(site, &[]);
        }
        Blocked(())
    }

    /// Blocks at a condition that is false, giving the text and value of each of its operands.
    #[cold]
    pub fn block_on(
        &self,
        site: &'static Site,
        operands: &[(&'static str, Option<&dyn Debug>)],
    ) -> Blocked {
        let shown = operands
            .iter()
            .filter_map(|(text, value)| Some((*text, (*value)?)));
        let values = shown
            .map(|(text, value)| (text, format!("{value:?}")))
            .collect();
        self.refuse(Refusal::Await { site, values });
        Blocked(())
    }

    #[cold]
    fn refuse(&self, refusal: Refusal) {
        self.notes.borrow_mut().refusal = Some(refusal);
    }

    #[cold]
    fn note(&self, chosen: impl FnOnce() -> Chosen) {
        self.notes.borrow_mut().choices.push(chosen());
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
        if self.is_explaining() {
            self.note_branch(lines, taken);
        }
        taken
    }

    #[cold]
    fn note_branch(&self, lines: &[u32], taken: usize) {
        let line = *lines.get(taken).unwrap_or_else(|| nondeterministic());
        self.note(|| Chosen::Branch {
            number: taken + 1,
            line,
        });
    }

    /// Whether the next `with` was already reached by an earlier run, and so has its choices.
    #[inline(always)]
    pub fn is_replaying(&self) -> bool {
        self.forks.is_replaying()
    }

    /// One of `choices`. They are consumed on every run, since that may have effects.
    #[inline]
    pub fn choose<T: Repr>(
        &self,
        site: &'static Site,
        choices: impl Iterator<Item: Choice<T>>,
    ) -> Flow<T> {
        if self.is_replaying() {
            choices.for_each(drop);
            return self.replay(site);
        }
        let mut lists = self.choices.borrow_mut();
        let kept = empty_list::<T>(&mut lists, self.forks.position());
        let limit = limits().paths.min(u32::MAX.into());
        for choice in choices {
            if kept.len() as u64 == limit {
                too_many_paths(limit, site.line);
            }
            kept.push(choice.into_value());
        }
        let Some(first) = kept.first() else {
            if self.is_explaining() {
                self.refuse(Refusal::NoChoice { site });
            }
            return Err(Blocked(()));
        };
        self.forks.open(kept.len() as u32, site.line);
        Ok(self.take(site, first))
    }

    /// The current one of the choices that an earlier run gave to [`Self::choose`].
    #[inline]
    pub fn replay<T: Repr>(&self, site: &'static Site) -> Flow<T> {
        let (lists, position) = (self.choices.borrow(), self.forks.position());
        let taken = self.forks.replay(site.line);
        let list = lists.get(position).and_then(|lists| lists.first());
        match list.and_then(|list| list.downcast_ref::<Vec<T>>()?.get(taken)) {
            Some(value) => Ok(self.take(site, value)),
            None => nondeterministic(),
        }
    }

    #[inline]
    fn take<T: Repr>(&self, site: &'static Site, value: &T) -> T {
        if self.is_explaining() {
            self.note(|| Chosen::Value {
                site,
                value: value.datum(),
            });
        }
        value.clone()
    }

    /// Moves on to the step's next path, if it has one; otherwise is ready for another step.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> bool {
        self.forks.advance()
    }

    /// Gives up the remaining paths of a step.
    pub(crate) fn reset(&mut self) {
        self.forks.reset();
        self.written.set(0);
        self.take_notes();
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

/// An operand of a condition, to be shown if its type allows. Call `(&Operand(&x)).shown()`:
/// method lookup tries [`Showable`] first, and needs one more reference to reach [`Unshowable`].
pub struct Operand<'a, T: ?Sized>(pub &'a T);

/// See [`Operand`].
pub trait Showable {
    /// The operand.
    fn shown(&self) -> Option<&dyn Debug>;
}

impl<T: Debug + ?Sized> Showable for Operand<'_, T> {
    fn shown(&self) -> Option<&dyn Debug> {
        Some(&self.0)
    }
}

/// See [`Operand`].
pub trait Unshowable {
    /// Nothing.
    fn shown(&self) -> Option<&dyn Debug> {
        None
    }
}

impl<T: ?Sized> Unshowable for &Operand<'_, T> {}
