//! The built-in objects as history files spell their operations.

use std::fmt::{self, Debug, Formatter};

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::Value;
use crate::history::Record;
use crate::history::objects::{
    Access, CounterOp, KvOp, MutexOp, QueueOp, RegisterOp, SetOp, SetRet, StackOp,
};

/// Any value of a file, as JSON text.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Value)]
pub(super) struct Literal(String);

impl Literal {
    pub(super) fn new(json: &Json) -> Self {
        Self(json.to_string())
    }

    pub(super) fn text(&self) -> &str {
        &self.0
    }
}

impl Debug for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0 == "null" { "nil" } else { &self.0 })
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Json::deserialize(deserializer)?;
        match is_rounded(&json) {
            true => Err(D::Error::custom(
                "a number is too large to compare exactly; write it as a string",
            )),
            false => Ok(Self::new(&json)),
        }
    }
}

/// Integers beyond 64 bits are read as floats, so that different ones would be equal.
fn is_rounded(json: &Json) -> bool {
    match json {
        Json::Number(number) => {
            number.is_f64() && number.as_f64().is_some_and(|it| it.abs() >= 2_f64.powi(63))
        }
        Json::Array(items) => items.iter().any(is_rounded),
        Json::Object(fields) => fields.values().any(is_rounded),
        _ => false,
    }
}

pub(super) type Parsed<T> = Result<T, String>;

fn unknown<T>(call: &Record, known: &str) -> Parsed<T> {
    Err(format!(
        "unknown operation `{}`; this object has {known}",
        call.f()
    ))
}

/// Nil is what an empty collection gives, so it can't be an element.
fn element(call: &Record) -> Parsed<Literal> {
    call.value::<Option<_>>()?
        .ok_or_else(|| format!("`{}` needs a value other than nil", call.f()))
}

/// For an operation that returns nothing. Any other value than its argument or a plain yes may mean
/// that it did something else, so it can't be passed over.
fn no_result<T>(done: &Record, argument: &Literal) -> Parsed<Option<T>> {
    let value = done.value::<Literal>()?;
    if value == *argument || matches!(value.0.as_str(), "null" | "true" | "\"ok\"" | "\"OK\"") {
        return Ok(None);
    }
    Err(format!(
        "`{}` has no result, but completes with {value:?}; expected its argument or nil, \
         or the `type` fail if it had no effect",
        done.f()
    ))
}

pub(super) fn register_op(call: &Record) -> Parsed<RegisterOp<Literal>> {
    match call.f() {
        "read" | "write" => cas_register_op(call),
        _ => unknown(call, "read and write; cas-register has cas too"),
    }
}

pub(super) fn cas_register_op(call: &Record) -> Parsed<RegisterOp<Literal>> {
    match call.f() {
        "read" => Ok(RegisterOp::Read),
        // With the field misspelt, every write and read would be of nil, and so accepted.
        "write" if call.value.is_none() => Err("`write` needs a `value`".to_owned()),
        "write" => call.value().map(RegisterOp::Write),
        "cas" => call.value().map(|(old, new)| RegisterOp::Cas(old, new)),
        _ => unknown(call, "read, write and cas"),
    }
}

pub(super) fn register_ret(op: &RegisterOp<Literal>, done: &Record) -> Parsed<Option<Literal>> {
    match op {
        RegisterOp::Read => done.value().map(Some),
        RegisterOp::Write(new) => no_result(done, new),
        RegisterOp::Cas(old, new) => no_result(done, &Literal(format!("[{},{}]", old.0, new.0))),
    }
}

type Txn = Vec<Access<Literal, Literal>>;

/// The accesses, and the values beside the reads.
fn accesses(record: &Record) -> Parsed<(Txn, Vec<Literal>)> {
    let (mut txn, mut read) = (Vec::new(), Vec::new());
    for (kind, key, value) in record.value::<Vec<(String, Literal, Literal)>>()? {
        txn.push(match kind.as_str() {
            "read" | "r" => {
                read.push(value);
                Access::Read(key)
            }
            "write" | "w" => Access::Write(key, value),
            _ => return Err(format!("unknown access `{kind}`; expected read or write")),
        });
    }
    Ok((txn, read))
}

pub(super) fn multi_register_op(call: &Record) -> Parsed<Txn> {
    match call.f() {
        "txn" => Ok(accesses(call)?.0),
        _ => unknown(call, "txn"),
    }
}

