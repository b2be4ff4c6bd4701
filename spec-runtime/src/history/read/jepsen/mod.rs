//! Jepsen's histories: EDN maps, and text logs whose fields are EDN.

mod edn;
mod maps;
mod text;
mod tokens;

use super::Fault;
use super::record::Fields;
use tokens::{Token, Tokens};

pub(super) fn read(
    text: &str,
    add: impl FnMut(usize, Fields) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut tokens = Tokens { rest: text };
    let is_maps = match tokens.peek() {
        // A logger's prefix may start with a word in brackets.
        Ok(Some('[' | '(')) => !matches!(tokens.next().and(tokens.next()), Ok(Token::Atom(_))),
        Ok(Some(first)) => matches!(first, '{' | '#'),
        Ok(None) | Err(_) => true,
    };
    match is_maps {
        true => maps::read(text, add),
        false => text::read(text, add),
    }
}
