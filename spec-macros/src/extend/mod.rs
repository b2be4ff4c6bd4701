//! `extends`: the tokens of other specs, merged into one module before it is parsed.
//!
//! A macro can't see another macro's input. So each spec leaves a `macro_rules!` that hands its
//! tokens to `extended!`, and a spec that extends others is expanded once through each of those.

mod handover;
mod items;
mod merge;
mod scopes;

use proc_macro2::{Span, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, Path};

use crate::errors::Errors;
pub use handover::{Handover, export};
use items::Module;
pub use scopes::{Scopes, SharedName};

/// What a spec has from those that it extends.
#[derive(Default)]
pub struct Inheritance {
    /// The path in each `extends`. An inherited item has an attribute that gives positions in this.
    pub bases: Vec<Path>,
    /// The name and the braces of each spec that it extends, directly or not.
    pub ancestors: Vec<(Ident, Span)>,
    pub scopes: Scopes,
}

pub enum Merged {
    /// The tokens of some extended spec are still missing. This call, if there is one, gets them.
    Pending(TokenStream),
    Whole(TokenStream, Inheritance),
}

/// The module with all that it inherits. One that extends nothing stays as it is.
pub fn merged(handover: &Handover, errors: &Errors) -> Merged {
    let own = Module::split(handover.own.clone());
    let Some(own) = own.filter(|own| own.extends().next().is_some()) else {
        return Merged::Whole(handover.own.clone(), Inheritance::default());
    };
    let path = |input: ParseStream| {
        let path = input.call(Path::parse_mod_style)?;
        input.parse::<syn::Token![;]>().map(|_| path)
    };
    let mut bases = Vec::new();
    for item in own.extends() {
        match path.parse2(item.after_keyword()) {
            Ok(path) => bases.push(path),
            Err(_) => {
                let message = "expected the path of one spec, as in `extends counter;`";
                errors.on(&item.keyword(), message);
                return Merged::Pending(TokenStream::new());
            }
        }
    }
    if let Some(next) = bases.get(handover.bases.len()) {
        return Merged::Pending(handover.request(next));
    }
    let (tokens, inheritance) = merge::merge(own, bases, handover, errors);
    Merged::Whole(tokens, inheritance)
}
