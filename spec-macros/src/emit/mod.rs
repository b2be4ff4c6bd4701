//! The last stage, which writes the generated module: its types, the user's code as functions, and
//! the `Model` impl.

mod code;
mod functions;
mod info;
mod initial;
mod properties;
mod relatives;
mod rust_items;
mod slots;
mod steps;
mod successors;
mod types;
mod variables;

use std::cell::Cell;

use proc_macro2::{Span, TokenStream};
use syn::Ident;
use syn::ext::IdentExt;

use crate::effects::Analysis;
use crate::lower::{Graph, Program};
use crate::resolve::{Names, declared_rust_names};
use code::Writer;
pub use code::standalone_quantifier;
pub use relatives::Relatives;

/// What a spec sees of the prelude. It is imported by name, since a second glob could make a name
/// ambiguous.
const PRELUDE: [&str; 11] = [
    "Map", "Set", "Seq", "Bag", "map", "set", "seq", "bag", "forall", "exists", "implies",
];

#[derive(Clone, Copy)]
struct Emitter<'a> {
    names: &'a Names<'a>,
    spec: &'a crate::ast::Spec,
    program: &'a Program,
    graph: &'a Graph,
    analysis: &'a Analysis,
    writer: Writer<'a>,
    relatives: &'a Relatives,
    has_errors: bool,
}

pub fn module(
    names: &Names<'_>,
    program: &Program,
    analysis: &Analysis,
    relatives: &Relatives,
    has_errors: bool,
) -> TokenStream {
    let spec = names.spec;
    // The runtime keeps the first branch numbers for steps. Starting from the digest makes it
    // unlikely that two specs in one run share the others.
    let next_branch = Cell::new(512 + (spec.digest % 2048) as usize);
    let emitter = Emitter {
        names,
        spec,
        program,
        graph: &program.graph,
        analysis,
        writer: Writer::new(names, &program.tree, analysis, &next_branch),
        relatives,
        has_errors,
    };
    let items = [
        emitter.relatives(),
        emitter.rust_items(),
        emitter.types(),
        emitter.variable_constants(),
        emitter.functions(),
        emitter.step_functions(),
    ];
    let model = [
        emitter.info(),
        emitter.signatures(),
        emitter.constants(),
        emitter.initial_state(),
        emitter.successors(),
        emitter.slots(),
        emitter.stored_variables(),
        emitter.watch(),
        emitter.graft(),
        emitter.properties(),
        emitter.watches(),
    ];
    let unused = emitter.unused_variables();
    let strict_globs = emitter.strict_globs();
    let declared = declared_rust_names(spec);
    let prelude = PRELUDE
        .into_iter()
        .filter(|name| declared.iter().all(|own| own != name));
    let prelude = prelude.map(|name| Ident::new(name, Span::call_site()));
    // With code left out for its mistakes, warnings about what remains would mislead.
    let allow_unused = has_errors.then(|| code!(#![allow(unused)]));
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
            #allow_unused
            #strict_globs
            #[allow(unused_imports)]
            use ::spec_runtime::{__private::{self as __rt, methods::*}, #(#prelude),*};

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

impl Emitter<'_> {
    /// Has the compiler give its usual warnings for variables and procedures that nothing names.
    fn unused_variables(self) -> TokenStream {
        let spec = self.spec;
        let mentioned = &self.analysis.mentioned;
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
