//! What ends a step or leaves a piece of it: `goto`, `call`, `return` and joins.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::{Expr, ExprCall, Ident, Stmt};

use super::calls::{unblocked, wrong_arity};
use super::writes::Prelude;
use super::{Kind, Translator, write_mask};
use crate::errors::{Reported, suggestion};
use crate::lower::{self, Routine};
use crate::marker::{self, Exit, Label};
use crate::resolve::{Var, type_name};
use crate::tokens::{head, operand, start, whole, words};

pub fn segment_name(process: usize, procedure: Option<usize>, segment: usize) -> Ident {
    let routine = procedure.map_or(0, |procedure| procedure + 1);
    format_ident!("__process{process}_routine{routine}_segment{segment}")
}

/// The function that makes a procedure's frame.
pub fn entry_name(process: usize, procedure: usize) -> Ident {
    format_ident!("__process{process}_enter{procedure}")
}

impl Translator<'_> {
    /// The translation of `expr`, if it is a jump.
    pub(super) fn jump(&mut self, expr: &Expr) -> Option<Expr> {
        let in_step = self.kind.is_step() && self.enclosure.is_none();
        let translated = match expr {
            Expr::Return(_) | Expr::Try(_) if !in_step => return None,
            Expr::Try(early) => {
                let message = "`?` can't leave a step; write `await let Some(x) = ..;` to block, \
                    or `.unwrap()` to make it a violation";
                Err(self.errors.on(&early.question_token, message))
            }
            Expr::Return(exit) if self.kind == Kind::Macro => {
                let value = exit.expr.as_ref().map_or(code!(()), |value| {
                    let value = self.value(value);
                    code!(#value)
                });
                Ok(code!(at exit.return_token.span => return __rt::Ok(#value)))
            }
            Expr::Return(syn::ExprReturn {
                expr: Some(value), ..
            }) => {
                let message = "a step has no result; store this in a `var`, or use a `macro`";
                Err(self.errors.on(value, message))
            }
            Expr::Break(syn::ExprBreak {
                label, expr: None, ..
            })
            | Expr::Continue(syn::ExprContinue { label, .. })
                if in_step =>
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
        self.effects += 1;
        Some(translated.map_or_else(Reported::expr, |jump| {
            Expr::Verbatim(code!(at head(expr) => (#jump)))
        }))
    }

    /// The body that labels are looked up in.
    fn routine(&self, what: &str, span: Span) -> Result<&Routine, Reported> {
        self.permits(what, span)?;
        let found = self.graph.and_then(|graph| match self.scope.procedure {
            Some(procedure) => graph.procedures.get(procedure),
            None => graph.routine(self.running?, None),
        });
        found.ok_or_else(|| {
            let message = match self.kind {
                Kind::Macro => {
                    format!("{what} can't be used in a macro; return a value, and jump in the step")
                }
                _ => format!("{what} needs a process with a labelled body"),
            };
            self.errors.at(span, message)
        })
    }

    /// The running process, unless this is a procedure that no process calls.
    fn caller(&self) -> Option<usize> {
        let calls = |process: &usize| match (self.scope.procedure, self.graph) {
            (Some(procedure), Some(graph)) => graph.called[*process].contains(&procedure),
            _ => true,
        };
        self.running.filter(calls)
    }

    /// The variant of the caller's `Pc` that an exit leads to.
    fn pc(&self, exit: &Exit, routine: &Routine) -> Result<TokenStream, Reported> {
        let pc = self
            .caller()
            .map(|process| self.names.generated(process, "Pc"));
        let Exit::Label(Label { name, span }) = exit else {
            return Ok(code!(#pc::Done));
        };
        let variant = type_name(&[name], *span);
        let is_listed =
            (self.graph.zip(self.caller())).map(|(graph, process)| graph.has_label(process, name));
        let message = match (routine.find(name), is_listed) {
            (Some(_), Some(true) | None) => return Ok(code!(#pc::#variant)),
            (Some(_), _) => return Err(self.errors.again()),
            _ if routine.damaged => return Err(self.errors.again()),
            (None, Some(true)) => format!(
                "`'{name}` is in another body; `goto` stays within one, and `call` enters a procedure"
            ),
            _ if variant == "Done" => "write `goto done;`, without an apostrophe".to_owned(),
            _ => {
                let known = routine
                    .labels()
                    .map(|(_, label, _)| format!("'{}", label.name));
                format!(
                    "no label is named `'{name}`; {}",
                    suggestion(&format!("'{name}"), known)
                )
            }
        };
        Err(self.errors.at(*span, message))
    }

    fn exit(&mut self, exit: &Exit, span: Span) -> Result<TokenStream, Reported> {
        let in_procedure = self.scope.procedure.is_some();
        if matches!(exit, Exit::Return(_)) && !in_procedure {
            let message = match self.kind {
                Kind::Action => "an action runs to its end; use `if`, or `await` to block",
                _ => "only a procedure returns; write `goto done;` to end a process",
            };
            return Err(self.errors.at(span, message));
        }
        let routine = self.routine("`goto`", span)?;
        let pc = self.pc(exit, routine)?;
        let Some(process) = self.caller() else {
            return Ok(code!(at span => return __rt::Ok(())));
        };
        let has_stack = self
            .graph
            .is_some_and(|graph| !graph.called[process].is_empty());
        Ok(match exit {
            Exit::Join(segment) => {
                let join = segment_name(process, self.scope.procedure, *segment);
                let frame = in_procedure.then(|| code!(frame));
                code!(at span => return #join(env, old, state, path, index, me, #frame))
            }
            Exit::Return(_) => self.through_stack(&code!(Return), span),
            Exit::Label(_) if in_procedure => self.through_stack(&code!(Goto(#pc)), span),
            Exit::Label(_) | Exit::Done(_) => {
                let abandons_calls = has_stack && (in_procedure || self.kind == Kind::Action);
                let clear = abandons_calls.then(|| code!(own.__stack.clear();));
                end_step(&code!(at span => own.pc = #pc; #clear), span)
            }
        })
    }

    fn through_stack(&self, jump: &TokenStream, span: Span) -> TokenStream {
        let frame = match self.scope.procedure {
            Some(_) => code!(__rt::Some(frame.copy_of_variable())),
            None => code!(__rt::None),
        };
        let jump =
            code!(at span => __rt::jump(&mut own.pc, &mut own.__stack, #frame, __rt::Jump::#jump););
        end_step(&jump, span)
    }

    fn procedure_call(
        &mut self,
        call: &ExprCall,
        back: Option<Exit>,
        span: Span,
    ) -> Result<TokenStream, Reported> {
        if self.kind == Kind::Action {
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
            Some(exit) => Some(self.pc(&exit, routine)?),
        };
        let spec = self.names.spec;
        let callee = lower::callee(spec, &call.func, self.scope).map_err(|message| {
            let lost = words(code!(#call))
                .first()
                .and_then(|name| self.errors.excuse(name));
            lost.unwrap_or_else(|| self.errors.on(&call.func, message))
        })?;
        let (name, expected) = (
            &spec.procedures[callee].name,
            spec.procedures[callee].parameters.len(),
        );
        if expected != call.args.len() {
            return Err(self
                .errors
                .on(call, wrong_arity(name, expected, call.args.len())));
        }
        let body = self.graph.map(|graph| &graph.procedures[callee]);
        let first = body.and_then(|body| Some((body, body.labels().next()?.1.clone())));
        let (body, first) = first.ok_or_else(|| self.errors.again())?;
        let first = self.pc(&Exit::Label(first), body)?;
        let mut prelude = Prelude::default();
        let arguments: Vec<_> = (call.args.iter())
            .map(|argument| prelude.hoist(self.value(argument), whole(argument)))
            .collect();
        let Some(process) = self.caller() else {
            let types = spec.procedures[callee].parameters.iter().map(|(_, ty)| ty);
            let check = code!(at span => { #(let _: #types = #arguments;)* return __rt::Ok(()) });
            return Ok(quote::ToTokens::into_token_stream(
                prelude.then(check, span),
            ));
        };
        let mut enter = entry_name(process, callee);
        enter.set_span(Span::call_site().located_at(start(&call.func)));
        let frame = code!(at span => #enter(#(#arguments,)* (env, old, state, path, index, me)));
        let frame = prelude.then(unblocked(&frame, span), span);
        let own = crate::emit::own_variables(self.names, process);
        let jump = match back {
            Some(back) => self.through_stack(&code!(Call(#first, __callee, #back)), span),
            None => self.through_stack(&code!(TailCall(#first, __callee)), span),
        };
        let statements = code!(at span => { let __callee = #frame; let own = #own; #jump });
        Ok(quote::ToTokens::into_token_stream(operand(
            span, statements,
        )))
    }

    /// A label that lowering left: Rust's own, or one where no step can begin.
    pub(super) fn stray_label(&mut self, label: &Label, next: Option<&mut Stmt>) {
        let slot = match next {
            Some(Stmt::Expr(Expr::ForLoop(each), _)) if marker::with(each).is_none() => {
                Some(&mut each.label)
            }
            Some(Stmt::Expr(Expr::While(repeat), _)) => Some(&mut repeat.label),
            Some(Stmt::Expr(Expr::Loop(forever), _)) => Some(&mut forever.label),
            Some(Stmt::Expr(Expr::Block(block), _)) => Some(&mut block.label),
            _ => None,
        };
        let message = match (slot, self.kind, self.enclosure) {
            (_, Kind::Labelled, None) if self.in_loop => {
                "a `for` or an unlabelled loop runs within one step, so it can't hold a label; \
                 write `'name: while ..` for a loop that takes steps"
                    .to_owned()
            }
            (_, Kind::Labelled, None) => {
                "a label can't stand within an expression; make the `if` or `match` a statement"
                    .to_owned()
            }
            (_, Kind::Action | Kind::Macro, None) => format!(
                "{} runs within one step, so it can't hold a label; use a process's body or a procedure",
                self.kind.name()
            ),
            (Some(slot), ..) => {
                let ident = match label.name.strip_prefix("r#") {
                    Some(keyword) => Ident::new_raw(keyword, label.span),
                    None => Ident::new(&label.name, label.span),
                };
                let name = syn::Lifetime {
                    apostrophe: label.span,
                    ident,
                };
                *slot = Some(syn::Label {
                    name,
                    colon_token: Default::default(),
                });
                return;
            }
            (None, kind, enclosure) => {
                format!("a step can't begin in {}", enclosure.unwrap_or(kind.name()))
            }
        };
        self.errors.at(label.span, message);
    }
}

/// Sets the `pc` with these statements, and ends the step.
fn end_step(statements: &TokenStream, span: Span) -> TokenStream {
    let mask = write_mask(Var::Process(0));
    code!(at span => { path.write(#mask); #statements return __rt::Ok(()) })
}
