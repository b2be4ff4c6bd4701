//! `enabled!` and `taken!`, which name a process, an instance, a label or an action.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Expr, ExprCall, ExprField, Member};

use super::Lowerer;
use crate::ast::PropertyKind;
use crate::errors::{Reported, suggestion};
use crate::lower::context::Context;
use crate::lower::graph::Code;
use crate::lower::tree::{Instance, Node, Steps};
use crate::resolve::Var;
use crate::tokens::{head, text, words};

impl Lowerer<'_> {
    pub(super) fn enabled(&mut self, subject: &Expr, span: Span) -> Result<Node, Reported> {
        let is_in_step = self.context.is_step();
        if !is_in_step && !self.context.is_about_states() {
            let message = "`enabled!` stands only in a step, or directly in an `invariant`, \
                `reachable`, `property` or `watch`";
            return Err(self.errors.at(span, message));
        }
        let steps = self.steps(subject)?;
        Ok(Node::Enabled { steps, is_in_step })
    }

    pub(super) fn taken(&mut self, subject: &Expr, span: Span) -> Result<Node, Reported> {
        if self.context != Context::Property(PropertyKind::Temporal) {
            let message = "`taken!` stands only directly in a `property`, \
                as in `always(eventually(taken!(..)))`";
            return Err(self.errors.at(span, message));
        }
        self.steps(subject).map(Node::Taken)
    }

    /// Whether a macro's argument may be meant as a step, and isn't some other value.
    pub(super) fn may_name_steps(&self, tokens: &TokenStream) -> bool {
        let Some(first) = words(tokens.clone()).into_iter().next() else {
            return false;
        };
        let mut steps = self.graph.steps.iter();
        let is_step = steps.any(|step| first == step.label.name);
        match self.variable_named(&first) {
            Some(Var::Process(_)) => true,
            Some(_) => is_step,
            None if is_step => true,
            None => {
                let is_value = self.is_bound(&first) || self.function(&first).is_some();
                !is_value && self.context == Context::Property(PropertyKind::Temporal)
            }
        }
    }

    fn steps(&mut self, written: &Expr) -> Result<Steps, Reported> {
        let (subject, call) = without_arguments(written);
        let (owner, member) = match &subject {
            Expr::Field(ExprField {
                base,
                member: Member::Named(name),
                ..
            }) => (&**base, Some(name)),
            _ => (&subject, None),
        };
        let (owner, id) = match owner {
            Expr::Index(element) => (text(&element.expr), Some(&*element.index)),
            _ => (text(owner), None),
        };
        let processes = &self.names.spec.processes;
        let named = processes.iter().position(|process| process.name == owner);
        let step = match named {
            Some(_) => member.map(ToString::to_string),
            None => Some(text(&subject)),
        };
        let kinds_of = |process: Option<usize>| {
            self.graph.kinds(|it| {
                it.process == process && step.as_ref().is_none_or(|step| it.label.name == *step)
            })
        };
        // Within a process, a bare name is first that of one of the running instance's own steps.
        let own =
            (self.scope.process).filter(|it| named.is_none() && !kinds_of(Some(*it)).is_empty());
        let process = named.or(own);
        let kinds = kinds_of(process);
        if let Some(step) = step.as_ref().filter(|_| kinds.is_empty()) {
            let unknown = if process.is_some() { step } else { &owner };
            return Err(self.report_unknown_step(&subject, unknown, process));
        }
        let instance = match (id, process.filter(|it| processes[*it].id.is_some())) {
            (None, Some(process)) if own.is_some() => {
                let me = self.read_variable(Var::Me(process), head(written));
                let id = self.tree.add(Node::Copy(me), head(written));
                Some(Instance { process, id })
            }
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
        match (call, step) {
            (None, _) => Ok(Steps::Kinds { kinds, instance }),
            (Some(call), Some(_)) => self.one_step(kinds.start, instance, &call),
            (Some(call), None) => {
                let message =
                    format!("`{owner}` is a process; write `{owner}[id]` for an instance");
                Err(self.errors.on(&call, message))
            }
        }
    }

    /// The step of this kind that has the arguments of `call`.
    fn one_step(
        &mut self,
        kind: usize,
        instance: Option<Instance>,
        call: &ExprCall,
    ) -> Result<Steps, Reported> {
        let (spec, step) = (self.names.spec, &self.graph.steps[kind]);
        let Code::Action(action) = step.code else {
            let message = "a label has no arguments; remove the parentheses";
            return Err(self.errors.on(call, message));
        };
        let action = &spec.actions[action];
        self.require_arity(call, &action.name, action.parameters.len())?;
        let process = step.process.map(|process| &spec.processes[process]);
        let mut fields = Vec::new();
        if let Some((process, id)) = process.and_then(|it| Some((&it.name, it.id.as_ref()?))) {
            let Some(instance) = instance else {
                let message = format!("with arguments, name one instance, as in `{process}[id]`");
                return Err(self.errors.on(call, message));
            };
            fields.push((id.name.clone(), instance.id));
        }
        for (parameter, argument) in action.parameters.iter().zip(&call.args) {
            fields.push((parameter.name.clone(), self.read(argument)));
        }
        Ok(Steps::One {
            kind,
            variant: step.variant.clone(),
            fields,
        })
    }

    /// Reports that `name` is no step of this process, or nothing at the top level.
    fn report_unknown_step(&self, subject: &Expr, name: &str, process: Option<usize>) -> Reported {
        let last_word = words(subject.to_token_stream()).pop();
        if let Some(mistake) = last_word.and_then(|word| self.errors.if_skipped(&word)) {
            return mistake;
        }
        let is_known = |owner| owner == process || (process.is_none() && self.scope.sees(owner));
        let steps = self.graph.steps.iter().filter(|it| is_known(it.process));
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

/// Splits `a(x)` or `p[id].a(x)` into the step's name and a call with its arguments.
fn without_arguments(written: &Expr) -> (Expr, Option<ExprCall>) {
    match written {
        Expr::Call(call) => ((*call.func).clone(), Some(call.clone())),
        Expr::MethodCall(call) => {
            let name = Expr::Field(ExprField {
                attrs: Vec::new(),
                base: call.receiver.clone(),
                dot_token: call.dot_token,
                member: Member::Named(call.method.clone()),
            });
            let method = &call.method;
            let call = ExprCall {
                attrs: Vec::new(),
                func: Box::new(syn::parse_quote!(#method)),
                paren_token: call.paren_token,
                args: call.args.clone(),
            };
            (name, Some(call))
        }
        _ => (written.clone(), None),
    }
}
