//! The values of the constants, and the initial states.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

use super::Emitter;
use super::code::{Writer, binding_of};
use crate::ast::{Constant, Variable};
use crate::lower::{Assumption, InitialValue};
use crate::resolve::{Var, type_name};
use crate::tokens::line;

/// A `let` that gives a variable its first value.
pub(super) fn initialise(
    writer: Writer<'_>,
    binding: &Ident,
    variable: &Variable,
    value: &InitialValue,
) -> TokenStream {
    let value = match value {
        InitialValue::Value(value) => writer.expr(*value).into_token_stream(),
        InitialValue::Choice(choice) => writer.choose(choice),
    };
    let ty = &variable.ty;
    let lints = &variable.attributes.lints;
    code!(#(#lints)* let #binding: #ty = #value;)
}

impl Emitter<'_> {
    fn binding(self, var: Var) -> Ident {
        binding_of(self.names, var, self.names.name(var).span())
    }

    /// `name: binding,` for each of these.
    fn fields(self, vars: impl Iterator<Item = Var>) -> TokenStream {
        let field = |var| {
            let name = self.names.name(var);
            let binding = self.binding(var);
            code!(#name: #binding,)
        };
        vars.map(field).collect()
    }

    fn constant(self, index: usize) -> TokenStream {
        let Constant { attributes, ty, .. } = &self.spec.constants[index];
        let binding = self.binding(Var::Constant(index));
        let value = self.writer.expr(self.program.constants[index]);
        let lints = &attributes.lints;
        code!(#(#lints)* let #binding: #ty = #value;)
    }

    /// The parts of the `Model` impl that are about constants.
    pub(super) fn constants(self) -> TokenStream {
        let constants = &self.spec.constants;
        let count = constants.iter().filter(|it| !it.derived).count();
        let parameters = self.fields((0..count).map(Var::Constant));
        let all = self.fields((0..constants.len()).map(Var::Constant));
        let defaults = (0..count).map(|index| self.constant(index));
        // Each assumption is checked as soon as it can be, since a later `let` may rely on it.
        let mut stages = vec![code!(let Spec { #parameters } = spec.copy_of_variable();)];
        stages.extend((count..constants.len()).map(|index| self.constant(index)));
        for Assumption { site, condition } in &self.program.assumptions {
            let stage = match self.analysis[*condition].reads.last() {
                Some(Var::Constant(last)) => (last + 1).saturating_sub(count),
                Some(_) => stages.len() - 1,
                None => 0,
            };
            let span = self.program.tree.span(*condition);
            let site = self.writer.site(site, &[*condition]);
            let condition = self.writer.expr(*condition);
            stages[stage]
                .extend(code!(at span => if (#condition) {} else { return __rt::Err(#site); }));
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
        let globals = spec.globals.iter().zip(&self.program.globals).enumerate();
        let globals = globals.map(|(index, (variable, value))| {
            initialise(
                self.writer,
                &self.binding(Var::Global(index)),
                variable,
                value,
            )
        });
        let processes = (0..spec.processes.len()).map(|process| self.initial_process(process));
        let mut stages = Vec::from_iter(
            [TokenStream::new()]
                .into_iter()
                .chain(globals)
                .chain(processes),
        );
        // Each `initially` is tested as soon as it can be, so that later choices aren't tried in
        // vain. They keep their order, since one may guard the next against a panic.
        let mut stage = 0;
        for (named, Assumption { site, condition }) in
            spec.initially.iter().zip(&self.program.initially)
        {
            stage = stage.max(match self.analysis[*condition].reads.last() {
                Some(Var::Global(index)) => 1 + index,
                Some(Var::Process(index)) => 1 + spec.globals.len() + index,
                _ => 0,
            });
            let span = self.program.tree.span(*condition);
            let site = self.writer.site(site, &[*condition]);
            let condition = self.writer.expr(*condition);
            let lints = &named.attributes.lints;
            stages[stage].extend(code!(at span =>
                #(#lints)* { if (#condition) {} else { return __rt::Err(path.block(#site)); } }
            ));
        }
        let parts = (0..spec.globals.len())
            .map(Var::Global)
            .chain((0..spec.processes.len()).map(Var::Process));
        let parts = self.fields(parts);
        code!(fn initial(env: &__Env, path: &__rt::Path<'_>) -> __rt::Flow<State> {
            let __Env { #constants } = env.copy_of_variable();
            #(#stages)*
            __rt::Ok(State { #parts })
        })
    }

    /// A `let` for each of these variables. `var` says which variable has each index.
    fn initialise_all(
        self,
        variables: &[Variable],
        values: &[InitialValue],
        var: impl Fn(usize) -> Var,
    ) -> TokenStream {
        let each = variables.iter().zip(values).enumerate();
        each.map(|(index, (variable, value))| {
            initialise(self.writer, &self.binding(var(index)), variable, value)
        })
        .collect()
    }

    fn initial_process(self, process: usize) -> TokenStream {
        let declared = &self.spec.processes[process];
        let lowered = &self.program.processes[process];
        let own = |index| Var::Own(process, index);
        let variables = self.initialise_all(&declared.variables, &lowered.variables, own);
        let mut fields = self.fields((0..declared.variables.len()).map(own));
        if declared.body.is_some() {
            let pc = self.names.generated(process, "Pc");
            let first = self.labels(process).next();
            let first = first.map(|step| type_name(&[&step.label.name], step.label.span));
            fields.extend(first.map_or(code!(pc: #pc::Done,), |first| code!(pc: #pc::#first,)));
        }
        if self.graph.has_stack(process) {
            fields.extend(code!(__stack: __rt::Stack::new(),));
        }
        let binding = self.binding(Var::Process(process));
        let ty = self.names.generated(process, "Vars");
        let instance = code!({ #variables #ty { #fields } });
        let Some((id, ids)) = declared.id.as_ref().zip(lowered.ids) else {
            return code!(let #binding = #instance;);
        };
        let id_type = &id.ty;
        let line = line(id.name.span());
        let span = self.program.tree.span(ids.value);
        let source = self.writer.source(ids);
        let ids = code!(at span => __rt::ids::<#id_type>(#line, #source.choices()));
        code!(
            let mut #binding = ::spec_runtime::Map::<#id_type, #ty>::new();
            for me in &#ids {
                let __instance = #instance;
                #binding.insert(me.copy_of_variable(), __instance);
            }
        )
    }
}
