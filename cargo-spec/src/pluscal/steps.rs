//! Each label's step as an action, exactly as PlusCal's translator writes it.

use std::rc::Rc;

use super::assignments::updates;
use super::labels::jumps;
use crate::tree::{Algorithm, Body, Declaration, Expr, Model, Op, Span, Statement, Strength};

pub struct Step {
    pub label: Rc<str>,
    pub fairness: Strength,
    pub action: Expr,
    /// The labels of its own body at which it can end, or to which it can return.
    pub targets: Vec<Rc<str>>,
    /// The procedures that it can call.
    pub calls: Vec<usize>,
}

pub(super) struct Stepper<'a> {
    pub model: &'a mut Model,
    pub algorithm: &'a Algorithm,
    /// Every variable, `pc` and `stack` included.
    pub variables: &'a [Expr],
    pub body: &'a Body,
    pub steps: Vec<Step>,
}

/// The variables that a step has assigned so far.
type Written = Vec<Expr>;

impl Stepper<'_> {
    /// Adds the step of each label in the block. `after` is where the block's end leads.
    pub fn collect(&mut self, block: &Expr, after: &str) {
        for (index, item) in block.args.iter().enumerate() {
            let rest = &block.args[index + 1..];
            if let Op::Statement(Statement::Label(label, fairness)) = &item.op {
                self.step(item, label, *fairness, rest, after);
            }
            let end = match item.op {
                Op::Statement(Statement::While) => block.args[index.saturating_sub(1)].label(),
                _ => rest.first().and_then(Expr::label),
            };
            let blocks = item
                .args
                .iter()
                .filter(|it| it.op == Op::Statement(Statement::Block));
            blocks.for_each(|it| self.collect(it, end.unwrap_or(after)));
        }
    }

    fn step(&mut self, at: &Expr, label: &Rc<str>, fairness: Strength, code: &[Expr], after: &str) {
        let (span, mut written) = (at.span, Written::new());
        self.steps.push(Step {
            label: label.clone(),
            fairness,
            action: at.clone(),
            targets: Vec::new(),
            calls: Vec::new(),
        });
        let here = self.model.string(label, span);
        let mut items = Vec::from_iter(
            self.own(self.algorithm.pc.as_ref())
                .map(|pc| unprimed(&pc, &[]).to(Op::Equal, &here)),
        );
        items.push(self.sequence(code, Some(after), &mut written));
        items.extend(unchanged(self.variables, &written));
        self.current().action = span.junction(Op::And, items).commented(at.comment.clone());
    }

    fn current(&mut self) -> &mut Step {
        self.steps
            .last_mut()
            .expect("code is translated within a step")
    }

    /// The running process's part of `pc`, `stack` or a procedure's variable.
    fn own(&self, variable: Option<&Expr>) -> Option<Expr> {
        let whole = variable?.under(Op::Prime);
        Some(match self.algorithm.has_processes() {
            true => whole.to(Op::Apply, &whole.span.local(self.algorithm.me)),
            false => whole,
        })
    }

    /// The rest of a step. With `after`, the step ends at that label if it gets to the end of `code`.
    fn sequence(&mut self, code: &[Expr], after: Option<&str>, written: &mut Written) -> Expr {
        let span = code.first().map_or(self.algorithm.span, |it| it.span);
        let Some((first, rest)) = code.split_first() else {
            return after.map_or(span.leaf(Op::Bool(true)), |it| self.goto(it, span, written));
        };
        let Op::Statement(statement) = &first.op else {
            return first.clone();
        };
        let next = rest.first().map_or(after, Expr::label);
        let action = match statement {
            Statement::Label(label, _) => return self.goto(label, span, written),
            Statement::Goto(label) => self.goto(label, span, written),
            Statement::While => {
                let label = self.current().label.clone();
                match first.args[0].op {
                    Op::Bool(true) => self.sequence(&first.args[1].args, Some(&label), written),
                    _ => {
                        let test = unprimed(&first.args[0], written);
                        let branches = self.branches(
                            &[(&first.args[1].args, Some(&label)), (rest, after)],
                            written,
                        );
                        span.node(Op::If, [test].into_iter().chain(branches))
                    }
                }
            }
            Statement::Call(callee) => self.call(first, *callee, rest.first(), next, written),
            Statement::Return => self.leave(span, written),
            _ if jumps(first) => self.statement(first, statement, next, written),
            _ => {
                let own = self
                    .statement(first, statement, None, written)
                    .commented(first.comment.clone());
                return span.junction(Op::And, [own, self.sequence(rest, after, written)]);
            }
        };
        action.commented(first.comment.clone())
    }

    fn statement(
        &mut self,
        node: &Expr,
        statement: &Statement,
        after: Option<&str>,
        written: &mut Written,
    ) -> Expr {
        let (span, args) = (node.span, node.args.as_slice());
        let value = args.first().map(|it| unprimed(it, written));
        let blocks = args
            .iter()
            .filter(|it| it.op == Op::Statement(Statement::Block));
        let blocks = Vec::from_iter(blocks.map(|it| (it.args.as_slice(), after)));
        match statement {
            Statement::Assign => self.assign(node, written),
            Statement::Await => span.junction(Op::And, value),
            Statement::Assert => span.node(
                Op::Assert("".into()),
                value.into_iter().chain([span.leaf(Op::Bool(true))]),
            ),
            Statement::If => span.node(
                Op::If,
                value.into_iter().chain(self.branches(&blocks, written)),
            ),
            Statement::Pick(name) => span.node(
                Op::Exists(*name),
                value.into_iter().chain(self.branches(&blocks, written)),
            ),
            Statement::Bind(name) => span.node(
                Op::Let(*name),
                value.into_iter().chain(self.branches(&blocks, written)),
            ),
            Statement::Macro(_, parameters) => {
                let values = Vec::from_iter(parameters.iter().copied().zip(args.iter().cloned()));
                let body = self.model.substitute(&args[parameters.len()], &values);
                self.sequence(&body.args, after, written)
            }
            _ => span.junction(Op::Or, self.branches(&blocks, written)),
        }
    }

    /// Each branch leaves unchanged what only the others assign.
    fn branches(
        &mut self,
        branches: &[(&[Expr], Option<&str>)],
        written: &mut Written,
    ) -> Vec<Expr> {
        let before = written.clone();
        let mut actions = Vec::new();
        for (code, after) in branches {
            let mut own = before.clone();
            let action = self.sequence(code, *after, &mut own);
            written.extend(Vec::from_iter(
                own.iter().filter(|it| !written.contains(it)).cloned(),
            ));
            actions.push((action, own));
        }
        let complete = |(action, own): (Expr, Written)| {
            action.span.junction(
                Op::And,
                [action.clone()].into_iter().chain(unchanged(written, &own)),
            )
        };
        actions.into_iter().map(complete).collect()
    }

    fn assign(&mut self, assignment: &Expr, written: &mut Written) -> Expr {
        let before = written.clone();
        let mut items = Vec::new();
        for (variable, value) in updates(self.model, assignment) {
            if before.contains(&variable) {
                self.model.problems.error(
                    assignment.span,
                    "PlusCal doesn't let one step assign to a variable twice",
                );
            }
            items.push(assignment.span.node(
                Op::Equal,
                [variable.under(Op::Prime), unprimed(&value, &before)],
            ));
            written.push(variable);
        }
        assignment.span.junction(Op::And, items)
    }

    fn assign_all(
        &mut self,
        span: Span,
        pairs: Vec<(Option<Expr>, Expr)>,
        written: &mut Written,
    ) -> Expr {
        let sides = pairs
            .into_iter()
            .filter_map(|(target, value)| Some([target?, value]))
            .flatten();
        self.assign(&span.node(Op::Statement(Statement::Assign), sides), written)
    }

    fn goto(&mut self, label: &str, span: Span, written: &mut Written) -> Expr {
        self.current().targets.push(label.into());
        let pairs = vec![(
            self.own(self.algorithm.pc.as_ref()),
            self.model.string(label, span),
        )];
        self.assign_all(span, pairs, written)
    }

    /// What the innermost frame has saved under this name.
    fn saved(&mut self, name: &str, span: Span) -> Expr {
        let stack = self.own(self.algorithm.stack.as_ref());
        let stack =
            stack.unwrap_or_else(|| self.model.invalid(span, "only a procedure can return"));
        stack
            .under(Op::Head)
            .to(Op::Apply, &self.model.string(name, span))
    }

    fn restoring(&mut self, variables: &[Declaration], span: Span) -> Vec<(Option<Expr>, Expr)> {
        variables
            .iter()
            .map(|it| {
                (
                    self.own(Some(&it.variable)),
                    self.saved(&self.saved_as(it), span),
                )
            })
            .collect()
    }

    fn saved_as(&self, declaration: &Declaration) -> String {
        match declaration.variable.op {
            Op::Variable(it) => self.model[it].name.clone(),
            _ => declaration.name.clone(),
        }
    }

    fn leave(&mut self, span: Span, written: &mut Written) -> Expr {
        let mut pairs = vec![(self.own(self.algorithm.pc.as_ref()), self.saved("pc", span))];
        pairs.extend(self.restoring(&self.body.variables, span));
        pairs.extend(
            self.own(self.algorithm.stack.as_ref())
                .map(|stack| (Some(stack.clone()), stack.under(Op::Tail))),
        );
        self.assign_all(span, pairs, written)
    }

    /// `then` is the statement after the call, and `next` the label that the call would return to.
    fn call(
        &mut self,
        call: &Expr,
        index: usize,
        then: Option<&Expr>,
        next: Option<&str>,
        written: &mut Written,
    ) -> Expr {
        let (span, callee) = (call.span, &self.algorithm.procedures[index]);
        let Some(stack) = self
            .own(self.algorithm.stack.as_ref())
            .filter(|_| call.args.len() == callee.parameters)
        else {
            return self.model.invalid(
                span,
                format!(
                    "the procedure `{}` takes {} arguments",
                    callee.name, callee.parameters
                ),
            );
        };
        self.current().calls.push(index);
        let parameters = callee.variables.iter().zip(&call.args);
        let mut pairs = Vec::from_iter(
            parameters.map(|(it, value)| (self.own(Some(&it.variable)), value.clone())),
        );
        let then = then.map(|it| &it.op);
        let is_tail = then == Some(&Op::Statement(Statement::Return));
        if !is_tail || callee.name != self.body.name {
            let (resume, below) = match then {
                _ if is_tail => {
                    pairs
                        .extend(self.restoring(&self.body.variables[self.body.parameters..], span));
                    (self.saved("pc", span), stack.under(Op::Tail))
                }
                Some(Op::Statement(Statement::Goto(label))) => {
                    (self.resuming(label, span), stack.clone())
                }
                _ => (self.resuming(next.unwrap_or_default(), span), stack.clone()),
            };
            pairs.push((
                Some(stack),
                self.frame(callee, resume)
                    .under(Op::Tuple)
                    .to(Op::Concat, &below),
            ));
        }
        let mut items = vec![self.assign_all(span, pairs, written)];
        for local in &callee.variables[callee.parameters..] {
            let pairs = vec![(
                self.own(Some(&local.variable)),
                self.model[local.initial].body.clone(),
            )];
            items.push(self.assign_all(span, pairs, written));
        }
        let first = first_label(self.model, callee);
        items.push(self.goto(&first, span, written));
        self.current().targets.pop();
        span.junction(Op::And, items)
    }

    fn resuming(&mut self, label: &str, span: Span) -> Expr {
        self.current().targets.push(label.into());
        self.model.string(label, span)
    }

    fn frame(&mut self, callee: &Body, resume: Expr) -> Expr {
        let span = resume.span;
        let (parameters, locals) = callee.variables.split_at(callee.parameters);
        let mut fields = vec![
            self.model.atom("procedure", true),
            self.model.atom("pc", true),
        ];
        let mut values = vec![self.model.string(&callee.name, span), resume];
        for variable in locals.iter().chain(parameters) {
            fields.push(self.model.atom(&self.saved_as(variable), true));
            values.extend(self.own(Some(&variable.variable)));
        }
        span.node(Op::Record(fields.into()), values)
    }
}

/// The label at which a body begins.
pub(super) fn first_label(model: &Model, body: &Body) -> String {
    let first = model[body.code].body.args.first();
    first.and_then(Expr::label).unwrap_or_default().to_owned()
}

/// A variable's current value is its old one, unless it has been written.
pub(super) fn unprimed(expr: &Expr, written: &[Expr]) -> Expr {
    match expr.op {
        Op::Prime if !written.contains(&expr.args[0]) => expr.args[0].clone(),
        _ => expr.map(|it| unprimed(it, written)),
    }
}

fn unchanged<'a>(variables: &'a [Expr], written: &'a [Expr]) -> impl Iterator<Item = Expr> + 'a {
    variables
        .iter()
        .filter(|it| !written.contains(it))
        .map(|it| it.under(Op::Unchanged))
}