pub(super) fn multi_register_ret(op: &Txn, done: &Record) -> Parsed<Vec<Literal>> {
    let (txn, read) = accesses(done)?;
    (txn == *op)
        .then_some(read)
        .ok_or_else(|| "the completion has other accesses than its call".to_owned())
}

pub(super) fn kv_op(call: &Record) -> Parsed<KvOp> {
    let key = || match call.key()? {
        Json::Null => Err(format!("`{}` needs a `key`", call.f())),
        Json::String(key) => Ok(key),
        other => Ok(other.to_string()),
    };
    match call.f() {
        "get" => Ok(KvOp::Get(key()?)),
        "put" => Ok(KvOp::Put(key()?, call.value()?)),
        "append" => Ok(KvOp::Append(key()?, call.value()?)),
        _ => unknown(call, "get, put and append"),
    }
}

pub(super) fn kv_ret(op: &KvOp, done: &Record) -> Parsed<Option<String>> {
    match op {
        KvOp::Get(_) => done.value().map(Option::unwrap_or_default).map(Some),
        KvOp::Put(_, text) | KvOp::Append(_, text) => {
            no_result(done, &Literal::new(&text.as_str().into()))
        }
    }
}

pub(super) fn queue_op(call: &Record) -> Parsed<QueueOp<Literal>> {
    match call.f() {
        "enqueue" => element(call).map(QueueOp::Enqueue),
        "dequeue" => Ok(QueueOp::Dequeue),
        _ => unknown(call, "enqueue and dequeue"),
    }
}

pub(super) fn queue_ret(op: &QueueOp<Literal>, done: &Record) -> Parsed<Option<Literal>> {
    match op {
        QueueOp::Enqueue(item) => no_result(done, item),
        QueueOp::Dequeue => done.value(),
    }
}

pub(super) fn stack_op(call: &Record) -> Parsed<StackOp<Literal>> {
    match call.f() {
        "push" => element(call).map(StackOp::Push),
        "pop" => Ok(StackOp::Pop),
        _ => unknown(call, "push and pop"),
    }
}

pub(super) fn stack_ret(op: &StackOp<Literal>, done: &Record) -> Parsed<Option<Literal>> {
    match op {
        StackOp::Push(item) => no_result(done, item),
        StackOp::Pop => done.value(),
    }
}

pub(super) fn set_op(call: &Record) -> Parsed<SetOp<Literal>> {
    match call.f() {
        "add" => element(call).map(SetOp::Add),
        "remove" => element(call).map(SetOp::Remove),
        "contains" => element(call).map(SetOp::Contains),
        "read" => Ok(SetOp::Read),
        _ => unknown(call, "add, remove, contains and read"),
    }
}

pub(super) fn set_ret(op: &SetOp<Literal>, done: &Record) -> Parsed<SetRet<Literal>> {
    match op {
        SetOp::Read => done.value().map(SetRet::Elements),
        SetOp::Contains(_) => done.value().map(SetRet::Answer),
        // Jepsen's completions repeat the element.
        SetOp::Add(item) | SetOp::Remove(item) if done.value::<Literal>()? == *item => {
            Ok(SetRet::Done)
        }
        SetOp::Add(_) | SetOp::Remove(_) => Ok(done
            .value::<Option<_>>()?
            .map_or(SetRet::Done, SetRet::Answer)),
    }
}

pub(super) fn counter_op(call: &Record) -> Parsed<CounterOp> {
    match call.f() {
        "increment" => Ok(CounterOp::Increment),
        "add" => call.value().map(CounterOp::Add),
        "read" => Ok(CounterOp::Read),
        _ => unknown(call, "increment, add and read"),
    }
}

pub(super) fn counter_ret(op: &CounterOp, done: &Record) -> Parsed<Option<i64>> {
    match op {
        CounterOp::Add(amount) => no_result(done, &Literal::new(&(*amount).into())),
        CounterOp::Increment | CounterOp::Read => done.value().map(Some),
    }
}

pub(super) fn mutex_op(call: &Record) -> Parsed<MutexOp> {
    match call.f() {
        "acquire" => Ok(MutexOp::Acquire),
        "release" => Ok(MutexOp::Release),
        _ => unknown(call, "acquire and release"),
    }
}

/// A lock's value often names its holder, so only a plain no is refused.
pub(super) fn mutex_ret(_: &MutexOp, done: &Record) -> Parsed<()> {
    match done.value == Some(false.into()) {
        true => no_result::<()>(done, &Literal::new(&Json::Null)).map(drop),
        false => Ok(()),
    }
}
