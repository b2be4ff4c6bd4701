//! An algorithm as `Init`, `Next` and `Spec`.
//!
//! For a file without a translation, these are what the rest of the spec refers to. For a file with
//! one, they show whether it is still the algorithm's.

use std::collections::{BTreeMap, BTreeSet};

use super::labels::complete;
use super::steps::{Step, Stepper, first_label, unprimed};
use crate::tree::{
    Algorithm, Body, Declaration, Expr, Ids, Model, Op, Operator, Process, Span, Strength,
};

pub struct Translation {
    pub algorithm: Algorithm,
    /// The steps of each of the algorithm's [bodies](Algorithm::bodies).
    pub steps: Vec<Vec<Step>>,
    pub operators: BTreeMap<String, Operator>,
    /// Whether it broke one of PlusCal's rules.
    pub is_faulty: bool,
}

struct Translator<'a> {
    model: &'a mut Model,
    algorithm: &'a Algorithm,
    span: Span,
    operators: BTreeMap<String, Operator>,
    steps: Vec<Vec<Step>>,
}

pub fn translate(model: &mut Model, algorithm: Algorithm) -> Translation {
    let problems = model.problems.clone();
    complete(model, &algorithm);
    let operators = if algorithm.is_translated {
        BTreeMap::new()
    } else {
        algorithm.generated.clone()
    };
    let mut translator = Translator {
        model,
        algorithm: &algorithm,
        span: algorithm.span,
        operators,
        steps: Vec::new(),
    };
    translator.translate();
    let Translator {
        operators, steps, ..
    } = translator;
    let is_faulty = model.problems.error_count() > problems.error_count();
    if algorithm.is_translated {
        model.problems = problems;
    }
    Translation {
        algorithm,
        steps,
        operators,
        is_faulty,
    }
}

impl Translation {
    /// The procedures that a body calls, directly or not.
    pub fn callees(&self, body: usize) -> BTreeSet<usize> {
        callees(&self.steps, body)
    }
}

fn callees(steps: &[Vec<Step>], body: usize) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![body]);
    while let Some(body) = pending.pop() {
        pending.extend(
            steps[body]
                .iter()
                .flat_map(|it| &it.calls)
                .filter(|it| found.insert(**it)),
        );
    }
    found
}

