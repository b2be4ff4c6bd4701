//! An operator that was defined within another gets the names that it uses as more parameters.

use crate::tree::{Algorithm, Expr, Local, Model, Op, Operator};

pub(super) fn lift(model: &mut Model, algorithms: &[Algorithm]) {
    let all = Vec::from_iter((0..model.operators.len()).map(Operator));
    let mut captured = vec![Vec::new(); all.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for &operator in all.iter().rev() {
            let mut free = passing(&model[operator].body, &captured).free_locals();
            free.retain(|it| !model[operator].parameters.contains(it));
            has_grown |= free.len() > captured[operator.0].len();
            captured[operator.0] = free;
        }
    }
    for operator in all {
        model[operator].body = passing(&model[operator].body, &captured);
        model[operator].parameters.extend(&captured[operator.0]);
    }
    algorithms
        .iter()
        .for_each(|it| replace_stand_ins(model, it));
}

fn passing(expr: &Expr, captured: &[Vec<Local>]) -> Expr {
    let expr = expr.map(|it| passing(it, captured));
    match expr.op {
        Op::Call(it) if !captured[it.0].is_empty() => {
            let more = captured[it.0].iter().map(|it| expr.span.local(*it));
            expr.with(expr.args.iter().cloned().chain(more))
        }
        _ => expr,
    }
}

/// Within an algorithm a variable was a name, so that local definitions are given its current value.
fn replace_stand_ins(model: &mut Model, algorithm: &Algorithm) {
    let mut values = Vec::from_iter(
        algorithm
            .stand_ins
            .iter()
            .map(|(name, variable)| (*name, variable.under(Op::Prime))),
    );
    for declaration in algorithm.declarations() {
        let mut value = declaration.variable.under(Op::Prime);
        if declaration.is_indexed {
            value = value.to(Op::Apply, &value.span.local(algorithm.me));
        }
        values.push((declaration.stand_in, value));
    }
    let initial = algorithm.declarations().map(|it| it.initial);
    for code in initial.chain(algorithm.bodies().map(|it| it.code)) {
        model[code].body = model.substitute(&model[code].body.clone(), &values);
        model[code].parameters = vec![algorithm.me];
    }
}
