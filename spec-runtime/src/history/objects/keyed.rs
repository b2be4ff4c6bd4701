//! Objects made of independent parts.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use xxhash_rust::xxh3::xxh3_64;

use super::{encoded, fits};
use crate::Value;
use crate::history::Object;
use crate::history::search::{Hint, TextRole};

/// Strings by key. Every key starts with the empty string.
#[derive(Clone, Copy, Debug, Default)]
pub struct Kv;

/// An operation on a [`Kv`]. The key comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum KvOp {
    /// Returns the key's string.
    Get(String),
    /// Replaces it.
    Put(String, String),
    /// Adds to its end.
    Append(String, String),
}

impl KvOp {
    fn key(&self) -> &String {
        let (Self::Get(key) | Self::Put(key, _) | Self::Append(key, _)) = self;
        key
    }
}

impl Object for Kv {
    type Op = KvOp;
    type Ret = Option<String>;
    type State = BTreeMap<String, String>;

    fn initial(&self) -> Self::State {
        BTreeMap::new()
    }

    fn step(
        &self,
        strings: &Self::State,
        op: &KvOp,
        ret: Option<&Self::Ret>,
        next: &mut Vec<Self::State>,
    ) {
        let empty = String::new();
        let old = strings.get(op.key()).unwrap_or(&empty);
        let new = match op {
            KvOp::Get(_) => return next.extend(fits(ret, Some(old)).then(|| strings.clone())),
            _ if !fits(ret, None) => return,
            KvOp::Put(_, new) => new.clone(),
            KvOp::Append(_, more) => [old.as_str(), more].concat(),
        };
        let mut after = strings.clone();
        after.insert(op.key().clone(), new);
        next.push(after);
    }

    fn is_read_only(&self, op: &KvOp, _: Option<&Self::Ret>) -> bool {
        matches!(op, KvOp::Get(_))
    }

    fn key(&self, op: &KvOp) -> Option<u64> {
        Some(xxh3_64(op.key().as_bytes()))
    }

    fn hint<'a>(&self, op: &'a KvOp, ret: Option<&'a Self::Ret>) -> Option<Hint<'a>> {
        let text = match op {
            KvOp::Get(_) => ret.and_then(Option::as_deref),
            KvOp::Put(_, text) | KvOp::Append(_, text) => Some(text.as_str()),
        };
        Some(Hint::Text(TextRole {
            key: op.key(),
            text,
            is_append: matches!(op, KvOp::Append(..)),
        }))
    }
}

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
    /// Writes one.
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
        let (mut values, mut read) = (values.clone(), Vec::new());
        for access in op {
            match access {
                Access::Read(key) => read.push(values.get(key).unwrap_or(&self.0).clone()),
                Access::Write(key, value) => drop(values.insert(key.clone(), value.clone())),
            }
        }
        next.extend(ret.is_none_or(|ret| *ret == read).then_some(values));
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
    /// Removes one, and may return whether it was there.
    Remove(T),
    /// Returns whether it is there.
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
        let mut after = set.clone();
        let answer = match op {
            SetOp::Add(item) => Some(after.insert(item.clone())),
            SetOp::Remove(item) => Some(after.remove(item)),
            SetOp::Contains(item) => Some(set.contains(item)),
            SetOp::Read => None,
        };
        let is_possible = ret.is_none_or(|ret| match ret {
            SetRet::Done => matches!(op, SetOp::Add(_) | SetOp::Remove(_)),
            SetRet::Answer(given) => answer == Some(*given),
            SetRet::Elements(items) => {
                answer.is_none()
                    && items.len() == set.len()
                    && BTreeSet::from_iter(items).into_iter().eq(set)
            }
        });
        next.extend(is_possible.then_some(after));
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
}
