//! The variables that a format string names, as in `"{count:width$}"`.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use syn::parse::Parser;
use syn::{Expr, ExprMacro, Ident, LitStr};

use super::Translator;
use super::macros::separated_expressions;
use crate::errors::Reported;
use crate::tokens::{operand, text};

/// Which argument of one of the standard macros is its format string.
fn format_position(name: &str) -> Option<usize> {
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

impl Translator<'_> {
    /// The call with these translated arguments, and with the variables that its strings name.
    pub(super) fn with_captures(
        &mut self,
        name: &str,
        call: &mut ExprMacro,
        arguments: TokenStream,
        span: Span,
    ) -> Expr {
        let written = std::mem::replace(&mut call.mac.tokens, arguments);
        if let Some(position) = format_position(name) {
            call.mac
                .tokens
                .extend(self.named_arguments(written, position));
            return Expr::Macro(call.clone());
        }
        // Any string in an unknown macro may be a format string, so it gets bindings.
        let holds_values = ["vec", "seq", "set", "bag", "map", "matches"].contains(&name);
        let strings = (written.into_iter().filter(|_| !holds_values))
            .filter_map(|token| syn::parse2::<LitStr>(token.into()).ok());
        let bindings: TokenStream = strings
            .flat_map(|string| captured_names(&string))
            .filter_map(|name| {
                let value = self.captured(&name)?;
                Some(code!(#[allow(unused_variables)] let #name = &#value;))
            })
            .collect();
        if bindings.is_empty() {
            return Expr::Macro(call.clone());
        }
        operand(span, code!(at span => { #bindings #call }))
    }

    /// Arguments to append. Unlike bindings, they are read after the others, which may write.
    fn named_arguments(&mut self, written: TokenStream, position: usize) -> TokenStream {
        let arguments = separated_expressions.parse2(written).unwrap_or_default();
        let format = (arguments.get(position))
            .and_then(|(format, _)| syn::parse2::<LitStr>(code!(#format)).ok());
        let is_given = |name: &Ident| {
            arguments.iter().any(
                |(argument, _)| matches!(argument, Expr::Assign(named) if name == &text(&named.left)),
            )
        };
        let named: Vec<_> = (format.iter().flat_map(captured_names))
            .filter(|name| !is_given(name))
            .filter_map(|name| self.captured(&name).map(|value| code!(#name = #value)))
            .collect();
        match arguments.last() {
            Some((_, separator)) if separator.is_empty() => code!(#(, #named)*),
            _ => code!(#(#named),*),
        }
    }

    /// What a name in a format string stands for, unless Rust knows that already.
    fn captured(&mut self, name: &Ident) -> Option<Expr> {
        match self.named(name) {
            Some(var) => Some(self.read_variable(var, name.span())),
            None => self.past_its_step(name).map(Reported::expr),
        }
    }
}
