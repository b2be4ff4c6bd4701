//! The labels that PlusCal's translator adds to an algorithm that lacks them.

use super::assignments::assigned;
use crate::tree::{Algorithm, Expr, Model, Op, Statement, Strength};

/// Whether a step can end within the statement.
pub(super) fn jumps(statement: &Expr) -> bool {
    statement.any(&mut |it| {
        matches!(
            it.op,
            Op::Statement(
                Statement::Label(..)
                    | Statement::Goto(_)
                    | Statement::Call(_)
                    | Statement::Return
                    | Statement::While
            )
        )
    })
}

/// Gives each label its name in the translation, and adds those that are needed.
pub(super) fn complete(model: &mut Model, algorithm: &Algorithm) {
    let has_labels = algorithm
        .bodies()
        .any(|it| model[it.code].body.any(&mut |it| it.label().is_some()));
    let mut labeller = Labeller { added: Vec::new() };
    for body in algorithm.bodies() {
        let code = renamed(&model[body.code].body, &|name| {
            algorithm
                .renamed
                .get(&(body.name.clone(), name.to_owned()))
                .cloned()
        });
        model[body.code].body = labeller.block(&code, true, &mut Vec::new());
    }
    for statement in labeller
        .added
        .iter()
        .filter(|_| has_labels && !algorithm.is_translated)
    {
        model
            .problems
            .error(statement.span, "PlusCal needs a label on this statement");
    }
}

fn renamed(code: &Expr, new_name: &dyn Fn(&str) -> Option<String>) -> Expr {
    let name = |old: &std::rc::Rc<str>| new_name(old).map_or_else(|| old.clone(), Into::into);
    let statement = match &code.op {
        Op::Statement(Statement::Label(old, fairness)) => Statement::Label(name(old), *fairness),
        Op::Statement(Statement::Goto(old)) => Statement::Goto(name(old)),
        Op::Statement(_) => return code.map(|it| renamed(it, new_name)),
        _ => return code.clone(),
    };
    code.span
        .leaf(Op::Statement(statement))
        .commented(code.comment.clone())
}

struct Labeller {
    /// The statements that got a label.
    added: Vec<Expr>,
}

impl Labeller {
    /// `written` has the variables that the step has assigned so far.
    fn block(&mut self, block: &Expr, mut needs_label: bool, written: &mut Vec<Expr>) -> Expr {
        let mut items: Vec<Expr> = Vec::new();
        for item in &block.args {
            let Op::Statement(statement) = &item.op else {
                items.push(item.clone());
                continue;
            };
            let previous = items.last().map(|it| &it.op);
            let is_labelled = matches!(previous, Some(Op::Statement(Statement::Label(..))));
            let ends_call = matches!(
                (previous, statement),
                (
                    Some(Op::Statement(Statement::Call(_))),
                    Statement::Return | Statement::Goto(_)
                )
            );
            needs_label |= match statement {
                Statement::While => true,
                Statement::If | Statement::Either => false,
                _ => assigned(item).iter().any(|it| written.contains(it)),
            };
            if needs_label
                && !is_labelled
                && !ends_call
                && !matches!(statement, Statement::Label(..))
            {
                self.added.push(item.clone());
                let label =
                    Statement::Label(format!("Lbl_{}", self.added.len()).into(), Strength::Weak);
                items.push(item.span.leaf(Op::Statement(label)));
                written.clear();
            }
            let item = match statement {
                Statement::Label(..) | Statement::While => {
                    written.clear();
                    self.branches(item, &mut Vec::new())
                }
                Statement::If | Statement::Either => self.branches(item, written),
                _ => {
                    written.extend(assigned(item));
                    item.clone()
                }
            };
            needs_label =
                jumps(&item) && !matches!(statement, Statement::Label(..) | Statement::While);
            items.push(item);
        }
        block.with(items)
    }

    fn branches(&mut self, statement: &Expr, written: &mut Vec<Expr>) -> Expr {
        let before = written.clone();
        statement.map(|part| {
            if part.op != Op::Statement(Statement::Block) {
                return part.clone();
            }
            let mut own = before.clone();
            let block = self.block(part, false, &mut own);
            written.extend(own);
            block
        })
    }
}
