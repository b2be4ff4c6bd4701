//! Comparing, restoring and encoding a state one variable at a time.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};

use super::code::{environment_mask, write_mask};
use super::{Emitter, inline_if_optimised};
use crate::ast::{Process, Variable};
use crate::resolve::Var;
use crate::tokens::start;

/// A variable that a step can write, as generated code spells it.
struct Writable {
    mask: u64,
    /// Its field in the bindings `old` and `state`.
    field: TokenStream,
    ty: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn slots(self) -> TokenStream {
        let changed = self.for_each_written(false, |Writable { mask, field, ty }| {
            code!(if written & #mask != 0 && <#ty as __rt::Repr>::differs(&state.#field, &old.#field) { changed |= #mask; })
        });
        let undo = self.for_each_written(true, |Writable { mask, field, ty }| {
            code!(if written & #mask != 0 { <#ty as __rt::Repr>::assign(&mut state.#field, &old.#field); })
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
        // Each type is named with its own span, so that a type that isn't a value gives only one error.
        let check = |Variable { ty, .. }: &Variable| quote_spanned!(start(ty)=> let _ = <#ty as __rt::Repr>::RANKS;);
        let checks: TokenStream = self.spec.globals.iter().map(check).collect();
        let splice = self.splice();
        let inline = inline_if_optimised();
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
                let Variable { name, ty, .. } = variable;
                let mask = write_mask(Var::Global(slot));
                code!(if changed & #mask != 0 { splicer.global::<#ty>(#slot, &state.#name); })
            });
        let own = self.for_own_process(code!(changed), |process| {
            let declared = &self.spec.processes[process];
            let part = self.spec.globals.len() + process;
            let name = &declared.name;
            match declared.id {
                Some(_) => code!(splicer.instance(#part, at, __rt::instance(&state.#name, at));),
                None => code!(splicer.instance(#part, 0, &state.#name);),
            }
        });
        let whole = self.for_environment(code!(changed), |process| {
            let part = self.spec.globals.len() + process;
            let Process { name, id, .. } = &self.spec.processes[process];
            let mask = environment_mask(process);
            match id {
                Some(_) => {
                    code!(if changed & #mask != 0 { splicer.instances(#part, &state.#name); })
                }
                None => {
                    code!(if changed & #mask != 0 { splicer.instance(#part, 0, &state.#name); })
                }
            }
        });
        code!(#(#globals)* #own #whole)
    }

    /// If a top-level action takes the step from `origin`, and `mask` has a process, runs the code
    /// for each process that some such action may write.
    fn for_environment(
        self,
        mask: TokenStream,
        code: impl Fn(usize) -> TokenStream,
    ) -> TokenStream {
        let roots = self
            .program
            .actions
            .iter()
            .flat_map(|action| action.roots());
        let writes = BTreeSet::from_iter(roots.flat_map(|id| &self.analysis[id].writes));
        let is_written = |process: &usize| writes.contains(&Var::Process(*process));
        let each = Vec::from_iter((0..self.spec.processes.len()).filter(is_written).map(code));
        let first = self.graph.kinds(|step| step.process.is_none()).start as u32;
        match each.is_empty() {
            true => TokenStream::new(),
            false => code!(if #mask >> 32 != 0 && (#first..).contains(&origin.kind) { #(#each)* }),
        }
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
            let first = kinds.start as u32;
            let last = kinds.end.checked_sub(1)? as u32;
            let code = code(process);
            Some(code!(#first..=#last => { #code }))
        });
        code!(if #mask >> 32 != 0 {
            let at = origin.instance as usize;
            match origin.kind { #(#arms)* _ => {} }
        })
    }

    /// A `statement` for each variable that a step from `origin` can write.
    fn for_each_written(
        self,
        mutably: bool,
        statement: impl Fn(Writable) -> TokenStream,
    ) -> TokenStream {
        let variable = |var: Var| {
            let name = self.names.name(var);
            statement(Writable {
                mask: write_mask(var),
                field: code!(#name),
                ty: self.names.ty(var).into_token_stream(),
            })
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
            let control = |field, ty| statement(Writable { mask: write_mask(Var::Process(process)), field, ty });
            let stack = self.graph.has_stack(process).then(|| control(code!(__stack), code!(__rt::Stack<#pc, #frame>)));
            let pc = declared.body.as_ref().map(|_| control(code!(pc), code!(#pc)));
            let variables = (0..declared.variables.len()).map(|index| variable(Var::Own(process, index)));
            code!(let (old, state) = #own; #pc #stack #(#variables)*)
        });
        let whole = self.for_environment(code!(written), |process| {
            let name = &self.spec.processes[process].name;
            statement(Writable {
                mask: environment_mask(process),
                field: code!(#name),
                ty: self.names.ty(Var::Process(process)).into_token_stream(),
            })
        });
        code!(#(#globals)* #own #whole)
    }
}
