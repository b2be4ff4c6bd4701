//! Which variables bear on a rejection.

use std::collections::BTreeSet;

use super::explain::{Cause, Failure};
use super::point::Point;
use crate::Model;
use crate::model::step::attempt::Refusal;
use crate::story::{step_name, variables};
use crate::value::datum::Datum;

type Variables = Vec<(String, Datum)>;

/// The variables to show, most telling first. The first of the `failures` is at `point`.
pub(super) fn relevant_variables<M: Model>(
    point: &Point<M>,
    event: usize,
    failures: &[Failure<M>],
) -> Variables {
    let (state, step) = match failures.first().map(|failure| &failure.cause) {
        Some(Cause::Refused { state, step, .. }) => (state, Some(step)),
        _ => {
            let last = point.recent().next().filter(|last| last.event == event);
            (point.state(), last.map(|last| last.step))
        }
    };
    let all = variables::<M>(state);
    read_by(failures, &all).unwrap_or_else(|| match step {
        Some(step) => actor_first(all, &step_name::<M>(step)),
        None => all,
    })
}

/// The variables that the failed conditions read, if that is known and there are any.
fn read_by<M: Model>(failures: &[Failure<M>], all: &Variables) -> Option<Variables> {
    // A site names a process's own variables without the process, so the step must supply that.
    let (mut read, mut own) = (BTreeSet::<&str>::new(), BTreeSet::new());
    for (rank, failure) in failures.iter().enumerate() {
        match &failure.cause {
            Cause::Refused {
                refusal:
                    Refusal::Await { site, .. }
                    | Refusal::NoChoice { site }
                    | Refusal::NotOffered { site, .. },
                step,
                ..
            } => {
                read.extend(site.reads);
                own.extend(site.reads.iter().map(|name| (*name, step_name::<M>(step))));
            }
            Cause::Refused { .. } => {}
            // Its two values are enough for a candidate that another got further than.
            Cause::Require(_, Some(_)) if rank > 0 => {}
            // There is no telling what the mapping read.
            Cause::Require(..) | Cause::NoStep(_) | Cause::NoValue(_) => return None,
        }
    }
    let mut shown = Vec::new();
    for (name, value) in all {
        if name
            .split('[')
            .next()
            .is_some_and(|part| read.contains(part))
        {
            shown.push((name.clone(), value.clone()));
            continue;
        }
        let is_read = |field| {
            own.iter()
                .any(|(read, step)| *read == field && is_by(step, name))
        };
        let fields = value.fields().iter().filter(|(field, _)| is_read(*field));
        shown.extend(fields.map(|(field, value)| (format!("{name}.{field}"), value.clone())));
    }
    (!shown.is_empty()).then_some(shown)
}

/// Puts the process that takes `step` first, a variable at a time, so that no limit on a report's
/// length cuts it off.
fn actor_first(mut all: Variables, step: &str) -> Variables {
    if let Some(index) = all.iter().position(|(name, _)| is_by(step, name)) {
        let (name, own) = all.remove(index);
        let fields = own.fields().iter();
        all.splice(
            ..0,
            fields.map(|(field, value)| (format!("{name}.{field}"), value.clone())),
        );
    }
    all
}

fn is_by(step: &str, process: &str) -> bool {
    step.strip_prefix(process)
        .is_some_and(|label| label.starts_with('.'))
}
