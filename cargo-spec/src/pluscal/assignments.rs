//! Assignments, as new values for whole variables.

use crate::tree::{Expr, Model, Op, Statement};

/// Each variable that an assignment writes, and its value afterwards.
pub fn updates(model: &mut Model, assignment: &Expr) -> Vec<(Expr, Expr)> {
    let mut all: Vec<(Expr, Expr)> = Vec::new();
    for sides in assignment.args.chunks(2) {
        let (root, keys) = sides[0].path();
        if root.op != Op::Prime {
            model
                .problems
                .error(assignment.span, "only a variable can be assigned to");
            continue;
        }
        let index = all
            .iter()
            .position(|(variable, _)| *variable == root.args[0])
            .unwrap_or_else(|| {
                all.push((root.args[0].clone(), root.clone()));
                all.len() - 1
            });
        let at = model.local("old");
        all[index].1 = model.except(&all[index].1, &keys, at, &sides[1]);
    }
    all
}

/// The variables that the assignments within a statement write.
pub fn assigned(statement: &Expr) -> Vec<Expr> {
    let mut found = Vec::new();
    statement.each(&mut |it| {
        if it.op == Op::Statement(Statement::Assign) {
            found.extend(
                it.args
                    .iter()
                    .step_by(2)
                    .filter_map(|target| target.path().0.args.first().cloned()),
            );
        }
    });
    found
}
