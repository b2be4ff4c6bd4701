//! `enabled!` of a process, an instance, one of their steps, or a top-level action.

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Expr, ExprField, Member};

use super::Lowerer;
use crate::errors::{Reported, suggestion};
use crate::lower::tree::{Instance, Node};
use crate::tokens::{text, words};

impl Lowerer<'_> {
    pub(super) fn enabled(&mut self, subject: &Expr, span: Span) -> Result<Node, Reported> {
        if !self.context.is_about_states() {
            let message =
                "`enabled!` stands only directly in an `invariant`, `reachable` or `property`";
            return Err(self.errors.at(span, message));
        }
        let (owner, member) = match subject {
            Expr::Field(ExprField {
                base,
                member: Member::Named(name),
                ..
            }) => (&**base, Some(name)),
            _ => (subject, None),
        };
        let (owner, id) = match owner {
            Expr::Index(element) => (text(&element.expr), Some(&*element.index)),
            _ => (text(owner), None),
        };
        let processes = &self.names.spec.processes;
        let process = processes.iter().position(|process| process.name == owner);
        let step = match process {
            Some(_) => member.map(ToString::to_string),
            None => Some(text(subject)),
        };
        let kinds = self.graph.kinds(|it| {
            it.process == process && step.as_ref().is_none_or(|step| it.label.name == *step)
        });
        if let Some(step) = step.filter(|_| kinds.is_empty()) {
            let unknown = if process.is_some() { &step } else { &owner };
            return Err(self.report_unknown_step(subject, unknown, process));
        }
        let instance = match (id, process.filter(|it| processes[*it].id.is_some())) {
            (None, _) => None,
            (Some(id), Some(process)) => Some(Instance {
                process,
                id: self.value(id),
            }),
            (Some(id), None) => {
                let message = format!("`{owner}` has no ids; remove the index");
                return Err(self.errors.on(id, message));
            }
        };
        Ok(Node::Enabled { kinds, instance })
    }

    /// Reports that `name` is no step of this process, or nothing at the top level.
    fn report_unknown_step(&self, subject: &Expr, name: &str, process: Option<usize>) -> Reported {
        let last_word = words(subject.to_token_stream()).pop();
        if let Some(mistake) = last_word.and_then(|word| self.errors.if_skipped(&word)) {
            return mistake;
        }
        let steps = self.graph.steps.iter().filter(|it| it.process == process);
        let mut known = Vec::from_iter(steps.map(|step| step.label.name.clone()));
        if process.is_none() {
            let processes = &self.names.spec.processes;
            known.extend(processes.iter().map(|process| process.name.to_string()));
        }
        let advice = suggestion(name, known);
        let message = format!("this names no process, label or action; {advice}");
        self.errors.on(subject, message)
    }
}
