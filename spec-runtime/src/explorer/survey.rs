//! Looks at the state in view. Each kind of step runs apart from the others, with a time of its own.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use super::session::{Path, copy_of, update, within};
use crate::Behaviour;
use crate::control::{Limit, Limits, Stop};
use crate::drive::Cause;
use crate::drive::replay::to_its_end;
use crate::machine::outlook::Prospects;
use crate::machine::{Bounds, Machine, State, Trace, Violation};
use crate::model::info::PropertyKind;
use crate::render::explorer::{Judged, Survey};

/// How long the steps of one kind, or one property, may take.
const PATIENCE: Duration = Duration::from_secs(3);

/// How many blocked steps of one kind are run again to learn why.
const MAX_EXPLAINED: usize = 20;

const STACK_BYTES: usize = 16 << 20;

/// Runs `code` on a thread of its own, and gives up on it if it panics or takes longer than this.
pub(super) fn apart<T: Send + 'static>(
    time: Duration,
    code: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, result) = mpsc::channel();
    let run = move || drop(sender.send(code()));
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(run)
        .ok()?;
    result.recv_timeout(time).ok()
}

#[derive(Default)]
pub(super) struct Surveyor {
    /// The kinds of step that ran on in code from outside the spec. Their threads can't be stopped.
    endless: Mutex<BTreeSet<usize>>,
}

impl Surveyor {
    pub(super) fn prospects(
        &self,
        machine: &Arc<Machine>,
        state: &State,
        kind: usize,
    ) -> Prospects {
        let (machine, state) = (Arc::clone(machine), state.clone());
        let look = move || within(PATIENCE, || machine.prospects(&state, kind));
        let is_endless = copy_of(&self.endless).contains(&kind);
        (!is_endless)
            .then(|| apart(3 * PATIENCE, look))
            .flatten()
            .unwrap_or_else(|| {
                update(&self.endless, |kinds| kinds.insert(kind));
                let cause = "it once ran on in code from outside the spec, and is no longer tried";
                Prospects {
                    failure: Some(Err(Limit::Step(cause.to_owned()).into())),
                    ..Prospects::default()
                }
            })
    }

    pub(super) fn survey(&self, path: &Path) -> Survey {
        let (machine, trace) = (&path.stage.machine, path.so_far());
        let state = trace.last();
        let kinds = 0..machine.info.steps.len();
        let mut prospects = Vec::from_iter(kinds.map(|kind| self.prospects(machine, state, kind)));
        within(PATIENCE, || {
            for (step, refusal) in prospects
                .iter_mut()
                .flat_map(|it| it.blocked.iter_mut().take(MAX_EXPLAINED))
            {
                *refusal = machine.explained(state, step, None, refusal.clone());
            }
        });
        let judged = (0..machine.info.properties.len()).map(|index| judge(machine, &trace, index));
        let properties = Vec::from_iter(judged);
        let broken = properties.iter().filter_map(|it| it.violation.clone());
        let panics = prospects.iter().filter_map(|it| it.failure.clone()?.ok());
        let mut violations = Vec::from_iter(cycle(path).into_iter().chain(broken).chain(panics));
        let is_open =
            |it: &Prospects| !it.open.is_empty() || it.failure.is_some() || it.is_cut_short;
        if machine.is_deadlock(state.value(), prospects.iter().any(is_open)) {
            let onward = within(PATIENCE, || machine.onward(state, Bounds::None));
            violations.extend(onward.ok().and_then(Result::err));
        }
        Survey {
            trace,
            prospects,
            properties,
            violations,
        }
    }
}

fn judge(machine: &Machine, trace: &Trace, index: usize) -> Judged {
    let (old, state) = (trace.before_last(), trace.last());
    if !machine.applies(index, old, state) {
        return Judged::default();
    }
    within(PATIENCE, || {
        let (value, mut violation): (Result<_, Stop>, _) = match machine.judge(&[index], old, state)
        {
            Ok(panic @ Some(Violation::Panic { .. })) => {
                return Judged {
                    violation: panic,
                    ..Judged::default()
                };
            }
            Ok(violation) => (Ok(violation.is_none()), violation),
            Err(stop) => (Err(stop), None),
        };
        let why = value
            .is_ok()
            .then(|| machine.why(index, old, state))
            .flatten();
        let kind = machine.info.properties[index].kind;
        violation.take_if(|_| !matches!(kind, PropertyKind::Invariant | PropertyKind::Transition));
        violation
            .iter_mut()
            .for_each(|it| machine.explain(trace, it));
        Judged {
            value: Some(value),
            why,
            violation,
        }
    })
}

/// An address only claims that its path repeats and breaks a property, so a replay judges that.
fn cycle(path: &Path) -> Option<Violation> {
    let (number, property) = path.address.cycle.clone()?;
    let steps = path.trace.transitions.len();
    if path.steps() < steps || !(1..=steps + 1).contains(&number) {
        return None;
    }
    let spec = &path.stage.machine.spec;
    let behaviour = Behaviour {
        violates: Some(property),
        repeats_from: Some(number),
        ..Behaviour::of_trace(spec, &path.trace, None)
    };
    let limits = Limits {
        time: Some(3 * PATIENCE),
        ..Limits::default()
    };
    match to_its_end(spec.clone(), &behaviour, &limits).cause? {
        Cause::Violated(lasso @ Violation::Lasso(_)) => Some(lasso),
        _ => None,
    }
}
