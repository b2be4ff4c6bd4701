//! What `with`, `for`, the quantifiers and an action's arguments can choose from.
//!
//! Generated code writes `Source(expr).choices()`, or `Source(place.lend_choices()).choices()` so as
//! not to move a collection. Inherent methods on `Source` win over [`AnySource`]'s, which is how
//! bags, sets and ranges get their own behaviour.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::{Range, RangeInclusive};

use super::forks::too_many_paths;
use crate::guard::fault::{Runaway, stop_at};
use crate::guard::limits::limits;
use crate::guard::watchdog::tick;
use crate::parts::{Deliverable, Envelope};
use crate::value::Repr;
use crate::value::choice::Choice;
use crate::value::comparison::same;
use crate::value::comparison::sort_distinct;
use crate::{Bag, Map, Seq, Set};

/// An expression that is used as choices.
pub struct Source<S>(pub S);

/// Any source of choices.
pub trait AnySource {
    /// The iterator over them.
    type Choices: Iterator;

    /// Each choice.
    fn choices(self) -> Self::Choices;

    /// Whether `value` is among them.
    fn offers<T: Repr>(self, value: &T) -> bool
    where
        Self: Sized,
        <Self::Choices as Iterator>::Item: Choice<T>,
    {
        self.choices()
            .any(|choice| same(&choice.into_value(), value))
    }
}

impl<S: IntoIterator> AnySource for Source<S> {
    type Choices = S::IntoIter;

    #[inline(always)]
    fn choices(self) -> Self::Choices {
        self.0.into_iter()
    }
}

impl<T: Repr> Source<Bag<T>> {
    /// Each distinct element once.
    pub fn choices(self) -> impl Iterator<Item = T> {
        self.0.into_distinct()
    }
}

impl<'a, T: Repr> Source<&'a Bag<T>> {
    /// Each distinct element once.
    #[inline]
    pub fn choices(self) -> impl Iterator<Item = &'a T> {
        self.0.distinct()
    }
}

macro_rules! offers_without_enumerating {
    ($($source:ty),+ => $offers:expr) => {$(
        impl<T: Repr> Source<$source> {
            /// Whether `value` is among the choices.
            pub fn offers(self, value: &T) -> bool {
                let offers: fn($source, &T) -> bool = $offers;
                offers(self.0, value)
            }
        }
    )+};
}

offers_without_enumerating!(Set<T>, &Set<T>, &Bag<T> => |all, value| {
    all.get(value).is_some_and(|held| same(held, value))
});
offers_without_enumerating!(Range<T>, RangeInclusive<T> => |all, value| all.contains(value));

impl<N: Repr, M: Repr> Source<Deliverable<'_, N, M>> {
    /// Whether `message` is among the choices.
    pub fn offers(self, message: &Envelope<N, M>) -> bool {
        self.0.includes(message)
    }
}

/// A collection, which is borrowed when a variable that holds it is used as choices.
pub trait LendCollection {
    /// The collection.
    #[inline(always)]
    fn lend_choices(&self) -> &Self {
        self
    }
}

impl<T: Repr> LendCollection for Set<T> {}
impl<T: Repr> LendCollection for Seq<T> {}
impl<T: Repr> LendCollection for Bag<T> {}
impl<K: Repr, V: Repr> LendCollection for Map<K, V> {}
impl<T> LendCollection for [T] {}
impl<T> LendCollection for Option<T> {}
impl<T> LendCollection for VecDeque<T> {}
impl<T> LendCollection for BTreeSet<T> {}
impl<K, V> LendCollection for BTreeMap<K, V> {}

/// An iterator, which is moved when a binding that holds it is used as choices.
pub trait LendIterator: Iterator + Sized {
    /// The iterator.
    #[inline(always)]
    fn lend_choices(self) -> Self {
        self
    }
}

impl<I: Iterator> LendIterator for I {}

/// The choices, borrowed where they can be.
#[inline(always)]
pub fn lent<'a, T: Repr>(
    choices: impl Iterator<Item: Choice<T> + 'a>,
) -> impl Iterator<Item = Cow<'a, T>> {
    choices.map(Choice::lend)
}

/// A copy of one choice.
#[inline(always)]
pub fn value_of<T: Repr>(choice: impl Choice<T>) -> T {
    choice.into_value()
}

/// The distinct choices at `line`, in order.
pub fn ids<T: Repr>(line: u32, choices: impl Iterator<Item: Choice<T>>) -> Vec<T> {
    let mut ids = snapshot(line, choices);
    sort_distinct(&mut ids);
    ids
}

/// The choices at `line`, in the order in which TLC's `CHOOSE` tries them.
pub fn in_tlc_order<T: Repr>(line: u32, choices: impl Iterator<Item: Choice<T>>) -> Vec<T> {
    let mut all = snapshot(line, choices);
    all.sort_by(T::tlc_order);
    all
}

/// Panics for the `choose!` with these arguments.
#[cold]
#[track_caller]
pub fn none_to_choose(arguments: &str) -> ! {
    panic!("nothing satisfies `choose!({arguments})`")
}

/// Copies of the choices, taken now, so that the loop at `line` may change their source.
#[inline]
pub fn snapshot<T: Repr>(line: u32, choices: impl Iterator<Item: Choice<T>>) -> Vec<T> {
    let limit = limits().loop_turns;
    let mut copies = Vec::new();
    for choice in choices {
        tick(line);
        if copies.len() as u64 >= limit {
            stop_at(Runaway::LoopTurns { limit, line });
        }
        copies.push(choice.into_value());
    }
    copies
}

/// An argument's choices are the innermost loop of a search, so not every one of them ticks.
const CHOICES_PER_TICK: u64 = 4;

/// The values that an action's argument takes.
pub enum Arguments<I: Iterator> {
    /// Each of its choices.
    All {
        /// The choices that are still to come.
        choices: I,
        /// How many more may come before the limit on paths is reached.
        left: u64,
        /// The line of the choices.
        line: u32,
    },
    /// The value that a given step has for it, unless that isn't on offer.
    Given(Option<I::Item>),
}

impl<'a, T: Repr, I: Iterator<Item = Cow<'a, T>>> Arguments<I> {
    /// Each of the choices at `line`.
    #[inline(always)]
    pub fn all(line: u32, choices: I) -> Self {
        Self::All {
            choices,
            left: limits().paths,
            line,
        }
    }

    /// A given step's value, if it is admitted.
    #[inline(always)]
    pub fn given(is_admitted: bool, value: &'a T) -> Self {
        Self::Given(is_admitted.then_some(Cow::Borrowed(value)))
    }
}

impl<I: Iterator> Iterator for Arguments<I> {
    type Item = I::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<I::Item> {
        match self {
            Self::All {
                choices,
                left,
                line,
            } => {
                let choice = choices.next()?;
                // One cheap test stands before both limits.
                if *left % CHOICES_PER_TICK == 0 {
                    tick(*line);
                    if *left == 0 {
                        too_many_paths(limits().paths, *line);
                    }
                }
                *left -= 1;
                Some(choice)
            }
            Self::Given(value) => value.take(),
        }
    }
}
