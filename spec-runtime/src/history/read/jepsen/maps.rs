//! `history.edn`: a map for each record, bare or in one vector or list.

use super::edn::field;
use super::tokens::{SyntaxError, Token, Tokens, closer};
use crate::history::read::record::Fields;
use crate::history::read::{Fault, Lines};

enum RecordError {
    Syntax(SyntaxError),
    Record(String),
}

impl From<SyntaxError> for RecordError {
    fn from(error: SyntaxError) -> Self {
        Self::Syntax(error)
    }
}

pub(super) fn read(
    text: &str,
    mut add: impl FnMut(usize, Fields) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut tokens = Tokens { rest: text };
    let mut lines = Lines::of(text);
    let mut close = None;
    if let Ok(Token::Open(open @ ("[" | "("))) = tokens.next() {
        close = Some(closer(open));
    } else {
        tokens.rest = text;
    }
    let mut is_closed = false;
    loop {
        let next = tokens.peek();
        let line = lines.at(tokens.rest);
        let refuse = |message: &str| Err((line, message.to_owned()));
        match next {
            Err(error) => return refuse(&format!("this isn't EDN: {error}")),
            Ok(None) if close.is_none() || is_closed => return Ok(()),
            Ok(None) => {
                return refuse("the history is cut off: its opening bracket is never closed");
            }
            Ok(_) if is_closed => {
                return refuse("there is more after the history's closing bracket");
            }
            Ok(next) if next == close => is_closed = tokens.next().is_ok(),
            Ok(_) => match record(&mut tokens) {
                Ok(fields) => add(line, fields)?,
                Err(RecordError::Record(message)) => return refuse(&message),
                Err(RecordError::Syntax(SyntaxError::CutOff)) => {
                    return refuse("the record that starts here is cut off");
                }
                Err(RecordError::Syntax(error)) => {
                    return Err((lines.at(tokens.rest), format!("this isn't EDN: {error}")));
                }
            },
        }
    }
}

fn record(tokens: &mut Tokens<'_>) -> Result<Fields, RecordError> {
    let refuse = |message: &str| Err(RecordError::Record(message.to_owned()));
    let mut first = tokens.next()?;
    // Newer versions of Jepsen print `#jepsen.history.Op{..}`.
    if let Token::Tag(_) = first {
        first = tokens.next()?;
    }
    if first != Token::Open("{") {
        return refuse("expected a map such as {:process 0, :type :invoke, :f :read, :value nil}");
    }
    let mut fields = Fields::default();
    let mut may_go_on = false;
    while !tokens.closes('}')? {
        let key = tokens.form()?;
        // Clojure doesn't quote the spaces of a keyword that was made of an error's message.
        if may_go_on && key.starts_with(char::is_alphanumeric) {
            continue;
        }
        if tokens.closes('}')? {
            return refuse(&format!("this isn't EDN: the key `{key}` has no value"));
        }
        let value = tokens.form()?;
        let slot = match key {
            ":process" => &mut fields.process,
            ":type" => &mut fields.kind,
            ":f" => &mut fields.f,
            ":key" => &mut fields.key,
            ":value" => &mut fields.value,
            ":start" => &mut fields.start,
            ":end" => &mut fields.end,
            ":result" => &mut fields.result,
            _ => {
                may_go_on = value.starts_with(':');
                continue;
            }
        };
        if !slot.is_missing() {
            return refuse(&format!("this isn't EDN: the key `{key}` appears twice"));
        }
        (*slot, may_go_on) = (field(value), false);
    }
    Ok(fields)
}
