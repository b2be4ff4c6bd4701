//! Which variables are relevant to a rejection.

use std::collections::BTreeSet;

use super::Point;
use super::explain::{Cause, Failure};
use crate::machine::{Step, Variable, site_of};
use crate::model::info::SpecInfo;

/// The variables to show, most telling first. The first of the `failures` is at `point`.
pub(super) fn relevant_variables(
    point: &Point,
    event: usize,
    failures: &[Failure],
) -> Vec<Variable> {
    let (state, step) = match failures.first().map(|failure| &failure.cause) {
        Some(Cause::Refused { state, step, .. }) => (state, Some(step)),
        _ => (point.state(), point.last_step_for(event)),
    };
    let all = state.parts();
    read_by(state.info, failures, &all).unwrap_or_else(|| actor_first(all, step))
}

/// The variables that the failed conditions read, if that is known and there are any.
fn read_by(spec: &SpecInfo, failures: &[Failure], parts: &[Variable]) -> Option<Vec<Variable>> {
    // A site names a process's own variables without the process, so the step must supply that.
    let mut read = BTreeSet::new();
    let mut compared = BTreeSet::new();
    for (rank, failure) in failures.iter().enumerate() {
        match &failure.cause {
            Cause::Refused { refusal, step, .. } => {
                let names = site_of(refusal).into_iter().flat_map(|site| site.reads);
                read.extend(names.flat_map(|name| [(*name, None), (*name, step.instance())]));
            }
            Cause::Differs(comparison) => _ = compared.insert(&comparison.slot),
            // For any failure but the first, the two compared values are explanation enough.
            Cause::Require(_, Some(_)) if rank > 0 => {}
            // There is no telling what the mapping read.
            Cause::Require(..) | Cause::Unfitting(..) | Cause::NoStep(_) | Cause::NoValue(_) => {
                return None;
            }
        }
    }
    let is_read = |Variable { path, .. }: &Variable| {
        (path.name).is_some_and(|name| read.contains(&(name, path.instance.clone())))
            || compared.iter().any(|slot| path.overlaps(slot, spec))
    };
    let mut shown = Vec::new();
    for part in parts.iter().cloned() {
        match read.contains(&(part.path.part(), None)) {
            true => shown.push(part),
            false => shown.extend(part.split().into_iter().filter(is_read)),
        }
    }
    (!shown.is_empty()).then_some(shown)
}

/// Puts the process that takes `step` first, a variable at a time, so that no limit on a report's
/// length cuts it off.
fn actor_first(mut parts: Vec<Variable>, step: Option<&Step>) -> Vec<Variable> {
    let actor = step.and_then(Step::instance);
    let is_actor = |part: &Variable| actor.is_some() && part.path.instance == actor;
    if let Some(index) = parts.iter().position(is_actor) {
        let own = parts.remove(index).split();
        parts.splice(..0, own);
    }
    parts
}
