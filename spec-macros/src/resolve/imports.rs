//! A spec and those that it extends may each import the same thing, which Rust allows only once.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Item, UseTree};

use crate::ast::{Spec, bases_of, is_inherited_mark};

/// Splits each inherited `use` into single imports, and keeps those that are new.
pub fn drop_repeated_imports(spec: &mut Spec) {
    let is_own = |import: &syn::ItemUse| bases_of(&import.attrs).is_empty();
    let own = spec.rust_items.iter().flat_map(|item| match item {
        Item::Use(import) if is_own(import) => paths(import.leading_colon, &import.tree),
        _ => Vec::new(),
    });
    let mut seen = BTreeSet::from_iter(own.map(|path| path.to_string()));
    for item in std::mem::take(&mut spec.rust_items) {
        let import = match item {
            Item::Use(import) if !is_own(&import) => import,
            other => {
                spec.rust_items.push(other);
                continue;
            }
        };
        let attributes = Vec::from_iter(import.attrs.iter().filter(|it| !is_inherited_mark(it)));
        for path in paths(import.leading_colon, &import.tree) {
            if seen.insert(path.to_string()) {
                let single = syn::parse2(quote!(#(#attributes)* use #path;));
                spec.rust_items.extend(single);
            }
        }
    }
}

fn paths(prefix: impl ToTokens, tree: &UseTree) -> Vec<TokenStream> {
    match tree {
        UseTree::Path(syn::UsePath { ident, tree, .. }) => paths(quote!(#prefix #ident::), tree),
        UseTree::Group(group) => {
            let within = |tree| paths(prefix.to_token_stream(), tree);
            group.items.iter().flat_map(within).collect()
        }
        // `self` may stand only in braces.
        leaf => vec![quote!(#prefix { #leaf })],
    }
}
