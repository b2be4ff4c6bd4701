//! TLC applies a function that has a definition without building all of it, so such a function may
//! be recursive, infinite, or undefined where it is never applied. Applying it becomes a call.

use crate::tree::{Expr, Model, Op, Operator};

pub(super) fn apply_lazily(model: &mut Model) {
    for operator in (0..model.operators.len()).map(Operator) {
        let definition = model[operator].clone();
        let Op::Function(key) = definition.body.op else {
            continue;
        };
        let is_table = definition.parameters.is_empty()
            && definition.effects.is_constant()
            && !definition.is_function;
        if is_table && !model.is_infinite(&definition.body) {
            continue;
        }
        let span = definition.span;
        let parameters = [&definition.parameters[..], &[key]].concat();
        let args = Vec::from_iter(parameters.iter().map(|it| span.local(*it)));
        let [domain, body] = [0, 1].map(|index| definition.body.args[index].clone());
        let at = model.define(
            &format!("{}_at", definition.name),
            parameters,
            within(&span.local(key), &domain, &body),
        );
        (model[at].doc, model[at].span, model[at].instance) =
            (definition.doc, span, definition.instance);
        if definition.is_recursive {
            model[operator].body = definition
                .body
                .with([domain, span.node(Op::Call(at), args)]);
        }
        model[operator].pointwise = Some(at);
    }
    for operator in (0..model.operators.len()).map(Operator) {
        model[operator].body = with_calls(model, &model[operator].body);
    }
}

/// An instance's variable is left whole, since `ENABLED` may give it a value.
fn with_calls(model: &Model, expr: &Expr) -> Expr {
    let expr = expr.map(|it| with_calls(model, it));
    let is_variable = matches!(expr.args.first().map(|it| &it.op), Some(Op::Call(it)) if model[*it].mapping.is_some());
    as_call(model, &expr)
        .filter(|_| !is_variable)
        .unwrap_or(expr)
}

/// `f[key]` as a call, if `f` has a definition.
pub fn as_call(model: &Model, application: &Expr) -> Option<Expr> {
    let (Op::Apply, [function, key]) = (&application.op, &application.args[..]) else {
        return None;
    };
    let Op::Call(operator) = function.op else {
        return None;
    };
    match (model[operator].pointwise, &model[operator].body) {
        (Some(at), _) => Some(
            application
                .span
                .node(Op::Call(at), function.args.iter().chain([key]).cloned())
                .commented(application.comment.clone()),
        ),
        (_, alias) if model[operator].mapping.is_some() && function.args.is_empty() => {
            as_call(model, &application.with([alias.clone(), key.clone()]))
        }
        _ => None,
    }
}

/// `[x \in S |-> e][key]`.
pub(super) fn applied(function: &Expr, key: &Expr) -> Expr {
    let name = function.op.binders()[0];
    key.to(
        Op::Let(name),
        &within(&key.span.local(name), &function.args[0], &function.args[1]),
    )
}

fn within(key: &Expr, domain: &Expr, value: &Expr) -> Expr {
    key.to(Op::In, domain)
        .to(Op::Assert("outside the function's domain".into()), value)
}
