//! Objects that hold one value.

use super::fits;
use crate::Value;
use crate::history::evidence::{Touch, Use};
use crate::history::search::{Hint, Values};
use crate::history::{MicroOp, Object};
use crate::value::comparison::same;

/// One value that can be read, written and compared-and-swapped.
#[derive(Clone, Debug)]
pub struct Register<T>(T);

impl<T> Register<T> {
    /// A register that starts with this value.
    pub fn new(initial: T) -> Self {
        Self(initial)
    }
}

/// An operation on a [`Register`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum RegisterOp<T> {
    /// Returns the value.
    Read,
    /// Stores a value.
    Write(T),
    /// Replaces the first value with the second. Record a CAS that found another value as failed.
    Cas(T, T),
}

impl<T: Value> Object for Register<T> {
    type Op = RegisterOp<T>;
    type Ret = Option<T>;
    type State = T;

    fn initial(&self) -> T {
        self.0.clone()
    }

    fn step(&self, value: &T, op: &Self::Op, ret: Option<&Option<T>>, next: &mut Vec<T>) {
        let (is_possible, after) = match op {
            RegisterOp::Read => (fits(ret, Some(value)), value),
            RegisterOp::Write(new) => (fits(ret, None), new),
            RegisterOp::Cas(old, new) => (old == value && fits(ret, None), new),
        };
        next.extend(is_possible.then(|| after.clone()));
    }

    fn is_read_only(&self, op: &Self::Op, _: Option<&Option<T>>) -> bool {
        match op {
            RegisterOp::Read => true,
            RegisterOp::Write(_) => false,
            RegisterOp::Cas(old, new) => same(old, new),
        }
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        !matches!(op, RegisterOp::Read)
    }

    fn hint<'a>(
        &self,
        initial: &T,
        op: &'a Self::Op,
        ret: Option<&'a Option<T>>,
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        let (read, written) = match (op, ret) {
            (RegisterOp::Read, Some(value)) => (Some(value.as_ref()?), None),
            (RegisterOp::Read, None) => (None, None),
            _ if !fits(ret, None) => return None,
            (RegisterOp::Write(new), _) => (None, Some(new)),
            (RegisterOp::Cas(old, new), _) => (Some(old), Some(new)),
        };
        let mut steps = Vec::from_iter(read.map(|_| MicroOp::Read(0)));
        if let Some(new) = written {
            steps.push(MicroOp::Write(
                0,
                values.written(0, new).filter(|_| new != initial)?,
            ));
        }
        let results = Vec::from_iter(read.map(|value| values.seen(value, initial)));
        Some(Hint::Registers(steps, Some(results)))
    }

    fn touches(&self, op: &Self::Op, ret: Option<&Option<T>>) -> Vec<Touch> {
        match op {
            RegisterOp::Read => {
                Vec::from_iter(ret.into_iter().flatten().map(|it| Use::Reads.of(it)))
            }
            RegisterOp::Write(new) => vec![Use::Writes.of(new)],
            RegisterOp::Cas(old, new) if same(old, new) => vec![Use::Reads.of(old)],
            RegisterOp::Cas(old, new) => vec![Use::Reads.of(old), Use::Writes.of(new)],
        }
    }
}

/// A number that starts at 0, and wraps around.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counter;

/// An operation on a [`Counter`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum CounterOp {
    /// Returns the number, and adds one.
    Increment,
    /// Adds this much.
    Add(i64),
    /// Returns the number.
    Read,
}

impl Object for Counter {
    type Op = CounterOp;
    type Ret = Option<i64>;
    type State = i64;

    fn initial(&self) -> i64 {
        0
    }

    fn step(&self, count: &i64, op: &CounterOp, ret: Option<&Option<i64>>, next: &mut Vec<i64>) {
        let (result, added) = match op {
            CounterOp::Increment => (Some(count), 1),
            CounterOp::Add(amount) => (None, *amount),
            CounterOp::Read => (Some(count), 0),
        };
        next.extend(fits(ret, result).then(|| count.wrapping_add(added)));
    }

    fn is_read_only(&self, op: &CounterOp, _: Option<&Option<i64>>) -> bool {
        *op == CounterOp::Read
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        *op != CounterOp::Read
    }
}

/// A lock that starts free. Its state is whether it is held.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mutex;

/// An operation on a [`Mutex`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum MutexOp {
    /// Takes the lock, which must be free.
    Acquire,
    /// Frees the lock, which any client may be holding.
    Release,
}

impl Object for Mutex {
    type Op = MutexOp;
    type Ret = ();
    type State = bool;

    fn initial(&self) -> bool {
        false
    }

    fn step(&self, is_held: &bool, op: &MutexOp, _: Option<&()>, next: &mut Vec<bool>) {
        next.extend((*is_held == (*op == MutexOp::Release)).then_some(!is_held));
    }

    fn touches(&self, op: &MutexOp, _: Option<&()>) -> Vec<Touch> {
        vec![match op {
            MutexOp::Acquire => Use::Writes.of(&()),
            MutexOp::Release => Use::TakesNewest.of(&()),
        }]
    }
}
