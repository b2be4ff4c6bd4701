//! What a built-in object tells the monitors and searches that are made for it.

use super::TextRole;
use crate::Value;
use crate::history::MicroOp;
use crate::tables::{Interner, WordMap};

/// An operation, as a specialised search sees it. Values have the numbers that [`Values`] gives.
pub enum Hint<'a> {
    Fifo(Role),
    Lifo(Role),
    /// The object is a set that is only added to.
    Set(SetRole),
    /// The steps on registers, and what the reads must see. An initial value is seen as nothing.
    Registers(Vec<MicroOp<u32, u32>>, Option<Vec<Vec<u32>>>),
    /// The object holds strings. A read's text is given without the initial string.
    Text(TextRole<'a>),
}

/// What an operation does to a queue or a stack.
#[derive(Clone, Copy)]
pub enum Role {
    Put(u32),
    Take(u32),
    FindEmpty,
    /// It is indeterminate, and may have taken any element.
    MaybeTake,
}

pub enum SetRole {
    Add(u32),
    Has(u32),
    Lacks(u32),
    HasOnly(Vec<u32>),
    /// It is an indeterminate read.
    Nothing,
}

/// Numbers the values in some operations' hints, and sees to it that none is written twice.
#[derive(Default)]
pub struct Values {
    interner: Interner,
    encoding: Vec<u8>,
    /// The pairs of a key and a value.
    written: WordMap<()>,
    initial: Option<Vec<u32>>,
    part: Option<u32>,
}

impl Values {
    pub(crate) fn number(&mut self, value: &impl Value) -> u32 {
        self.encoding.clear();
        value.encode(&mut self.encoding);
        self.interner.intern(&self.encoding)
    }

    /// The number of a value that is put under this key, unless it has been before.
    pub(crate) fn written(&mut self, key: u32, value: &impl Value) -> Option<u32> {
        let number = self.number(value);
        let pair = u64::from(key) << 32 | u64::from(number);
        self.written.insert(pair, ()).is_none().then_some(number)
    }

    /// A register's value, as the result of a read.
    pub(crate) fn seen<T: Value>(&mut self, value: &T, initial: &T) -> Vec<u32> {
        Vec::from_iter((value != initial).then(|| self.number(value)))
    }

    /// Notes what a collection starts with, in the order in which it was put in.
    pub(crate) fn start_with<'a, T: Value>(
        &mut self,
        items: impl IntoIterator<Item = &'a T>,
    ) -> Option<()> {
        if self.initial.is_none() {
            let numbers = items.into_iter().map(|item| self.written(0, item));
            self.initial = Some(numbers.collect::<Option<_>>()?);
        }
        Some(())
    }

    /// Requires all the operations to be on one of several independent objects.
    pub(crate) fn only_of(&mut self, key: &impl Value) -> Option<()> {
        let number = self.number(key);
        (*self.part.get_or_insert(number) == number).then_some(())
    }

    pub(crate) fn initial(&self) -> &[u32] {
        self.initial.as_deref().unwrap_or_default()
    }

    pub(crate) fn count(&self) -> usize {
        self.interner.len()
    }
}

impl<'a> Hint<'a> {
    pub(super) fn fifo(&self) -> Option<Role> {
        match self {
            Self::Fifo(role) => Some(*role),
            _ => None,
        }
    }

    pub(super) fn text(self) -> Option<TextRole<'a>> {
        match self {
            Self::Text(role) => Some(role),
            _ => None,
        }
    }
}
