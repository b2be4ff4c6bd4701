//! The graph of a spec's steps: its labels and actions, and the segments that they run.

mod fairness;
mod flow;
mod loops;
mod segments;

use std::collections::BTreeSet;
use std::ops::Range;

use syn::ext::IdentExt;
use syn::{Expr, Ident};

use crate::ast::{Attributes, Spec};
use crate::errors::{Errors, suggestion};
use crate::marker::{Exit, Label};
use crate::resolve::{Declared, Scope, type_name};
pub use fairness::Condition;
pub use flow::leaves;
use segments::LabelledSegment;
pub use segments::Routine;

/// Every step that a spec has.
pub struct Graph {
    /// For each process, its body if it has one.
    pub bodies: Vec<Option<Routine>>,
    /// For each procedure, its body.
    pub procedures: Vec<Routine>,
    /// For each process, the procedures that it calls, directly or not.
    pub called: Vec<Vec<usize>>,
    /// The steps are listed process by process, with labels before actions. The top level's actions
    /// come last.
    pub steps: Vec<Step>,
    pub fairness: Vec<Condition>,
}

pub struct Step {
    pub process: Option<usize>,
    pub label: Label,
    /// Its variant of the generated `Step`.
    pub variant: Ident,
    pub attributes: Attributes,
    pub code: Code,
}

#[derive(Clone, Copy)]
pub enum Code {
    /// A segment of this procedure, or else of the process's body.
    Label {
        procedure: Option<usize>,
        segment: usize,
    },
    Action(usize),
}

pub fn graph(spec: &Spec, errors: &Errors) -> Graph {
    let body = |process: &crate::ast::Process| {
        Some(segments::split(
            process.body.as_ref()?,
            &process.name,
            Exit::Done,
            errors,
        ))
    };
    let procedure = |procedure: &crate::ast::Procedure| {
        segments::split(&procedure.body, &procedure.name, Exit::Return, errors)
    };
    let mut graph = Graph {
        bodies: spec.processes.iter().map(body).collect(),
        procedures: spec.procedures.iter().map(procedure).collect(),
        called: Vec::new(),
        steps: Vec::new(),
        fairness: Vec::new(),
    };
    graph.called = (0..spec.processes.len())
        .map(|process| graph.calls_of(spec, process))
        .collect();
    graph.list_steps(spec, errors);
    graph.check_reachable(spec, errors);
    graph.fairness = fairness::conditions(spec, &graph);
    graph
}

/// The procedure that a `call` names.
pub fn callee(spec: &Spec, name: &Expr, scope: Scope) -> Result<usize, String> {
    let name = crate::tokens::text(name);
    let visible = spec
        .procedures
        .iter()
        .enumerate()
        .filter(|(_, p)| scope.sees(p.process));
    if let Some((index, _)) = visible
        .clone()
        .find(|(_, procedure)| procedure.name == name)
    {
        return Ok(index);
    }
    if spec
        .functions
        .iter()
        .any(|function| function.signature.ident == name)
    {
        return Err(format!(
            "only a procedure is entered with `call`; write `{name}(..)` alone"
        ));
    }
    let advice = suggestion(
        &name,
        visible.map(|(_, procedure)| procedure.name.to_string()),
    );
    Err(format!("no procedure is named `{name}`; {advice}"))
}

impl Graph {
    /// The body of a procedure, or else of the process.
    pub fn routine(&self, process: usize, procedure: Option<usize>) -> Option<&Routine> {
        procedure.map_or(self.bodies[process].as_ref(), |procedure| {
            self.procedures.get(procedure)
        })
    }

    /// The body of a process and of each procedure that it calls.
    pub fn routines(&self, process: usize) -> impl Iterator<Item = (Option<usize>, &Routine)> {
        let procedures =
            std::iter::once(None).chain(self.called[process].iter().copied().map(Some));
        procedures.filter_map(move |procedure| Some((procedure, self.routine(process, procedure)?)))
    }

