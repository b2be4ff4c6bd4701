//! Whether an expression is sure to have a value, so that it may be computed before it is needed, and
//! how it is put off if not.

use super::Writer;
use super::code::{Code, Form, Level};
use super::scope::Scope;
use crate::tree::{Expr, Local, Op};
use crate::types::{Function, Layout, Type};

impl Writer<'_> {
    pub(super) fn is_total(&mut self, expr: &Expr, scope: &Scope) -> bool {
        if self.model.is_exhausted_by(10) || scope.defined.contains(expr) {
            return true;
        }
        let (args, bound) = (expr.args.as_slice(), expr.op.binders().first().copied());
        let operands = &args[..args.len() - usize::from(bound.is_some())];
        let types = Vec::from_iter(operands.iter().map(|it| self.type_of(it, scope)));
        let all = |test: fn(&Type) -> bool| types.iter().all(|it| it.kinds() == 1 && test(it));
        let is_sequence = |it: &Type| {
            matches!(
                it.function.as_deref(),
                Some(Function::Seq(_) | Function::Tuple(_))
            )
        };
        let is_defined = match expr.op {
            Op::Local(local) => !scope.lazy.contains(&local),
            Op::Bool(_) | Op::Int(_) | Op::Atom(_) | Op::Variable(_) | Op::Constant(_) => true,
            Op::Set
            | Op::Tuple
            | Op::Record(_)
            | Op::Pair
            | Op::Equal
            | Op::If
            | Op::Let(_)
            | Op::Call(_)
            | Op::Is(_) => true,
            Op::And | Op::Or | Op::Not | Op::Implies => true,
            Op::Prime => scope.owner.is_some() || scope.is_transition,
            Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Range => all(|it| it.is_int),
            Op::Less | Op::AtMost | Op::Greater | Op::AtLeast => all(|it| it.is_int),
            Op::Divide | Op::Modulo => all(|it| it.is_int) && matches!(args[1].op, Op::Int(1..)),
            Op::Union
            | Op::Intersection
            | Op::Difference
            | Op::Subset
            | Op::Cardinality
            | Op::Product => all(|it| it.set.is_some()),
            Op::Forall(_) | Op::Exists(_) | Op::Filter(_) | Op::Image(_) | Op::Function(_) => {
                all(|it| it.set.is_some())
            }
            Op::Flatten => all(|it| it.element().kinds() == 1 && it.element().set.is_some()),
            Op::In => types[1].kinds() == 1 && types[1].set.is_some(),
            Op::Domain | Op::Values | Op::Merge => {
                all(|it| it.function.is_some() || !it.shapes.is_empty())
            }
            Op::Except(_) => {
                types[0].kinds() == 1
                    && (types[0].function.is_some() || !types[0].shapes.is_empty())
            }
            Op::Len | Op::Concat => all(is_sequence),
            Op::Append => types[0].kinds() == 1 && is_sequence(&types[0]),
            Op::Apply => {
                self.is_own(&args[0], Some(&args[1]), scope)
                    || self
                        .types
                        .has_key(self.model, &types[0], &args[1], &types[1])
            }
            _ => false,
        };
        let mut inner = scope.clone();
        for (index, operand) in operands.iter().enumerate() {
            if !is_defined || !self.is_total(operand, &inner) {
                return false;
            }
            match (&expr.op, index) {
                (Op::And | Op::Implies, _) | (Op::If, 0) => {
                    self.learn(operand, Some(true), &mut inner)
                }
                (Op::Or, _) => self.learn(operand, Some(false), &mut inner),
                (Op::If, _) => {
                    inner = scope.clone();
                    self.learn(&args[0], Some(false), &mut inner);
                }
                _ => {}
            }
        }
        match (&expr.op, bound) {
            (Op::Call(operator), _)
                if !args.is_empty() || !self.model[*operator].effects.is_constant() =>
            {
                let definition = self.model[*operator].clone();
                inner.types = definition.parameters.into_iter().zip(types).collect();
                inner.lazy.clear();
                inner.defined.retain(|it| it.free_locals().is_empty());
                !definition.is_recursive && self.is_total(&definition.body, &inner)
            }
            (op, Some(local)) => {
                let values = match op {
                    Op::Let(_) => types[0].clone(),
                    Op::Except(_) => self.types.applied(&types[0], &args[1], &types[1]),
                    _ => {
                        self.learn(
                            &expr.span.local(local).to(Op::In, &args[0]),
                            Some(true),
                            &mut inner,
                        );
                        types[0].element()
                    }
                };
                inner.types.insert(local, values);
                self.is_total(&args[args.len() - 1], &inner)
            }
            _ => is_defined,
        }
    }

    /// Whether a `LET` can't be computed at once, and moving it would compute it again and again.
    pub(super) fn is_best_lazy(&mut self, binding: &Expr, name: Local, scope: &Scope) -> bool {
        let (value, body) = (&binding.args[0], &binding.args[1]);
        let must_wait = !value.args.is_empty() || matches!(value.op, Op::Call(_));
        must_wait && !self.model.needs(body, name, false) && !self.is_total(value, scope) && {
            let is_cheap =
                !value.any(&mut |it| matches!(it.op, Op::Call(_)) || !it.op.binders().is_empty());
            !is_cheap && evaluations(&self.model.sunk(name, value, body, false), value) > 1
        }
    }

    pub(super) fn lazy_cell(&mut self, value: &Expr, layout: &Layout, scope: &Scope) -> String {
        self.page.imports.insert("std::cell::LazyCell");
        format!(
            "LazyCell::new(|| {})",
            self.owned_value(value, layout, scope)
        )
    }

    /// Binds a name to a cell, whose value is reached with these `stars`.
    pub(super) fn bind_lazily(
        &self,
        local: Local,
        values: Type,
        layout: &Layout,
        stars: &str,
        scope: &Scope,
    ) -> (String, Scope) {
        let (name, mut scope) = self.bind(local, values, layout, Form::Place, scope);
        scope.codes.insert(
            local,
            Code {
                level: Level::Prefix,
                ..Code::named(format!("{stars}{name}"), layout, Form::Place)
            },
        );
        scope.lazy.push(local);
        (name, scope)
    }
}

/// How often `part` stands in `expr`. Under a quantifier, once counts as twice.
fn evaluations(expr: &Expr, part: &Expr) -> usize {
    let is_repeated = |index: usize| {
        index + 1 == expr.args.len()
            && !expr.op.binders().is_empty()
            && !matches!(expr.op, Op::Let(_) | Op::Except(_))
    };
    let within = expr
        .args
        .iter()
        .enumerate()
        .map(|(index, it)| evaluations(it, part) << usize::from(is_repeated(index)));
    if expr == part {
        1
    } else {
        within.sum::<usize>().min(2)
    }
}
