//! A part of the state that a line names, such as `server[1].log[0].term`.

use std::any::Any;
use std::fmt::{self, Display, Formatter};

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value as Json};

use super::error::LineError;
use super::schema::{LoggedStep, Schema};
use crate::machine::State;
use crate::model::footprint::Slot;
use crate::model::info::SpecInfo;
use crate::value::datum::{Datum, shown_field};
use crate::value::json::unquoted;
use crate::value::reflect::{GetEntry, GetField, Inside, Parsed, Type};

/// The way from a state to one of its parts. The first hop is to a global variable or a process.
#[derive(Clone)]
pub(super) struct Place {
    hops: Vec<Hop>,
    ty: Type,
}

#[derive(Clone)]
enum Hop {
    Field(&'static str, usize, GetField),
    Entry(Parsed, GetEntry),
}

impl Place {
    /// Reads a place's name. It may begin at a variable of the process that takes `step`.
    pub(super) fn read(
        schema: &Schema,
        step: Option<&LoggedStep>,
        text: &str,
    ) -> Result<Self, LineError> {
        let (first, mut rest) = split_name(text);
        let mut place = Self::of_variable(schema, step, first)?;
        while !rest.is_empty() {
            let malformed = || LineError::MalformedPlace(text.to_owned());
            if let Some(field) = rest.strip_prefix('.') {
                let name;
                (name, rest) = split_name(field);
                place.enter_field(name)?;
            } else {
                let key;
                (key, rest) = split_key(rest).ok_or_else(malformed)?;
                place.enter_entry(|ty| key_of(key, ty))?;
            }
        }
        Ok(place)
    }

    fn of_variable(
        schema: &Schema,
        step: Option<&LoggedStep>,
        name: &str,
    ) -> Result<Self, LineError> {
        let mut place = Self {
            hops: Vec::new(),
            ty: schema.state,
        };
        if place.try_field(name) {
            return Ok(place);
        }
        let mut known = field_names(place.ty);
        if let Some(step) = step
            && let Some(part) = schema.info.steps[step.kind].part
        {
            let process = schema.info.parts[part];
            place.try_field(process);
            let own = match (place.ty.inside)() {
                Inside::Entries(_, variables, _) => field_names(variables),
                _ => field_names(place.ty),
            };
            if own.iter().any(|variable| variable == name) {
                if step.signature.has_id {
                    let id = step.values().swap_remove(0).ok_or(LineError::NoId {
                        process,
                        variable: name.to_owned(),
                        id: step.signature.parameters[0].name,
                    })?;
                    place.enter_entry(|_| id.to_json())?;
                }
                return place.enter_field(name).map(|()| place);
            }
            known.extend(own);
        }
        let spec = schema.info.name;
        Err(LineError::unknown(spec, "variable", name, &known))
    }

    fn try_field(&mut self, name: &str) -> bool {
        let Inside::Fields(fields, get) = (self.ty.inside)() else {
            return false;
        };
        let found = fields.iter().position(|it| shown_field(it.0) == name);
        if let Some(position) = found {
            let field;
            (field, self.ty) = fields[position];
            self.hops.push(Hop::Field(field, position, get));
        }
        found.is_some()
    }

    fn enter_field(&mut self, name: &str) -> Result<(), LineError> {
        if self.try_field(name) {
            return Ok(());
        }
        Err(match (self.ty.inside)() {
            Inside::Entries(..) => LineError::NoFields(self.to_string(), name.to_owned()),
            _ => LineError::unknown(&self.to_string(), "field", name, &field_names(self.ty)),
        })
    }

    fn enter_entry(&mut self, key: impl FnOnce(Type) -> Json) -> Result<(), LineError> {
        let Inside::Entries(keys, values, get) = (self.ty.inside)() else {
            return Err(LineError::NoEntries(self.to_string()));
        };
        let key = (keys.read)(&key(keys));
        let key = key.map_err(|cause| LineError::bad_value(&format!("{self}[..]"))(cause))?;
        self.hops.push(Hop::Entry(key, get));
        self.ty = values;
        Ok(())
    }

    /// Reads the value that is logged here. For an entry, `null` says that there is none, unless
    /// it is a value of the entry's type.
    pub(super) fn read_value(&self, json: &Json) -> Result<Option<Datum>, LineError> {
        match ((self.ty.read)(json), self.hops.last()) {
            (Ok(value), _) => Ok(Some(value.datum)),
            (Err(_), Some(Hop::Entry(..))) if json.is_null() => Ok(None),
            (Err(cause), _) => Err(LineError::bad_value(&self.to_string())(cause)),
        }
    }

    /// The value here, unless an entry on the way is missing. It looks at nothing else.
    pub(super) fn value_in(&self, state: &State) -> Option<Datum> {
        let mut value: &dyn Any = state.value();
        for hop in &self.hops {
            value = match hop {
                Hop::Field(_, position, get) => get(value, *position),
                Hop::Entry(key, get) => get(value, &*key.value)?,
            };
        }
        Some((self.ty.datum)(value))
    }

    /// The smallest slot that holds this place.
    pub(super) fn slot(&self, spec: &SpecInfo) -> Slot {
        // A key with a hand-written order may find another key's entry.
        let named = |key: &Parsed| key.has_plain_order.then(|| key.datum.clone());
        let mut slot = Slot::EVERYTHING;
        let [Hop::Field(_, part, _), rest @ ..] = &self.hops[..] else {
            return slot;
        };
        let mut rest = rest;
        slot.part = Some(*part);
        if *part >= spec.globals {
            if let [Hop::Entry(id, _), within @ ..] = rest {
                slot.instance = named(id);
                rest = within;
            }
            if let [Hop::Field(variable, ..), within @ ..] = rest {
                slot.variable = Some(variable);
                rest = within;
            }
        }
        if let [Hop::Entry(key, _), ..] = rest {
            slot.entry = named(key);
        }
        slot
    }
}

/// A place displays as a line may name it, with its keys as JSON.
impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, hop) in self.hops.iter().enumerate() {
            match hop {
                Hop::Field(name, ..) if index == 0 => f.write_str(name)?,
                Hop::Field(name, ..) => write!(f, ".{}", shown_field(name))?,
                Hop::Entry(key, _) => write!(f, "[{}]", key.datum.to_json())?,
            }
        }
        Ok(())
    }
}

fn field_names(ty: Type) -> Vec<String> {
    match (ty.inside)() {
        Inside::Fields(fields, _) => {
            Vec::from_iter(fields.iter().map(|it| shown_field(it.0).to_owned()))
        }
        _ => Vec::new(),
    }
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(['.', '[']).unwrap_or(text.len()))
}

/// Splits `[key]rest`, where the key is JSON or else any text without a `]`.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?;
    let mut values = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let json_end = matches!(values.next(), Some(Ok(_))).then(|| values.byte_offset());
    let json_end = json_end.filter(|&end| text[end..].starts_with(']'));
    let end = json_end.or_else(|| text.find(']'))?;
    Some((&text[..end], &text[end + 1..]))
}

/// A string or a variant's name may be written with or without its quotes.
fn key_of(text: &str, ty: Type) -> Json {
    match serde_json::from_str(text) {
        Ok(quoted @ Json::String(_)) => quoted,
        _ => unquoted(text, &|key| (ty.read)(key).is_ok()),
    }
}
