//! The names that a spec's code uses, from which unused variables are told.

use std::collections::BTreeSet;

use syn::ext::IdentExt;
use syn::{Expr, Ident, Member};

use crate::lower::Tree;
use crate::lower::tree::{Node, Projection};
use crate::resolve::Names;

/// Every variable that is read or written, and every field that is read. A field counts because
/// `p[id].x`, or `own.x` in a closure, may be a process's variable `x`.
pub(super) fn names(names: &Names<'_>, tree: &Tree) -> BTreeSet<String> {
    let mut mentioned: Vec<&Ident> = Vec::new();
    for node in tree.nodes() {
        match node {
            Node::Read(place) => {
                mentioned.push(names.name(place.var));
                mentioned.extend(place.projections.iter().filter_map(|step| match step {
                    Projection::Field(_, Member::Named(name)) => Some(name),
                    _ => None,
                }));
            }
            Node::Target(place) | Node::Mutate { place, .. } => {
                mentioned.push(names.name(place.var));
            }
            Node::Misspelt { similar, .. } => mentioned.push(similar),
            Node::Rust(template) => {
                if let Expr::Field(field) = template.syntax()
                    && let Member::Named(name) = &field.member
                {
                    mentioned.push(name);
                }
            }
            _ => {}
        }
    }
    let names = mentioned.into_iter();
    names.map(|name| name.unraw().to_string()).collect()
}
