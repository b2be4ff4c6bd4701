//! The compiler behind `spec!`. Use it through the `spec-runtime` crate, which documents it.
//!
//! A spec goes through five stages, each in its own module, and none imports a later one:
//!
//! 1. `parse` reads the tokens into an `ast`.
//! 2. `resolve` gives each name its meaning, and finds clashes.
//! 3. `lower` makes a graph of steps, and a typed tree of each piece of code.
//! 4. `effects` works out what each node of that tree may read and change.
//! 5. `emit` writes the types and the `Model` implementation.
//!
//! Before them, `extend` adds the tokens of any specs that it extends. The first four note each mistake and carry on, so one compile reports them all.

#[macro_use]
mod tokens;

mod ast;
mod derive;
mod digest;
mod effects;
mod emit;
mod errors;
mod extend;
mod lower;
mod marker;
mod parse;
mod patterns;
mod resolve;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

use ast::Quantifier;
use errors::Errors;
use extend::{Handover, Merged};

fn compile(handover: &Handover) -> proc_macro2::TokenStream {
    let errors = Errors::default();
    tokens::number_files(proc_macro2::Span::call_site(), std::iter::empty());
    let module = match extend::merged(handover, &errors) {
        Merged::Pending(request) => Some(request),
        Merged::Whole(input, inheritance) => read(input, &errors).map(|spec| {
            let names = resolve::Names::of(&spec);
            let program = lower::program(&names, &errors);
            let analysis = effects::analyse(&names, &program, &errors);
            let relatives = emit::Relatives {
                inheritance,
                export: extend::export(&spec.name, spec.digest, handover),
            };
            emit::module(&names, &program, &analysis, &relatives, errors.count() > 0)
        }),
    };
    // The errors go first, since their copies within the module aren't in the order of the source.
    let mut output = errors.into_tokens();
    output.extend(module);
    output
}

/// Parses a spec, and repairs its declarations so that types can be generated from them.
fn read(input: proc_macro2::TokenStream, errors: &Errors) -> Option<ast::Spec> {
    let mut spec = parse::spec(input.clone(), errors)?;
    resolve::drop_repeated_imports(&mut spec);
    let reserved = resolve::check_clashes(&spec, errors);
    if !reserved.is_empty() {
        spec = parse::spec(
            resolve::rename_reserved(input, &reserved),
            &Errors::default(),
        )?;
    }
    resolve::rename_duplicates(&mut spec);
    resolve::check_lengths(&mut spec, errors);
    resolve::add_called_actions(&mut spec);
    resolve::expand_crashes(&mut spec, errors);
    Some(spec)
}

/// Compiles a spec to a module with a typed state machine.
#[proc_macro]
pub fn spec(input: TokenStream) -> TokenStream {
    compile(&Handover::new(input.into())).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn extended(input: TokenStream) -> TokenStream {
    compile(&syn::parse_macro_input!(input)).into()
}

/// Declares an opaque id type whose values are interchangeable: `symmetric!(pub Server);`.
#[proc_macro]
pub fn symmetric(input: TokenStream) -> TokenStream {
    derive::symmetric(&syn::parse_macro_input!(input)).into()
}

/// Whether a condition holds for every choice: `forall!(a in xs, b in 0..n => a != b)`.
#[proc_macro]
pub fn forall(input: TokenStream) -> TokenStream {
    emit::standalone_quantifier(Quantifier::All, input.into()).into()
}

/// Whether a condition holds for some choice: `exists!(Some(x) in slots => x > 0)`.
#[proc_macro]
pub fn exists(input: TokenStream) -> TokenStream {
    emit::standalone_quantifier(Quantifier::Any, input.into()).into()
}

/// The first choice in TLC's order for which a condition holds: `choose!(x in xs => x > 0)`.
/// It panics if there is none.
#[proc_macro]
pub fn choose(input: TokenStream) -> TokenStream {
    emit::standalone_quantifier(Quantifier::First, input.into()).into()
}

/// Lets a type that is declared outside a spec be part of its state.
#[proc_macro_derive(Value)]
pub fn value(input: TokenStream) -> TokenStream {
    derive::value(&syn::parse_macro_input!(input), derive::Order::Unknown).into()
}

#[doc(hidden)]
#[proc_macro_derive(RankedValue)]
pub fn ranked_value(input: TokenStream) -> TokenStream {
    derive::value(&syn::parse_macro_input!(input), derive::Order::Derived).into()
}
