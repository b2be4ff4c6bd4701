//! Strings by key.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::fits;
use crate::Value;
use crate::history::Object;
use crate::history::evidence::{Touch, Use};
use crate::history::search::{Hint, TextRole, Values};

/// Strings by key. Every key starts with the empty string.
#[derive(Clone, Copy, Debug, Default)]
pub struct Kv;

/// An operation on a [`Kv`]. The key comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum KvOp {
    /// Returns the key's string.
    Get(String),
    /// Replaces the key's string.
    Put(String, String),
    /// Adds to the end of the key's string.
    Append(String, String),
}

impl KvOp {
    fn key(&self) -> &String {
        let (Self::Get(key) | Self::Put(key, _) | Self::Append(key, _)) = self;
        key
    }
}

/// As [`Kv`], but every key starts with this string.
pub(crate) struct Strings(pub(crate) String);

static EMPTY: Strings = Strings(String::new());

type State = BTreeMap<String, String>;
type Ret = Option<String>;

impl Object for Kv {
    type Op = KvOp;
    type Ret = Option<String>;
    type State = BTreeMap<String, String>;

    fn initial(&self) -> State {
        EMPTY.initial()
    }

    fn step(&self, strings: &State, op: &KvOp, ret: Option<&Ret>, next: &mut Vec<State>) {
        EMPTY.step(strings, op, ret, next);
    }

    fn is_read_only(&self, op: &KvOp, ret: Option<&Ret>) -> bool {
        EMPTY.is_read_only(op, ret)
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        EMPTY.has_no_result(op)
    }

    fn key(&self, op: &KvOp) -> Option<u64> {
        EMPTY.key(op)
    }

    fn hint<'a>(
        &self,
        initial: &State,
        op: &'a KvOp,
        ret: Option<&'a Ret>,
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        EMPTY.hint(initial, op, ret, values)
    }

    fn touches(&self, op: &KvOp, ret: Option<&Ret>) -> Vec<Touch> {
        EMPTY.touches(op, ret)
    }
}

impl Object for Strings {
    type Op = KvOp;
    type Ret = Ret;
    type State = State;

    fn initial(&self) -> State {
        BTreeMap::new()
    }

    fn step(&self, strings: &State, op: &KvOp, ret: Option<&Ret>, next: &mut Vec<State>) {
        let old = strings.get(op.key()).unwrap_or(&self.0);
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

    fn is_read_only(&self, op: &KvOp, _: Option<&Ret>) -> bool {
        matches!(op, KvOp::Get(_))
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        !matches!(op, KvOp::Get(_))
    }

    fn key(&self, op: &KvOp) -> Option<u64> {
        Some(xxh3_64(op.key().as_bytes()))
    }

    fn hint<'a>(
        &self,
        initial: &State,
        op: &'a KvOp,
        ret: Option<&'a Ret>,
        _: &mut Values,
    ) -> Option<Hint<'a>> {
        let start = initial.get(op.key()).unwrap_or(&self.0);
        let text = match op {
            KvOp::Get(_) => ret
                .and_then(Option::as_deref)
                .map(|text| text.strip_prefix(start).unwrap_or(text)),
            KvOp::Put(_, text) | KvOp::Append(_, text) => Some(text.as_str()),
        };
        Some(Hint::Text(TextRole {
            key: op.key(),
            text,
            is_append: matches!(op, KvOp::Append(..)),
        }))
    }

    fn touches(&self, op: &KvOp, ret: Option<&Ret>) -> Vec<Touch> {
        let (how, text) = match (op, ret) {
            (KvOp::Put(_, text) | KvOp::Append(_, text), _) => (Use::Writes, text),
            (KvOp::Get(_), Some(Some(text))) => (Use::ReadsPieces, text),
            (KvOp::Get(_), _) => return Vec::new(),
        };
        vec![how.of_bytes(text.clone().into_bytes()).at(op.key())]
    }
}