impl Translator<'_> {
    fn translate(&mut self) {
        let (algorithm, span) = (self.algorithm, self.span);
        let mut variables = Vec::from_iter(algorithm.declarations().map(|it| it.variable.clone()));
        variables.extend(
            [&algorithm.pc, &algorithm.stack]
                .into_iter()
                .flatten()
                .cloned(),
        );
        let vars = self.define("vars", false, span.node(Op::Tuple, variables.clone()));
        let sets = algorithm.processes.iter().filter_map(|it| self.ids(it));
        let all = sets
            .reduce(|all, set| all.to(Op::Union, &set))
            .unwrap_or_else(|| span.leaf(Op::Set));
        let all = self.define("ProcSet", false, all);
        let init = self.init(&all);
        let init = self.define("Init", false, init);

        let mut procedures = Vec::new();
        for body in &algorithm.procedures {
            procedures.push(self.body(body, "Error", None, &variables));
        }
        let mut moves = match algorithm.has_processes() && !procedures.is_empty() {
            true => vec![all.to(Op::Exists(algorithm.me), &span.junction(Op::Or, procedures))],
            false => procedures,
        };
        let mut fairness = Vec::new();
        for process in &algorithm.processes {
            let action = self.body(&process.body, "Done", Some(process), &variables);
            moves.push(self.over(process, Op::Exists(algorithm.me), &action));
            let conditions = self.fairness(process, &vars);
            fairness.extend(
                conditions
                    .iter()
                    .map(|it| self.over(process, Op::Forall(algorithm.me), it))
                    .collect::<Vec<_>>(),
            );
        }
        let done = self
            .is_at("Done")
            .map_or(span.leaf(Op::Bool(false)), |done| {
                match algorithm.has_processes() {
                    true => all.to(Op::Forall(algorithm.me), &done),
                    false => done,
                }
            });
        self.define("Termination", false, done.under(Op::Eventually));
        let terminating = self.define(
            "Terminating",
            false,
            done.to(Op::And, &vars.under(Op::Unchanged)),
        );
        moves.extend(algorithm.pc.as_ref().map(|_| terminating));
        let next = self.define("Next", false, span.junction(Op::Or, moves));
        let subscripted = |op| next.to(op, &vars.under(Op::Unchanged));
        fairness.extend(
            algorithm
                .is_fair
                .then(|| subscripted(Op::Fair(Strength::Weak, algorithm.depth))),
        );
        self.define(
            "Spec",
            false,
            span.junction(
                Op::And,
                [init, subscripted(Op::Square).under(Op::Always)]
                    .into_iter()
                    .chain(fairness),
            ),
        );
    }

    /// Returns a call of the operator, with `self` as its argument if it has one.
    fn define(&mut self, name: &str, has_self: bool, body: Expr) -> Expr {
        let parameters = Vec::from_iter(has_self.then_some(self.algorithm.me));
        let operator = *self
            .operators
            .entry(name.to_owned())
            .or_insert_with(|| self.model.define(name, Vec::new(), body.clone()));
        let definition = &mut self.model[operator];
        (definition.doc, definition.span) = (body.comment.clone(), body.span);
        (definition.parameters, definition.body) = (parameters, body.recommented(None));
        self.call(name)
    }

    fn call(&self, name: &str) -> Expr {
        let operator = self.operators[name];
        self.span.node(
            Op::Call(operator),
            self.model[operator]
                .parameters
                .iter()
                .map(|it| self.span.local(*it)),
        )
    }

    fn ids(&self, process: &Process) -> Option<Expr> {
        match process.ids {
            Ids::None => None,
            Ids::One(id) => Some(self.model[id].body.under(Op::Set)),
            Ids::Each(ids) => Some(self.model[ids].body.clone()),
        }
    }

    /// A formula about `self`, for the process's id or under a quantifier over its ids.
    fn over(&mut self, process: &Process, quantifier: Op, formula: &Expr) -> Expr {
        match process.ids {
            Ids::None => formula.clone(),
            Ids::One(id) => self
                .model
                .substitute(formula, &[(self.algorithm.me, self.model[id].body.clone())]),
            Ids::Each(ids) => self.model[ids].body.to(quantifier, formula),
        }
    }

    fn is_at(&mut self, label: &str) -> Option<Expr> {
        Some(
            self.pc()?
                .to(Op::Equal, &self.model.string(label, self.span)),
        )
    }

    fn pc(&self) -> Option<Expr> {
        let pc = self.algorithm.pc.clone()?;
        Some(if self.algorithm.has_processes() {
            pc.to(Op::Apply, &self.span.local(self.algorithm.me))
        } else {
            pc
        })
    }

    /// Defines an action for each label, and one for all of them. A procedure has no `process`.
    fn body(
        &mut self,
        body: &Body,
        end: &str,
        process: Option<&Process>,
        variables: &[Expr],
    ) -> Expr {
        let code = self.model[body.code].body.clone();
        let mut stepper = Stepper {
            model: self.model,
            algorithm: self.algorithm,
            variables,
            body,
            steps: Vec::new(),
        };
        stepper.collect(&code, end);
        let steps = stepper.steps;
        let has_self = process.map_or(self.algorithm.has_processes(), |it| {
            matches!(it.ids, Ids::Each(_))
        });
        let mut actions = Vec::new();
        for step in &steps {
            let is_known =
                |it: &str| it == "Done" || it == end || steps.iter().any(|step| *step.label == *it);
            if let Some(lost) = step.targets.iter().find(|it| !is_known(it)) {
                self.model.problems.error(
                    step.action.span,
                    format!("there is no label `{lost}` to go to"),
                );
            }
            let action = process
                .filter(|_| !has_self)
                .map_or(step.action.clone(), |it| {
                    self.over(it, Op::And, &step.action)
                });
            actions.push(self.define(&step.label, has_self, action));
        }
        self.steps.push(steps);
        let action = self.span.junction(Op::Or, actions);
        if process.is_some_and(|it| matches!(it.ids, Ids::None)) {
            action
        } else {
            self.define(&body.name, has_self, action)
        }
    }

    /// The conditions of the process whose steps were added last, and of the procedures that it calls.
    fn fairness(&mut self, process: &Process, vars: &Expr) -> Vec<Expr> {
        let (span, own) = (self.span, self.steps.len() - 1);
        let depth = self.algorithm.depth;
        let fair = |strength, action: Expr| {
            action.to(Op::Fair(strength, depth), &vars.under(Op::Unchanged))
        };
        let mut conditions = Vec::new();
        for index in [own]
            .into_iter()
            .chain(callees(&self.steps, own))
            .filter(|_| process.fairness != Strength::Unfair)
        {
            let marked = |mark| {
                Vec::from_iter(
                    self.steps[index]
                        .iter()
                        .filter(|it| it.fairness == mark)
                        .map(|it| it.label.clone()),
                )
            };
            let (unfair, strong) = (marked(Strength::Unfair), marked(Strength::Strong));
            let unfair = Vec::from_iter(unfair.iter().map(|it| self.model.string(it, span)));
            let guard = self
                .pc()
                .filter(|_| !unfair.is_empty())
                .map(|pc| match &unfair[..] {
                    [only] => pc.to(Op::Equal, only).under(Op::Not),
                    _ => pc
                        .to(Op::In, &span.node(Op::Set, unfair.clone()))
                        .under(Op::Not),
                });
            let name = &self
                .algorithm
                .procedures
                .get(index)
                .unwrap_or(&process.body)
                .name;
            if guard.is_some() || unfair.is_empty() {
                conditions.push(fair(
                    process.fairness,
                    span.junction(Op::And, guard.into_iter().chain([self.call(name)])),
                ));
            }
            conditions.extend(
                strong
                    .iter()
                    .filter(|_| process.fairness == Strength::Weak)
                    .map(|it| fair(Strength::Strong, self.call(it))),
            );
        }
        conditions
    }

    fn init(&mut self, all: &Expr) -> Expr {
        let (algorithm, span) = (self.algorithm, self.span);
        let mut items = Vec::from_iter(algorithm.globals.iter().map(|it| self.initial(it, all)));
        items.extend(
            algorithm
                .procedures
                .iter()
                .flat_map(|it| &it.variables)
                .map(|it| self.initial(it, all)),
        );
        let mut pc = span.leaf(Op::Fail("no process has this id".into()));
        for process in &algorithm.processes {
            for variable in &process.body.variables {
                let initial =
                    self.initial(variable, &self.ids(process).unwrap_or_else(|| all.clone()));
                items.push(if variable.is_indexed {
                    initial
                } else {
                    self.over(process, Op::And, &initial)
                });
            }
        }
        for process in algorithm.processes.iter().rev() {
            let first = first_label(self.model, &process.body);
            let (first, me) = (self.model.string(&first, span), span.local(algorithm.me));
            pc = match process.ids {
                Ids::One(id) if algorithm.processes.len() > 1 => {
                    span.node(Op::If, [me.to(Op::Equal, &self.model[id].body), first, pc])
                }
                Ids::Each(ids) if algorithm.processes.len() > 1 => {
                    span.node(Op::If, [me.to(Op::In, &self.model[ids].body), first, pc])
                }
                _ => first,
            };
        }
        for (variable, value) in [
            (&algorithm.stack, span.leaf(Op::Tuple)),
            (&algorithm.pc, pc),
        ] {
            let value = if algorithm.has_processes() {
                all.to(Op::Function(algorithm.me), &value)
            } else {
                value
            };
            items.extend(variable.iter().map(|it| it.to(Op::Equal, &value)));
        }
        span.junction(Op::And, items)
    }

    fn initial(&self, declaration: &Declaration, ids: &Expr) -> Expr {
        let value = unprimed(&self.model[declaration.initial].body, &[]);
        let (relation, whole) = match declaration.is_choice {
            true => (Op::In, Op::Functions),
            false => (Op::Equal, Op::Function(self.algorithm.me)),
        };
        let value = if declaration.is_indexed {
            ids.to(whole, &value)
        } else {
            value
        };
        value
            .span
            .node(relation, [declaration.variable.clone(), value.clone()])
            .commented(declaration.doc.clone())
    }
}
