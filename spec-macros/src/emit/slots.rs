//! Comparing, restoring and encoding a state one variable at a time.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::resolve::Var;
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
            .map(|variable| (&variable.name, false));
        let parts: Vec<_> = globals
            .chain(
                self.spec
                    .processes
                    .iter()
                    .map(|p| (&p.name, p.id.is_some())),
            )
            .collect();
        let names: Vec<_> = parts.iter().map(|(name, _)| name).collect();
        let methods: Vec<_> = parts
            .iter()
            .map(|(_, each)| if *each { code!(each) } else { code!(one) })
            .collect();
        let slots = parts.iter().enumerate().map(|(part, (name, each))| {
            let slot = if *each {
                code!(__rt::instance(&state.#name, instance))
            } else {
                code!(&state.#name)
            };
            code!(#part => __rt::Repr::encode(#slot, out),)
        });
        code!(
            #[inline]
            fn changed(old: &State, state: &State, origin: __rt::Origin, written: u64) -> u64 {
                let mut changed = 0;
                #changed
                changed
            }

            #[inline]
            fn undo(old: &State, state: &mut State, origin: __rt::Origin, written: u64) { #undo }

            #[inline]
            fn store(state: &State, storer: &mut __rt::Storer<'_>) { #(storer.#methods(&state.#names);)* }

            #[inline]
            fn store_slot(state: &State, part: usize, instance: usize, out: &mut __rt::Vec<u8>) {
                match part { #(#slots)* _ => {} }
            }

            #[inline]
            fn load(state: &mut State, loader: &mut __rt::Loader<'_>) { #(loader.#methods(&mut state.#names);)* }
        )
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
        let processes = self.spec.processes.iter().enumerate().filter_map(|(process, declared)| {
            let kinds = self.graph.kinds(|step| step.process == Some(process));
            let (first, last) = (kinds.start as u32, kinds.end.checked_sub(1)? as u32);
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
            Some(code!(#first..=#last => { let (old, state) = #own; #pc #stack #(#variables)* }))
        });
        code!(
            #(#globals)*
            if written >> 32 != 0 {
                let at = origin.instance as usize;
                match origin.kind { #(#processes)* _ => {} }
            }
        )
    }
}
