//! Names that the spec doesn't declare where they stand.
//!
//! Most of them belong to the parent module, which a macro can't see. So a name is reported here
//! only if the mistake can be explained, and is otherwise left to Rust.

use syn::{Expr, ExprCall, Ident};

use super::Lowerer;
use super::places::plain_name;
use crate::ast::{Process, Temporal};
use crate::errors::{Reported, nearest};
use crate::lower::context::Context;
use crate::lower::tree::Node;
use crate::patterns::is_binding;
use crate::resolve::Var;
use crate::tokens::text;

impl Lowerer<'_> {
    /// Lowers an unknown name that is used as a value, if there is anything to say about it.
    pub(super) fn unknown_value(&self, name: &Ident) -> Option<Node> {
        let skipped = self.errors.if_skipped(name);
        if let Some(mistake) = skipped.or_else(|| self.report_misused_value(name)) {
            return Some(mistake.into());
        }
        Some(Node::Misspelt {
            name: name.clone(),
            similar: self.similar_variable(name)?,
        })
    }

    /// Reports `self.x`.
    pub(super) fn report_self_field(&self, expr: &Expr) -> Option<Reported> {
        let Expr::Field(field) = expr else {
            return None;
        };
        plain_name(&field.base).filter(|it| *it == "self" && self.context != Context::Plain)?;
        let name = text(&field.member);
        let message = format!("a spec has no `self`; write the bare name, `{name}`");
        Some(self.errors.on(expr, message))
    }

    /// Reports an assignment to a misspelt variable.
    pub(super) fn report_misspelt_target(&self, target: &Expr) -> Option<Reported> {
        let name = plain_name(target)?;
        if self.is_bound(name) || self.expired.contains(name) {
            return None;
        }
        self.errors.if_skipped(name).or_else(|| {
            let similar = self.similar_variable(name)?;
            let message = format!("no variable is named `{name}`; did you mean `{similar}`?");
            Some(self.errors.on(name, message))
        })
    }

    /// Reports a use of a binding that an earlier step made.
    pub(super) fn report_expired(&self, name: &Ident) -> Option<Reported> {
        let message = format!(
            "`{name}` was bound before a label, and a binding lasts only for its step; \
             declare it with `var` to keep it"
        );
        (self.expired.contains(name) && !self.is_bound(name)).then(|| self.errors.on(name, message))
    }

    fn similar_variable(&self, name: &Ident) -> Option<Ident> {
        let text = name.to_string();
        if text.len() < 3 || !is_binding(name) || self.context == Context::Plain {
            return None;
        }
        let similar = nearest(&text, self.names.visible(self.scope))?;
        let mut similar = similar.clone();
        similar.set_span(name.span().located_at(similar.span()));
        Some(similar)
    }

    fn report_misused_value(&self, name: &Ident) -> Option<Reported> {
        let processes = &self.names.spec.processes;
        let running = self.scope.process.map(|process| &processes[process]);
        let owns = |process: &&Process| {
            process.variables.iter().any(|v| v.name == *name)
                || (name == "pc" && process.body.is_some())
        };
        let message = if self.context == Context::Plain {
            let var = self.names.variable(name, self.scope);
            var.filter(|_| is_binding(name))?;
            format!("plain Rust doesn't see the spec's `{name}`; pass it as an argument")
        } else if name == "self" {
            match running.and_then(|process| process.id.as_ref()) {
                Some(id) => format!("write `{}`, the id that this process declares", id.name),
                None => "there is no `self`; a process names its own id, \
                    as in `process worker(me: u8 in 0..n)`"
                    .to_owned(),
            }
        } else if name == "goto" {
            "expected a label, as in `goto 'name;`, or `goto done;`".to_owned()
        } else if name == "TRUE" || name == "FALSE" {
            format!("write `{}`", name.to_string().to_lowercase())
        } else if let Some(message) = self.why_out_of_scope(name) {
            message
        } else {
            let owner = running.into_iter().chain(processes).find(owns)?;
            let index = if owner.id.is_some() { "[id]" } else { "" };
            format!(
                "`{name}` belongs to the process `{0}`; here, write `{0}{index}.{name}`",
                owner.name
            )
        };
        Some(self.errors.on(name, message))
    }

    /// Explains a use of a process's id or a procedure's variable elsewhere, or any use of a watch.
    fn why_out_of_scope(&self, name: &Ident) -> Option<String> {
        let spec = self.names.spec;
        let mut variables = spec.processes.iter().flat_map(|it| &it.variables);
        if variables.any(|it| it.name == *name) {
            return None;
        }
        let has_id = |process: &&Process| process.id.as_ref().is_some_and(|id| id.name == *name);
        if let Some(Process { name: owner, .. }) = spec.processes.iter().find(has_id) {
            let advice = match self.context {
                Context::Macro | Context::Function | Context::Labelled => {
                    "pass it as an argument, or declare this code within that process"
                }
                _ => "choose an instance with a quantifier or an argument",
            };
            return Some(format!(
                "`{name}` is the id of `{owner}`, and has a value only in that process; {advice}"
            ));
        }
        let mut procedures = spec.procedures.iter();
        if let Some(owner) = procedures.find(|it| it.frame().any(|(other, _)| other == name)) {
            return Some(format!(
                "`{name}` belongs to each call of the procedure `{}`; \
                 read it from a frame in the caller's `calls`, as in `process[id].calls.last()`",
                owner.name
            ));
        }
        let is_watch = spec.watches.iter().any(|watch| watch.name == *name);
        is_watch.then(|| format!("`{name}` is a watch, which only traces show; declare a `fn`"))
    }

    /// Reports a call to something that isn't a `fn` or `macro` in scope, if its kind is known.
    pub(super) fn report_misused_callee(&self, name: &Ident, call: &ExprCall) -> Option<Reported> {
        let spec = self.names.spec;
        let takes_process = || {
            matches!(
                call.args.first().and_then(|first| self.root(first)),
                Some(Var::Process(_))
            )
        };
        let mut namesakes =
            (spec.functions.iter()).filter(|f| f.action.is_none() && f.signature.ident == *name);
        let message = if spec
            .procedures
            .iter()
            .any(|p| p.name == *name && self.scope.sees(p.process))
        {
            format!("`{name}` is a procedure; write `call {name}(..);`")
        } else if Temporal::named(name).is_some() {
            format!(
                "`{name}` stands only in a `property`, under `!`, `&&`, `||`, `implies!`, \
                 `forall!`, `exists!` or another temporal operator"
            )
        } else if (name == "old" && self.context.has_old_state())
            || (name == "enabled" && takes_process())
        {
            format!("write `{name}!(..)`, with a `!`")
        } else if let Some(owner) = namesakes.find_map(|function| function.process) {
            let owner = &spec.processes[owner].name;
            format!(
                "`{name}` belongs to the process `{owner}`; to use it here, declare it at the top level"
            )
        } else {
            return None;
        };
        Some(self.errors.on(name, message))
    }
}
