//! Jepsen's histories: EDN maps, and text logs whose fields are EDN.

use clojure_reader::edn::{self, Edn};
use clojure_reader::error::{Code, Error};
use serde_json::Value as Json;

use super::record::Fields;
use super::{Fault, newlines};

const MAX_NESTING: usize = 64;

pub(super) fn read(
    text: &str,
    add: impl FnMut(usize, Fields) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut cursor = Cursor {
        rest: text,
        line: 1,
    };
    match cursor.peek() {
        None | Some('{' | '[' | '(' | '#') => read_maps(cursor, add),
        Some(_) => read_text_log(text, add),
    }
}

struct Cursor<'a> {
    rest: &'a str,
    line: usize,
}

impl Cursor<'_> {
    fn advance(&mut self, bytes: usize) {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += newlines(passed.as_bytes());
        self.rest = rest;
    }

    /// Goes to the next character that isn't blank or in a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            let start = self
                .rest
                .trim_start_matches(|char: char| char.is_whitespace() || char == ',');
            self.advance(self.rest.len() - start.len());
            if !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }
}

/// Maps are parsed one at a time, even within a vector, to know their lines and to save memory.
fn read_maps(
    mut cursor: Cursor<'_>,
    mut add: impl FnMut(usize, Fields) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let closer = match cursor.peek() {
        Some('[') => Some(']'),
        Some('(') => Some(')'),
        _ => None,
    };
    cursor.advance(usize::from(closer.is_some()));
    while cursor.peek() != closer {
        let line = cursor.line;
        if cursor.rest.is_empty() {
            return Err((
                line,
                "the history is cut off: its opening bracket is never closed".to_owned(),
            ));
        }
        let (form, rest) = edn::read(cursor.rest).map_err(|error| match error.code {
            Code::UnexpectedEOF => (line, "the record that starts here is cut off".to_owned()),
            _ => (
                line + error.line.unwrap_or(1).saturating_sub(1),
                malformed(&error),
            ),
        })?;
        add(line, fields(&form).map_err(|message| (line, message))?)?;
        cursor.advance(cursor.rest.len() - rest.len());
    }
    cursor.advance(usize::from(closer.is_some()));
    match cursor.peek() {
        Some(_) => Err((
            cursor.line,
            "there is more after the history's closing bracket".to_owned(),
        )),
        None => Ok(()),
    }
}

fn fields(form: &Edn<'_>) -> Result<Fields, String> {
    // Newer versions of Jepsen print `#jepsen.history.Op{..}`.
    let form = if let Edn::Tagged(_, inner) = form {
        inner
    } else {
        form
    };
    let Edn::Map(map) = form else {
        return Err(
            "expected a map such as {:process 0, :type :invoke, :f :read, :value nil}".to_owned(),
        );
    };
    let find = |name: &'static str| {
        map.get(&Edn::key(name))
            .map(|value| json(value, 0))
            .transpose()
    };
    let get = |name| find(name).map(Option::unwrap_or_default);
    let process = get("process")?;
    if process == "nemesis" {
        return Ok(Fields {
            process,
            ..Fields::default()
        });
    }
    let kind = get("type")?;
    // It may be an exception, and isn't used.
    let is_unused = (kind == "fail" || kind == "info") && get("start")?.is_null();
    Ok(Fields {
        process,
        kind,
        f: get("f")?,
        key: get("key")?,
        value: if is_unused { None } else { find("value")? },
        start: get("start")?,
        end: get("end")?,
        result: if is_unused {
            Json::Null
        } else {
            get("result")?
        },
    })
}

/// Lines of `PROCESS TYPE F VALUE`, perhaps after a logger's prefix and before an error.
fn read_text_log(
    text: &str,
    mut add: impl FnMut(usize, Fields) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for (line, content) in (1..)
        .zip(text.lines())
        .filter(|(_, content)| !content.trim().is_empty())
    {
        let content = content
            .split_once("jepsen.util")
            .filter(|(prefix, _)| !has_type(prefix))
            .map_or(content, |(_, rest)| rest);
        let content = content
            .trim_start_matches([' ', ':'])
            .trim_start_matches("- ");
        if content.trim_start_matches(':').starts_with("nemesis") {
            continue;
        }
        let fields = text_fields(content).map_err(|cause| {
            (line, format!("expected EDN, NDJSON, or a line such as `INFO  jepsen.util - 0 :invoke :read nil`: {cause}"))
        })?;
        add(line, fields)?;
    }
    Ok(())
}

fn text_fields(mut rest: &str) -> Result<Fields, String> {
    let mut next = || {
        let form;
        (form, rest) = edn::read(rest).map_err(|error| malformed(&error))?;
        json(&form, 0)
    };
    let process = Some(next()?)
        .filter(Json::is_number)
        .ok_or("it has no process number")?;
    let fields = Fields {
        process,
        kind: next()?,
        f: next()?,
        value: Some(next()?),
        ..Fields::default()
    };
    if has_type(rest) {
        return Err("it has a second record".to_owned());
    }
    Ok(fields)
}

fn has_type(text: &str) -> bool {
    text.split_whitespace()
        .any(|word| matches!(word, ":invoke" | ":ok" | ":fail" | ":info"))
}

fn json(form: &Edn<'_>, depth: usize) -> Result<Json, String> {
    if depth > MAX_NESTING {
        return Err(format!("a value nests more than {MAX_NESTING} deep"));
    }
    let inner = |form| json(form, depth + 1);
    Ok(match form {
        Edn::Nil => Json::Null,
        Edn::Bool(bool) => (*bool).into(),
        Edn::Int(int) => (*int).into(),
        Edn::Double(float) if float.is_finite() => float.into_inner().into(),
        Edn::Key(text) | Edn::Symbol(text) | Edn::Str(text) => text.as_ref().into(),
        Edn::Char(char) => char.to_string().into(),
        Edn::Tagged(_, form) => inner(form)?,
        Edn::Vector(items) | Edn::List(items) => {
            items.iter().map(inner).collect::<Result<_, _>>()?
        }
        Edn::Set(items) => items.iter().map(inner).collect::<Result<_, _>>()?,
        Edn::Map(map) => {
            let entry = |(key, value)| match inner(key)? {
                Json::String(name) => Ok((name, inner(value)?)),
                Json::Array(_) | Json::Object(_) => Err("a map's key is a collection".to_owned()),
                scalar => Ok((scalar.to_string(), inner(value)?)),
            };
            Json::Object(map.iter().map(entry).collect::<Result<_, String>>()?)
        }
        _ => return Err(format!("the number {form} has no equal in JSON")),
    })
}

fn malformed(error: &Error) -> String {
    let cause = match error.code {
        Code::UnexpectedEOF => "it ends too soon",
        Code::HashMapDuplicateKey | Code::SetDuplicateKey => "a key appears twice",
        Code::UnmatchedDelimiter(_) => "a bracket doesn't match",
        Code::InvalidNumber | Code::InvalidRadix(_) => "a number is malformed or too large",
        Code::InvalidEscape => "a string has an unknown escape",
        _ => "a keyword, tag or character is malformed",
    };
    format!("this isn't EDN: {cause}")
}
