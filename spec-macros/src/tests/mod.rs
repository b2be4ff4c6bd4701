//! Tests of the expansion as tokens. What the compiler makes of it is tested in `ui-tests`.

mod damage;
mod editing;
mod growth;

use proc_macro2::TokenStream;

/// The expansion of a module with these items.
fn expand(items: &str) -> TokenStream {
    let module = format!("mod example {{\n{items}\n}}").parse().unwrap();
    crate::compile(&crate::extend::Handover::new(module))
}

fn has_errors(expansion: &TokenStream) -> bool {
    let mut words = crate::tokens::words(expansion.clone()).into_iter();
    words.any(|word| word == "compile_error")
}
