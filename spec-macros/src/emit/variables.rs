//! The constants that describe the state's variables to the tracer, and the watches on them.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;

use super::Emitter;
use super::code::variable_constant;
use crate::ast::Variable;
use crate::effects::StateVariable;
use crate::resolve::Var;

impl Emitter<'_> {
    pub(super) fn variable_constants(self) -> TokenStream {
        let mut constants = TokenStream::new();
        let mut declare = |variable, ty: &dyn ToTokens, value: TokenStream| {
            let name = variable_constant(variable);
            constants.extend(code!(
                #[allow(dead_code, clippy::type_complexity)]
                const #name: __rt::Variable<#ty> = __rt::Variable::#value;
            ));
        };
        for (index, global) in self.spec.globals.iter().enumerate() {
            declare(
                StateVariable::Global(index),
                &global.ty,
                code!(part(#index)),
            );
        }
        for (process, declared) in self.spec.processes.iter().enumerate() {
            let part = self.spec.globals.len() + process;
            let has_instances = self.spec.has_instances(process);
            let member = |name: &str| code!(member(#part, #name, #has_instances));
            let ty = self.names.ty(Var::Process(process));
            declare(StateVariable::Process(process), &ty, code!(part(#part)));
            for (index, own) in declared.variables.iter().enumerate() {
                let value = member(&own.name.unraw().to_string());
                declare(StateVariable::Own(process, index), &own.ty, value);
            }
            // Neither of these is reached by a key, so their types don't matter.
            if declared.body.is_some() {
                declare(StateVariable::Pc(process), &code!(()), member("pc"));
            }
            if self.graph.has_stack(process) {
                declare(StateVariable::Stack(process), &code!(()), member("__stack"));
            }
        }
        constants
    }

    pub(super) fn graft(self) -> TokenStream {
        // With the type named, one that isn't a value gets no second error here.
        let globals = self.spec.globals.iter();
        let globals = globals.map(|Variable { name, ty, .. }| (name, code!(#ty)));
        let processes = self.spec.processes.iter().map(|it| (&it.name, code!(_)));
        let arms = (globals.chain(processes).enumerate()).map(|(index, (name, ty))| {
            code!(#index => <#ty as __rt::Repr>::graft_from(&mut state.#name, &from.#name, keys),)
        });
        code!(
            #[inline]
            fn graft(state: &mut State, from: &State, part: usize, keys: __rt::Keys<'_>) -> bool {
                match part { #(#arms)* _ => false }
            }
        )
    }

    pub(super) fn watch(self) -> TokenStream {
        let watch = |variable, ty: &dyn ToTokens, field: TokenStream| {
            let constant = variable_constant(variable);
            code!(<#ty as __rt::Repr>::watch_reads(&mut state.#field, #constant.watch());)
        };
        let mut body = TokenStream::new();
        for (index, Variable { name, ty, .. }) in self.spec.globals.iter().enumerate() {
            body.extend(watch(StateVariable::Global(index), ty, code!(#name)));
        }
        for (process, declared) in self.spec.processes.iter().enumerate() {
            let owner = &declared.name;
            if self.spec.has_instances(process) {
                let constant = variable_constant(StateVariable::Process(process));
                body.extend(
                    code!(__rt::Repr::watch_reads(&mut state.#owner, #constant.watch_instances());),
                );
                continue;
            }
            for (index, Variable { name, ty, .. }) in declared.variables.iter().enumerate() {
                body.extend(watch(
                    StateVariable::Own(process, index),
                    ty,
                    code!(#owner.#name),
                ));
            }
            let pc = declared
                .body
                .is_some()
                .then_some(StateVariable::Pc(process));
            let stack = self
                .graph
                .has_stack(process)
                .then_some(StateVariable::Stack(process));
            for constant in pc.into_iter().chain(stack).map(variable_constant) {
                body.extend(code!(#constant.note(__rt::AccessKind::Read);));
            }
        }
        code!(#[inline] fn watch_variables(state: &mut State) { #body })
    }
}
