//! Which variables a walk over a process's instances looks at.
//!
//! `thread.values().all(|t| t.pc == Done)` names the whole process, and yet reads only each `pc`.

use std::collections::BTreeMap;

use syn::ext::IdentExt;
use syn::{Expr, Ident, Pat};

use super::accesses::{StateVariable, member};
use crate::ast::Spec;
use crate::lower::tree::{Node, Projection};
use crate::lower::{Id, Tree};
use crate::resolve::Var;

/// The iterator methods after which nothing can reach an instance except through their closure.
const ENDS: [&str; 7] = [
    "all",
    "any",
    "position",
    "map",
    "filter_map",
    "flat_map",
    "find_map",
];

/// For each `process.values()` whose syntax shows it, the only variables that are read through it.
pub(super) fn members_read(spec: &Spec, tree: &Tree) -> BTreeMap<Id, Vec<StateVariable>> {
    let walks = tree
        .nodes()
        .iter()
        .filter_map(|last| walk(spec, tree, last));
    walks.collect()
}

/// The `process.values()` of a walk that ends with this call, and the variables that it reads.
fn walk(spec: &Spec, tree: &Tree, last: &Node) -> Option<(Id, Vec<StateVariable>)> {
    let (mut receiver, mut closures) = match method_call(last)? {
        (name, [receiver]) if name == "count" => (*receiver, Vec::new()),
        (name, [receiver, closure]) if ENDS.contains(&name.as_str()) => (*receiver, vec![*closure]),
        _ => return None,
    };
    while let Some((name, [inner, closure])) = method_call(&tree[receiver])
        && name == "filter"
    {
        receiver = *inner;
        closures.push(*closure);
    }
    let Node::Read(place) = &tree[receiver] else {
        return None;
    };
    let (Var::Process(process), [Projection::Method { syntax, .. }]) =
        (place.var, place.projections.as_slice())
    else {
        return None;
    };
    if syntax.method != "values" || !spec.has_instances(process) {
        return None;
    }
    let fields = |closure| fields_of_parameter(spec, tree, process, closure);
    let members: Option<Vec<_>> = closures.into_iter().map(fields).collect();
    Some((receiver, members?.concat()))
}

/// A method's name, and then its receiver and arguments.
fn method_call(node: &Node) -> Option<(String, &[Id])> {
    let Node::Rust(template) = node else {
        return None;
    };
    let Expr::MethodCall(call) = template.syntax() else {
        return None;
    };
    let is_whole = template.parts().len() == 1 + call.args.len();
    is_whole.then(|| (call.method.to_string(), template.parts()))
}

/// The variables that a closure takes from its parameter, unless it does anything else with that.
fn fields_of_parameter(
    spec: &Spec,
    tree: &Tree,
    process: usize,
    closure: Id,
) -> Option<Vec<StateVariable>> {
    let Node::Closure { template, .. } = &tree[closure] else {
        return None;
    };
    let Expr::Closure(syntax) = template.syntax() else {
        return None;
    };
    let [Pat::Ident(parameter @ syn::PatIdent { subpat: None, .. })] =
        Vec::from_iter(&syntax.inputs)[..]
    else {
        return None;
    };
    let is_namesake = |name: &Ident| name.unraw() == parameter.ident.unraw();
    let is_it = |id: &Id| matches!(&tree[*id], Node::Local(it) if is_namesake(&it.name));
    let is_respelt =
        |it: &Expr| matches!(it, Expr::Path(it) if it.path.get_ident().is_some_and(is_namesake));
    let within = tree.within([closure]);
    let mut fields = Vec::new();
    for id in &within {
        match &tree[*id] {
            // To Rust, `r#name` is the parameter too.
            Node::Rust(template) if is_respelt(template.syntax()) => return None,
            Node::Rust(template) => {
                if let (Expr::Field(field), [base]) = (template.syntax(), template.parts())
                    && is_it(base)
                {
                    fields.push(member(spec, process, &field.member)?);
                }
            }
            Node::Misspelt { name, .. } if is_namesake(name) => return None,
            // Any other macro may name the parameter in a string, or in tokens of its own kind.
            Node::Macro(call) if call.is_opaque || !call.syntax.mac.path.is_ident("matches") => {
                return None;
            }
            _ => {}
        }
    }
    (fields.len() == within.iter().filter(|id| is_it(id)).count()).then_some(fields)
}
