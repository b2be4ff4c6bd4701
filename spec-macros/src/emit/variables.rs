//! The constants that describe the state's variables to the tracer.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;

use super::Emitter;
use super::code::variable_constant;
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
}
