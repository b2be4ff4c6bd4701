//! The values of the constants, and the initial states.

use proc_macro2::TokenStream;
use syn::Ident;

use super::Emitter;
use crate::ast::{Constant, Initial, Variable};
use crate::resolve::{Scope, Var, type_name};
use crate::tokens::{head, text, whole};
use crate::translate::{Kind, Storage, Translator, binding_of};

/// A `let` that gives a variable its first value.
pub(super) fn initialise(
    translator: &mut Translator<'_>,
    binding: &Ident,
    variable: &Variable,
) -> TokenStream {
    let Variable {
        attributes,
        name,
        ty,
        initial,
    } = variable;
    let value = match initial {
        Initial::Value(value) => quote::ToTokens::into_token_stream(translator.value(value)),
        Initial::Choices(choices) => translator.choose(name, choices, name.span()).0,
    };
    let lints = &attributes.lints;
    code!(#(#lints)* let #binding: #ty = #value;)
}

impl Emitter<'_> {
    fn binding(self, var: Var) -> Ident {
        binding_of(self.names, var, self.names.name(var).span())
    }

    /// `name: binding,` for each of these.
    fn fields(self, vars: impl Iterator<Item = Var>) -> TokenStream {
        let field = |var| {
            let (name, binding) = (self.names.name(var), self.binding(var));
            code!(#name: #binding,)
        };
        vars.map(field).collect()
    }

    fn constant(self, index: usize) -> TokenStream {
        let Constant {
            attributes,
            ty,
            value,
            ..
        } = &self.spec.constants[index];
        let is_earlier = |var| matches!(var, Var::Constant(other) if other < index);
        let mut translator = self
            .translator(Kind::Reading("a constant"), Storage::Bindings)
            .limited_to(&is_earlier);
        let (binding, value, lints) = (
            self.binding(Var::Constant(index)),
            translator.value(value),
            &attributes.lints,
        );
        code!(#(#lints)* let #binding: #ty = #value;)
    }

    /// The parts of the `Model` impl that are about constants.
    pub(super) fn constants(self) -> TokenStream {
        let constants = &self.spec.constants;
        let count = constants
            .iter()
            .filter(|constant| !constant.derived)
            .count();
        let parameters = self.fields((0..count).map(Var::Constant));
        let all = self.fields((0..constants.len()).map(Var::Constant));
        let defaults = (0..count).map(|index| self.constant(index));
        // Each assumption is checked as soon as it can be, since a later `let` may rely on it.
        let mut stages: Vec<_> = (count..constants.len())
            .map(|index| self.constant(index))
            .collect();
        stages.insert(
            0,
            code!(let Spec { #parameters } = spec.copy_of_variable();),
        );
        for assumption in &self.spec.assumptions {
            let is_constant = |var| matches!(var, Var::Constant(_));
            let mut translator = self
                .translator(Kind::Reading("an `assume`"), Storage::Bindings)
                .limited_to(&is_constant);
            let (condition, site) =
                translator.with_site(&text(assumption), head(assumption), |t| {
                    t.condition(assumption)
                });
            let stage = match translator.uses.reads.last() {
                Some(Var::Constant(last)) => (last + 1).saturating_sub(count),
                _ => 0,
            };
            stages[stage].extend(
                code!(at whole(assumption) => if (#condition) {} else { return __rt::Err(#site); }),
            );
        }
        let setters = constants[..count].iter().enumerate().map(|(index, Constant { name, .. })| {
            code!(#index => (&mut __rt::Setting(&mut spec.#name)).set_from(json),)
        });
        code!(
            fn defaults() -> Self {
                #(#defaults)*
                Spec { #parameters }
            }

            fn prepare(spec: &Self) -> __rt::Result<__Env, &'static __rt::Site> {
                #(#stages)*
                __rt::Ok(__Env { #all })
            }

            #[inline]
            fn set(spec: &mut Self, constant: usize, json: &__rt::Json) -> __rt::Result<(), __rt::String> {
                match constant { #(#setters)* _ => ::core::unreachable!() }
            }
        )
    }

    pub(super) fn initial_state(self) -> TokenStream {
        let spec = self.spec;
        let constants = self.fields((0..spec.constants.len()).map(Var::Constant));
        let globals = spec.globals.iter().enumerate().map(|(index, variable)| {
            let is_earlier = |var| var < Var::Global(index);
            let mut translator = self
                .translator(Kind::INITIAL_VALUE, Storage::Bindings)
                .limited_to(&is_earlier);
            initialise(&mut translator, &self.binding(Var::Global(index)), variable)
        });
        let processes = (0..spec.processes.len()).map(|process| self.initial_process(process));
        let parts = (0..spec.globals.len())
            .map(Var::Global)
            .chain((0..spec.processes.len()).map(Var::Process));
        let parts = self.fields(parts);
        code!(fn initial(env: &__Env, path: &__rt::Path<'_>) -> __rt::Flow<State> {
            let __Env { #constants } = env.copy_of_variable();
            #(#globals)*
            #(#processes)*
            __rt::Ok(State { #parts })
        })
    }

    fn initial_process(self, process: usize) -> TokenStream {
        let declared = &self.spec.processes[process];
        let variables = declared
            .variables
            .iter()
            .enumerate()
            .map(|(index, variable)| {
                let is_earlier = |var| match var {
                    Var::Process(other) => other < process,
                    Var::Own(_, other) => other < index,
                    _ => true,
                };
                let translator = self
                    .translator(Kind::INITIAL_VALUE, Storage::Bindings)
                    .limited_to(&is_earlier);
                let binding = self.binding(Var::Own(process, index));
                initialise(
                    &mut translator.seeing(Scope::of(Some(process))),
                    &binding,
                    variable,
                )
            });
        let mut fields =
            self.fields((0..declared.variables.len()).map(|index| Var::Own(process, index)));
        if declared.body.is_some() {
            let pc = self.names.generated(process, "Pc");
            let first = self
                .labels(process)
                .next()
                .map(|step| type_name(&[&step.label.name], step.label.span));
            fields.extend(first.map_or(code!(pc: #pc::Done,), |first| code!(pc: #pc::#first,)));
        }
        if !self.graph.called[process].is_empty() {
            fields.extend(code!(__stack: __rt::Stack::new(),));
        }
        let (binding, ty) = (
            self.binding(Var::Process(process)),
            self.names.generated(process, "Vars"),
        );
        let instance = code!({ #(#variables)* #ty { #fields } });
        let Some(id) = &declared.id else {
            return code!(let #binding = #instance;);
        };
        let is_constant = |var| matches!(var, Var::Constant(_));
        let kind = Kind::Reading("a process's ids");
        let ids = self
            .translator(kind, Storage::Bindings)
            .limited_to(&is_constant)
            .source(&id.choices);
        let (id_type, line) = (&id.ty, crate::tokens::line(id.name.span()));
        let ids = code!(at whole(&id.choices) => __rt::ids::<#id_type>(#line, #ids.choices()));
        code!(
            let mut #binding = ::spec_runtime::Map::<#id_type, #ty>::new();
            for me in &#ids {
                let __instance = #instance;
                #binding.insert(me.copy_of_variable(), __instance);
            }
        )
    }
}
