//! The values of the forms that a check uses.

use std::collections::{BTreeMap, BTreeSet};
use std::str::Chars;

use super::tokens::{SyntaxError, Token, Tokens, closer};
use crate::history::read::form::{Form, deeper};
use crate::history::read::number::Number;
use crate::history::read::record::Field;

const TWICE: &str = "a key appears twice";

/// Parses the text of one EDN form as a field.
pub(super) fn field(text: &str) -> Field {
    form(&mut Tokens { rest: text }, 0).into()
}

fn form(tokens: &mut Tokens<'_>, depth: usize) -> Result<Form, String> {
    match tokens.next()? {
        Token::Atom(word) => atom(word),
        Token::Quoted(text) => unescape(text)
            .map(Form::Text)
            .ok_or_else(|| "a string has an unknown escape".to_owned()),
        Token::Open("{") => map(tokens, None, deeper(depth)?),
        Token::Open(open) => {
            let mut items = Vec::new();
            loop {
                for word in tokens.plain_words().split_ascii_whitespace() {
                    items.push(deeper(depth).and_then(|_| atom(word))?);
                }
                if tokens.closes(closer(open))? {
                    break;
                }
                items.push(form(tokens, deeper(depth)?)?);
            }
            if open != "#{" {
                return Ok(Form::List(items));
            }
            let count = items.len();
            let set = BTreeSet::from_iter(items);
            (set.len() == count)
                .then_some(Form::Set(set))
                .ok_or_else(|| TWICE.to_owned())
        }
        Token::Tag(tag) => match tag.strip_prefix(':') {
            Some(namespace) if tokens.next()? == Token::Open("{") => {
                map(tokens, Some(namespace), deeper(depth)?)
            }
            Some(_) => Err(format!("expected a map after `#{tag}`")),
            None => Ok(Form::Tagged(
                tag.to_owned(),
                Box::new(form(tokens, deeper(depth)?)?),
            )),
        },
        Token::Close(_) | Token::Discard => Err(SyntaxError::Bracket.into()),
    }
}

/// With a namespace, `#:a{:b 1}` is short for `{:a/b 1}`.
fn map(tokens: &mut Tokens<'_>, namespace: Option<&str>, depth: usize) -> Result<Form, String> {
    let mut entries = BTreeMap::new();
    while !tokens.closes('}')? {
        let is_name = !tokens.rest.starts_with(['"', '\\']);
        let key = match (form(tokens, depth)?, namespace) {
            (Form::Text(name), Some(namespace)) if is_name && !name.contains('/') => {
                Form::Text(format!("{namespace}/{name}"))
            }
            (key, _) => key,
        };
        if tokens.closes('}')? {
            return Err(format!("the key {key} has no value"));
        }
        if entries.insert(key, form(tokens, depth)?).is_some() {
            return Err(TWICE.to_owned());
        }
    }
    Ok(Form::Map(entries))
}

fn atom(word: &str) -> Result<Form, String> {
    let form = match word.as_bytes() {
        b"nil" => Some(Form::Nil),
        b"true" => Some(Form::Bool(true)),
        b"false" => Some(Form::Bool(false)),
        // Clojure prints `...` for the rest of a collection that is too long.
        b"..." | b":" | [b'#', ..] => None,
        [b'0'..=b'9', ..] | [b'+' | b'-', b'0'..=b'9', ..] => number(word).map(Form::Number),
        [b'\\', ..] => character(&word[1..]).map(|char| Form::Text(char.into())),
        [b':', ..] => Some(Form::Text(word[1..].to_owned())),
        _ => Some(Form::Text(word.to_owned())),
    };
    form.ok_or_else(|| format!("`{word}` isn't a value that can be compared"))
}

fn number(word: &str) -> Option<Number> {
    Number::parse(word.strip_suffix(['N', 'M']).unwrap_or(word)).or_else(|| {
        let (sign, unsigned) = word.split_at(usize::from(word.starts_with(['+', '-'])));
        let (radix, digits) = match unsigned.split_once(['x', 'X', 'r', 'R'])? {
            ("0", digits) => (16, digits),
            (radix, digits) => (
                radix.parse().ok().filter(|it| (2..=36).contains(it))?,
                digits,
            ),
        };
        let size = u128::from_str_radix(digits, radix).ok()?;
        Number::parse(&format!("{sign}{size}"))
    })
}

fn character(name: &str) -> Option<char> {
    let code = |radix| char::from_u32(u32::from_str_radix(&name[1..], radix).ok()?);
    match name {
        "newline" => Some('\n'),
        "return" => Some('\r'),
        "space" => Some(' '),
        "tab" => Some('\t'),
        "backspace" => Some('\u{8}'),
        "formfeed" => Some('\u{c}'),
        _ if name.len() == 5 && name.starts_with('u') => code(16),
        _ if name.len() > 1 && name.starts_with('o') => code(8),
        _ => name.parse().ok(),
    }
}

/// A Java string is UTF-16, so two `\u` escapes may be one character.
fn unescape(text: &str) -> Option<String> {
    if !text.contains('\\') {
        return Some(text.to_owned());
    }
    let mut units = Vec::new();
    let mut chars = text.chars();
    while let Some(char) = chars.next() {
        match char {
            '\\' => units.push(escape(&mut chars)?),
            _ => units.extend_from_slice(char.encode_utf16(&mut [0; 2])),
        }
    }
    String::from_utf16(&units).ok()
}

fn escape(chars: &mut Chars<'_>) -> Option<u16> {
    let rest = chars.as_str();
    let octal = rest
        .bytes()
        .take(3)
        .take_while(|it| matches!(it, b'0'..=b'7'));
    let (digits, radix) = match chars.next()? {
        'n' => return Some(0xa),
        'r' => return Some(0xd),
        't' => return Some(0x9),
        'b' => return Some(0x8),
        'f' => return Some(0xc),
        char @ ('"' | '\\') => return Some(char as u16),
        'u' => (1..5, 16),
        _ => (0..octal.count(), 8),
    };
    *chars = rest.get(digits.end..)?.chars();
    u16::from_str_radix(&rest[digits], radix).ok()
}
