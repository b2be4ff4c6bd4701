//! A behaviour in the Informal Trace Format, which Apalache's ADR-015 defines.

use serde_json::{Map as Object, Value as Json, json};

use crate::drive::Cause;
use crate::drive::report::DriveSummary;
use crate::explore::CheckSummary;
use crate::machine::{Spec, Trace, Violation};
use crate::render::title;
use crate::value::datum::{Datum, variant_of};
use crate::{CheckReport, DriveReport, Model};

impl<M: Model> CheckReport<M> {
    /// The counterexample in the Informal Trace Format, if there is one. The `itf` crate reads it.
    /// Apalache refuses it for lack of `varTypes`, and Quint reads no traces.
    pub fn to_itf(&self) -> Option<String> {
        self.summary.to_itf()
    }
}

impl<M: Model> DriveReport<M> {
    /// The failing or replayed behaviour, as far as the spec could follow it, in the format of
    /// [`CheckReport::to_itf`].
    pub fn to_itf(&self) -> Option<String> {
        self.summary.to_itf()
    }
}

impl CheckSummary {
    pub(crate) fn to_itf(&self) -> Option<String> {
        let (trace, violation) = self.chosen()?;
        Some(text(&self.spec, trace, violation))
    }
}

impl DriveSummary {
    pub(crate) fn to_itf(&self) -> Option<String> {
        let violation = self.cause.as_ref().and_then(Cause::violation);
        Some(text(&self.spec, &self.followed.as_ref()?.trace, violation))
    }
}

fn text(spec: &Spec, trace: &Trace, violation: Option<&Violation>) -> String {
    let constants = spec.constants.to_datum();
    let states = trace.states().enumerate().map(|(index, state)| {
        let mut object = record(state.datum().fields());
        let mut meta = json!({ "index": index });
        match index.checked_sub(1) {
            Some(before) => meta["action"] = json!(trace.transitions[before].step.to_string()),
            None => object.extend(record(constants.fields())),
        }
        object.insert("#meta".to_owned(), meta);
        Json::Object(object)
    });
    let names = |datum: &Datum| Json::from_iter(datum.fields().iter().map(|(name, _)| *name));
    let mut object = json!({
        "#meta": {
            "format": "ITF",
            "source": spec.info.file,
            "description": format!("A behaviour of {}", title(spec)),
        },
        "params": names(&constants),
        "vars": names(&trace.initial.datum()),
        "states": Json::from_iter(states),
    });
    if let Some(start) = violation.and_then(Violation::cycle_start) {
        object["loop"] = json!(start);
    }
    format!("{object:#}\n")
}

fn expression(datum: &Datum) -> Json {
    match datum {
        Datum::Bool(value) => json!(value),
        Datum::Int { .. } => integer(datum),
        Datum::Id(_, index) => integer(index),
        Datum::Char(value) => json!(value),
        Datum::Text(value) => json!(value),
        Datum::Tuple(name, items) => match items.as_slice() {
            [only] if !name.is_empty() => tagged(name, expression(only)),
            items => tagged(name, json!({ "#tup": list(items) })),
        },
        Datum::Record(name, fields) if fields.is_empty() && variant_of(name).is_some() => {
            tagged(name, json!({ "#tup": [] }))
        }
        Datum::Record(name, fields) => tagged(name, record(fields).into()),
        Datum::Seq(items) => list(items),
        Datum::Set(items) => json!({ "#set": list(items) }),
        // As in TLA+, a bag is a function from its elements to their counts.
        Datum::Bag(items) => map(items
            .chunk_by(PartialEq::eq)
            .map(|copies| (&copies[0], integer(&copies.len())))),
        Datum::Map(entries) => map(entries.iter().map(|(key, value)| (key, expression(value)))),
    }
}

fn integer(digits: &impl ToString) -> Json {
    json!({ "#bigint": digits.to_string() })
}

/// A variant has the form that Quint gives it, and a struct is just its fields.
fn tagged(name: &str, value: Json) -> Json {
    match variant_of(name) {
        Some(tag) => json!({ "tag": tag, "value": value }),
        None => value,
    }
}

fn list(items: &[Datum]) -> Json {
    items.iter().map(expression).collect()
}

fn record(fields: &[(&str, Datum)]) -> Object<String, Json> {
    let field = |(name, value): &(&str, Datum)| ((*name).to_owned(), expression(value));
    fields.iter().map(field).collect()
}

fn map<'a>(entries: impl Iterator<Item = (&'a Datum, Json)>) -> Json {
    json!({ "#map": Json::from_iter(entries.map(|(key, value)| json!([expression(key), value]))) })
}
