//! Reports what a step may not do through the code that it calls or asks about.

use std::collections::{BTreeMap, BTreeSet};

use super::Effects;
use crate::ast::Spec;
use crate::errors::{Errors, Reported};
use crate::lower::tree::{Call, Callee, Jump, Node};
use crate::lower::{Code, Id, Program, Step};
use crate::resolve::Var;

/// The nodes that are at fault, each with its mistake.
pub(super) fn check(
    spec: &Spec,
    program: &Program,
    functions: &[Effects],
    errors: &Errors,
) -> BTreeMap<Id, Reported> {
    let (tree, steps) = (&program.tree, &program.graph.steps);
    let mut faults = BTreeMap::new();
    let matters = |node: &Node| match node {
        Node::Enabled { is_in_step, .. } => *is_in_step,
        Node::Call(call) => matches!(call.callee, Callee::Action(_)),
        _ => false,
    };
    if !tree.nodes().iter().any(matters) {
        return faults;
    }
    let code = Vec::from_iter(steps.iter().map(|step| code_of(step, program)));
    let asked_by = |id: &Id| match &tree[*id] {
        Node::Enabled { steps, .. } => steps.kinds(),
        _ => 0..0,
    };
    let asks = Vec::from_iter(code.iter().map(|it| it.iter().flat_map(asked_by).collect()));
    for (kind, step) in steps.iter().enumerate() {
        for id in &code[kind] {
            if leads_to(asked_by(id).collect(), kind, &asks) {
                let message = format!(
                    "to answer this, `{}` would have to ask whether it is enabled itself; \
                     put the condition in a `fn`",
                    step.label.name
                );
                faults.insert(*id, errors.at(tree.span(*id), message));
            }
            if let (
                Some(_),
                Node::Call(Call {
                    callee: Callee::Action(used),
                    ..
                }),
            ) = (step.process, &tree[*id])
                && let Some(Var::Process(other)) = (functions[used.function].writes.iter())
                    .find(|var| matches!(var, Var::Process(_)))
            {
                let message = format!(
                    "`{}` may write the variables of `{}`, so only a top-level action can call it",
                    used.name, spec.processes[*other].name
                );
                faults.insert(*id, errors.on(&used.name, message));
            }
        }
    }
    faults
}

/// Every node that a step may run, also in the macros, actions and segments that it goes on to.
fn code_of(step: &Step, program: &Program) -> BTreeSet<Id> {
    let segment = |index: usize| {
        let Code::Label { procedure, .. } = step.code else {
            return None;
        };
        let mut routines = program.routines.iter();
        routines
            .find(|it| (it.caller, it.procedure) == (step.process, procedure))?
            .segments[index]
    };
    let mut pending = match step.code {
        Code::Action(action) => program.actions[action].roots(),
        Code::Label { segment: first, .. } => Vec::from_iter(segment(first)),
    };
    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            let node = &program.tree[id];
            pending.extend(node.parts());
            pending.extend(node.function_use().map(|it| program.functions[it.function]));
            if let Node::Jump(Jump::Join(next)) = node {
                pending.extend(segment(*next));
            }
        }
    }
    found
}

/// Whether asking about these kinds of step comes to ask about `wanted`.
fn leads_to(mut pending: Vec<usize>, wanted: usize, asks: &[BTreeSet<usize>]) -> bool {
    let mut seen = BTreeSet::new();
    while let Some(kind) = pending.pop() {
        if seen.insert(kind) {
            pending.extend(&asks[kind]);
        }
    }
    seen.contains(&wanted)
}
