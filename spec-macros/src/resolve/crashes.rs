//! `crash;`, which stands for the assignments that start a process afresh.

use proc_macro2::Span;
use quote::{format_ident, quote_spanned};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt};

use crate::ast::{Initial, Process, Spec};
use crate::errors::Errors;
use crate::marker::{self, Exit};
use crate::parse::attributes::DURABLE;
use crate::tokens::start;

/// Where the word stands, if this statement is `crash;`.
pub fn crash(statement: &Stmt) -> Option<Span> {
    match statement {
        Stmt::Expr(Expr::Path(word), Some(_)) if word.path.is_ident("crash") => Some(start(word)),
        _ => None,
    }
}

/// Replaces each `crash;` in a process's action. Lowering reports any other.
pub fn expand_crashes(spec: &mut Spec, errors: &Errors) {
    let framed = spec.procedures.iter().flat_map(|it| &it.variables);
    for span in (spec.globals.iter().chain(framed)).filter_map(|it| it.attributes.durable) {
        errors.at(span, DURABLE);
    }
    for (index, action) in spec.actions.iter_mut().enumerate() {
        let Some(process) = action.process else {
            continue;
        };
        let mut crashes = Crashes(&spec.processes[process], None);
        (action.statements.iter_mut()).for_each(|it| crashes.visit_stmt_mut(it));
        let is_called = spec.functions.iter().any(|it| it.action == Some(index));
        if let Some(span) = crashes.1.filter(|_| is_called) {
            let name = &action.name;
            errors.at(
                span,
                format!("`crash;` ends the whole step, so no other step can call `{name}`"),
            );
        }
    }
}

/// The process, and where it last crashed.
struct Crashes<'a>(&'a Process, Option<Span>);

impl VisitMut for Crashes<'_> {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        let Some(span) = crash(statement) else {
            return visit_mut::visit_stmt_mut(self, statement);
        };
        self.1 = Some(span);
        let volatile = (self.0.variables.iter()).filter(|it| it.attributes.durable.is_none());
        let resets = volatile.map(|variable| {
            let name = &variable.name;
            match &variable.initial {
                Initial::Value(value) => quote_spanned!(span=> #name = #value;),
                Initial::Choices(choices) => {
                    let chosen = format_ident!("{name}_after_crash", span = span);
                    quote_spanned!(span=> '__with_block: for #chosen in (#choices) { #name = #chosen; })
                }
            }
        });
        let first = self.0.body.as_ref().and_then(|it| it.statements.first());
        let exit = match first.and_then(marker::label) {
            Some((label, _)) => Exit::Label(label),
            None => Exit::Return(span),
        };
        // An initial value with a mistake in it may not parse again.
        if let Ok(block) = syn::parse2(quote_spanned!(span=> { #(#resets)* #exit; })) {
            *statement = Stmt::Expr(block, Some(Default::default()));
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
