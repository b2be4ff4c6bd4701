//! The generated module: its types, the user's code as functions, and the `Model` impl.

mod functions;
mod info;
mod initial;
mod properties;
mod rust_items;
mod slots;
mod steps;
mod successors;
mod types;

use proc_macro2::{Span, TokenStream};
use syn::Ident;
use syn::ext::IdentExt;

use crate::errors::Errors;
use crate::lower::Graph;
use crate::resolve::{Names, declared_rust_names};
use crate::translate::{Kind, Storage, Translator};
pub use steps::own_variables;

/// What a spec sees of the prelude. It is imported by name, since a second glob could make a name
/// ambiguous.
const PRELUDE: [&str; 11] = [
    "Map", "Set", "Seq", "Bag", "map", "set", "seq", "bag", "forall", "exists", "implies",
];

#[derive(Clone, Copy)]
struct Emitter<'a> {
    names: &'a Names<'a>,
    spec: &'a crate::ast::Spec,
    graph: &'a Graph,
    errors: &'a Errors,
}

pub fn module(names: &Names<'_>, graph: &Graph, errors: &Errors) -> TokenStream {
    let spec = names.spec;
    let emitter = Emitter {
        names,
        spec,
        graph,
        errors,
    };
    let items = [
        emitter.rust_items(),
        emitter.types(),
        emitter.functions(),
        emitter.step_functions(),
    ];
    let (tests, constraints_on_steps) = emitter.property_tests();
    let model = [
        emitter.info(&constraints_on_steps),
        emitter.constants(),
        emitter.initial_state(),
        emitter.successors(),
        emitter.slots(),
        tests,
    ];
    let unused = emitter.unused_variables();
    let declared = declared_rust_names(spec);
    let prelude = PRELUDE
        .into_iter()
        .filter(|name| declared.iter().all(|own| own != name));
    let prelude = prelude.map(|name| Ident::new(name, Span::call_site()));
    // With code left out for its mistakes, warnings about what remains would mislead.
    let hush = (errors.count() > 0).then(|| code!(#![allow(unused)]));
    let crate::ast::Spec {
        attributes,
        visibility,
        name,
        ..
    } = spec;
    code!(
        #(#attributes)*
        #[allow(missing_docs, private_interfaces, unreachable_pub, unused_braces, unused_parens)]
        #[allow(clippy::diverging_sub_expression)]
        #visibility mod #name {
            #hush
            #[allow(unused_imports)]
            use ::spec_runtime::{__private::{self as __rt, methods::*}, #(#prelude),*};
            #[allow(unused_imports)]
            use super::*;

            #(#items)*
            #unused

            impl ::core::default::Default for Spec {
                fn default() -> Self { <Self as ::spec_runtime::Model>::defaults() }
            }

            impl ::spec_runtime::Model for Spec {
                type State = State;
                type Step = Step;
                type Env = __Env;
                #(#model)*
            }
        }
    )
}

impl<'a> Emitter<'a> {
    fn translator(self, kind: Kind, storage: Storage) -> Translator<'a> {
        Translator::new(self.names, self.errors, kind, storage).within(self.graph)
    }

    /// Has the compiler give its usual warnings for variables and procedures that nothing names.
    fn unused_variables(self) -> TokenStream {
        let spec = self.spec;
        let mentioned = self.names.mentioned.borrow();
        let variables = spec
            .globals
            .iter()
            .chain(spec.processes.iter().flat_map(|p| &p.variables));
        let unused =
            variables.filter(|variable| !mentioned.contains(&variable.name.unraw().to_string()));
        let variables = unused.map(
            |crate::ast::Variable {
                 attributes, name, ..
             }| {
                let lints = &attributes.lints;
                code!(const _: () = { #(#lints)* let #name = 0; };)
            },
        );
        let procedures = (0..spec.procedures.len())
            .filter(|index| !self.graph.is_called(*index))
            .map(|index| {
                let crate::ast::Procedure {
                    attributes, name, ..
                } = &spec.procedures[index];
                let lints = &attributes.lints;
                quote::quote_spanned!(name.span()=> const _: () = { #(#lints)* fn #name() {} };)
            });
        variables.chain(procedures).collect()
    }
}

/// Forces inlining, except in the builds that are waited for after each edit.
fn inline_if_optimised() -> TokenStream {
    code!(#[cfg_attr(debug_assertions, inline)] #[cfg_attr(not(debug_assertions), inline(always))])
}
