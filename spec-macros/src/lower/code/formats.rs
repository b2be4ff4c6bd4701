//! The variables that a format string names, as in `"{count:width$}"`.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parser;
use syn::{Expr, Ident, LitStr};

use super::Lowerer;
use super::macros::parse_arguments;
use super::places::plain_name;
use crate::lower::tree::{Capture, Piece};

/// Which argument of one of the standard macros is its format string.
pub(super) fn format_position(name: &str) -> Option<usize> {
    match name {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
        | "unreachable" | "todo" | "unimplemented" => Some(0),
        "assert" | "write" | "writeln" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => None,
    }
}

/// The names of the values, widths and precisions in a format string.
fn captured_names(format: &LitStr) -> BTreeSet<Ident> {
    let format_text = format.value().replace("{{", "");
    let placeholders = (format_text.split('{').skip(1)).filter_map(|rest| rest.split('}').next());
    let words = placeholders.flat_map(|placeholder| {
        let (value, options) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let counts = options.rsplit('$').skip(1).filter_map(|before| {
            let mut words = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
            Some(words.next()?.trim_start_matches('0'))
        });
        counts.chain([value])
    });
    let names = words.filter_map(|word| syn::parse_str::<Ident>(word).ok());
    names
        .map(|mut name| {
            name.set_span(format.span());
            name
        })
        .collect()
}

impl Lowerer<'_> {
    /// The variables that the strings among an unknown macro's arguments name. Any of those
    /// strings may be a format string.
    pub(super) fn captures(&mut self, arguments: TokenStream) -> Vec<Capture> {
        let strings = (arguments.into_iter()).filter_map(|it| syn::parse2(it.into()).ok());
        strings
            .flat_map(|string| captured_names(&string))
            .filter_map(|name| self.capture(name))
            .collect()
    }

    /// The arguments to append for the variables that the format string at `position` names.
    /// Unlike bindings, they are read after the other arguments, which may write.
    pub(super) fn named_arguments(&mut self, written: TokenStream, position: usize) -> Vec<Piece> {
        let arguments = parse_arguments.parse2(written).unwrap_or_default();
        let format: Option<LitStr> = (arguments.get(position))
            .and_then(|format| syn::parse2(format.expr.to_token_stream()).ok());
        let is_given = |name: &Ident| {
            arguments.iter().any(|argument| {
                matches!(&argument.expr, Expr::Assign(it) if plain_name(&it.left) == Some(name))
            })
        };
        let mut needs_comma = arguments.last().is_some_and(|it| it.separator.is_empty());
        let mut pieces = Vec::new();
        for name in format.iter().flat_map(captured_names) {
            if !is_given(&name)
                && let Some(Capture { name, value }) = self.capture(name)
            {
                let comma = needs_comma.then(|| code!(,));
                pieces.extend([Piece::Tokens(code!(#comma #name =)), Piece::Node(value)]);
                needs_comma = true;
            }
        }
        pieces
    }

    /// Lowers a name in a format string, unless Rust knows its meaning already.
    fn capture(&mut self, name: Ident) -> Option<Capture> {
        let value = match self.variable_named(&name) {
            Some(var) => self.read_variable(var, name.span()),
            None => {
                let mistake = self.report_expired(&name)?;
                self.tree.add(mistake.into(), name.span())
            }
        };
        Some(Capture { name, value })
    }
}
