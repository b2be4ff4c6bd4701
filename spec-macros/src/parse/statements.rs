//! Parses step code, and reads on past a faulty statement.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Stmt};

use super::keywords::is_punct;
use super::pluscal_hints;
use crate::errors::Errors;
use crate::marker;
use crate::tokens::regroup;

pub const MISSING_MEMBER: &str = "expected a field or method after this";
pub const MISSING_SEMICOLON: &str = "expected `;` after this";

pub fn parse(tokens: TokenStream, errors: &Errors) -> Vec<Stmt> {
    if let Ok(statements) = Block::parse_within.parse2(tokens.clone()) {
        return statements;
    }
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    let mut statements = Vec::new();
    while !tokens.is_empty() {
        let end = tokens.iter().position(|token| is_punct(Some(token), ';'));
        let run = tokens.drain(..end.map_or(tokens.len(), |end| end + 1));
        parse_run(run.collect(), &mut statements, errors);
    }
    statements
}

/// Repairs or reports an expression that failed to parse. `end` is the span just after it.
pub fn expression(tokens: TokenStream, end: Span, errors: &Errors) -> Expr {
    let repaired: TokenStream = tokens
        .into_iter()
        .map(|token| repair_group(token, errors))
        .collect();
    syn::parse2(repaired.clone())
        .unwrap_or_else(|error| unparsable(repaired, locate_end(error, end), errors))
}

/// Reports code that can't be parsed, and gives what stands for it.
pub fn unparsable(code: TokenStream, error: syn::Error, errors: &Errors) -> Expr {
    let span = error.span();
    errors.syntax(pluscal_hints::explain(&Vec::from_iter(code.clone()), &error).unwrap_or(error));
    let marker = marker::damaged(code, span);
    syn::parse_quote!(#marker)
}

/// Moves an error about the end of the input to `end`, since syn puts it at the whole macro.
fn locate_end(error: syn::Error, end: Span) -> syn::Error {
    if error.span().start() == Span::call_site().start() {
        return syn::Error::new(
            end,
            error.to_string().replace("unexpected end of input, ", ""),
        );
    }
    error
}

fn block(tokens: &[TokenTree]) -> syn::Result<Vec<Stmt>> {
    Block::parse_within.parse2(tokens.iter().cloned().collect())
}

/// Parses tokens that run to a `;`: one statement, after any number that end in a block.
fn parse_run(mut tokens: Vec<TokenTree>, statements: &mut Vec<Stmt>, errors: &Errors) {
    if block(&tokens).is_err() {
        tokens = tokens
            .into_iter()
            .map(|token| repair_group(token, errors))
            .collect();
    }
    while let Err(error) = block(&tokens) {
        let first =
            |input: ParseStream| Ok((input.parse::<Stmt>()?, input.parse::<TokenStream>()?));
        if let Ok((statement, rest)) = first.parse2(tokens.iter().cloned().collect()) {
            statements.push(statement);
            tokens = rest.into_iter().collect();
        } else if !repair_statement(&mut tokens, errors) {
            let end = tokens.last().map_or_else(Span::call_site, TokenTree::span);
            let error =
                pluscal_hints::explain_statement(&tokens).unwrap_or_else(|| locate_end(error, end));
            let code = TokenStream::from_iter(tokens);
            errors.skip(code.clone());
            statements.push(Stmt::Expr(
                unparsable(code, error, errors),
                Some(Default::default()),
            ));
            return;
        }
    }
    statements.extend(block(&tokens).unwrap_or_default());
}

/// Repairs the blocks within a token.
fn repair_group(token: TokenTree, errors: &Errors) -> TokenTree {
    let TokenTree::Group(outer) = &token else {
        return token;
    };
    let content: Vec<_> = outer.stream().into_iter().collect();
    let has = |wanted| content.iter().any(|token| is_punct(Some(token), wanted));
    let has_arms = content
        .windows(2)
        .any(|two| is_punct(two.first(), '=') && is_punct(two.last(), '>'));
    let has_fields = has(',') || (is_punct(content.get(1), ':') && !is_punct(content.get(2), ':'));
    if outer.delimiter() == Delimiter::Brace && (has(';') || !(has_arms || has_fields)) {
        let statements = parse(outer.stream(), errors);
        regroup(
            outer,
            statements.iter().map(ToTokens::to_token_stream).collect(),
        )
    } else {
        regroup(
            outer,
            content
                .into_iter()
                .map(|token| repair_group(token, errors))
                .collect(),
        )
    }
}

/// Repairs the first statement if its mistake is a common one, and says whether it did.
fn repair_statement(tokens: &mut Vec<TokenTree>, errors: &Errors) -> bool {
    if let [TokenTree::Ident(name), colon, next, ..] = tokens.as_slice()
        && is_punct(Some(colon), ':')
        && !is_punct(Some(next), ':')
    {
        let label = heck::AsSnakeCase(name.to_string()).to_string();
        errors.on(
            name,
            format!("a label begins with an apostrophe: write `'{label}:`"),
        );
        let label = syn::LitStr::new(&label, name.span());
        tokens.splice(..2, quote_spanned!(label.span()=> __label(#label);));
        return true;
    }
    for at in 1..tokens.len() {
        let last = tokens[at - 1].span();
        if tokens[at].span().start().line <= last.end().line {
            continue;
        }
        let after_dot = is_punct(tokens.get(at - 1), '.');
        let (insertion, message) = if after_dot {
            (quote_spanned!(last=> __missing;), MISSING_MEMBER)
        } else {
            (quote_spanned!(last=> ;), MISSING_SEMICOLON)
        };
        let repaired: Vec<_> = tokens[..at]
            .iter()
            .cloned()
            .chain(insertion.clone())
            .collect();
        if block(&repaired).is_ok() && block(&tokens[..=at]).is_err() {
            errors.at(last, message);
            tokens.splice(at..at, insertion);
            return true;
        }
    }
    false
}
