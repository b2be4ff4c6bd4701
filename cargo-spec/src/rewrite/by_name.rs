//! TLA+ passes arguments by name. That differs from passing their values if one is an action, a
//! temporal formula or an infinite set, or if it is primed. Such arguments are put in.

use std::collections::BTreeSet;

use crate::tree::{Expr, Local, Model, Op, Operator};

struct Expander<'a> {
    model: &'a mut Model,
    /// The parameters that their operator primes.
    primed: BTreeSet<(Operator, usize)>,
    /// The parameters that stand where `x'` would be given its value.
    assigned: BTreeSet<(Operator, usize)>,
}

pub(super) fn expand_all(model: &mut Model) {
    let mut expander = Expander {
        model,
        primed: BTreeSet::new(),
        assigned: BTreeSet::new(),
    };
    let all = Vec::from_iter((0..expander.model.operators.len()).map(Operator));
    let mut known = usize::MAX;
    while std::mem::replace(&mut known, expander.primed.len() + expander.assigned.len()) != known {
        for &operator in &all {
            let definition = expander.model[operator].clone();
            for (index, &parameter) in definition.parameters.iter().enumerate() {
                expander.primed.extend(
                    expander
                        .primes(&definition.body, parameter)
                        .then_some((operator, index)),
                );
                expander.assigned.extend(
                    expander
                        .assigns(&definition.body, parameter)
                        .then_some((operator, index)),
                );
            }
        }
    }
    for operator in all.into_iter().rev() {
        let body = expander.model[operator].body.clone();
        expander.model[operator].body = expander.expand(&body);
    }
}

impl Expander<'_> {
    fn primes(&self, expr: &Expr, local: Local) -> bool {
        expr.any(&mut |it| match it.op {
            Op::Prime | Op::Unchanged | Op::Always | Op::Eventually | Op::LeadsTo | Op::Compose => {
                it.mentions(local)
            }
            Op::Call(callee) => {
                it.args.iter().enumerate().any(|(index, arg)| {
                    self.primed.contains(&(callee, index)) && arg.mentions(local)
                })
            }
            Op::Let(name) => it.args[0].mentions(local) && self.primes(&it.args[1], name),
            _ => false,
        })
    }

    fn assigns(&self, expr: &Expr, local: Local) -> bool {
        expr.any(&mut |it| match it.op {
            Op::Equal | Op::In => it.args[0].op == Op::Local(local),
            Op::Call(callee) => it.args.iter().enumerate().any(|(index, arg)| {
                self.assigned.contains(&(callee, index)) && arg.op == Op::Local(local)
            }),
            _ => false,
        })
    }

    fn is_by_name(
        &self,
        value: &Expr,
        is_primed: impl Fn() -> bool,
        is_assigned: impl Fn() -> bool,
    ) -> bool {
        let effects = self.model.effects(value);
        effects.is_temporal
            || effects.is_action()
            || self.model.is_infinite(value)
            || !effects.is_constant() && is_primed()
            || value.op == Op::Prime && is_assigned()
    }

    fn expand(&mut self, expr: &Expr) -> Expr {
        let expr = expr.map(|it| self.expand(it));
        let args = expr.args.as_slice();
        let expanded = match expr.op {
            _ if self.model.is_exhausted_by(1) => return expr,
            Op::Unchanged => {
                return self
                    .model
                    .unchanged(&args[0])
                    .commented(expr.comment.clone());
            }
            Op::Equal
                if args[0].op == Op::Prime
                    && args[0].args[0] == args[1]
                    && args[1].args.is_empty() =>
            {
                return self
                    .model
                    .unchanged(&args[1])
                    .commented(expr.comment.clone());
            }
            Op::Let(name)
                if self.is_by_name(
                    &args[0],
                    || self.primes(&args[1], name),
                    || self.assigns(&args[1], name),
                ) || is_only_tested(&expr, name) =>
            {
                self.model.without_let(&expr)
            }
            Op::Call(callee) => {
                let is_by_name = |(index, arg): (usize, &Expr)| {
                    self.is_by_name(
                        arg,
                        || self.primed.contains(&(callee, index)),
                        || self.assigned.contains(&(callee, index)),
                    )
                };
                if !args.iter().enumerate().any(is_by_name) {
                    return expr;
                } else if !self.model.can_inline(&expr) {
                    return self.recursive(&expr, callee);
                }
                self.model.inlined(&expr)
            }
            Op::Apply if matches!(args[0].op, Op::Function(_)) => {
                super::functions::applied(&args[0], &args[1])
            }
            _ => return expr,
        };
        self.expand(&expanded)
    }

    /// A recursive operator can still take a condition on primed variables as a value.
    fn recursive(&self, call: &Expr, callee: Operator) -> Expr {
        let is_primed = |(index, arg): (usize, &Expr)| {
            self.primed.contains(&(callee, index)) && !self.model.effects(arg).is_constant()
        };
        if !call.args.iter().enumerate().any(is_primed) {
            return call.clone();
        }
        let cause = format!(
            "the recursive operator `{}` primes an argument",
            self.model[callee].name
        );
        call.span.leaf(Op::Unsupported(cause.into()))
    }
}

/// Whether a `LET` names a set that may be vast, and only asks what is in it.
fn is_only_tested(binding: &Expr, name: Local) -> bool {
    let (mut uses, mut tests) = (0, 0);
    binding.args[1].each(&mut |it| match it.op {
        Op::In | Op::Subset => tests += usize::from(it.args[1].op == Op::Local(name)),
        _ => uses += usize::from(it.op == Op::Local(name)),
    });
    matches!(
        binding.args[0].op,
        Op::Functions | Op::Subsets | Op::Records(_) | Op::Product
    ) && uses == tests
}
