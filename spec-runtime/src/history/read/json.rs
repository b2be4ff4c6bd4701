//! Values in JSON, and histories that are one JSON array.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::form::{Form, deeper};
use super::number::Number;
use super::record::Fields;
use super::{Fault, Lines};

pub(super) fn read_array(
    text: &str,
    mut add: impl FnMut(usize, Fields) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let records: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| {
        let message = match error.is_eof() {
            true => "the history is cut off: its opening bracket is never closed".to_owned(),
            false => format!(
                "this isn't JSON: {} (column {})",
                cause(&error),
                error.column()
            ),
        };
        (error.line(), message)
    })?;
    let mut lines = Lines::of(text);
    for (number, record) in (1_u64..).zip(records) {
        let line = lines.at(record.get());
        let fields = match record.get().starts_with('{') {
            true => parse(record.get()),
            false => Err("expected an object with `process`, `type`, `f` and `value`".to_owned()),
        };
        // The whole array is often on one line, so an error also gives the record's number.
        fields
            .map_err(|message| (line, message))
            .and_then(|fields| add(line, fields))
            .map_err(|(line, message)| (line, format!("record {number}: {message}")))?;
    }
    Ok(())
}

impl Form {
    pub(crate) fn from_json(json: &RawValue) -> Result<Self, String> {
        form(json, 0)
    }
}

/// Collections are taken apart as raw text, since `serde_json` would round their numbers.
fn form(json: &RawValue, depth: usize) -> Result<Form, String> {
    let text = json.get();
    // Most of a long history is lists of small numbers, which need only one pass.
    if let [b'[', b'0'..=b'9', ..] = text.as_bytes()
        && let Ok(numbers) = serde_json::from_str::<Vec<i64>>(text)
    {
        let items = numbers
            .into_iter()
            .map(|it| Form::Number(Number::Small(it)));
        return deeper(depth).map(|_| Form::List(items.collect()));
    }
    let inner = |item| form(item, deeper(depth)?);
    Ok(match text.as_bytes().first() {
        Some(b'n') => Form::Nil,
        Some(b't' | b'f') => Form::Bool(text == "true"),
        Some(b'"') => Form::Text(parse(text)?),
        Some(b'[') => {
            let items = parse::<Vec<_>>(text)?.into_iter().map(inner);
            Form::List(items.collect::<Result<_, _>>()?)
        }
        Some(b'{') => {
            let entry = |(key, value)| Ok((Form::Text(key), inner(value)?));
            let entries = parse::<BTreeMap<_, _>>(text)?.into_iter().map(entry);
            Form::Map(entries.collect::<Result<_, String>>()?)
        }
        _ => Form::Number(Number::parse(text).ok_or("a number's exponent is too large")?),
    })
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| cause(&error))
}

/// The parser's message without its position, which counts from the start of a fragment.
fn cause(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().trim_end_matches(&place).to_owned()
}
