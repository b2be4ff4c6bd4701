//! What ends a step or leaves a piece of it.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::Ident;

use super::calls::unless_blocked;
use super::writes::Write;
use super::{AccessKind, Writer, own_variables, write_mask};
use crate::effects::StateVariable;
use crate::lower::tree::{Jump, ProcedureCall};
use crate::resolve::Var;
use crate::tokens::operand;

pub fn segment_name(process: usize, procedure: Option<usize>, segment: usize) -> Ident {
    let routine = procedure.map_or(0, |procedure| procedure + 1);
    format_ident!("__process{process}_routine{routine}_segment{segment}")
}

/// The name of the function that makes a procedure's frame.
pub fn entry_name(process: usize, procedure: usize) -> Ident {
    format_ident!("__process{process}_enter{procedure}")
}

impl Writer<'_> {
    pub(super) fn jump(self, jump: &Jump, span: Span) -> TokenStream {
        let pc = |process| self.names.generated(process, "Pc");
        match (jump, self.running) {
            (Jump::Leave(value), _) => {
                let value = value.map_or(code!(()), |value| self.expr(value).into_token_stream());
                code!(at span => return __rt::Ok(#value))
            }
            (Jump::Call(call), _) => self.procedure_call(call, span),
            (Jump::Unreachable, _) | (_, None) => code!(at span => return __rt::Ok(())),
            (Jump::Join(segment), Some(process)) => {
                let join = segment_name(process, self.procedure, *segment);
                let frame = self.procedure.map(|_| code!(frame));
                code!(at span => return #join::<__T>(env, old, state, path, index, me, #frame))
            }
            (Jump::Return, Some(process)) => self.through_stack(process, &code!(Return), span),
            (Jump::GotoInProcedure(label), Some(process)) => {
                let pc = pc(process);
                self.through_stack(process, &code!(Goto(#pc::#label)), span)
            }
            (
                Jump::Goto {
                    label,
                    clears_stack,
                },
                Some(process),
            ) => {
                let pc = pc(process);
                let mut statements = code!(at span => own.pc = #pc::#label;);
                if *clears_stack {
                    statements.extend(code!(own.__stack.clear();));
                    statements.extend(self.note(StateVariable::Stack(process), AccessKind::Write));
                }
                self.end_step(process, &statements, span)
            }
        }
    }

    /// Sets the `pc` with these statements, and ends the step.
    fn end_step(self, process: usize, statements: &TokenStream, span: Span) -> TokenStream {
        let mask = write_mask(Var::Process(process));
        let note = self.note(StateVariable::Pc(process), AccessKind::Write);
        code!(at span => { path.write(#mask); #statements #note return __rt::Ok(()) })
    }

    /// Ends the step with this variant of the runtime's `Jump`.
    fn through_stack(self, process: usize, jump: &TokenStream, span: Span) -> TokenStream {
        let frame = match self.procedure {
            Some(_) => code!(__rt::Some(frame.copy_of_variable())),
            None => code!(__rt::None),
        };
        let note = self.note(StateVariable::Stack(process), AccessKind::ReadWrite);
        let jump = code!(at span =>
            #note __rt::jump(&mut own.pc, &mut own.__stack, #frame, __rt::Jump::#jump);
        );
        self.end_step(process, &jump, span)
    }

    fn procedure_call(self, call: &ProcedureCall, span: Span) -> TokenStream {
        let mut operands = Write::default();
        let arguments = Vec::from_iter(
            (call.arguments.iter()).map(|id| operands.hoist(self.expr(*id), self.tree.span(*id))),
        );
        let Some(process) = self.running.filter(|_| call.is_run) else {
            let parameters = &self.names.spec.procedures[call.procedure].parameters;
            let types = parameters.iter().map(|(_, ty)| ty);
            let check = code!(at span => { #(let _: #types = #arguments;)* return __rt::Ok(()) });
            return operands.around(check, span).into_token_stream();
        };
        let mut enter = entry_name(process, call.procedure);
        enter.set_span(Span::call_site().located_at(call.name));
        let enter = quote::quote_spanned!(enter.span()=> #enter::<__T>);
        let frame = code!(at span => #enter(#(#arguments,)* (env, old, state, path, index, me)));
        let frame = operands.around(unless_blocked(&frame, span), span);
        let own = own_variables(self.names, process);
        let pc = self.names.generated(process, "Pc");
        let entry = &call.entry;
        let jump = match &call.back {
            Some(back) => code!(Call(#pc::#entry, __callee, #pc::#back)),
            None => code!(TailCall(#pc::#entry, __callee)),
        };
        let jump = self.through_stack(process, &jump, span);
        let statements = code!(at span => { let __callee = #frame; let own = #own; #jump });
        operand(span, statements).into_token_stream()
    }
}
