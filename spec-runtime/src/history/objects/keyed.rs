//! Objects made of independent parts.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use xxhash_rust::xxh3::xxh3_64;

use super::encoded;
use crate::Value;
use crate::history::evidence::{Touch, Use};
use crate::history::search::{Hint, SetRole, Values};
use crate::history::{MicroOp, Object, Replayed};

/// Registers by key. An operation is a list of accesses that happen at once, and returns the
/// values that it read, in order.
#[derive(Clone, Debug)]
pub struct MultiRegister<K, T>(T, PhantomData<K>);

impl<K, T> MultiRegister<K, T> {
    /// Registers that each start with this value.
    pub fn new(initial: T) -> Self {
        Self(initial, PhantomData)
    }
}

/// Part of an operation on a [`MultiRegister`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum Access<K, T> {
    /// Reads a register.
    Read(K),
    /// Writes a value to a register.
    Write(K, T),
}

impl<K: Value, T: Value> Object for MultiRegister<K, T> {
    type Op = Vec<Access<K, T>>;
    type Ret = Vec<T>;
    type State = BTreeMap<K, T>;

    fn initial(&self) -> Self::State {
        BTreeMap::new()
    }

    fn step(
        &self,
        values: &Self::State,
        op: &Self::Op,
        ret: Option<&Vec<T>>,
        next: &mut Vec<Self::State>,
    ) {
        next.extend(self.replay(values.clone(), &[(op, ret)]));
    }

    fn replay(
        &self,
        mut values: Self::State,
        ops: &[Replayed<'_, Self::Op, Vec<T>>],
    ) -> Option<Self::State> {
        for (op, ret) in ops {
            let mut read = Vec::new();
            for access in *op {
                match access {
                    Access::Read(key) => read.push(values.get(key).unwrap_or(&self.0).clone()),
                    Access::Write(key, value) => drop(values.insert(key.clone(), value.clone())),
                }
            }
            if ret.is_some_and(|ret| *ret != read) {
                return None;
            }
        }
        Some(values)
    }

    fn hint<'a>(
        &self,
        initial: &Self::State,
        op: &'a Self::Op,
        ret: Option<&'a Vec<T>>,
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        let (mut steps, mut results) = (Vec::new(), Vec::new());
        let mut read = ret.into_iter().flatten();
        for access in op {
            let (Access::Read(key) | Access::Write(key, _)) = access;
            let (first, key) = (initial.get(key).unwrap_or(&self.0), values.number(key));
            steps.push(match access {
                Access::Write(_, new) => {
                    MicroOp::Write(key, values.written(key, new).filter(|_| new != first)?)
                }
                Access::Read(_) => {
                    results.extend(read.next().map(|value| values.seen(value, first)));
                    MicroOp::Read(key)
                }
            });
        }
        (read.next().is_none()).then(|| Hint::Registers(steps, ret.map(|_| results)))
    }

    fn is_read_only(&self, op: &Self::Op, _: Option<&Vec<T>>) -> bool {
        op.iter().all(|access| matches!(access, Access::Read(_)))
    }

    fn key(&self, op: &Self::Op) -> Option<u64> {
        let mut keys = op
            .iter()
            .map(|(Access::Read(key) | Access::Write(key, _))| key);
        let first = keys.next()?;
        keys.all(|key| key == first)
            .then(|| xxh3_64(&encoded(first)))
    }

    fn touches(&self, op: &Self::Op, ret: Option<&Vec<T>>) -> Vec<Touch> {
        let mut read = ret.into_iter().flatten();
        let mut written = BTreeSet::new();
        let touch = |access: &Access<K, T>| match access {
            // A transaction's read of its own write needs no other writer.
            Access::Read(key) => {
                let value = read.next().filter(|_| !written.contains(key))?;
                Some(Use::Reads.of(value).at(key))
            }
            Access::Write(key, value) => {
                written.insert(key.clone());
                Some(Use::Writes.of(value).at(key))
            }
        };
        op.iter().filter_map(touch).collect()
    }
}

/// A set that starts empty. Its elements are independent, unless the history reads them all.
#[derive(Clone, Debug, Default)]
pub struct SetObject<T>(PhantomData<T>);

impl<T> SetObject<T> {
    /// An empty set.
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

/// An operation on a [`SetObject`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum SetOp<T> {
    /// Adds an element, and may return whether it was new.
    Add(T),
    /// Removes an element, and may return whether it was there.
    Remove(T),
    /// Returns whether an element is there.
    Contains(T),
    /// Returns all elements.
    Read,
}

