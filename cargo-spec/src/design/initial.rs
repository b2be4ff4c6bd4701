//! `Init`, as a declaration for each variable and conditions on them.

use crate::tree::{Expr, Model, Op, Variable, Variables};

pub enum Initial {
    Is(Variable, Expr),
    In(Variable, Expr),
    Test(Expr),
}

pub(super) fn initial(model: &mut Model, init: &Expr) -> Vec<Initial> {
    let (mut items, mut declared) = (Vec::new(), Variables::new());
    let mut pending = vec![init.clone()];
    while let Some(item) = pending.pop() {
        let open = &model.effects(&item).reads - &declared;
        match (given(&item, &declared), &item.op) {
            (_, Op::Bool(true)) => {}
            _ if open.is_empty() => items.push(Initial::Test(item)),
            (Some((variable, declare, value)), _)
                if model.effects(&value).reads.is_subset(&declared) =>
            {
                declared.insert(variable);
                items.push(declare(variable, value.commented(item.comment.clone())));
            }
            (_, Op::And) => pending.extend(item.args.iter().rev().cloned()),
            (_, Op::Let(_)) => pending.push(model.without_let(&item)),
            (_, Op::Call(_)) if model.can_inline(&item) => {
                pending.push(model.inlined_by_name(&item))
            }
            _ => {
                items.extend(choices(model, &item, &Vec::from_iter(open.iter().copied())));
                declared.extend(open);
            }
        }
    }
    let is_damaged = items
        .iter()
        .any(|it| matches!(it, Initial::Test(test) if test.op == Op::Invalid));
    for variable in (0..model.variables.len())
        .map(Variable)
        .filter(|it| !declared.contains(it) && !is_damaged)
    {
        let cause = format!(
            "the initial predicate gives `{}` no value",
            model[variable].name
        );
        model.problems.error(model[variable].span, cause);
    }
    items
}

type Declare = fn(Variable, Expr) -> Initial;

/// If this is `x = e`, `x \in S` or `x \subseteq S`, and `x` has no value yet.
fn given(item: &Expr, declared: &Variables) -> Option<(Variable, Declare, Expr)> {
    let Op::Variable(variable) = item.args.first()?.op else {
        return None;
    };
    match item.op {
        _ if declared.contains(&variable) => None,
        Op::Equal => Some((variable, Initial::Is, item.args[1].clone())),
        Op::In => Some((variable, Initial::In, item.args[1].clone())),
        Op::Subset => Some((variable, Initial::In, item.args[1].under(Op::Subsets))),
        _ => None,
    }
}

/// A formula that branches has a set of solutions, from which each variable takes its part in turn.
fn choices(model: &mut Model, formula: &Expr, open: &[Variable]) -> Vec<Initial> {
    let span = formula.span;
    let solutions = Solver { model, open }.solutions(std::slice::from_ref(formula), &[]);
    if let [only] = open {
        return vec![Initial::In(*only, solutions)];
    }
    let (starts, start) = (model.outline("starts", solutions), model.local("start"));
    let part = |index: usize| {
        span.local(start)
            .to(Op::Apply, &span.leaf(Op::Int(index as i64 + 1)))
    };
    let declare = |(index, variable): (usize, &Variable)| {
        let agrees = open[..index]
            .iter()
            .enumerate()
            .map(|(index, it)| part(index).to(Op::Equal, &span.leaf(Op::Variable(*it))));
        let left = if index == 0 {
            starts.clone()
        } else {
            starts.to(Op::Filter(start), &span.junction(Op::And, agrees))
        };
        Initial::In(*variable, left.to(Op::Image(start), &part(index)))
    };
    open.iter().enumerate().map(declare).collect()
}

struct Solver<'a> {
    model: &'a mut Model,
    open: &'a [Variable],
}

