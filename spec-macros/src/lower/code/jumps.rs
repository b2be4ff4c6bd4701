//! What ends a step or leaves a piece of it: `goto`, `call`, `return` and joins.

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Expr, ExprBreak, ExprCall, ExprContinue, ExprReturn, Ident, Stmt};

use super::Lowerer;
use crate::errors::{Reported, suggestion};
use crate::lower::context::Context;
use crate::lower::graph::{self, Routine};
use crate::lower::tree::{Jump, Node, ProcedureCall};
use crate::marker::{self, Exit, Label};
use crate::resolve::type_name;
use crate::tokens::{head, start, words};

impl Lowerer<'_> {
    /// Lowers `expr` if it is a jump, other than one that means what it does in Rust.
    pub(super) fn jump(&mut self, expr: &Expr) -> Option<Node> {
        let jump = match expr {
            Expr::Return(_) | Expr::Try(_) if !self.is_in_step() => return None,
            Expr::Try(early) => {
                let message = "`?` can't leave a step; write `await let Some(x) = ..;` to block, \
                    or `.unwrap()` to make it a violation";
                Err(self.errors.on(&early.question_token, message))
            }
            Expr::Return(exit) if self.context == Context::Macro => {
                Ok(Jump::Leave(exit.expr.as_ref().map(|it| self.value(it))))
            }
            Expr::Return(exit) if self.context == Context::Action && exit.expr.is_none() => {
                Ok(Jump::Leave(None))
            }
            Expr::Return(ExprReturn {
                expr: Some(value), ..
            }) => {
                let message = "a step has no result; store this in a `var`, or use a `macro`";
                Err(self.errors.on(value, message))
            }
            Expr::Break(ExprBreak {
                label, expr: None, ..
            })
            | Expr::Continue(ExprContinue { label, .. })
                if self.is_in_step() =>
            {
                let message = match label {
                    Some(label) => format!(
                        "no loop round this is labelled `{label}`; to jump to any label, use `goto`"
                    ),
                    None if self.in_loop => return None,
                    None => {
                        "there is no loop round this; to jump to a label, use `goto`".to_owned()
                    }
                };
                Err(self.errors.on(expr, message))
            }
            _ => match marker::call(expr) {
                Some((call, back)) => self.procedure_call(call, back, head(expr)),
                None => self.exit(&Exit::of(expr)?, head(expr)),
            },
        };
        Some(jump.map_or_else(Node::from, Node::Jump))
    }

    /// The body in which the jump `what` looks up its label.
    fn routine(&self, what: &str, span: Span) -> Result<&Routine, Reported> {
        self.require_step(what, span)?;
        let found = match self.scope.procedure {
            Some(procedure) => self.graph.procedures.get(procedure),
            None => (self.running).and_then(|process| self.graph.routine(process, None)),
        };
        found.ok_or_else(|| {
            let message = match self.context {
                Context::Macro => {
                    format!("{what} can't be used in a macro; return a value, and jump in the step")
                }
                Context::Action if self.running != self.scope.process => {
                    "another step calls this action, so it can't jump to a label; \
                     move what they share into a `macro`"
                        .to_owned()
                }
                _ => format!("{what} needs a process with a labelled body"),
            };
            self.errors.at(span, message)
        })
    }

    /// The variant of the running process's `Pc` that an exit leads to.
    fn pc_variant(&self, exit: &Exit, routine: &Routine) -> Result<Ident, Reported> {
        let Exit::Label(Label { name, span }) = exit else {
            return Ok(Ident::new("Done", Span::mixed_site()));
        };
        let variant = type_name(&[name], *span);
        let is_in_process = (self.running).map(|process| self.graph.has_label(process, name));
        let message = match (routine.find(name), is_in_process) {
            (Some(_), Some(true) | None) => return Ok(variant),
            (Some(_), _) => return Err(self.errors.again()),
            _ if routine.damaged => return Err(self.errors.again()),
            (None, Some(true)) => format!(
                "`'{name}` is in another body; `goto` stays within one, and `call` enters a procedure"
            ),
            _ if variant == "Done" => "write `goto done;`, without an apostrophe".to_owned(),
            _ => {
                let known = (routine.labels()).map(|it| format!("'{}", it.label.name));
                let advice = suggestion(&format!("'{name}"), known);
                format!("no label is named `'{name}`; {advice}")
            }
        };
        Err(self.errors.at(*span, message))
    }

    fn exit(&self, exit: &Exit, span: Span) -> Result<Jump, Reported> {
        let in_procedure = self.scope.procedure.is_some();
        if matches!(exit, Exit::Return(_)) && !in_procedure {
            let message = "only a procedure returns; write `goto done;` to end a process";
            return Err(self.errors.at(span, message));
        }
        let label = self.pc_variant(exit, self.routine("`goto`", span)?)?;
        let Some(process) = self.running else {
            return Ok(Jump::Unreachable);
        };
        Ok(match exit {
            Exit::Join(segment) => Jump::Join(*segment),
            Exit::Return(_) => Jump::Return,
            Exit::Label(_) if in_procedure => Jump::GotoInProcedure(label),
            Exit::Label(_) | Exit::Done(_) => {
                let may_be_in_call = in_procedure || self.context == Context::Action;
                let clears_stack = may_be_in_call && self.graph.has_stack(process);
                Jump::Goto {
                    label,
                    clears_stack,
                }
            }
        })
    }

    fn procedure_call(
        &mut self,
        call: &ExprCall,
        back: Option<Exit>,
        span: Span,
    ) -> Result<Jump, Reported> {
        if self.context == Context::Action {
            let message = "`call` can't be used in an action, which is one step; use a `macro`";
            return Err(self.errors.at(span, message));
        }
        let routine = self.routine("`call`", span)?;
        let back = match back {
            None => {
                let message = "`call` ends the step, so it can't stand within an expression or an unlabelled loop";
                return Err(self.errors.at(span, message));
            }
            Some(exit @ Exit::Return(at)) if self.scope.procedure.is_none() => {
                return self.exit(&exit, at);
            }
            Some(Exit::Done(at)) if self.scope.procedure.is_some() => {
                let message =
                    "a `call` in a procedure can't return to `done`; put a label before this";
                return Err(self.errors.at(at, message));
            }
            Some(Exit::Return(_)) => None,
            Some(exit) => Some(self.pc_variant(&exit, routine)?),
        };
        let spec = self.names.spec;
        let procedure = graph::callee(spec, &call.func, self.scope).map_err(|message| {
            let name = words(call.to_token_stream()).into_iter().next();
            let skipped = name.and_then(|name| self.errors.if_skipped(&name));
            skipped.unwrap_or_else(|| self.errors.on(&call.func, message))
        })?;
        let declared = &spec.procedures[procedure];
        self.require_arity(call, &declared.name, declared.parameters.len())?;
        let body = &self.graph.procedures[procedure];
        let first = body.labels().next().ok_or_else(|| self.errors.again())?;
        Ok(Jump::Call(ProcedureCall {
            procedure,
            name: start(&call.func),
            entry: self.pc_variant(&Exit::Label(first.label.clone()), body)?,
            arguments: call.args.iter().map(|it| self.value(it)).collect(),
            back,
            is_run: self.running.is_some(),
        }))
    }

    /// Handles a label at which no segment begins. It is either Rust's own label for the `next`
    /// statement, or a mistake.
    pub(super) fn stray_label(&self, label: &Label, next: Option<&mut Stmt>) {
        let rust_label = match next {
            Some(Stmt::Expr(Expr::ForLoop(each), _)) if marker::with(each).is_none() => {
                Some(&mut each.label)
            }
            Some(Stmt::Expr(Expr::While(repeat), _)) => Some(&mut repeat.label),
            Some(Stmt::Expr(Expr::Loop(forever), _)) => Some(&mut forever.label),
            Some(Stmt::Expr(Expr::Block(block), _)) => Some(&mut block.label),
            _ => None,
        };
        let context = self.context;
        let message = match (rust_label, context, self.enclosure) {
            (_, Context::Labelled, None) if self.in_loop => {
                "a `for` or an unlabelled loop runs within one step, so it can't hold a label; \
                 write `'name: while ..` for a loop that takes steps"
                    .to_owned()
            }
            (_, Context::Labelled, None) => {
                "a label can't stand within an expression; make the `if` or `match` a statement"
                    .to_owned()
            }
            (_, Context::Action | Context::Macro, None) => format!(
                "{context} runs within one step, so it can't hold a label; use a process's body or a procedure"
            ),
            (Some(rust_label), ..) => {
                *rust_label = Some(as_rust_label(label));
                return;
            }
            (None, _, Some(enclosure)) => format!("a step can't begin in {enclosure}"),
            (None, _, None) => format!("a step can't begin in {context}"),
        };
        self.errors.at(label.span, message);
    }
}

fn as_rust_label(label: &Label) -> syn::Label {
    let ident = match label.name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, label.span),
        None => Ident::new(&label.name, label.span),
    };
    syn::Label {
        name: syn::Lifetime {
            apostrophe: label.span,
            ident,
        },
        colon_token: Default::default(),
    }
}
