//! Reports code that reads a constant or variable before it has a value.

use std::collections::BTreeMap;

use syn::Ident;

use super::Effects;
use crate::errors::{Errors, Reported};
use crate::lower::tree::Node;
use crate::lower::{Context, Id, Program, Restriction};
use crate::resolve::{Names, Var};

/// The nodes that are at fault, each with its mistake.
pub(super) fn check(
    names: &Names<'_>,
    program: &Program,
    functions: &[Effects],
    errors: &Errors,
) -> BTreeMap<Id, Reported> {
    let mut premature = BTreeMap::new();
    for restriction in &program.restrictions {
        let is_missing = |var: &Var| !restriction.available.includes(*var);
        for id in program.tree.within([restriction.code]) {
            let mistake = match (&program.tree[id], program.tree[id].function_use()) {
                (Node::Read(place), _) if is_missing(&place.var) => {
                    errors.at(place.span, message(names, place.var, None, restriction))
                }
                (_, Some(used)) => {
                    let mut reads = functions[used.function].reads.iter().copied();
                    let Some(var) = reads.find(is_missing) else {
                        continue;
                    };
                    let message = message(names, var, Some(&used.name), restriction);
                    errors.on(&used.name, message)
                }
                _ => continue,
            };
            premature.insert(id, mistake);
        }
    }
    premature
}

/// Says why `var` can't be read, by the restricted code itself or `through` a function.
fn message(
    names: &Names<'_>,
    var: Var,
    through: Option<&Ident>,
    restriction: &Restriction,
) -> String {
    let name = names.name(var);
    let subject = match through {
        Some(function) => format!("`{function}` reads `{name}`, which"),
        None => format!("`{name}`"),
    };
    match (var, restriction.context) {
        (Var::Constant(_), _) => format!(
            "{subject} has no value yet; every `const` gets one first, then every `let`, \
             each in the order of the source"
        ),
        (_, Context::InitialValue) => format!(
            "{subject} has no value yet; global variables get theirs first, then processes, \
             each in the order of the source"
        ),
        (_, context) => {
            format!("{subject} is part of the state, and {context} can read only constants")
        }
    }
}
