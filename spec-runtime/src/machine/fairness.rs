//! A spec's fairness conditions, with a copy for each process instance that they apply to.

use super::{State, Step};
use crate::model::step::stepper::Origin;

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// The name in reports, such as `thread[0]` or `thread[0].write`.
    pub(crate) name: String,
    pub(crate) strong: bool,
    pub(crate) kinds: &'static [usize],
    pub(crate) instance: Option<u32>,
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
    pub(crate) fn covers(&self, origin: Origin) -> bool {
        self.kinds.contains(&(origin.kind as usize))
            && self.instance.is_none_or(|own| own == origin.instance)
    }

    /// Why a cycle satisfies this condition, if it does. `enabled` has an entry for each state of
    /// the cycle, and `taken` for each step. The cycle's first state has the index `start`.
    pub(crate) fn reason(
        &self,
        enabled: &[Vec<Origin>],
        taken: &[Vec<Origin>],
        start: usize,
    ) -> Option<FairnessReason> {
        let has = |origins: &Vec<Origin>| origins.iter().any(|origin| self.covers(*origin));
        if let Some(step) = taken.iter().position(has) {
            Some(FairnessReason::TakenInto(start + step + 1))
        } else if !enabled.iter().any(has) {
            Some(FairnessReason::NeverEnabled)
        } else {
            let disabled = enabled.iter().position(|origins| !has(origins));
            Some(FairnessReason::DisabledIn(
                start + disabled.filter(|_| !self.strong)?,
            ))
        }
    }
}

/// Lists the spec's fairness conditions. `example` is any state, and supplies the process ids.
pub(crate) fn conditions(example: &State) -> Vec<Condition> {
    let instances = example.instances();
    let mut conditions = Vec::new();
    for declared in example.info.fairness {
        let condition = |name, instance| Condition {
            name,
            strong: declared.strong,
            kinds: declared.kinds,
            instance,
        };
        let Some(part) = declared.part else {
            let name = Some(declared.name).filter(|name| !name.is_empty());
            conditions.push(condition(name.unwrap_or("the whole spec").to_owned(), None));
            continue;
        };
        for (owner, position) in instances.iter().filter(|it| it.part == part).zip(0..) {
            let name = match declared.name {
                "" => owner.to_string(),
                name => format!("{owner}.{name}"),
            };
            conditions.push(condition(name, owner.id.is_some().then_some(position)));
        }
    }
    conditions
}
