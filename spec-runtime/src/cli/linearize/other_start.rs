//! Checking whether a rejection is down to the initial value.

use std::time::Instant;

use super::Run;
use super::initial::{Clue, Initial, MAX_GUESSES};
use crate::history::report::OtherStart;
use crate::history::{History, HistoryVerdict, Rejection};

/// The longest value to suggest. A report would cut a longer value short, and nobody would type it.
const MAX_BYTES: usize = 300;

/// Finds a value of `--initial` that gives the whole history a valid order or, failing that, the
/// part until the operation at fault returns. The check of the history began at `start`.
pub(super) fn find<O: Initial>(
    history: &History<O::Op, O::Ret>,
    rejection: &Rejection,
    run: &Run<'_>,
    start: Instant,
) -> Option<OtherStart> {
    let operations = history.operations();
    let call = |op: usize| (operations[op].op(), operations[op].ret());
    let effective = (0..operations.len()).filter(|op| !operations[*op].is_failed());
    let guesses = O::guesses(&Clue {
        before: rejection
            .longest_order()
            .iter()
            .copied()
            .map(call)
            .collect(),
        culprit: call(rejection.operation()),
        all: effective.map(call).collect(),
    });

    // The verdict is known, so a hard search is given up long before the user's memory limit.
    let memory = (32 << 20) + 1_000 * operations.len() as u64;
    let is_accepted = |history: &History<O::Op, O::Ret>, object: &O| {
        let checker = run.checker(history, object, start.elapsed());
        let memory = memory.min(run.arguments.limits.max_memory.unwrap_or(memory));
        checker.max_memory(memory).verdict() == HistoryVerdict::Accepted
    };
    // Without real time, a later operation may come before the one at fault.
    let beginning =
        (!run.arguments.sequential).then(|| history.until_return_of(rejection.operation()));
    let mut found = None;
    let short = guesses.into_iter().filter(|json| json.len() <= MAX_BYTES);
    for json in short.take(MAX_GUESSES) {
        let Ok(object) = O::from_json(&json) else {
            continue;
        };
        if beginning
            .as_ref()
            .is_some_and(|it| !is_accepted(it, &object))
        {
            continue;
        }
        let explains_all = is_accepted(history, &object);
        let other = OtherStart { json, explains_all };
        if explains_all {
            return Some(other);
        }
        found = found.or(beginning.as_ref().and(Some(other)));
    }
    found
}
