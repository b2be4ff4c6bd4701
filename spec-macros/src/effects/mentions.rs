//! The names that a spec's code uses, from which unused variables and functions are told.

use std::collections::BTreeSet;

use syn::ext::IdentExt;
use syn::{Expr, Ident, Member};

use super::Effects;
use crate::lower::tree::{Node, Projection};
use crate::lower::{Program, Tree};
use crate::resolve::Names;

/// Every variable that is read or written, and every field that is. A field counts because
/// `p[id].x`, or `own.x` in a closure, may be a process's variable `x`.
pub(super) fn names(names: &Names<'_>, tree: &Tree) -> BTreeSet<String> {
    let mut mentioned: Vec<&Ident> = Vec::new();
    for node in tree.nodes() {
        match node {
            Node::Read(place) | Node::Target(place) | Node::Mutate { place, .. } => {
                mentioned.push(names.name(place.var));
                mentioned.extend(place.projections.iter().filter_map(|step| match step {
                    Projection::Field(_, Member::Named(name)) => Some(name),
                    _ => None,
                }));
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

/// The functions that code outside any function calls, directly or not.
pub(super) fn used_functions(program: &Program, functions: &[Effects]) -> BTreeSet<usize> {
    let bodies = program.tree.within(program.functions.iter().copied());
    let in_functions = BTreeSet::from_iter(bodies.into_iter().map(|id| id.index()));
    let nodes = program.tree.nodes().iter().enumerate();
    let outside = nodes.filter(|(index, _)| !in_functions.contains(index));
    let direct = outside.filter_map(|(_, node)| Some(node.function_use()?.function));
    let with_callees = |called: usize| functions[called].calls.iter().copied().chain([called]);
    direct.flat_map(with_callees).collect()
}