    /// The kinds of the steps that satisfy `wanted`, which must be adjacent.
    pub fn kinds(&self, wanted: impl Fn(&Step) -> bool) -> Range<usize> {
        let start = self.steps.iter().position(&wanted).unwrap_or(0);
        start
            ..self
                .steps
                .iter()
                .rposition(wanted)
                .map_or(0, |last| last + 1)
    }

    /// Whether a process calls any procedure, and so has a call stack.
    pub fn has_stack(&self, process: usize) -> bool {
        !self.called[process].is_empty()
    }

    pub fn is_called(&self, procedure: usize) -> bool {
        self.called.iter().any(|called| called.contains(&procedure))
    }

    pub fn has_label(&self, process: usize, name: &str) -> bool {
        let mut own = self
            .steps
            .iter()
            .filter(|step| step.process == Some(process));
        own.any(|step| matches!(step.code, Code::Label { .. }) && step.label.name == name)
    }

    fn calls_of(&self, spec: &Spec, process: usize) -> Vec<usize> {
        let mut called = BTreeSet::new();
        let mut pending: Vec<_> = self.bodies[process]
            .iter()
            .map(|body| (body, Some(process)))
            .collect();
        while let Some((routine, owner)) = pending.pop() {
            for name in routine.callees() {
                if let Ok(procedure) = callee(spec, &name, Scope::of(owner))
                    && called.insert(procedure)
                {
                    pending.push((
                        &self.procedures[procedure],
                        spec.procedures[procedure].process,
                    ));
                }
            }
        }
        called.into_iter().collect()
    }

    fn list_steps(&mut self, spec: &Spec, errors: &Errors) {
        let mut steps = Vec::new();
        let mut variants = Declared::default();
        for process in (0..spec.processes.len()).map(Some).chain([None]) {
            let prefix = process.map(|process| spec.processes[process].name.to_string());
            let mut add = |label: Label, attributes: &Attributes, code| {
                let variant =
                    type_name(&[prefix.as_deref().unwrap_or(""), &label.name], label.span);
                let what = match code {
                    Code::Label { .. } => format!("the step of the label `'{}`", label.name),
                    Code::Action(_) => format!("the step of the action `{}`", label.name),
                };
                let duplicate = steps
                    .iter()
                    .find(|step: &&Step| step.process == process && step.label.name == label.name);
                if let (Some(duplicate), Some(owner), Code::Label { .. }) =
                    (duplicate, &prefix, code)
                {
                    let message = format!(
                        "`'{}` is already a label at {}, and `{owner}` has one set of labels \
                         for its body and the procedures that it calls; rename this one",
                        label.name,
                        crate::tokens::place(duplicate.label.span)
                    );
                    errors.at(label.span, message);
                } else if variants.add(&variant, &what, label.span, errors) {
                    steps.push(Step {
                        process,
                        label,
                        variant,
                        attributes: attributes.clone(),
                        code,
                    });
                }
            };
            for (procedure, routine) in process
                .into_iter()
                .flat_map(|process| self.routines(process))
            {
                for LabelledSegment {
                    segment,
                    label,
                    attributes,
                } in routine.labels()
                {
                    add(
                        label.clone(),
                        attributes,
                        Code::Label { procedure, segment },
                    );
                }
            }
            for (index, action) in spec.actions.iter().enumerate() {
                if action.process == process {
                    let label = Label {
                        name: action.name.unraw().to_string(),
                        span: action.name.span(),
                    };
                    add(label, &action.attributes, Code::Action(index));
                }
            }
        }
        self.steps = steps;
    }

    fn check_reachable(&self, spec: &Spec, errors: &Errors) {
        for (process, body) in self.bodies.iter().enumerate() {
            let actions = spec
                .actions
                .iter()
                .filter(|action| action.process == Some(process));
            let entries = actions
                .flat_map(|action| flow::exits(&action.statements))
                .collect();
            body.iter()
                .for_each(|body| body.check_reachable(Vec::clone(&entries), errors));
        }
        for procedure in &self.procedures {
            procedure.check_reachable(Vec::new(), errors);
        }
    }
}
