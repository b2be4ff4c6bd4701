//! What the language promises beyond PlusCal, or instead of it.

mod actions;
mod calls;
mod choices;
mod expressions;
mod extending;
mod footprints;
mod loops;
mod macros;
mod procedures;
mod properties;
mod types;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Mutex;

use spec_runtime::prelude::*;

/// Every reachable state of a spec whose properties hold. A view is called on each of them.
#[track_caller]
fn states<M: Model>(spec: &M) -> Vec<M::State> {
    let seen = Mutex::new(BTreeSet::new());
    let record = |state: &M::State| {
        seen.lock().unwrap().insert(state.clone());
        state.clone()
    };
    let checker = spec.checker().threads(1).deadlock(false).view(record);
    checker.run().assert_ok();
    seen.into_inner().unwrap().into_iter().collect()
}

/// Asserts which values a part of the state takes, over all reachable states.
#[track_caller]
fn assert_reaches<M: Model, T: Ord + Debug>(
    spec: M,
    part: impl Fn(M::State) -> T,
    expected: impl IntoIterator<Item = T>,
) {
    let found: BTreeSet<T> = states(&spec).into_iter().map(part).collect();
    assert_eq!(found, expected.into_iter().collect());
}

/// Asserts that the spec holds, with this many distinct states.
#[track_caller]
fn assert_holds<M: Model>(spec: M, distinct_states: u64) {
    let report = spec.check();
    report.assert_ok();
    assert_eq!(report.distinct_states(), distinct_states);
}

/// Asserts a violation, whose shortest counterexample has this many states.
#[track_caller]
fn assert_fails<M: Model>(spec: M, property: &str, length: usize) {
    let selected = Some(property).filter(|name| *name != "assertion");
    let report = spec.checker().only(selected).run();
    report.assert_violates(property);
    assert_eq!(report.counterexample().unwrap().states().len(), length);
}
