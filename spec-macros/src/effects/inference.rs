//! Works out the effects of each node from those of its parts, and closes them over calls.

use syn::Expr;

use super::Effects;
use crate::ast::Spec;
use crate::lower::tree::{Call, Callee, Mutation, Node, Statement};
use crate::lower::{Program, Tree};
use crate::resolve::Var;

/// The variables and functions that each `fn` and `macro` uses, directly or not.
pub(super) fn of_functions(spec: &Spec, program: &Program) -> Vec<Effects> {
    let mut summaries = vec![Effects::default(); spec.functions.len()];
    let direct = of_nodes(spec, &program.tree, &summaries);
    for (summary, body) in summaries.iter_mut().zip(&program.functions) {
        summary.add_uses(&direct[body.index()]);
    }
    loop {
        let before = summaries.clone();
        for (summary, function) in summaries.iter_mut().zip(&spec.functions) {
            for callee in summary.calls.clone() {
                summary.add_uses(&before[callee]);
            }
            // Code that reads its own process needs its id, to find its own writes there.
            if let Some(process) = function.process.filter(|it| spec.has_instances(*it))
                && summary.reads.contains(&Var::Process(process))
            {
                summary.reads.insert(Var::Me(process));
            }
        }
        if summaries == before {
            return summaries;
        }
    }
}

/// The effects of every node, given what each function uses. One pass is enough, since a node
/// comes after all that it depends on.
pub(super) fn of_nodes(spec: &Spec, tree: &Tree, functions: &[Effects]) -> Vec<Effects> {
    let mut all: Vec<Effects> = Vec::with_capacity(tree.nodes().len());
    for node in tree.nodes() {
        let mut effects = Effects {
            is_impure: is_impure(spec, node, &all),
            may_leave: may_leave(node),
            uses_old: matches!(node, Node::Old(_)),
            asks_enabled: matches!(
                node,
                Node::Enabled {
                    is_in_step: true,
                    ..
                }
            ),
            uses_taken: matches!(node, Node::Taken(_)),
            ..Effects::default()
        };
        match node {
            Node::Read(place) => effects.reads.extend([place.var]),
            Node::Target(place) | Node::Mutate { place, .. } => {
                effects.reads.insert(place.var);
                effects.writes.insert(place.var);
            }
            _ => {}
        }
        if let Some(used) = node.function_use() {
            effects.calls.insert(used.function);
            effects.add_uses(&functions[used.function]);
        }
        for part in node.parts() {
            effects.add(&all[part.index()]);
        }
        all.push(effects);
    }
    all
}

/// Whether a node is impure in itself, given the effects of the `earlier` nodes.
fn is_impure(spec: &Spec, node: &Node, earlier: &[Effects]) -> bool {
    match node {
        Node::Local(local) => match local.mutation {
            Mutation::Never => false,
            Mutation::Possible => true,
            Mutation::Like(value) => earlier[value.index()].is_impure,
        },
        Node::Statements(statements) | Node::Scope(statements) => statements.iter().any(|it| {
            matches!(
                it,
                Statement::Await(_) | Statement::AwaitFalse(_) | Statement::With(_)
            )
        }),
        Node::Call(Call {
            callee: Callee::Spec(used) | Callee::Action(used),
            ..
        }) => spec.functions[used.function].is_macro,
        Node::Macro(call) => call.is_opaque,
        Node::Target(_)
        | Node::LocalTarget(_)
        | Node::Mutate { .. }
        | Node::Either(_)
        | Node::Jump(_) => true,
        _ => false,
    }
}

/// Whether a node may leave the code round it, in itself. A Rust macro may expand to any jump.
fn may_leave(node: &Node) -> bool {
    match node {
        Node::Rust(template) => matches!(
            template.syntax(),
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) | Expr::Try(_)
        ),
        Node::Macro(call) => !call.builds_collection(),
        _ => false,
    }
}
