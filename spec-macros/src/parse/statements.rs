//! Parses step code, and reads on past a faulty statement.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Stmt};

use super::keywords::{group, is_punct, is_word, regroup};
use crate::errors::Errors;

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

/// An expression that failed to parse as it stands; `end` is just after it.
pub fn expression(tokens: TokenStream, end: Span, errors: &Errors) -> Expr {
    let before = errors.count();
    let repaired = tokens
        .into_iter()
        .map(|token| repair_group(token, errors))
        .collect();
    match syn::parse2(repaired) {
        Ok(expr) => expr,
        Err(_) if errors.count() > before => syn::parse_quote!(__damaged()),
        Err(error) => errors.push(placed(error, end)).expr(),
    }
}

/// syn reports the end of its input at the whole macro.
fn placed(error: syn::Error, end: Span) -> syn::Error {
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
            errors.push(advice(&tokens).unwrap_or_else(|| placed(error, end)));
            tokens = quote_spanned!(end=> __damaged();).into_iter().collect();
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

/// Mends the first statement if its mistake is a common one, and says whether it did.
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
        let ends_line = tokens[at].span().start().line > last.end().line;
        if !ends_line && !is_punct(tokens.get(at), ';') {
            continue;
        }
        // An editor asks for completions while the name after a `.` is still missing.
        let after_dot = is_punct(tokens.get(at - 1), '.');
        let mend = if after_dot {
            quote_spanned!(last=> __missing;)
        } else {
            quote_spanned!(last=> ;)
        };
        let mended: Vec<_> = tokens[..at].iter().cloned().chain(mend.clone()).collect();
        if (after_dot || ends_line) && block(&mended).is_ok() && block(&tokens[..=at]).is_err() {
            if after_dot {
                errors.at(last, "expected a field or method after this");
                tokens.splice(at - 1..at, quote_spanned!(last=> ; __damaged();));
            } else {
                errors.at(last, "expected `;` after this");
                tokens.splice(at..at, mend);
            }
            return true;
        }
    }
    false
}

/// A better message than syn's for a statement that begins in a way we recognise.
fn advice(tokens: &[TokenTree]) -> Option<syn::Error> {
    let starts = |word| is_word(tokens.first(), word);
    let message = if starts("assert") {
        "write `assert!(condition);`"
    } else if starts("print") {
        "write `println!(..);`"
    } else if [
        "var",
        "variable",
        "variables",
        "action",
        "macro",
        "procedure",
    ]
    .into_iter()
    .any(starts)
    {
        "a declaration goes before the first label of its process; \
         for a value within one step, use `let`"
    } else if [
        "invariant",
        "reachable",
        "transition",
        "property",
        "constraint",
    ]
    .into_iter()
    .any(starts)
    {
        "this goes at the top level of the spec, where `process[id].name` reads a process's variable"
    } else if starts("or") && group(tokens.get(1), Delimiter::Brace).is_some() {
        "`or` must come straight after a branch of `either`, with no `;` between"
    } else {
        return None;
    };
    Some(syn::Error::new(tokens[0].span(), message))
}
