//! `crash;`, which stands for the assignments that start a process afresh.

use proc_macro2::Span;
use quote::quote_spanned;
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
    for action in &mut spec.actions {
        if let Some(process) = action.process {
            let mut crashes = Crashes(&spec.processes[process]);
            (action.statements.iter_mut()).for_each(|it| crashes.visit_stmt_mut(it));
        }
    }
}

struct Crashes<'a>(&'a Process);

impl VisitMut for Crashes<'_> {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        let Some(span) = crash(statement) else {
            return visit_mut::visit_stmt_mut(self, statement);
        };
        let volatile = (self.0.variables.iter()).filter(|it| it.attributes.durable.is_none());
        let resets = volatile.map(|variable| {
            let name = &variable.name;
            match &variable.initial {
                Initial::Value(value) => quote_spanned!(span=> #name = #value;),
                Initial::Choices(choices) => quote_spanned!(span=>
                    '__with_block: for anew_ in (#choices) { #name = anew_; }
                ),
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
