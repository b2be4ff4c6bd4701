//! The enums, structs and `impl`s that a spec declares.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Generics, Ident, ImplItem, Item, Stmt, Token, Type, Visibility, parse_quote};

use super::Emitter;
use super::relatives::shared;
use crate::resolve::types::is_standard;

const DERIVED: [&str; 11] = [
    "Clone",
    "Debug",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
    "Hash",
    "Value",
    "Serialize",
    "Deserialize",
    "Copy",
];

/// The standard derives of a state value.
pub(super) fn standard_derives() -> TokenStream {
    code!(#[derive(
        ::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq,
        ::core::cmp::PartialOrd, ::core::cmp::Ord
    )])
}

/// `Hash` by way of the encoding, so that the fields needn't implement it.
pub(super) fn hash(name: &Ident, generics: &Generics) -> TokenStream {
    let mut generics = generics.clone();
    generics
        .make_where_clause()
        .predicates
        .push(parse_quote!(for<'__any> Self: __rt::Repr));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    code!(
        #[automatically_derived]
        impl #parameters ::core::hash::Hash for #name #arguments #bounds {
            fn hash<__H: ::core::hash::Hasher>(&self, hasher: &mut __H) { __rt::hash(self, hasher) }
        }
    )
}

impl Emitter<'_> {
    pub(super) fn rust_items(self) -> TokenStream {
        let ids = self.spec.ids.iter().map(|id| {
            shared(&id.attributes, Some(&id.name)).unwrap_or_else(|| crate::derive::symmetric(id))
        });
        let items =
            self.program
                .rust_items
                .iter()
                .map(|lowered| match self.writer.declaration(lowered) {
                    Stmt::Item(item) => self.rust_item(item),
                    other => other.into_token_stream(),
                });
        ids.chain(items).collect()
    }

    /// Makes an item public, and gives a type all that a state value needs.
    fn rust_item(self, mut item: Item) -> TokenStream {
        let inherited = match &item {
            Item::Enum(it) => shared(&it.attrs, Some(&it.ident)),
            Item::Struct(it) => shared(&it.attrs, Some(&it.ident)),
            Item::Type(it) => shared(&it.attrs, Some(&it.ident)),
            Item::Impl(it) => shared(&it.attrs, None),
            _ => None,
        };
        if let Some(import) = inherited {
            return import;
        }
        let public = || Visibility::Public(Default::default());
        let mut is_fieldless_enum = false;
        let (attributes, hash) = match &mut item {
            Item::Enum(item) => {
                item.vis = public();
                is_fieldless_enum = item.variants.iter().all(|it| it.fields.is_empty());
                (&mut item.attrs, hash(&item.ident, &item.generics))
            }
            Item::Struct(item) => {
                item.vis = public();
                (item.fields.iter_mut()).for_each(|field| field.vis = public());
                (&mut item.attrs, hash(&item.ident, &item.generics))
            }
            Item::Type(alias) => {
                alias.vis = public();
                return item.into_token_stream();
            }
            Item::Impl(block) => {
                for member in block.items.iter_mut().filter(|_| block.trait_.is_none()) {
                    match member {
                        ImplItem::Fn(method) => method.vis = public(),
                        ImplItem::Const(constant) => constant.vis = public(),
                        _ => {}
                    }
                }
                return code!(#[allow(clippy::must_use_candidate, clippy::return_self_not_must_use)] #item);
            }
            _ => return item.into_token_stream(),
        };
        let copy = (drop_repeated_derives(attributes) || is_fieldless_enum)
            .then(|| code!(#[derive(::core::marker::Copy)]));
        let conditions: Vec<_> = attributes
            .iter()
            .filter(|a| a.path().is_ident("cfg"))
            .cloned()
            .collect();
        let derives = standard_derives();
        let serde = self.serde(&item);
        code!(#derives #copy #[derive(__rt::RankedValue)] #serde #item #(#conditions)* #hash)
    }

    /// Serde's derives, which apply only if the types from elsewhere within this one have them too.
    fn serde(self, item: &Item) -> TokenStream {
        let mut foreign = Foreign {
            emitter: self,
            seen: BTreeSet::new(),
            types: BTreeMap::new(),
        };
        foreign.visit_item(item);
        let serde = "::spec_runtime::__private::serde";
        let bounds = |bound: &str| -> String {
            foreign
                .types
                .values()
                .map(|ty| format!("for<'__any> {ty}: {serde}::{bound},"))
                .collect()
        };
        let serialize = bounds("Serialize");
        let deserialize = bounds("Deserialize<'de>");
        // Serde gives what it parses from a string that string's span, so it must not be hygienic.
        quote::quote!(
            #[derive(__rt::serde::Serialize, __rt::serde::Deserialize)]
            #[serde(crate = #serde, bound(serialize = #serialize, deserialize = #deserialize))]
        )
    }
}

/// Removes the derives that we add, and says whether `Copy` was among them.
fn drop_repeated_derives(attributes: &mut [Attribute]) -> bool {
    let mut is_copy = false;
    for attribute in attributes
        .iter_mut()
        .filter(|attribute| attribute.path().is_ident("derive"))
    {
        let Ok(paths) =
            attribute.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)
        else {
            continue;
        };
        let is = |path: &syn::Path, name: &str| {
            path.segments.last().is_some_and(|last| last.ident == name)
        };
        is_copy |= paths.iter().any(|path| is(path, "Copy"));
        let kept = paths
            .iter()
            .filter(|path| !DERIVED.iter().any(|name| is(path, name)));
        *attribute = parse_quote!(#[derive(#(#kept),*)]);
    }
    is_copy
}

/// Collects the types within a declaration that aren't the spec's own or well known. A bound on a
/// spec's own type would be a cycle if it is recursive.
struct Foreign<'a> {
    emitter: Emitter<'a>,
    seen: BTreeSet<String>,
    types: BTreeMap<String, TokenStream>,
}

impl<'ast> Visit<'ast> for Foreign<'ast> {
    fn visit_type(&mut self, ty: &'ast Type) {
        let Type::Path(path) = ty else {
            return visit::visit_type(self, ty);
        };
        let Some(name) = path.path.segments.last().map(|last| &last.ident) else {
            return;
        };
        let spec = self.emitter.spec;
        let declaration = spec.rust_items.iter().find_map(|item| match item {
            Item::Enum(own) => (own.ident == *name).then_some((item, &own.generics)),
            Item::Struct(own) => (own.ident == *name).then_some((item, &own.generics)),
            Item::Type(own) => (own.ident == *name).then_some((item, &own.generics)),
            _ => None,
        });
        if let Some((item, generics)) = declaration.filter(|_| path.path.segments.len() == 1) {
            if self.seen.insert(name.to_string()) {
                let outer = std::mem::take(&mut self.types);
                self.visit_item(item);
                let is_parameter = |ty: &TokenStream| {
                    generics
                        .type_params()
                        .any(|parameter| crate::tokens::mentions(ty.clone(), &parameter.ident))
                };
                self.types.retain(|_, ty| !is_parameter(ty));
                self.types.extend(outer);
            }
        } else if !is_standard(name) && name != "Self" {
            self.types
                .insert(ty.to_token_stream().to_string(), ty.to_token_stream());
            return;
        }
        visit::visit_type(self, ty);
    }
}
