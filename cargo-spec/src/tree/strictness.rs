//! When a name's value is needed.
//!
//! TLC computes a `LET` or an argument only on its first use, and specs rely on that, as in
//! `LET m == Head(q) IN q # <<>> /\ ..`. Rust computes it at once, so a `let` that can fail must be
//! moved to where it is sure to be needed.

use super::{Expr, Local, Model, Op, Operator, Statement};

impl Model {
    /// Whether evaluating `expr` always evaluates `local`. If `acts`, it is taken as an action.
    pub fn needs(&self, expr: &Expr, local: Local, acts: bool) -> bool {
        self.evaluates(expr, &|it| it.op == Op::Local(local), acts)
    }

    /// Whether evaluating `expr` always evaluates a part that passes the test.
    pub fn evaluates(&self, expr: &Expr, test: &dyn Fn(&Expr) -> bool, acts: bool) -> bool {
        let value = |it: &Expr| self.evaluates(it, test, false);
        let same = |it: &Expr| self.evaluates(it, test, acts);
        let args = expr.args.as_slice();
        match &expr.op {
            _ if test(expr) => true,
            _ if self.is_exhausted_by(1) => false,
            Op::And | Op::Statement(Statement::Block) => {
                let goes_on = args.iter().take_while(|it| acts && self.only_assigns(it));
                args.iter().take(goes_on.count() + 1).any(same)
            }
            // An action tries each of its branches.
            Op::Or | Op::Statement(Statement::Either) if acts && self.effects(expr).is_action() => {
                args.iter().any(same)
            }
            Op::Or | Op::Implies | Op::Compose | Op::Angle => args.first().is_some_and(same),
            Op::If | Op::Statement(Statement::If) => value(&args[0]) || args[1..].iter().all(same),
            Op::Let(name) | Op::Statement(Statement::Bind(name)) => {
                same(&args[1]) || value(&args[0]) && self.needs(&args[1], *name, acts)
            }
            Op::Call(it) => {
                let mut args = args.iter().enumerate();
                args.any(|(index, arg)| value(arg) && self.needs_parameter(*it, index, acts))
            }
            Op::Except(_) => args.iter().any(value),
            Op::Statement(Statement::Macro(..)) => args.last().is_some_and(same),
            Op::Square | Op::Enabled(_) | Op::Statement(Statement::While) => false,
            op if !op.binders().is_empty() => value(&args[0]),
            _ => args.iter().any(value),
        }
    }

    pub fn needs_parameter(&self, operator: Operator, index: usize, acts: bool) -> bool {
        let key = (operator, index, acts);
        if let Some(known) = self.needed.borrow().get(&key) {
            return *known;
        }
        // A recursion that ends does so in a branch that doesn't recurse, and those decide.
        self.needed.borrow_mut().insert(key, true);
        let definition = &self[operator];
        let is_needed = self.needs(&definition.body, definition.parameters[index], acts);
        let mut needed = self.needed.borrow_mut();
        if !is_needed && definition.is_recursive {
            needed.retain(|(other, ..), was| !*was || !self[*other].is_recursive);
        }
        needed.insert(key, is_needed);
        is_needed
    }

    /// Whether an action only gives variables their values, and neither blocks nor chooses.
    pub fn only_assigns(&self, action: &Expr) -> bool {
        match &action.op {
            _ if self.is_exhausted_by(1) => false,
            Op::Equal => action.args[0].primed_variable().is_some(),
            Op::Unchanged => matches!(action.args[0].op, Op::Variable(_)),
            Op::Bool(true) | Op::Statement(Statement::Assign) => true,
            Op::And => action.args.iter().all(|it| self.only_assigns(it)),
            Op::If | Op::Let(_) => action.args[1..].iter().all(|it| self.only_assigns(it)),
            Op::Call(it) => !self[*it].is_recursive && self.only_assigns(&self[*it].body),
            _ => false,
        }
    }

    /// `LET name == value IN body`, with the `LET` moved to each place that first needs it.
    pub fn sunk(&self, name: Local, value: &Expr, body: &Expr, acts: bool) -> Expr {
        let sink = |part: &Expr, acts| self.sunk(name, value, part, acts);
        let is_sequence = matches!(body.op, Op::And | Op::Or | Op::Statement(Statement::Block));
        match body.args.iter().position(|it| it.mentions(name)) {
            _ if body.op == Op::Local(name) => value.clone().commented(body.comment.clone()),
            None => body.clone(),
            Some(first) if is_sequence && first > 0 && first + 1 < body.args.len() => {
                let rest = body.span.node(body.op.clone(), body.args[first..].to_vec());
                body.with(
                    body.args[..first]
                        .iter()
                        .cloned()
                        .chain([sink(&rest, acts)]),
                )
            }
            Some(first) if (!is_sequence || first == 0) && self.needs(body, name, acts) => {
                let op = match body.op {
                    Op::Statement(_) => Op::Statement(Statement::Bind(name)),
                    _ => Op::Let(name),
                };
                value.to(op, body)
            }
            Some(_) if is_sequence && body.args.len() > 2 && body.args[0].mentions(name) => {
                let rest = body.span.node(body.op.clone(), body.args[1..].to_vec());
                body.with([sink(&body.args[0], acts), sink(&rest, acts)])
            }
            Some(_) => body.with(
                body.args
                    .iter()
                    .enumerate()
                    .map(|(index, it)| sink(it, acts && acts_in(&body.op, index))),
            ),
        }
    }
}

/// Whether this argument of an action or a statement is one too, and not a value.
fn acts_in(op: &Op, index: usize) -> bool {
    match op {
        Op::And | Op::Or | Op::Statement(Statement::Block | Statement::Either) => true,
        Op::If | Op::Let(_) | Op::Exists(_) => index > 0,
        Op::Statement(Statement::If | Statement::Pick(_) | Statement::Bind(_)) => index > 0,
        _ => false,
    }
}
