//! Putting expressions in place of names.

use super::{Expr, Local, Model, Op};

impl Model {
    /// Replaces free names. Bound names become new ones, so that none can capture another.
    pub fn substitute(&mut self, expr: &Expr, values: &[(Local, Expr)]) -> Expr {
        if self.is_exhausted_by(1) {
            return expr.span.leaf(Op::Invalid);
        }
        if let Some((_, value)) = values.iter().rfind(|(name, _)| expr.op == Op::Local(*name)) {
            return value.clone().commented(expr.comment.clone());
        }
        let Some((last, earlier)) = expr
            .args
            .split_last()
            .filter(|_| !expr.op.binders().is_empty())
        else {
            return expr.map(|it| self.substitute(it, values));
        };
        let mut args = Vec::from_iter(earlier.iter().map(|it| self.substitute(it, values)));
        let (mut values, mut names) = (values.to_vec(), Vec::new());
        for &old in expr.op.binders() {
            let new = self.local(&self[old].clone());
            values.push((old, expr.span.local(new)));
            names.push(new);
        }
        args.push(self.substitute(last, &values));
        expr.span
            .node(expr.op.rebound(&names), args)
            .commented(expr.comment.clone())
    }

    /// The body of a `LET`, with its value wherever the name was.
    pub fn without_let(&mut self, expr: &Expr) -> Expr {
        let values = [(expr.op.binders()[0], expr.args[0].clone())];
        self.substitute(&expr.args[1], &values)
            .commented(expr.comment.clone())
    }

    /// The body of the operator that is called. An argument that isn't trivial is named by a `LET`.
    pub fn inlined(&mut self, call: &Expr) -> Expr {
        let Op::Call(operator) = call.op else {
            return call.clone();
        };
        let (parameters, body) = (
            self[operator].parameters.clone(),
            self[operator].body.clone(),
        );
        let (mut values, mut lets) = (Vec::new(), Vec::new());
        for (parameter, arg) in parameters.into_iter().zip(&call.args) {
            if arg.args.is_empty() {
                values.push((parameter, arg.clone()));
            } else {
                let name = self.local(&self[parameter].clone());
                values.push((parameter, arg.span.local(name)));
                lets.push((name, arg));
            }
        }
        let body = self.substitute(&body, &values);
        let bound = lets
            .iter()
            .rfold(body, |body, (name, value)| value.to(Op::Let(*name), &body));
        bound.commented(call.comment.clone())
    }

    /// As [`Self::inlined`], with each argument wherever its parameter was.
    pub fn inlined_by_name(&mut self, call: &Expr) -> Expr {
        let Op::Call(operator) = call.op else {
            return call.clone();
        };
        let parameters = self[operator].parameters.iter().copied();
        let values = Vec::from_iter(parameters.zip(call.args.iter().cloned()));
        self.substitute(&self[operator].body.clone(), &values)
    }

    /// Whether this is a call that can be replaced by the operator's body.
    pub fn can_inline(&self, expr: &Expr) -> bool {
        matches!(expr.op, Op::Call(it) if !self[it].is_recursive) && !self.is_exhausted_by(1)
    }

    /// `UNCHANGED`, as a conjunction with an operand for each item of a tuple.
    pub fn unchanged(&self, value: &Expr) -> Expr {
        match (&value.op, self.unfolded(value)) {
            (Op::Call(it), _) if self[*it].mapping.is_some() => value.under(Op::Unchanged),
            (Op::Call(it), inner) if matches!(inner.op, Op::Tuple | Op::Variable(_)) => {
                self.unchanged(&self[*it].body)
            }
            (Op::Tuple, _) => value
                .span
                .junction(Op::And, value.args.iter().map(|it| self.unchanged(it))),
            _ => value.under(Op::Unchanged),
        }
    }

    /// `[function EXCEPT ![a][b] = value]`, for the keys `a` and `b`. `value` may use `at`.
    pub fn except(&mut self, function: &Expr, keys: &[Expr], at: Local, value: &Expr) -> Expr {
        let (bound, value) = match keys {
            [] => return value.clone(),
            [_] => (at, value.clone()),
            [key, later @ ..] => {
                let inner = self.local("old");
                (inner, self.except(&key.span.local(inner), later, at, value))
            }
        };
        function.span.node(
            Op::Except(bound),
            [function.clone(), keys[0].clone(), value],
        )
    }
}
