//! A behaviour in the Informal Trace Format, which Apalache's ADR-015 defines.

use serde_json::{Map as Object, Value as Json, json};

use crate::drive::report::Cause;
use crate::model::info::SpecInfo;
use crate::render::Titled;
use crate::story::step_name;
use crate::value::Repr;
use crate::value::datum::{Datum, variant_of};
use crate::{CheckReport, DriveReport, Model};

impl<M: Model> CheckReport<M> {
    /// The counterexample in the Informal Trace Format, if there is one. The `itf` crate reads it.
    /// Apalache refuses it for lack of `varTypes`, and Quint reads no traces.
    pub fn to_itf(&self) -> Option<String> {
        let found = self.counterexample()?;
        let (initial, later) = found.states().split_first()?;
        let trace = Trace::new::<M>(initial, found.steps().iter().zip(later));
        Some(trace.text(&self.summary.constants, found.cycle_start()))
    }
}

impl<M: Model> DriveReport<M> {
    /// The failing or replayed behaviour, as far as the spec could follow it, in the format of
    /// [`CheckReport::to_itf`].
    pub fn to_itf(&self) -> Option<String> {
        let thread = &self.account.as_ref()?.thread;
        let cycle_start = match self.cause() {
            Some(Cause::Forever(start, _)) => Some(*start),
            _ => None,
        };
        let steps = thread.taken().map(|(step, state)| (step, state));
        Some(Trace::new::<M>(&thread.initial, steps).text(&self.spec.datum(), cycle_start))
    }
}

struct Trace {
    info: &'static SpecInfo,
    /// Each state, after the name of the step that led to it.
    states: Vec<(Option<String>, Datum)>,
}

impl Trace {
    fn new<'a, M: Model>(
        initial: &M::State,
        steps: impl Iterator<Item = (&'a M::Step, &'a M::State)>,
    ) -> Self {
        let mut states = vec![(None, initial.datum())];
        states.extend(steps.map(|(step, state)| (Some(step_name::<M>(step)), state.datum())));
        Self {
            info: M::INFO,
            states,
        }
    }

    fn text(&self, constants: &Datum, cycle_start: Option<usize>) -> String {
        let state = |(index, (step, state)): (usize, &(Option<String>, Datum))| {
            let (mut object, mut meta) = (record(state.fields()), json!({ "index": index }));
            match step {
                Some(step) => meta["action"] = json!(step),
                None => object.extend(record(constants.fields())),
            }
            object.insert("#meta".to_owned(), meta);
            Json::Object(object)
        };
        let names = |datum: &Datum| Json::from_iter(datum.fields().iter().map(|(name, _)| *name));
        let mut trace = json!({
            "#meta": {
                "format": "ITF",
                "source": self.info.file,
                "description": format!("A behaviour of {}", Titled(self.info, constants)),
            },
            "params": names(constants),
            "vars": names(&self.states[0].1),
            "states": Json::from_iter(self.states.iter().enumerate().map(state)),
        });
        if let Some(start) = cycle_start {
            trace["loop"] = json!(start);
        }
        format!("{trace:#}\n")
    }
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
