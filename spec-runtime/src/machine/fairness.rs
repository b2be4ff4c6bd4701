//! A spec's fairness conditions, with a copy for each instance and argument that they apply to.

use std::collections::BTreeSet;

use super::{State, Step};
use crate::model::step::stepper::Origin;
use crate::text;
use crate::value::datum::Datum;

type Arguments = Vec<(&'static str, Datum)>;

/// A step, as exactly as the spec's fairness and temporal properties tell it from others.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) origin: Origin,
    /// The step and its fields, if the spec names steps.
    pub(crate) step: Option<Step>,
    fields: Arguments,
}

impl Label {
    pub(crate) fn new(origin: Origin, step: Option<&Step>) -> Self {
        let step = step.filter(|step| step.spec.names_steps).cloned();
        let fields = step.as_ref().map(|step| step.datum().fields().to_vec());
        Self {
            origin,
            step,
            fields: fields.unwrap_or_default(),
        }
    }

    pub(crate) fn is_of(&self, origin: Origin, step: &Step) -> bool {
        self.origin == origin && self.step.as_ref().is_none_or(|own| own == step)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// The name in reports, such as `thread[0]` or `thread[0].write`.
    pub(crate) name: String,
    pub(crate) strong: bool,
    pub(crate) kinds: &'static [usize],
    pub(crate) instance: Option<u32>,
    /// The values that a step's arguments must have.
    pub(crate) arguments: Arguments,
}

/// Why fairness allows a cycle.
#[derive(Clone, Debug)]
pub(crate) struct Fairness {
    /// Each condition's name, with why it is satisfied.
    pub(crate) reasons: Vec<(String, FairnessReason)>,
    /// The steps that are enabled somewhere in the cycle, but that no condition covers.
    pub(crate) optional: Vec<Step>,
}

/// Why a cycle satisfies a fairness condition. The numbers are indices of states.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FairnessReason {
    TakenInto(usize),
    NeverEnabled,
    /// The steps are disabled in this state, which is enough for a weak condition.
    DisabledIn(usize),
}

impl Condition {
    pub(crate) fn covers(&self, Label { origin, fields, .. }: &Label) -> bool {
        self.kinds.contains(&(origin.kind as usize))
            && self.instance.is_none_or(|own| own == origin.instance)
            && self.arguments.iter().all(|it| fields.contains(it))
    }

    /// Why a cycle satisfies this condition, if it does. `enabled` has an entry for each state of
    /// the cycle, and `taken` for each step. The cycle's first state has the index `start`.
    pub(crate) fn reason(
        &self,
        enabled: &[Vec<Label>],
        taken: &[Vec<Label>],
        start: usize,
    ) -> Option<FairnessReason> {
        let has = |labels: &Vec<Label>| labels.iter().any(|label| self.covers(label));
        if let Some(step) = taken.iter().position(has) {
            Some(FairnessReason::TakenInto(start + step + 1))
        } else if !enabled.iter().any(has) {
            Some(FairnessReason::NeverEnabled)
        } else {
            let disabled = enabled.iter().position(|labels| !has(labels));
            Some(FairnessReason::DisabledIn(
                start + disabled.filter(|_| !self.strong)?,
            ))
        }
    }
}

/// Lists the spec's fairness conditions. `example` is any state, and supplies the process ids.
/// `labels` supply the values for `each`; a condition that covers none of them is left out.
pub(crate) fn conditions(example: &State, labels: &[&Label]) -> Vec<Condition> {
    let instances = example.instances();
    let mut conditions = Vec::new();
    for declared in example.info.fairness {
        let mut add = |name, instance| {
            let whole = Condition {
                name,
                strong: declared.strong,
                kinds: declared.kinds,
                instance,
                arguments: Vec::new(),
            };
            conditions.extend(for_each_value(whole, declared.each, labels));
        };
        let Some(part) = declared.part else {
            let name = Some(declared.name).filter(|name| !name.is_empty());
            add(name.unwrap_or("the whole spec").to_owned(), None);
            continue;
        };
        for (owner, position) in instances.iter().filter(|it| it.part == part).zip(0..) {
            let name = match declared.name {
                "" => owner.to_string(),
                name => format!("{owner}.{name}"),
            };
            add(name, owner.id.is_some().then_some(position));
        }
    }
    conditions
}

/// Splits a condition by the values that the arguments named in `each` have in `labels`.
fn for_each_value(whole: Condition, each: &[&str], labels: &[&Label]) -> Vec<Condition> {
    if each.is_empty() {
        return vec![whole];
    }
    let values_in = |label: &&Label| {
        let named = label.fields.iter().filter(|(name, _)| each.contains(name));
        Vec::from_iter(named.cloned())
    };
    let values = BTreeSet::from_iter(labels.iter().filter(|it| whole.covers(it)).map(values_in));
    let condition = |arguments: Arguments| Condition {
        name: format!("{}{}", whole.name, text::arguments(&arguments)),
        arguments,
        ..whole.clone()
    };
    values.into_iter().map(condition).collect()
}
