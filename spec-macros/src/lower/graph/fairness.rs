//! Turns fairness attributes into conditions over sets of steps.

use syn::ext::IdentExt;

use super::{Code, Graph, Step};
use crate::ast::{Attributes, Fairness, Spec};

pub struct Condition {
    /// The condition holds once for each instance of this process. Without one, it holds once.
    pub process: Option<usize>,
    /// The label, action or procedure that it is over. It is empty for a whole process or spec.
    pub name: String,
    pub strong: bool,
    pub kinds: Vec<usize>,
    /// The arguments for each value of which it holds apart.
    pub each: Vec<String>,
}

fn is_unfair(step: &Step) -> bool {
    step.attributes.fairness == Some(Fairness::Unfair)
}

impl Step {
    /// Whether this is a fair label of an unfair process, which PlusCal ignores.
    pub fn has_idle_fairness(&self, spec: &Spec) -> bool {
        let in_fair_process = self
            .process
            .is_some_and(|process| spec.processes[process].attributes.fairness.is_some());
        let is_fair = self.attributes.fairness.is_some() && !is_unfair(self);
        is_fair && matches!(self.code, Code::Label { .. }) && !in_fair_process
    }
}

pub fn conditions(spec: &Spec, graph: &Graph) -> Vec<Condition> {
    let mut conditions = Vec::new();
    let mut add = |fairness: Option<Fairness>,
                   process: Option<usize>,
                   name: &str,
                   over: &dyn Fn(usize, &Step) -> bool| {
        let steps = graph.steps.iter().enumerate();
        // As in PlusCal, an unfair step leaves its process's conditions, but not the module's.
        let is_exempt = |step| process.is_some() && is_unfair(step);
        let covered = steps.filter(|(kind, step)| over(*kind, step) && !is_exempt(step));
        let kinds: Vec<_> = covered.map(|(kind, _)| kind).collect();
        if let Some(fairness) = fairness.filter(|_| !kinds.is_empty()) {
            let strong = fairness == Fairness::Strong;
            conditions.push(Condition {
                process,
                name: name.to_owned(),
                strong,
                kinds,
                each: Vec::new(),
            });
        }
    };
    add(spec.fairness, None, "", &|_, _| true);
    for (index, declared) in spec.processes.iter().enumerate() {
        let process = Some(index);
        let fairness = declared.attributes.fairness;
        if declared.body.is_none() {
            add(fairness, process, "", &|_, step| step.process == process);
        }
        for (routine, _) in graph.routines(index) {
            let name = routine.map(|procedure| spec.procedures[procedure].name.to_string());
            add(fairness, process, &name.unwrap_or_default(), &|_, step| {
                let in_routine =
                    matches!(step.code, Code::Label { procedure, .. } if procedure == routine);
                step.process == process && in_routine
            });
        }
    }
    for (kind, step) in graph.steps.iter().enumerate() {
        let Attributes { fairness, each, .. } = &step.attributes;
        if fairness.is_some() && !step.has_idle_fairness(spec) && !is_unfair(step) {
            conditions.push(Condition {
                process: step.process,
                name: step.label.name.clone(),
                strong: *fairness == Some(Fairness::Strong),
                kinds: vec![kind],
                each: each.iter().map(|name| name.unraw().to_string()).collect(),
            });
        }
    }
    conditions
}

#[cfg(test)]
mod tests {
    use crate::errors::Errors;

    #[test]
    fn an_unfair_step_stays_in_the_modules_condition_only() {
        let source = "#[fair] mod example {
            #[fair] process p { #[unfair] 'a: skip; 'b: skip; }
            #[unfair] action c {}
        }";
        let errors = Errors::default();
        let spec = crate::read(source.parse().unwrap(), &errors).unwrap();
        let conditions = crate::lower::graph::graph(&spec, &errors)
            .fairness
            .into_iter();
        let covered: Vec<_> = conditions.map(|each| (each.process, each.kinds)).collect();
        assert_eq!(covered, [(None, vec![0, 1, 2]), (Some(0), vec![1])]);
    }
}
