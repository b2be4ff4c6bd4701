//! The workloads' operations, as files spell them.

use super::{Workload, WorkloadChecker, bank};
use crate::history::read::{Datum, Form};
use crate::history::{Operation, Record};
use crate::text::{Advice, Commas};

impl WorkloadChecker {
    pub(super) fn call(&self, call: &Record) -> Result<Call, String> {
        if !call.key.is_nil() || call.has_only_a_key() {
            return Err("this call is on a key, but a workload has one object; check each key's records apart".to_owned());
        }
        let known = self.workload.operations();
        let name = self.names.get(call.f()).map_or(call.f(), String::as_str);
        let request = match name {
            "skip" => Request::Other,
            _ if !known.contains(&name) => {
                return Err(format!(
                    "unknown operation `{name}`; this workload has {}, and {} can give it the meaning of one",
                    Commas(known),
                    Advice("`operation`")
                ));
            }
            "add" if self.workload == Workload::Counter => Request::Change(call.value()?),
            "add" | "broadcast" | "enqueue" => match call.form()? {
                Form::Nil => return Err(format!("`{}` needs a value other than nil", call.f())),
                element => Request::Insert(element.into()),
            },
            "increment" if call.value::<Option<i64>>()?.is_some_and(|it| it != 1) => {
                return Err(call.wrong("value", "an increment adds 1; take other amounts as `add`"));
            }
            "increment" => Request::Change(1),
            "transfer" => Request::Other,
            "dequeue" | "generate" => Request::Take,
            _ => Request::Read,
        };
        let name = call.f().into();
        Ok(Call { name, request })
    }

    pub(super) fn reply(&self, call: &Call, done: &Record) -> Result<Reply, String> {
        if !matches!(call.request, Request::Take | Request::Read) {
            return Ok(Reply::Nothing);
        }
        let form = done.answered()?.form()?;
        let whole = |form: &Form| {
            form.whole::<i64>()
                .ok_or_else(|| done.expected("a whole number", form))
        };
        Ok(match (self.workload, &call.request) {
            (Workload::Counter, _) => Reply::Number(whole(form)?),
            (Workload::Bank, _) => Reply::Balances(bank::balances(done, form)?),
            (Workload::UniqueIds, _) if form.is_nil() => return Err(done.expected("an id", form)),
            _ if form.is_nil() => Reply::Elements(Vec::new()),
            (_, Request::Take) => Reply::Element(form.into()),
            _ => {
                let all = form
                    .elements()
                    .ok_or_else(|| done.expected("all elements", form))?;
                Reply::Elements(all.into_iter().map(Datum::from).collect())
            }
        })
    }
}

pub(super) struct Call {
    /// What the file calls it.
    pub(super) name: Box<str>,
    pub(super) request: Request,
}

pub(super) enum Request {
    Insert(Datum),
    Change(i64),
    /// Returns one element, or none.
    Take,
    /// Returns all that there is.
    Read,
    Other,
}

pub(super) enum Reply {
    Nothing,
    Number(i64),
    Element(Datum),
    Elements(Vec<Datum>),
    Balances(Vec<(String, Option<i64>)>),
}

pub(super) type Operations = [Operation<Call, Reply>];

/// The operations that returned elements, each with its index and those.
pub(super) fn elements_returned(
    operations: &Operations,
) -> impl Iterator<Item = (usize, &[Datum])> {
    let each = operations.iter().enumerate();
    each.filter_map(|(index, operation)| match operation.ret()? {
        Reply::Element(element) => Some((index, std::slice::from_ref(element))),
        Reply::Elements(elements) => Some((index, &elements[..])),
        _ => None,
    })
}
