//! Renames what clashes, so that the compiler doesn't report each clash again in generated code.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Ident, Item};

use super::type_name;
use crate::ast::{Spec, Variable};
use crate::tokens::regroup;

/// Renames every use of the names that generated code needs for itself.
pub fn rename_reserved(tokens: TokenStream, names: &[Ident]) -> TokenStream {
    let rename = |token| match token {
        TokenTree::Ident(name) if names.contains(&name) => format_ident!("{name}_").into(),
        TokenTree::Group(group) => regroup(&group, rename_reserved(group.stream(), names)),
        other => other,
    };
    tokens.into_iter().map(rename).collect()
}

/// Renames each declaration that repeats an earlier one. All uses then refer to the earlier one.
pub fn rename_duplicates(spec: &mut Spec) {
    fn names(variables: &mut [Variable]) -> impl Iterator<Item = &mut Ident> {
        variables.iter_mut().map(|variable| &mut variable.name)
    }
    let plain = |name: &Ident| name.unraw();
    let types = spec.rust_items.iter_mut().filter_map(|item| match item {
        Item::Enum(item) => Some(&mut item.ident),
        Item::Struct(item) => Some(&mut item.ident),
        Item::Type(item) => Some(&mut item.ident),
        _ => None,
    });
    make_distinct(
        spec.ids.iter_mut().map(|id| &mut id.name).chain(types),
        plain,
    );
    make_distinct(spec.constants.iter_mut().map(|c| &mut c.name), plain);
    make_distinct(spec.processes.iter_mut().map(|p| &mut p.name), |name| {
        type_name(&[&name.to_string()], name.span())
    });
    let processes = spec.processes.iter_mut().map(|process| &mut process.name);
    make_distinct(names(&mut spec.globals).chain(processes), plain);
    for process in &mut spec.processes {
        make_distinct(names(&mut process.variables), plain);
    }
    for owner in (0..spec.processes.len()).map(Some).chain([None]) {
        let own = spec.functions.iter_mut().filter(|f| f.process == owner);
        make_distinct(own.map(|function| &mut function.signature.ident), plain);
    }
    for procedure in &mut spec.procedures {
        let parameters = procedure.parameters.iter_mut().map(|(name, _)| name);
        make_distinct(parameters.chain(names(&mut procedure.variables)), plain);
    }
}

fn make_distinct<'a>(names: impl Iterator<Item = &'a mut Ident>, key: impl Fn(&Ident) -> Ident) {
    let mut seen = BTreeSet::new();
    for name in names {
        while !seen.insert(key(name)) {
            *name = format_ident!("{}_again", name);
        }
    }
}
