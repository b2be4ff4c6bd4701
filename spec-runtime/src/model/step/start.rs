//! What every run begins with: the constants' environment, and the initial states.

use std::ops::ControlFlow;

use super::path::{Path, PathStore};
use crate::Model;
use crate::guard::fault::{Fault, guard};
use crate::guard::watchdog::begin_step;
use crate::model::info::Site;

/// Why a spec can't run with its constants.
#[derive(Debug)]
pub(crate) enum Unprepared {
    /// This `assume` is false.
    Assumption(&'static Site),
    /// A `let` or an `assume` panicked or ran away.
    Fault(Fault),
}

/// Derives the `let` constants and checks the assumptions.
pub(crate) fn prepare<M: Model>(spec: &M) -> Result<M::Env, Unprepared> {
    guard(|| M::prepare(spec))
        .map_err(Unprepared::Fault)?
        .map_err(Unprepared::Assumption)
}

/// The environment of a `pub fn` that is called from outside a run.
#[track_caller]
pub fn env<M: Model>(spec: &M) -> M::Env {
    match M::prepare(spec) {
        Ok(env) => env,
        Err(site) => panic!(
            "`assume {}` ({}) is false for {spec:?}",
            site.text,
            M::INFO.line(site.line)
        ),
    }
}

/// Gives `visit` each initial state, in a fixed order, until it breaks. A state may come twice.
pub(crate) fn initial_states<M: Model>(
    env: &M::Env,
    visit: &mut dyn FnMut(M::State) -> ControlFlow<()>,
) -> Result<(), Fault> {
    let store = PathStore::default();
    let mut path = Path::first(&store, false);
    guard(|| {
        while !M::initial(env, &path).is_ok_and(|state| visit(state).is_break()) && path.advance() {
            // The limits on a step start afresh, since the caller accounts for what `visit` keeps.
            begin_step();
        }
    })
}
