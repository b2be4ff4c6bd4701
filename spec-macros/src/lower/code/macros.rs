//! Macro calls in the user's code: the language's own, and Rust's.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, ExprLit, ExprMacro, Ident, Lit, LitStr, Pat, Token};

use super::formats::format_position;
use super::{Lowerer, parenthesised, rust};
use crate::ast::Quantifier;
use crate::errors::Reported;
use crate::lower::context::Context;
use crate::lower::template::Id;
use crate::lower::tree::{COLLECTIONS, MacroCall, Mutation, Node, Piece};
use crate::parse;
use crate::tokens::text;

/// One of a macro's arguments.
pub(super) struct Argument {
    pub expr: Expr,
    /// The `,`, `;` or `=>` after it, if there is one.
    pub separator: TokenStream,
}

impl Lowerer<'_> {
    pub(super) fn rust_macro(&mut self, call: &ExprMacro) -> Node {
        let mut syntax = Box::new(call.clone());
        let tokens = std::mem::take(&mut syntax.mac.tokens);
        let Some(last) = syntax.mac.path.segments.last_mut() else {
            return rust(Expr::Macro(call.clone()));
        };
        let span = last.ident.span();
        // A check in a spec holds in every build profile.
        if let Some(rest) = last.ident.to_string().strip_prefix("debug_assert") {
            last.ident = Ident::new(&format!("assert{rest}"), span);
        }
        let name = last.ident.to_string();
        let in_spec = self.context != Context::Plain;
        let is_spec_macro = (self.function(&last.ident))
            .is_some_and(|function| self.names.spec.functions[function].is_macro);
        let mut is_opaque = false;
        let mut arguments = match name.as_str() {
            "forall" => return self.quantified(Quantifier::All, tokens),
            "exists" => return self.quantified(Quantifier::Any, tokens),
            // Users may have macros of their own by these two names.
            "choose" if parse::quantified(Quantifier::All, tokens.clone()).is_ok() => {
                return self.quantified(Quantifier::First, tokens);
            }
            "taken" if in_spec && self.may_name_steps(&tokens) => {
                return self.on_one_argument(tokens, span, Self::taken);
            }
            "old" if in_spec => return self.on_one_argument(tokens, span, Self::old),
            "enabled" if in_spec => return self.on_one_argument(tokens, span, Self::enabled),
            "cfg" | "concat" | "env" | "include_str" | "option_env" | "stringify" => {
                vec![Piece::Tokens(tokens.clone())]
            }
            _ if is_spec_macro => {
                let message = format!("a spec's macro is called without `!`: write `{name}(..)`");
                return self.errors.on(&call.mac.bang_token, message).into();
            }
            "matches" => self.matches(tokens.clone()),
            _ => match parse_arguments.parse2(tokens.clone()) {
                Ok(written) => self.macro_arguments(&name, &written, span),
                Err(_) => {
                    is_opaque = true;
                    self.substitute(tokens.clone())
                }
            },
        };
        let mut captures = Vec::new();
        if let Some(position) = format_position(&name) {
            arguments.extend(self.named_arguments(tokens, position));
        } else if name != "matches" && !COLLECTIONS.contains(&name.as_str()) {
            captures = self.captures(tokens);
        }
        Node::Macro(MacroCall {
            syntax,
            arguments,
            captures,
            is_opaque,
        })
    }

    /// Parses the one argument of the macro at `span`, and gives it to `lower`.
    fn on_one_argument(
        &mut self,
        tokens: TokenStream,
        span: Span,
        lower: fn(&mut Self, &Expr, Span) -> Result<Node, Reported>,
    ) -> Node {
        let argument = syn::parse2(tokens).map_err(|error| self.errors.push(error));
        let lowered = argument.and_then(|argument| lower(self, &argument, span));
        lowered.unwrap_or_else(Node::from)
    }

    fn old(&mut self, expr: &Expr, span: Span) -> Result<Node, Reported> {
        if !self.sees_old {
            let message = "`old!` stands only in a `transition`, `constraint` or `property`, \
                and not within another `old!` or a `move` closure";
            return Err(self.errors.at(span, message));
        }
        Ok(Node::Old(self.without_old(|it| it.value(expr))))
    }

    /// Lowers code in which `old!` would mean nothing.
    pub(in crate::lower) fn without_old<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let saw_old = std::mem::replace(&mut self.sees_old, false);
        let lowered = lower(self);
        self.sees_old = saw_old;
        lowered
    }

    fn matches(&mut self, tokens: TokenStream) -> Vec<Piece> {
        let parts = |input: ParseStream| {
            let value: Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = match input.parse::<Option<Token![if]>>()? {
                Some(_) => Some(input.parse::<Expr>()?),
                None => None,
            };
            input.parse::<Option<Token![,]>>()?;
            Ok((value, pattern, guard))
        };
        let Ok((value, pattern, guard)) = parts.parse2(tokens.clone()) else {
            return vec![Piece::Tokens(tokens)];
        };
        let value = self.scrutinee(&value, &[&pattern]);
        let mut pieces = vec![Piece::Node(value), Piece::Tokens(code!(, #pattern))];
        self.scoped(|this| {
            this.bind(&pattern, Mutation::Never);
            if let Some(guard) = guard {
                pieces.extend([Piece::Tokens(code!(if)), Piece::Node(this.value(&guard))]);
            }
        });
        pieces
    }

    fn macro_arguments(&mut self, name: &str, written: &[Argument], span: Span) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut is_after_format = false;
        for (position, Argument { expr, separator }) in written.iter().enumerate() {
            let value = match expr {
                Expr::Assign(syn::ExprAssign {
                    left,
                    eq_token,
                    right,
                    ..
                }) if is_after_format => {
                    pieces.push(Piece::Tokens(code!(#left #eq_token)));
                    self.read(right)
                }
                _ => self.macro_argument(name, position, expr, span),
            };
            pieces.extend([Piece::Node(value), Piece::Tokens(separator.clone())]);
            is_after_format |=
                matches!(expr, Expr::Lit(ExprLit { lit, .. }) if matches!(lit, Lit::Str(_)));
        }
        // Rust's own message would quote the generated code.
        if let ("assert", [only]) = (name, written) {
            let comma = only.separator.is_empty().then(|| code!(,));
            let message = LitStr::new(&format!("assertion failed: {}", text(&only.expr)), span);
            pieces.push(Piece::Tokens(code!(#comma "{}", #message)));
        }
        pieces
    }

    fn macro_argument(&mut self, name: &str, position: usize, expr: &Expr, span: Span) -> Id {
        match (name, position) {
            ("implies", _) | ("assert", 0) => self.condition(expr),
            ("write" | "writeln", 0) if self.written_variable(expr).is_some() => {
                let borrowed = self.value(&syn::parse_quote!(&mut #expr));
                self.tree.add(parenthesised(borrowed, span), span)
            }
            _ if name == "dbg" || COLLECTIONS.contains(&name) => self.value(expr),
            // A variable isn't copied, so that a macro which writes to it fails to compile.
            _ => self.read(expr),
        }
    }

    /// Lowers whatever looks like a variable among tokens that have no known syntax.
    fn substitute(&mut self, tokens: TokenStream) -> Vec<Piece> {
        let tokens = Vec::from_iter(tokens);
        let is_one_of = |at: usize, marks: &str| match tokens.get(at) {
            Some(TokenTree::Punct(mark)) => marks.contains(mark.as_char()),
            _ => false,
        };
        let piece = |(at, token): (usize, &TokenTree)| {
            let is_member_or_label = is_one_of(at + 1, ":") || (at > 0 && is_one_of(at - 1, ".'"));
            let var = match token {
                TokenTree::Group(group) => {
                    return Piece::Group(group.clone(), self.substitute(group.stream()));
                }
                TokenTree::Ident(name) if !is_member_or_label => self.variable_named(name),
                _ => None,
            };
            match var {
                Some(var) => Piece::Node(self.read_variable(var, token.span())),
                None => Piece::Tokens(token.to_token_stream()),
            }
        };
        tokens.iter().enumerate().map(piece).collect()
    }
}

/// Parses a macro's arguments as expressions.
pub(super) fn parse_arguments(input: ParseStream) -> syn::Result<Vec<Argument>> {
    let mut arguments = Vec::new();
    while !input.is_empty() {
        let expr = input.parse()?;
        let separator = if input.is_empty() {
            TokenStream::new()
        } else if input.peek(Token![=>]) {
            input.parse::<Token![=>]>()?.into_token_stream()
        } else if input.peek(Token![;]) {
            input.parse::<Token![;]>()?.into_token_stream()
        } else {
            input.parse::<Token![,]>()?.into_token_stream()
        };
        arguments.push(Argument { expr, separator });
    }
    Ok(arguments)
}
