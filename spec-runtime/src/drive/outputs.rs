//! The steps that an implementation takes by itself.

use std::collections::BTreeSet;

use super::driver::Bench;
use super::failure::{Cause, FailedRun};
use super::run::Run;
use crate::control::{Limit, Stop};
use crate::machine::{Bounds, Step};
use crate::text::Excerpt;

/// How many states are looked through for something to ask.
const MAX_STATES: usize = 1_000;

impl Bench<'_> {
    pub(super) fn is_output(&self, step: &Step) -> bool {
        self.outputs.contains(step.kind())
    }

    /// The run as one that has stalled, if nothing can be asked for until outputs come. Where nothing
    /// could be asked for after them either, the model is merely at its end.
    pub(super) fn awaiting(&self, run: &Run) -> Result<Option<FailedRun>, Stop> {
        let here = run.states()[0];
        let (mut seen, mut open) = (BTreeSet::from([here.clone()]), vec![(here.clone(), None)]);
        while let Some((state, first)) = open.pop().filter(|_| seen.len() <= MAX_STATES) {
            let enabled = self.machine.enabled(&state, Bounds::Constraints)?;
            let steps = enabled.unwrap_or_default().steps;
            if steps.keys().any(|step| !self.is_output(step)) {
                return Ok(first.map(|output| stall(run, &output)));
            }
            for (step, targets) in steps {
                let new = targets.into_iter().filter(|it| seen.insert(it.clone()));
                open.extend(new.map(|it| (it, first.clone().or(Some(step.clone())))));
            }
        }
        Ok(None)
    }
}

fn stall(run: &Run, output: &Step) -> FailedRun {
    let cause = format!(
        "the implementation stopped making progress: nothing can be asked for until an output such \
         as {} comes; if outputs come later, give the spec an action that only waits for them",
        Excerpt(&output.to_string())
    );
    FailedRun {
        followed: run.followed(0),
        cause: Cause::Stuck(None, Limit::Untested(cause)),
    }
}