/// What an operation on a [`SetObject`] returns.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum SetRet<T> {
    /// An addition or removal doesn't say whether it changed the set.
    Done,
    /// The answer about one element.
    Answer(bool),
    /// All elements, in any order.
    Elements(Vec<T>),
}

impl<T: Value> Object for SetObject<T> {
    type Op = SetOp<T>;
    type Ret = SetRet<T>;
    type State = BTreeSet<T>;

    fn initial(&self) -> BTreeSet<T> {
        BTreeSet::new()
    }

    fn step(
        &self,
        set: &BTreeSet<T>,
        op: &SetOp<T>,
        ret: Option<&SetRet<T>>,
        next: &mut Vec<BTreeSet<T>>,
    ) {
        next.extend(self.replay(set.clone(), &[(op, ret)]));
    }

    fn replay(
        &self,
        mut set: BTreeSet<T>,
        ops: &[Replayed<'_, SetOp<T>, SetRet<T>>],
    ) -> Option<BTreeSet<T>> {
        let is_legal = ops.iter().all(|(op, ret)| {
            let answer = match op {
                SetOp::Add(item) => Some(set.insert(item.clone())),
                SetOp::Remove(item) => Some(set.remove(item)),
                SetOp::Contains(item) => Some(set.contains(item)),
                SetOp::Read => None,
            };
            ret.is_none_or(|ret| match ret {
                SetRet::Done => matches!(op, SetOp::Add(_) | SetOp::Remove(_)),
                SetRet::Answer(given) => answer == Some(*given),
                SetRet::Elements(items) => {
                    answer.is_none()
                        && items.len() == set.len()
                        && BTreeSet::from_iter(items).into_iter().eq(&set)
                }
            })
        });
        is_legal.then_some(set)
    }

    fn hint<'a>(
        &self,
        initial: &BTreeSet<T>,
        op: &'a SetOp<T>,
        ret: Option<&'a SetRet<T>>,
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        use {SetOp::*, SetRet::*};
        values.start_with(initial)?;
        Some(Hint::Set(match (op, ret) {
            (Add(item), None | Some(Done | Answer(true))) => SetRole::Add(values.written(0, item)?),
            (Add(item), Some(Answer(false))) | (Contains(item), Some(Answer(true))) => {
                SetRole::Has(values.number(item))
            }
            (Contains(item), Some(Answer(false))) => SetRole::Lacks(values.number(item)),
            (Read, Some(Elements(items))) => {
                SetRole::HasOnly(items.iter().map(|item| values.number(item)).collect())
            }
            (Read | Contains(_), None) => SetRole::Nothing,
            _ => return None,
        }))
    }

    fn is_read_only(&self, op: &SetOp<T>, ret: Option<&SetRet<T>>) -> bool {
        matches!(op, SetOp::Contains(_) | SetOp::Read) || ret == Some(&SetRet::Answer(false))
    }

    fn key(&self, op: &SetOp<T>) -> Option<u64> {
        match op {
            SetOp::Add(item) | SetOp::Remove(item) | SetOp::Contains(item) => {
                Some(xxh3_64(&encoded(item)))
            }
            SetOp::Read => None,
        }
    }

    fn touches(&self, op: &SetOp<T>, ret: Option<&SetRet<T>>) -> Vec<Touch> {
        // The value is whether an element is there.
        let touch = |how: Use, is_there: bool, item: &T| how.of(&is_there).at(item);
        match (op, ret) {
            (SetOp::Add(item), Some(SetRet::Answer(false))) => vec![touch(Use::Reads, true, item)],
            (SetOp::Add(item), _) => vec![touch(Use::Writes, true, item)],
            (SetOp::Remove(item), Some(SetRet::Answer(false))) => {
                vec![touch(Use::Reads, false, item)]
            }
            (SetOp::Remove(item), _) => {
                vec![
                    touch(Use::TakesAll, true, item),
                    touch(Use::Writes, false, item),
                ]
            }
            (SetOp::Contains(item), Some(SetRet::Answer(is_there))) => {
                vec![touch(Use::Reads, *is_there, item)]
            }
            (SetOp::Read, Some(SetRet::Elements(items))) => {
                Vec::from_iter(items.iter().map(|item| touch(Use::Reads, true, item)))
            }
            _ => Vec::new(),
        }
    }
}
