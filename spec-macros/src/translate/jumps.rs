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
use crate::tokens::{head, operand, start, whole};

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

    /// The running process and the body that its labels are looked up in.
    fn routine(&self, what: &str, span: Span) -> Result<(usize, &Routine), Reported> {
        self.permits(what, span)?;
        let found = self.running.zip(self.graph).and_then(|(process, graph)| {
            Some((process, graph.routine(process, self.scope.procedure)?))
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

    /// The variant of the process's `Pc` that an exit leads to.
    fn pc(&self, exit: &Exit, process: usize, routine: &Routine) -> Result<TokenStream, Reported> {
        let pc = self.names.generated(process, "Pc");
        let Exit::Label(Label { name, span }) = exit else {
            return Ok(code!(#pc::Done));
        };
        let variant = type_name(&[name], *span);
        let is_listed = self
            .graph
            .is_some_and(|graph| graph.has_label(process, name));
        if routine.find(name).is_some() && is_listed {
            return Ok(code!(#pc::#variant));
        }
        if routine.damaged || routine.find(name).is_some() {
            return Err(Reported::elsewhere());
        }
        let message = if is_listed {
            format!(
                "`'{name}` is in another body; `goto` stays within one, and `call` enters a procedure"
            )
        } else {
            let known = routine
                .labels()
                .map(|(_, label, _)| format!("'{}", label.name));
            format!(
                "no label is named `'{name}`; {}",
                suggestion(&format!("'{name}"), known)
            )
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
        let (process, routine) = self.routine("`goto`", span)?;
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
            Exit::Label(_) if in_procedure => {
                let pc = self.pc(exit, process, routine)?;
                self.through_stack(&code!(Goto(#pc)), span)
            }
            Exit::Label(_) | Exit::Done(_) => {
                let pc = self.pc(exit, process, routine)?;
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
        let (process, routine) = self.routine("`call`", span)?;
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
            Some(exit) => Some(self.pc(&exit, process, routine)?),
        };
        let spec = self.names.spec;
        let callee = lower::callee(spec, &call.func, self.scope)
            .map_err(|message| self.errors.on(&call.func, message))?;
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
        let (body, first) = first.ok_or_else(Reported::elsewhere)?;
        let first = self.pc(&Exit::Label(first), process, body)?;
        let mut prelude = Prelude::default();
        let arguments: Vec<_> = (call.args.iter())
            .map(|argument| prelude.hoist(self.value(argument), whole(argument)))
            .collect();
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
                let name = syn::Lifetime::new(&format!("'{}", label.name), label.span);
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
