//! The built-in objects as history files spell their operations.

use std::fmt::{self, Debug, Formatter};

use crate::Value;
use crate::history::objects::{
    Access, CounterOp, KvOp, MutexOp, QueueOp, RegisterOp, SetOp, SetRet, StackOp,
};
use crate::history::{Form, Record};

/// Any value of a file, as text that is equal for equal values.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Value)]
pub(super) struct Literal(String);

impl Literal {
    pub(super) fn new(form: &Form) -> Self {
        Self(form.to_string())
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

pub(super) type Parsed<T> = Result<T, String>;

fn unknown<T>(call: &Record, known: &str) -> Parsed<T> {
    Err(format!(
        "unknown operation `{}`; this object has {known}",
        call.f()
    ))
}

/// Refuses nil as an element, since nil is what taking from an empty collection returns.
pub(super) fn non_nil(form: &Form) -> Option<Literal> {
    (!form.is_nil()).then(|| Literal::new(form))
}

fn element(call: &Record) -> Parsed<Literal> {
    non_nil(call.form()?).ok_or_else(|| format!("`{}` needs a value other than nil", call.f()))
}

/// Checks the completion of an operation that returns nothing. Any value but its argument, nil or a
/// plain yes may mean that the operation did something else, so it is an error.
fn no_result<T>(done: &Record, argument: &Literal) -> Parsed<Option<T>> {
    let value = Literal::new(done.form()?);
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
        "write" if call.value.is_missing() => Err("`write` needs a `value`".to_owned()),
        "write" => Ok(RegisterOp::Write(Literal::new(call.form()?))),
        "cas" => match call.form()?.tuple() {
            Some([old, new]) => Ok(RegisterOp::Cas(Literal::new(old), Literal::new(new))),
            None => Err(call.expected("[old new]", call.form()?)),
        },
        _ => unknown(call, "read, write and cas"),
    }
}

pub(super) fn register_ret(op: &RegisterOp<Literal>, done: &Record) -> Parsed<Option<Literal>> {
    match op {
        RegisterOp::Read => Ok(Some(Literal::new(done.answered()?.form()?))),
        RegisterOp::Write(new) => no_result(done, new),
        RegisterOp::Cas(old, new) => no_result(done, &Literal(format!("[{},{}]", old.0, new.0))),
    }
}

type Txn = Vec<Access<Literal, Literal>>;

/// Parses a transaction into its accesses, and the values of its reads.
fn accesses(record: &Record) -> Parsed<(Txn, Vec<Literal>)> {
    let (mut txn, mut read) = (Vec::new(), Vec::new());
    let all = record.form()?;
    for access in all
        .list()
        .ok_or_else(|| record.expected("a list of accesses", all))?
    {
        let Some([Form::Text(kind), key, value]) = access.tuple() else {
            return Err(record.expected("[read key value] or [write key value]", access));
        };
        let (key, value) = (Literal::new(key), Literal::new(value));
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
    let (txn, read) = accesses(done.answered()?)?;
    (txn == *op)
        .then_some(read)
        .ok_or_else(|| "the completion has other accesses than its call".to_owned())
}

pub(super) fn kv_op(call: &Record) -> Parsed<KvOp> {
    let key = || match &call.key {
        Form::Nil => Err(format!("`{}` needs a `key`", call.f())),
        Form::Text(key) => Ok(key.clone()),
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
        KvOp::Get(_) => done
            .answered()?
            .value()
            .map(Option::unwrap_or_default)
            .map(Some),
        KvOp::Put(_, text) | KvOp::Append(_, text) => {
            no_result(done, &Literal::new(&Form::Text(text.clone())))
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
        QueueOp::Dequeue => Ok(non_nil(done.answered()?.form()?)),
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
        StackOp::Pop => Ok(non_nil(done.answered()?.form()?)),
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
        SetOp::Read => {
            let all = done.answered()?.form()?;
            let items = (all.elements()).ok_or_else(|| done.expected("all elements", all))?;
            Ok(SetRet::Elements(
                items.into_iter().map(Literal::new).collect(),
            ))
        }
        SetOp::Contains(_) => done.answered()?.value().map(SetRet::Answer),
        // Jepsen's completions repeat the element.
        SetOp::Add(item) | SetOp::Remove(item) if Literal::new(done.form()?) == *item => {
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

pub(super) fn counter_ret(op: &CounterOp, done: &Record) -> Parsed<Option<i128>> {
    match op {
        CounterOp::Add(amount) => no_result(done, &Literal(amount.to_string())),
        CounterOp::Increment | CounterOp::Read => {
            let count = done.answered()?.form()?;
            let whole = count
                .whole()
                .ok_or_else(|| done.expected("a whole number", count));
            whole.map(Some)
        }
    }
}

pub(super) fn mutex_op(call: &Record) -> Parsed<MutexOp> {
    match call.f() {
        "acquire" => Ok(MutexOp::Acquire),
        "release" => Ok(MutexOp::Release),
        _ => unknown(call, "acquire and release"),
    }
}

/// A lock's value often names its holder, so only `false` is refused.
pub(super) fn mutex_ret(_: &MutexOp, done: &Record) -> Parsed<()> {
    match done.form() == Ok(&Form::Bool(false)) {
        true => no_result::<()>(done, &Literal::new(&Form::Nil)).map(drop),
        false => Ok(()),
    }
}
