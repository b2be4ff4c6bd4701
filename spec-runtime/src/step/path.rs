//! One path through a step's choices.
//!
//! A step is straight-line code that asks its [`Path`] at each `with` and `either`. It is run again
//! for each combination of answers, in depth-first order, so generated code needs no continuations
//! and grows linearly with the spec.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::Debug;

use super::attempt::{Chosen, Refusal};
use super::fault::{Fault, Runaway, limits, raise};
use crate::model::info::Site;
use crate::value::Repr;
use crate::value::choice::Choice;

/// This path of the step doesn't happen.
#[derive(Debug)]
pub struct Blocked(());

/// The result of step code.
pub type Flow<T> = Result<T, Blocked>;

/// Each run repeats the choices before the last, so a longer path would take quadratic time.
const MAX_CHOICES_ON_PATH: usize = 10_000;

/// A point of choice on the current path.
struct Fork {
    taken: usize,
    count: usize,
    line: u32,
    /// A `with`'s choices, as a `Vec`. They are kept so that they are evaluated once, and so that
    /// an iterator with no fixed order can't hide one.
    choices: Option<Box<dyn Any + Send>>,
}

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
    /// How many of `forks` this run has passed.
    passed: Cell<usize>,
    forks: RefCell<Vec<Fork>>,
    /// Emptied `Fork::choices`, for reuse.
    spare: RefCell<Vec<Box<dyn Any + Send>>>,
    /// How many paths of this step have been run.
    runs: u64,
    notes: Option<RefCell<Notes>>,
}

impl Path {
    /// A path that notes its choices, and what blocked it.
    pub(crate) fn explaining() -> Self {
        Self {
            notes: Some(RefCell::default()),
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
        self.notes.as_ref().map(RefCell::take).unwrap_or_default()
    }

    /// Whether a failed condition is worth describing.
    #[inline(always)]
    pub fn is_explaining(&self) -> bool {
        self.notes.is_some()
    }

    /// Blocks at a condition that is false.
    #[inline(always)]
    pub fn block(&self, site: &'static Site) -> Blocked {
        if self.is_explaining() {
            self.refuse(Refusal::Await {
                site,
                values: Vec::new(),
            });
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
        if let Some(notes) = &self.notes {
            notes.borrow_mut().refusal = Some(refusal);
        }
    }

    #[cold]
    fn note(&self, chosen: impl FnOnce() -> Chosen) {
        if let Some(notes) = &self.notes {
            notes.borrow_mut().choices.push(chosen());
        }
    }

    /// Which branch of an `either` to take, given each branch's line.
    #[inline]
    pub fn either(&self, lines: &'static [u32]) -> usize {
        let index = self.passed.replace(self.passed.get() + 1);
        let mut forks = self.forks.borrow_mut();
        let taken = match forks.get(index) {
            Some(fork) if fork.count == lines.len() => fork.taken,
            Some(_) => raise(Fault::Nondeterministic),
            None => {
                let fork = Fork {
                    taken: 0,
                    count: lines.len(),
                    line: lines[0],
                    choices: None,
                };
                push(&mut forks, fork);
                0
            }
        };
        if self.is_explaining() {
            self.note(|| Chosen::Branch {
                number: taken + 1,
                line: lines[taken],
            });
        }
        taken
    }

    /// Whether the next `with` was already reached by an earlier run, and so has its choices.
    #[inline]
    pub fn is_replaying(&self) -> bool {
        self.passed.get() < self.forks.borrow().len()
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
        let mut holder = self.empty_holder::<T>();
        let kept = holder
            .downcast_mut::<Vec<T>>()
            .expect("the holder was picked by its type");
        kept.clear();
        let limit = limits().paths;
        for choice in choices {
            if kept.len() as u64 == limit {
                raise(Fault::Runaway(Runaway::Paths {
                    limit,
                    line: site.line,
                }));
            }
            kept.push(choice.into_value());
        }
        if kept.is_empty() {
            self.spare.borrow_mut().push(holder);
            if self.is_explaining() {
                self.refuse(Refusal::NoChoice { site });
            }
            return Err(Blocked(()));
        }
        let fork = Fork {
            taken: 0,
            count: kept.len(),
            line: site.line,
            choices: Some(holder),
        };
        push(&mut self.forks.borrow_mut(), fork);
        self.replay(site)
    }

    /// The current one of the choices that an earlier run gave to [`Self::choose`].
    #[inline]
    pub fn replay<T: Repr>(&self, site: &'static Site) -> Flow<T> {
        let index = self.passed.replace(self.passed.get() + 1);
        let forks = self.forks.borrow();
        let fork = &forks[index];
        let Some(kept) = fork
            .choices
            .as_ref()
            .and_then(|kept| kept.downcast_ref::<Vec<T>>())
        else {
            raise(Fault::Nondeterministic)
        };
        let value = &kept[fork.taken];
        if self.is_explaining() {
            self.note(|| Chosen::Value {
                site,
                value: value.datum(),
            });
        }
        Ok(value.clone())
    }

    #[inline]
    fn empty_holder<T: Repr>(&self) -> Box<dyn Any + Send> {
        let mut spare = self.spare.borrow_mut();
        match spare.iter().rposition(|holder| holder.is::<Vec<T>>()) {
            Some(index) => spare.swap_remove(index),
            None => Box::new(Vec::<T>::new()),
        }
    }

    /// Moves on to the step's next path, if it has one; otherwise is ready for another step.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> bool {
        !self.forks.get_mut().is_empty() && self.backtrack()
    }

    #[inline]
    fn backtrack(&mut self) -> bool {
        let forks = self.forks.get_mut();
        if self.passed.replace(0) != forks.len() {
            raise(Fault::Nondeterministic);
        }
        while let Some(fork) = forks.last_mut() {
            fork.taken += 1;
            if fork.taken < fork.count {
                self.runs += 1;
                let limit = limits().paths;
                if self.runs >= limit {
                    raise(Fault::Runaway(Runaway::Paths {
                        limit,
                        line: fork.line,
                    }));
                }
                return true;
            }
            if let Some(holder) = forks.pop().and_then(|fork| fork.choices) {
                self.spare.get_mut().push(holder);
            }
        }
        self.runs = 0;
        false
    }

    /// Gives up the remaining paths of a step.
    pub(crate) fn reset(&mut self) {
        self.forks.get_mut().clear();
        self.passed.set(0);
        self.written.set(0);
        self.runs = 0;
        self.take_notes();
    }
}

#[inline]
fn push(forks: &mut Vec<Fork>, fork: Fork) {
    if forks.len() == MAX_CHOICES_ON_PATH {
        let limit = MAX_CHOICES_ON_PATH as u64;
        raise(Fault::Runaway(Runaway::ChoicesOnPath {
            limit,
            line: fork.line,
        }));
    }
    forks.push(fork);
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
