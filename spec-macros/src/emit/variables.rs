//! What describes the state's variables to the runtime, and lets it reach or watch each.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Ident;
use syn::ext::IdentExt;

use super::Emitter;
use super::code::{environment_mask, variable_constant, write_mask};
use crate::ast::Variable;
use crate::effects::StateVariable;
use crate::resolve::Var;

/// An entry of the runtime's `SpecInfo::variables`.
struct Described {
    variable: StateVariable,
    part: usize,
    /// The process that it lies within.
    process: Option<usize>,
    field: Ident,
    ty: TokenStream,
    mask: u64,
}

impl Emitter<'_> {
    fn described_variables(self) -> Vec<Described> {
        let names = self.names;
        let describe = |variable, var, part, process| Described {
            variable,
            part,
            process,
            field: names.name(var).clone(),
            ty: names.ty(var).into_token_stream(),
            mask: write_mask(var),
        };
        let global = |index| {
            describe(
                StateVariable::Global(index),
                Var::Global(index),
                index,
                None,
            )
        };
        let mut all = Vec::from_iter((0..self.spec.globals.len()).map(global));
        for (process, declared) in self.spec.processes.iter().enumerate() {
            let part = self.spec.globals.len() + process;
            let whole = |variable, within| describe(variable, Var::Process(process), part, within);
            all.push(Described {
                mask: environment_mask(process),
                ..whole(StateVariable::Process(process), None)
            });
            all.extend((0..declared.variables.len()).map(|index| {
                let own = StateVariable::Own(process, index);
                describe(own, Var::Own(process, index), part, Some(process))
            }));
            let control = |variable, field, ty| Described {
                field: Ident::new(field, Span::call_site()),
                ty,
                ..whole(variable, Some(process))
            };
            let [pc, frame] = ["Pc", "CallFrame"].map(|suffix| names.generated(process, suffix));
            if declared.body.is_some() {
                all.push(control(StateVariable::Pc(process), "pc", code!(#pc)));
            }
            if self.graph.has_stack(process) {
                let ty = code!(__rt::Stack<#pc, #frame>);
                all.push(control(StateVariable::Stack(process), "__stack", ty));
            }
        }
        all
    }

    pub(super) fn variable_constants(self) -> TokenStream {
        let declare = |(index, described): (usize, Described)| {
            let Described { part, ty, .. } = &described;
            let name = variable_constant(described.variable);
            let value = match described.process {
                None => code!(part(#index, #part)),
                Some(process) => {
                    let field = described.field.unraw().to_string();
                    let has_instances = self.spec.has_instances(process);
                    code!(member(#index, #part, #field, #has_instances))
                }
            };
            code!(
                #[allow(dead_code, clippy::type_complexity)]
                const #name: __rt::Variable<#ty> = __rt::Variable::#value;
            )
        };
        let all = self.described_variables().into_iter();
        all.enumerate().map(declare).collect()
    }

    /// The value of `SpecInfo::variables`.
    pub(super) fn variable_infos(self) -> TokenStream {
        let infos = self.described_variables().into_iter().map(|it| {
            let (part, is_member, mask) = (it.part, it.process.is_some(), it.mask);
            code!(__rt::VariableInfo { part: #part, is_member: #is_member, mask: #mask })
        });
        code!(&[#(#infos),*])
    }

    /// The parts of the `Model` impl that reach a variable by its index.
    pub(super) fn stored_variables(self) -> TokenStream {
        let all = self.described_variables();
        let arms = |borrow: TokenStream, stored: TokenStream, instance: TokenStream| {
            let arm = |(index, it): (usize, &Described)| {
                let Described { field, ty, .. } = it;
                let owner = it.process.map(|process| {
                    let name = &self.spec.processes[process].name;
                    match self.spec.has_instances(process) {
                        true => code!(__rt::#instance(#borrow state.#name, at)),
                        false => code!(state.#name),
                    }
                });
                let owner = owner.unwrap_or(code!(state));
                code!(#index => <#ty as __rt::Repr>::#stored(#borrow #owner.#field),)
            };
            TokenStream::from_iter(all.iter().enumerate().map(arm))
        };
        let shared = arms(code!(&), code!(as_stored), code!(instance));
        let unique = arms(code!(&mut), code!(as_stored_mut), code!(instance_mut));
        code!(
            #[inline]
            fn stored_variable(state: &State, variable: usize, at: usize) -> &dyn __rt::Stored {
                match variable { #shared _ => ::core::unreachable!() }
            }

            #[inline]
            fn stored_variable_mut(state: &mut State, variable: usize, at: usize) -> &mut dyn __rt::Stored {
                match variable { #unique _ => ::core::unreachable!() }
            }
        )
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
                body.extend(code!(<__rt::Traced as __rt::Tracer>::note(&#constant.name, __rt::AccessKind::Read, __rt::None);));
            }
        }
        code!(#[inline] fn watch_variables(state: &mut State) { #body })
    }
}
