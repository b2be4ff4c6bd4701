//! Comparing, restoring and encoding a state one variable at a time.

use proc_macro2::TokenStream;
use quote::quote_spanned;

use super::{Emitter, inline_if_optimised};
use crate::ast::{Process, Variable};
use crate::resolve::Var;
use crate::tokens::start;
use crate::translate::write_mask;

impl Emitter<'_> {
    pub(super) fn slots(self) -> TokenStream {
        let changed = self.for_each_written(false, |mask, new, old, ty| {
            code!(if written & #mask != 0 && <#ty as __rt::Repr>::differs(&#new, &#old) { changed |= #mask; })
        });
        let undo = self.for_each_written(true, |mask, new, old, ty| {
            code!(if written & #mask != 0 { <#ty as __rt::Repr>::assign(&mut #new, &#old); })
        });
        let globals = self
            .spec
            .globals
            .iter()
            .map(|Variable { name, ty, .. }| (name, code!(one::<#ty>)));
        let processes = self.spec.processes.iter().map(|Process { name, id, .. }| {
            (
                name,
                if id.is_some() {
                    code!(each)
                } else {
                    code!(one)
                },
            )
        });
        let (names, methods): (Vec<_>, Vec<_>) = globals.chain(processes).unzip();
        // Naming each type where it is declared makes one error of a type that isn't a value.
        let check = |Variable { ty, .. }: &Variable| quote_spanned!(start(ty)=> let _ = <#ty as __rt::Repr>::RANKS;);
        let checks: TokenStream = self.spec.globals.iter().map(check).collect();
        let (splice, inline) = (self.splice(), inline_if_optimised());
        code!(
            #inline
            fn changed(old: &State, state: &State, origin: __rt::Origin, written: u64) -> u64 {
                let mut changed = 0;
                #changed
                changed
            }

            #inline
            fn undo(old: &State, state: &mut State, origin: __rt::Origin, written: u64) { #undo }

            #[inline]
            fn store(state: &State, storer: &mut __rt::Storer<'_>) { #checks #(storer.#methods(&state.#names);)* }

            #inline
            fn splice(state: &State, origin: __rt::Origin, changed: u64, splicer: &mut __rt::Splicer<'_>) { #checks #splice }

            #[inline]
            fn load(state: &mut State, copy: &mut State, loader: &mut __rt::Loader<'_>) {
                #checks #(loader.#methods(&mut state.#names, &mut copy.#names);)*
            }
        )
    }

    fn splice(self) -> TokenStream {
        let globals = self
            .spec
            .globals
            .iter()
            .enumerate()
            .map(|(slot, variable)| {
                let (name, ty, mask) =
                    (&variable.name, &variable.ty, write_mask(Var::Global(slot)));
                code!(if changed & #mask != 0 { splicer.global::<#ty>(#slot, &state.#name); })
            });
        let own = self.for_own_process(code!(changed), |process| {
            let (declared, part) = (
                &self.spec.processes[process],
                self.spec.globals.len() + process,
            );
            let name = &declared.name;
            match declared.id {
                Some(_) => code!(splicer.instance(#part, at, __rt::instance(&state.#name, at));),
                None => code!(splicer.instance(#part, 0, &state.#name);),
            }
        });
        code!(#(#globals)* #own)
    }

    /// If `mask` has a variable of the process that takes the step from `origin`, runs the code for
    /// that process, with its instance as `at`.
    fn for_own_process(
        self,
        mask: TokenStream,
        code: impl Fn(usize) -> TokenStream,
    ) -> TokenStream {
        let arms = (0..self.spec.processes.len()).filter_map(|process| {
            let kinds = self.graph.kinds(|step| step.process == Some(process));
            let (first, last) = (kinds.start as u32, kinds.end.checked_sub(1)? as u32);
            let code = code(process);
            Some(code!(#first..=#last => { #code }))
        });
        code!(if #mask >> 32 != 0 {
            let at = origin.instance as usize;
            match origin.kind { #(#arms)* _ => {} }
        })
    }

    /// A `statement` for each variable that a step from `origin` can write, given its mask, its
    /// places in `state` and `old`, and its type.
    fn for_each_written(
        self,
        mutably: bool,
        statement: impl Fn(u64, TokenStream, TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let variable = |var: Var| {
            let (name, ty) = (self.names.name(var), self.names.ty(var));
            statement(
                write_mask(var),
                code!(state.#name),
                code!(old.#name),
                code!(#ty),
            )
        };
        let globals = (0..self.spec.globals.len()).map(Var::Global).map(variable);
        let own = self.for_own_process(code!(written), |process| {
            let declared = &self.spec.processes[process];
            let name = &declared.name;
            let own = match (&declared.id, mutably) {
                (None, false) => code!((&old.#name, &state.#name)),
                (None, true) => code!((&old.#name, &mut state.#name)),
                (Some(_), false) => code!((__rt::instance(&old.#name, at), __rt::instance(&state.#name, at))),
                (Some(_), true) => code!((__rt::instance(&old.#name, at), __rt::instance_mut(&mut state.#name, at))),
            };
            let [pc, frame] = ["Pc", "CallFrame"].map(|suffix| self.names.generated(process, suffix));
            let control = |field, ty| statement(write_mask(Var::Process(process)), code!(state.#field), code!(old.#field), ty);
            let stack = (!self.graph.called[process].is_empty()).then(|| control(code!(__stack), code!(__rt::Stack<#pc, #frame>)));
            let pc = declared.body.as_ref().map(|_| control(code!(pc), code!(#pc)));
            let variables = (0..declared.variables.len()).map(|index| variable(Var::Own(process, index)));
            code!(let (old, state) = #own; #pc #stack #(#variables)*)
        });
        code!(#(#globals)* #own)
    }
}
