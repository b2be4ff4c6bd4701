//! `Spec`, `State`, `Step` and each process's types.

use proc_macro2::TokenStream;
use syn::{Attribute, Generics, Ident, Type};

use super::Emitter;
use super::relatives::share;
use super::rust_items::{hash, standard_derives};
use crate::ast::{Attributes, Constant, Parameter, Variable};
use crate::lower::{Code, Step};
use crate::resolve::{Var, type_name};

/// The user's doc comments, or else this one.
fn docs(written: &[Attribute], otherwise: &str) -> TokenStream {
    if written.is_empty() {
        code!(#[doc = #otherwise])
    } else {
        code!(#(#written)*)
    }
}

/// A field with the span of its declaration, so that a derive's error about its type points there.
fn field(attributes: &Attributes, name: &Ident, ty: &Type) -> TokenStream {
    let Attributes { docs, lints, .. } = attributes;
    quote::quote_spanned!(name.span()=> #(#docs)* #(#lints)* pub #name: #ty,)
}

fn variable_field(variable: &Variable) -> TokenStream {
    field(&variable.attributes, &variable.name, &variable.ty)
}

/// A type with all that a state value needs.
fn value_type(name: &Ident, declaration: &TokenStream) -> TokenStream {
    let derives = standard_derives();
    let hash = hash(name, &Generics::default());
    code!(#derives #[derive(::spec_runtime::Value)] #declaration #hash)
}

/// As [`value_type`], with an order that tells any two different values apart. `PartialEq` is still
/// derived, since only that lets a constant of the type be a pattern.
fn exactly_ordered_type(name: &Ident, declaration: &TokenStream) -> TokenStream {
    let hash = hash(name, &Generics::default());
    let order = crate::derive::order(declaration).unwrap_or_else(syn::Error::into_compile_error);
    code!(
        #[derive(::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq)]
        #[derive(::spec_runtime::Value)]
        #declaration #hash #order
    )
}

impl<'a> Emitter<'a> {
    pub(super) fn types(self) -> TokenStream {
        let processes = (0..self.spec.processes.len()).map(|process| self.process_types(process));
        [self.constant_types(), self.state_type(), self.step_type()]
            .into_iter()
            .chain(processes)
            .collect()
    }

    fn constant_types(self) -> TokenStream {
        let field = |constant: &Constant| field(&constant.attributes, &constant.name, &constant.ty);
        let all = self.spec.constants.iter().map(field);
        let parameters = self
            .spec
            .constants
            .iter()
            .filter(|constant| !constant.derived)
            .map(field);
        let derives = standard_derives();
        code!(
            /// The spec's constants. `Default` gives the values that it declares.
            #derives
            #[derive(::spec_runtime::Value)]
            pub struct Spec { #(#parameters)* }

            #[doc(hidden)]
            #derives
            #[derive(::spec_runtime::Value)]
            pub struct __Env { #(#all)* }
        )
    }

    fn state_type(self) -> TokenStream {
        let globals = self.spec.globals.iter().map(variable_field);
        let processes = self
            .spec
            .processes
            .iter()
            .enumerate()
            .map(|(index, process)| {
                let docs = &process.attributes.docs;
                let name = &process.name;
                let ty = self.names.ty(Var::Process(index));
                code!(#(#docs)* pub #name: #ty,)
            });
        let declaration = code!(
            /// The values of the spec's variables.
            pub struct State { #(#globals)* #(#processes)* }
        );
        exactly_ordered_type(&type_name(&["State"], self.spec.name.span()), &declaration)
    }

    /// The id of the instance that takes a step, then the step's arguments.
    pub(super) fn step_fields(self, step: &Step) -> Vec<&'a Parameter> {
        let id = step
            .process
            .and_then(|process| self.spec.processes[process].id.as_ref());
        let arguments = match step.code {
            Code::Action(action) => self.spec.actions[action].parameters.as_slice(),
            Code::Label { .. } => &[],
        };
        // An argument that repeats a name is reported where it is bound.
        let mut fields: Vec<&Parameter> = Vec::new();
        for parameter in id.into_iter().chain(arguments) {
            if fields.iter().all(|earlier| earlier.name != parameter.name) {
                fields.push(parameter);
            }
        }
        fields
    }

    fn step_type(self) -> TokenStream {
        let variants = self.graph.steps.iter().map(|step| {
            let otherwise = match step.code {
                Code::Label { .. } => format!("The step from the label `'{}`.", step.label.name),
                Code::Action(_) => format!("The action `{}`.", step.label.name),
            };
            let docs = docs(&step.attributes.docs, &otherwise);
            let variant = &step.variant;
            let fields = self.step_fields(step);
            let declared = fields
                .iter()
                .map(|Parameter { name, ty, .. }| code!(#name: #ty));
            let fields = (!fields.is_empty()).then(|| code!({ #(#declared),* }));
            code!(#docs #variant #fields,)
        });
        let declaration = code!(
            /// A label or action, with the id of the process that takes it and its arguments.
            pub enum Step { #(#variants)* }
        );
        exactly_ordered_type(&type_name(&["Step"], self.spec.name.span()), &declaration)
    }

    pub(super) fn labels(self, process: usize) -> impl Iterator<Item = &'a Step> {
        let own = self
            .graph
            .steps
            .iter()
            .filter(move |step| step.process == Some(process));
        own.filter(|step| matches!(step.code, Code::Label { .. }))
    }

    fn process_types(self, process: usize) -> TokenStream {
        let declared = &self.spec.processes[process];
        let [variables, pc, frame] =
            ["Vars", "Pc", "CallFrame"].map(|suffix| self.names.generated(process, suffix));
        if let Some(base) = self.base_of_process(process) {
            let pc = declared.body.as_ref().map(|_| &pc);
            let frame = self.graph.has_stack(process).then_some(&frame);
            let names = [Some(&variables), pc, frame].into_iter().flatten();
            return names.map(|name| share(base, name)).collect();
        }
        let mut control = TokenStream::new();
        let mut types = TokenStream::new();
        if declared.body.is_some() {
            let labels = self.labels(process).map(
                |Step {
                     label, attributes, ..
                 }| {
                    let docs = docs(
                        &attributes.docs,
                        &format!("At the label `'{}`.", label.name),
                    );
                    let variant = type_name(&[&label.name], label.span);
                    code!(#docs #variant,)
                },
            );
            let doc = format!("The label that the process `{}` is at.", declared.name);
            control.extend(code!(#[doc = #doc] pub pc: #pc,));
            types.extend(value_type(
                &pc,
                &code!(at declared.name.span() =>
                    #[doc = #doc]
                    #[derive(::core::marker::Copy)]
                    pub enum #pc { #(#labels)* #[doc = "It has ended."] Done }
                ),
            ));
        }
        if self.graph.has_stack(process) {
            let frames = self.graph.called[process].iter().map(|procedure| {
                let procedure = &self.spec.procedures[*procedure];
                let variant = type_name(&[&procedure.name.to_string()], procedure.name.span());
                let (names, types): (Vec<_>, Vec<_>) = procedure.frame().unzip();
                let otherwise = format!("A call of `{}`.", procedure.name);
                let docs = docs(&procedure.attributes.docs, &otherwise);
                code!(#docs #variant { #(#names: #types),* },)
            });
            control.extend(code!(#[doc(hidden)] pub __stack: __rt::Stack<#pc, #frame>,));
            types.extend(value_type(
                &frame,
                &code!(
                    /// The arguments and variables of one call of a procedure.
                    pub enum #frame { #(#frames)* }
                ),
            ));
            types.extend(code!(impl #variables {
                /// The calls under way, innermost last: the label that each returns to, and its frame.
                #[must_use]
                #[allow(dead_code)]
                pub fn calls(&self) -> &::spec_runtime::Seq<(#pc, #frame)> { &self.__stack }
            }));
        }
        let doc = format!("The variables of the process `{}`.", declared.name);
        let fields = declared.variables.iter().map(variable_field);
        types.extend(value_type(
            &variables,
            &code!(#[doc = #doc] pub struct #variables { #control #(#fields)* }),
        ));
        types
    }
}
