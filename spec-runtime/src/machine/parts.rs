//! The parts of a value, each paired with what it was before a step.

use std::collections::BTreeMap;

use super::{Path, Variable};
use crate::value::datum::Datum;

pub(crate) struct Part<'a> {
    pub(crate) key: Key<'a>,
    /// The value before the step, or `None` if the part was added or removed.
    pub(crate) old: Option<&'a Datum>,
    pub(crate) value: &'a Datum,
    pub(crate) is_changed: bool,
    pub(crate) is_removed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key<'a> {
    Variable(&'a Path),
    Name(&'a str),
    Index(usize),
    Entry(&'a Datum),
    /// The part is an element of a set or bag.
    Element,
}

impl<'a> Part<'a> {
    fn new(key: Key<'a>, old: Option<&'a Datum>, value: &'a Datum) -> Self {
        Self {
            key,
            old,
            value,
            is_changed: old != Some(value),
            is_removed: false,
        }
    }

    fn removed(key: Key<'a>, value: &'a Datum) -> Self {
        Self {
            is_removed: true,
            ..Self::new(key, None, value)
        }
    }
}

pub(crate) fn of_variables<'a>(old: &'a [Variable], new: &'a [Variable]) -> Vec<Part<'a>> {
    by_key(old, new, |it| (Key::Variable(&it.path), &it.value))
}

/// Pairs the parts of two values. Returns `None` if they have no corresponding parts.
pub(crate) fn of_value<'a>(old: &'a Datum, new: &'a Datum) -> Option<Vec<Part<'a>>> {
    let parts = match (old, new) {
        (Datum::Record(was, old), Datum::Record(is, new)) if was == is => {
            by_key(old, new, |(name, value)| (Key::Name(name), value))
        }
        (Datum::Map(old), Datum::Map(new)) => {
            by_key(old, new, |(key, value)| (Key::Entry(key), value))
        }
        (Datum::Tuple(was, old), Datum::Tuple(is, new)) if was == is => by_position(old, new),
        (Datum::Seq(old), Datum::Seq(new)) => by_position(old, new),
        (Datum::Set(old), Datum::Set(new)) | (Datum::Bag(old), Datum::Bag(new)) => {
            by_content(old, new)
        }
        _ => return None,
    };
    (!parts.is_empty()).then_some(parts)
}

fn by_key<'a, T>(
    old: &'a [T],
    new: &'a [T],
    split: impl Fn(&'a T) -> (Key<'a>, &'a Datum),
) -> Vec<Part<'a>> {
    let mut left: BTreeMap<_, _> = old.iter().map(&split).collect();
    let paired = |(key, value)| Part::new(key, left.remove(&key), value);
    let mut parts: Vec<_> = new.iter().map(split).map(paired).collect();
    parts.extend(left.into_iter().map(|(k, value)| Part::removed(k, value)));
    parts
}

/// Pairs the common prefix and suffix first, so that a push or a pop is one change, not a shift.
fn by_position<'a>(old: &'a [Datum], new: &'a [Datum]) -> Vec<Part<'a>> {
    let is_same = |(old, new): &(&Datum, &Datum)| old == new;
    let head = old.iter().zip(new).take_while(is_same).count();
    let backwards = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = backwards.take_while(is_same).count();
    let was = |index: usize| match index {
        _ if index >= new.len() - tail => Some(&new[index]),
        _ if index < old.len() - tail => Some(&old[index]),
        _ => None,
    };
    let paired = |(index, value)| Part::new(Key::Index(index), was(index), value);
    let mut parts: Vec<_> = new.iter().enumerate().map(paired).collect();
    let end = new.len() - tail;
    let gone = (end..old.len() - tail).map(|index| Part::removed(Key::Index(index), &old[index]));
    parts.splice(end..end, gone);
    parts
}

fn by_content<'a>(old: &'a [Datum], new: &'a [Datum]) -> Vec<Part<'a>> {
    let mut left = BTreeMap::<_, usize>::new();
    for value in old {
        *left.entry(value).or_default() += 1;
    }
    let paired = |value| {
        let copies = left.get_mut(value).filter(|copies| **copies > 0);
        let old = copies.map(|copies| *copies -= 1).map(|()| value);
        Part::new(Key::Element, old, value)
    };
    let mut parts: Vec<_> = new.iter().map(paired).collect();
    for (value, copies) in left {
        parts.extend((0..copies).map(|_| Part::removed(Key::Element, value)));
    }
    parts
}