impl Solver<'_> {
    /// The values of the open variables that satisfy all the formulas. `values` has those given so far.
    fn solutions(&mut self, formulas: &[Expr], values: &[(Variable, Expr)]) -> Expr {
        let (formula, rest) = (&formulas[0], &formulas[1..]);
        let (span, args) = (formula.span, formula.args.as_slice());
        let lacking = Variables::from_iter(
            self.open
                .iter()
                .copied()
                .filter(|it| values.iter().all(|(known, _)| known != it)),
        );
        let settled = Variables::from_iter(
            (0..self.model.variables.len())
                .map(Variable)
                .filter(|it| !lacking.contains(it)),
        );
        let then = |first: &[Expr]| [first, rest].concat();
        match (&formula.op, given(formula, &settled)) {
            _ if self.model.is_exhausted_by(10 + rest.len()) => span.leaf(Op::Invalid),
            (Op::Bool(false), _) => span.leaf(Op::Set),
            (Op::Fail(_) | Op::Invalid, _) => formula.clone(),
            _ if self.model.effects(formula).reads.is_disjoint(&lacking) => span.node(
                Op::If,
                [
                    self.value(formula, values),
                    self.after(formula, rest, values),
                    span.leaf(Op::Set),
                ],
            ),
            (_, Some((variable, _, set))) => {
                let (name, set) = (
                    self.model
                        .local(&format!("first {}", self.model[variable].name)),
                    self.value(&set, values),
                );
                let later = self.after(
                    formula,
                    rest,
                    &[values, &[(variable, span.local(name))]].concat(),
                );
                if formula.op == Op::Equal {
                    set.to(Op::Let(name), &later)
                } else {
                    set.to(Op::Image(name), &later).under(Op::Flatten)
                }
            }
            (Op::And, _) => self.solutions(&then(args), values),
            (Op::Or, _) => {
                let branches = args
                    .iter()
                    .map(|it| self.solutions(&then(std::slice::from_ref(it)), values));
                branches
                    .reduce(|all, it| all.to(Op::Union, &it))
                    .unwrap_or_else(|| span.leaf(Op::Set))
            }
            (Op::Implies, _) => self.solutions(
                &then(&[span.node(
                    Op::If,
                    [args[0].clone(), args[1].clone(), span.leaf(Op::Bool(true))],
                )]),
                values,
            ),
            (Op::If, _) => formula.with([
                self.value(&args[0], values),
                self.solutions(&then(&args[1..2]), values),
                self.solutions(&then(&args[2..]), values),
            ]),
            (Op::Exists(name), _) => self
                .value(&args[0], values)
                .to(Op::Image(*name), &self.solutions(&then(&args[1..]), values))
                .under(Op::Flatten),
            (Op::Let(_), _) => {
                let body = self.model.without_let(formula);
                self.solutions(&then(&[body]), values)
            }
            (Op::Call(_), _) if self.model.can_inline(formula) => {
                let body = self.model.inlined_by_name(formula);
                self.solutions(&then(&[body]), values)
            }
            _ => self.model.invalid(
                span,
                "the initial predicate reads a variable here before giving it a value",
            ),
        }
    }

    /// As [`Self::solutions`], where `last` may have been the last formula.
    fn after(&mut self, last: &Expr, rest: &[Expr], values: &[(Variable, Expr)]) -> Expr {
        if !rest.is_empty() {
            return self.solutions(rest, values);
        }
        let mut parts = Vec::from_iter(
            self.open
                .iter()
                .map(|it| self.value(&last.span.leaf(Op::Variable(*it)), values)),
        );
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            last.span.node(Op::Tuple, parts)
        }
        .under(Op::Set)
    }

    /// The expression, with its value in place of each open variable.
    fn value(&mut self, expr: &Expr, values: &[(Variable, Expr)]) -> Expr {
        match expr.op {
            Op::Variable(it) if self.open.contains(&it) => {
                match values.iter().find(|(known, _)| *known == it) {
                    Some((_, value)) => value.clone(),
                    None => self.model.invalid(
                        expr.span,
                        format!(
                            "the initial predicate hasn't given `{}` a value here",
                            self.model[it].name
                        ),
                    ),
                }
            }
            Op::Call(it)
                if self
                    .open
                    .iter()
                    .any(|open| self.model[it].effects.reads.contains(open)) =>
            {
                if !self.model.can_inline(expr) {
                    return self.model.invalid(expr.span, "within a branch of the initial predicate, a recursive operator can't read a variable");
                }
                let body = self.model.inlined(expr);
                self.value(&body, values)
            }
            _ => expr.map(|it| self.value(it, values)),
        }
    }
}
