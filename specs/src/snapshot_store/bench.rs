//! The store, driven a step at a time.

use spec_runtime::prelude::*;

use super::system::{Event, Store};
use super::{Spec, Step};

/// What came of a step.
#[derive(Debug)]
pub enum Observed {
    /// The store did this.
    Did(Event),
    /// It wouldn't take the step.
    Refused,
    /// This step is the client's own business.
    Unlogged(Step),
}

/// Has the store take a step. It decides itself whether a transaction commits or aborts.
pub fn apply(store: &mut Store, step: &Step) -> Observed {
    let event = match *step {
        Step::ClientBegin { me } => store.begin(me.index() as u8),
        Step::ClientIncrement { me, key } => store.increment(me.index() as u8, key.index() as u8),
        Step::ClientCommit { me } | Step::ClientAbort { me } => store.end(me.index() as u8),
        Step::ClientReset { .. } | Step::ClientFinish { .. } => {
            return Observed::Unlogged(step.clone());
        }
    };
    event.map_or(Observed::Refused, Observed::Did)
}

/// The mapping of logs, and what to make of no event.
pub fn explain(observed: &Observed, m: &Matcher<Spec>) -> Matched {
    match observed {
        Observed::Did(event) => super::explain(event, m),
        Observed::Refused => m.require(false),
        Observed::Unlogged(step) => m.step(step.clone()),
    }
}
