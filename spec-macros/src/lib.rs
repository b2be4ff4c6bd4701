//! The compiler behind `spec!`. Use it through the `spec-runtime` crate, which documents it.
//!
//! A spec goes through four stages, each in its own module: `parse`, `resolve` (names), `lower`
//! (labelled code to a graph of steps) and `emit`, which calls `translate` on each piece of the
//! user's code. Every stage notes a mistake and carries on, so one compile reports them all.

#[macro_use]
mod tokens;

mod ast;
mod derive;
mod digest;
mod emit;
mod errors;
mod lower;
mod marker;
mod parse;
mod resolve;
#[cfg(test)]
mod tests;
mod translate;

use proc_macro::TokenStream;

use errors::Errors;
use translate::Quantifier;

fn compile(input: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    let errors = Errors::default();
    let module = read(input, &errors).map(|spec| {
        let names = resolve::names(&spec);
        let graph = lower::graph(&spec, &errors);
        emit::module(&names, &graph, &errors)
    });
    // The errors go first, since their copies within the module aren't in the order of the source.
    let mut output = errors.into_tokens();
    output.extend(module);
    output
}

/// A spec whose declarations are fit to generate types from.
fn read(input: proc_macro2::TokenStream, errors: &Errors) -> Option<ast::Spec> {
    let mut spec = parse::spec(input.clone(), errors)?;
    let reserved = resolve::check_clashes(&spec, errors);
    if !reserved.is_empty() {
        spec = parse::spec(resolve::vacate(input, &reserved), &Errors::default())?;
    }
    resolve::separate_repeats(&mut spec);
    resolve::check_lengths(&mut spec, errors);
    Some(spec)
}

/// Compiles a spec to a module with a typed state machine.
#[proc_macro]
pub fn spec(input: TokenStream) -> TokenStream {
    compile(input.into()).into()
}

/// Declares an opaque id type whose values are interchangeable: `symmetric!(pub Server);`.
#[proc_macro]
pub fn symmetric(input: TokenStream) -> TokenStream {
    derive::symmetric(&syn::parse_macro_input!(input)).into()
}

/// Whether a condition holds for every choice: `forall!(a in xs, b in 0..n => a != b)`.
#[proc_macro]
pub fn forall(input: TokenStream) -> TokenStream {
    translate::standalone_quantifier(Quantifier::All, input.into()).into()
}

/// Whether a condition holds for some choice: `exists!(Some(x) in slots => x > 0)`.
#[proc_macro]
pub fn exists(input: TokenStream) -> TokenStream {
    translate::standalone_quantifier(Quantifier::Any, input.into()).into()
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
