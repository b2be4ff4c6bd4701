//! Recognises PlusCal's and TLA+'s spellings in code that isn't Rust, and says what to write.

use proc_macro2::{Delimiter, LineColumn, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::keywords::{group, is_punct, is_word};
use crate::errors::Errors;
use crate::tokens::regroup;

const BRACES: &str = "a block goes in braces, as in `if c { .. } else { .. }` or `while c { .. }`";
pub const SETS: &str = "write a set as `set![a, b]`";

/// What to say if the parser stops at these tokens, or just after them.
const SPELLINGS: [(&str, &str); 15] = [
    ("~ >", "write `leads_to(f, g)` in place of `f ~> g`"),
    (
        "< <",
        "write a sequence as `seq![a, b]`, and a tuple as `(a, b)`",
    ),
    ("< >", "write `eventually(f)` in place of `<>f`"),
    ("= >", "write `implies!(a, b)` in place of `a => b`"),
    (
        "| -",
        "write a struct for a record, and `Map::from_fn(keys, f)` for a function",
    ),
    ("+ +", "write `+= 1` in place of `++`"),
    ("#", "write `!=` in place of `#`"),
    ("~", "write `!` in place of `~`"),
    (
        "in",
        "test membership with `set.contains(&x)`; quantify with `forall!` or `exists!`",
    ),
    ("then", BRACES),
    ("do", BRACES),
    ("and", "write `&&` in place of `and`"),
    ("or", "write `||` in place of `or`"),
    ("IF", BRACES),
    (
        "CHOOSE",
        "pick one value with `.iter().find(..)`, or each in turn with `with`",
    ),
];

/// A better message than syn's `error` for these tokens, if we have one.
pub fn explain(tokens: &[TokenTree], error: &syn::Error) -> Option<syn::Error> {
    let is_at_error = |token: &TokenTree| token.span().start() == error.span().start();
    let Some(at) = tokens.iter().position(is_at_error) else {
        return tokens.iter().find_map(|token| match token {
            TokenTree::Group(group) => explain(&Vec::from_iter(group.stream()), error),
            _ => None,
        });
    };
    SPELLINGS.into_iter().find_map(|(spelling, message)| {
        let words: Vec<_> = spelling.split(' ').collect();
        let found = (at.saturating_sub(words.len())..=at)
            .filter_map(|start| tokens.get(start..start + words.len()))
            .find(|found| {
                found
                    .iter()
                    .map(ToString::to_string)
                    .eq(words.iter().copied())
            })?;
        Some(syn::Error::new_spanned(
            TokenStream::from_iter(found.to_vec()),
            message,
        ))
    })
}

/// A better message than syn's for a faulty statement that begins in a way we recognise.
pub fn explain_statement(tokens: &[TokenTree]) -> Option<syn::Error> {
    let first = tokens.first()?;
    let message = match first.to_string().as_str() {
        "assert" => "write `assert!(condition);`",
        "print" => "write `println!(..);`",
        "else" => BRACES,
        "end" => "a block ends at its `}`; remove this",
        "var" | "variable" | "variables" | "action" | "macro" | "procedure" => {
            "a declaration goes before the first label of its process; \
             for a value within one step, use `let`"
        }
        "invariant" | "reachable" | "transition" | "property" | "constraint" => {
            "this goes at the top level of the spec, \
             where `process[id].name` reads a process's variable"
        }
        "process" => "a process goes at the top level of the spec",
        "or" => "`or` must come straight after a branch of `either`",
        _ => return None,
    };
    Some(syn::Error::new(first.span(), message))
}

/// Whether this is written like TLA+'s `{}` or `{a, b}`.
pub fn is_set(token: Option<&TokenTree>) -> bool {
    group(token, Delimiter::Brace).is_some_and(|braces| {
        let content = Vec::from_iter(braces.stream());
        let has = |wanted| content.iter().any(|token| is_punct(Some(token), wanted));
        content.is_empty() || (has(',') && !has(';') && !has('|'))
    })
}

/// Repairs operators such as `/\` and `\in`. The compiler reports a backslash as an unknown token
/// and keeps it from us, so we look for it in the source.
pub fn backslashes(tokens: TokenStream, errors: &Errors) -> TokenStream {
    let repair = |token: TokenTree| match (&token, token.span().source_text()) {
        (TokenTree::Group(module), Some(text)) if text.contains('\\') => {
            let source = SourceText {
                lines: text.lines().map(|line| line.chars().collect()).collect(),
                start: module.span().start(),
                errors,
            };
            regroup(module, source.repair(module.stream()))
        }
        _ => token,
    };
    tokens.into_iter().map(repair).collect()
}

struct SourceText<'a> {
    lines: Vec<Vec<char>>,
    start: LineColumn,
    errors: &'a Errors,
}

impl SourceText<'_> {
    /// Whether the source has `text` from `before` characters ahead of where `span` starts.
    fn has(&self, text: &str, before: usize, span: Span) -> bool {
        let LineColumn { line, column } = span.start();
        let margin = if line == self.start.line {
            self.start.column
        } else {
            0
        };
        let line = line
            .checked_sub(self.start.line)
            .and_then(|line| self.lines.get(line));
        let rest = line.zip(column.checked_sub(margin + before));
        rest.is_some_and(|(line, column)| {
            line.iter()
                .copied()
                .skip(column)
                .take(text.len())
                .eq(text.chars())
        })
    }

    fn repair(&self, tokens: TokenStream) -> TokenStream {
        let tokens = Vec::from_iter(tokens);
        let repair = |(at, token): (usize, &TokenTree)| {
            let span = token.span();
            let before = at.checked_sub(1).map(|at| &tokens[at]);
            let is_bullet = before.is_none() || is_punct(before, ':') || is_word(before, "await");
            let (repaired, message) = match token {
                TokenTree::Group(group) => {
                    return regroup(group, self.repair(group.stream())).into();
                }
                TokenTree::Punct(slash) if slash.as_char() == '/' && self.has("/\\", 0, span) => (
                    quote_spanned!(span=> &&),
                    "write `&&` in place of `/\\`".to_owned(),
                ),
                TokenTree::Punct(slash) if slash.as_char() == '/' && self.has("\\/", 1, span) => (
                    quote_spanned!(span=> ||),
                    "write `||` in place of `\\/`".to_owned(),
                ),
                TokenTree::Ident(word) if self.has(&format!("\\{word}"), 1, span) => {
                    self.errors.at(span, operator_advice(&word.to_string()));
                    return token.clone().into();
                }
                _ => return token.clone().into(),
            };
            self.errors.at(span, message);
            if is_bullet {
                TokenStream::new()
            } else {
                repaired
            }
        };
        tokens.iter().enumerate().map(repair).collect()
    }
}

fn operator_advice(operator: &str) -> String {
    let rust = match operator {
        "in" => "`name in choices`, or `set.contains(&x)` to test membership,",
        "notin" => "`!set.contains(&x)`",
        "A" => "`forall!(x in xs => ..)`",
        "E" => "`exists!(x in xs => ..)`",
        "cup" | "union" => "`&a | &b`",
        "cap" | "intersect" => "`&a & &b`",
        "subseteq" => "`a.is_subset(&b)`",
        "div" => "`a.div_euclid(b)`",
        _ => "a Rust operator or method",
    };
    format!("write {rust} in place of `\\{operator}`")
}
