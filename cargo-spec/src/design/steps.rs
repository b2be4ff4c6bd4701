//! `Next`, as named actions with arguments.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::tree::{Expr, Local, Model, Op, Span, Strength};

#[derive(Clone)]
pub struct Step {
    pub name: String,
    pub doc: Option<Rc<str>>,
    /// Where it is defined.
    pub span: Span,
    /// Each argument, with its choices.
    pub parameters: Vec<(Local, Expr)>,
    pub body: Expr,
    pub fairness: Strength,
    /// The arguments for each of whose values it is fair.
    pub each: Vec<Local>,
    /// If there are any, the step is a choice among these, and its body is unused.
    pub calls: Vec<Call>,
}

/// A call of another step.
#[derive(Clone)]
pub struct Call {
    pub step: usize,
    /// The arguments that the caller doesn't have yet, with their choices.
    pub choices: Vec<(Local, Expr)>,
    pub arguments: Vec<Local>,
}

/// The disjuncts of an action, through its quantifiers and the definitions that only list others.
pub(super) fn split(model: &mut Model, action: &Expr) -> Vec<Step> {
    let mut steps = Vec::new();
    add(model, action, "step", &[], &mut steps);
    steps
}

fn add(
    model: &mut Model,
    action: &Expr,
    name: &str,
    parameters: &[(Local, Expr)],
    steps: &mut Vec<Step>,
) {
    let first = steps.len();
    match action.op {
        Op::Or => action
            .args
            .iter()
            .for_each(|it| add(model, it, name, parameters, steps)),
        Op::Exists(local) => add(
            model,
            &action.args[1],
            name,
            &[parameters, &[(local, action.args[0].clone())]].concat(),
            steps,
        ),
        Op::Call(operator)
            if model.can_inline(action)
                && action.args.iter().all(|it| it.args.is_empty())
                && lists_actions(model, &model[operator].body) =>
        {
            let (body, name) = (model.inlined(action), model[operator].name.clone());
            add(model, &body.recommented(None), &name, parameters, steps);
        }
        _ => steps.push(step(model, &action.recommented(None), name, parameters)),
    }
    if let (Some(step), Some(comment)) = (steps.get_mut(first), &action.comment) {
        step.doc = Some(
            step.doc
                .as_ref()
                .map_or(comment.clone(), |own| format!("{comment}\n{own}").into()),
        );
    }
}

fn lists_actions(model: &Model, body: &Expr) -> bool {
    match body.op {
        Op::Or => body.args.iter().any(|it| is_call(model, it)),
        Op::Exists(_) => lists_actions(model, &body.args[1]),
        Op::Call(it) => {
            model[it].effects.is_action()
                && !model[it].is_recursive
                && lists_actions(model, &model[it].body)
        }
        _ => false,
    }
}

fn is_call(model: &Model, action: &Expr) -> bool {
    match action.op {
        Op::Or | Op::And => {
            action.args.iter().any(|it| is_call(model, it))
                && (action.op == Op::Or || action.args.len() == 2)
        }
        Op::Exists(_) => is_call(model, &action.args[1]),
        Op::Call(it) => model[it].effects.is_action(),
        _ => false,
    }
}

fn step(model: &Model, action: &Expr, outer_name: &str, bound: &[(Local, Expr)]) -> Step {
    let called = action
        .operands(&Op::And)
        .into_iter()
        .find_map(|it| match it.op {
            Op::Call(operator) if model[operator].effects.is_action() => Some(&model[operator]),
            _ => None,
        });
    let (mut parameters, mut body) = (Vec::<(Local, Expr)>::new(), action.clone());
    for (local, set) in bound.iter().rev() {
        if body.mentions(*local) || parameters.iter().any(|(_, later)| later.mentions(*local)) {
            parameters.insert(0, (*local, set.clone()));
        } else if !bound
            .iter()
            .any(|(other, own)| own == set && action.mentions(*other))
        {
            // The argument doesn't matter, but there is no step unless it has a choice.
            body = set
                .to(Op::Equal, &set.span.leaf(Op::Set))
                .under(Op::Not)
                .to(Op::And, &body);
        }
    }
    Step {
        name: called.map_or(outer_name, |it| &it.name).to_owned(),
        span: called.map_or(action.span, |it| it.span),
        doc: called.and_then(|it| it.doc.clone()),
        parameters,
        body,
        fairness: Strength::Unfair,
        each: Vec::new(),
        calls: Vec::new(),
    }
}

/// An operator that only one step uses becomes that step's body. Any other is to be a macro.
pub(super) fn inline_unshared(model: &mut Model, steps: &mut [Step]) {
    let mut calls = BTreeMap::new();
    let mut pending = Vec::from_iter(steps.iter().map(|it| it.body.clone()));
    while let Some(code) = pending.pop() {
        code.each(&mut |it| {
            if let Op::Call(operator) = it.op {
                let count = calls.entry(operator).or_insert(0);
                *count += 1;
                pending.extend((*count == 1).then(|| model[operator].body.clone()));
            }
        });
    }
    for step in steps {
        let is_own = |model: &Model, it: &Expr| {
            matches!(it.op, Op::Call(operator) if calls[&operator] == 1 && model[operator].name == step.name)
                && model.can_inline(it)
        };
        let items = step.body.operands(&Op::And).into_iter();
        let items = Vec::from_iter(items.map(|it| {
            if is_own(model, &it) {
                model.inlined(&it)
            } else {
                it
            }
        }));
        step.body = step.body.span.junction(Op::And, items);
    }
}
