//! Matching one observation at a time, for a caller that decides what happens next.

use std::rc::Rc;
use std::sync::Arc;

use super::point::MAX_KEPT_LINKS;
use super::walker::Notes;
use super::{Diagnosis, Mapping, Point, Session, Violations, Walker, Witness};
use crate::control::{Limit, Stop};
use crate::machine::{Machine, State, Transition, Violation};

/// The most work to spend on matching one observation in one state.
const FUEL: u64 = 1_000_000;

/// One way in which a mapping explains an observation.
pub(crate) struct Match {
    pub(crate) transitions: Vec<Transition>,
    /// The violation that cut the match short, if any.
    pub(crate) violation: Option<Violation>,
}

/// Every way that `mapping` can go from `state`.
pub(crate) fn matches(
    machine: &Arc<Machine>,
    state: &State,
    mapping: &Mapping<'_>,
) -> Result<Vec<Match>, Stop> {
    let session = Session::new(Walker::new(machine, Violations::Follow, FUEL), false);
    let cut_short = |witness: Rc<Witness>| (witness.at.clone(), Some(witness.violation.clone()));
    let mut ends = Vec::new();
    session.run_all(&Point::keeping_steps(state.clone()), mapping, |end| {
        ends.push(end.witness.clone().map_or((end, None), cut_short));
    });
    let notes = complete(&session.walker)?;
    ends.extend(notes.panic.map(Witness::earliest).map(cut_short));
    let too_long = || {
        Limit::Step(format!(
            "the mapping took more than {MAX_KEPT_LINKS} steps at once"
        ))
    };
    let to_match = |(end, violation): (Point, _)| {
        let transitions = end.all_steps().ok_or_else(too_long)?;
        Ok(Match {
            transitions,
            violation,
        })
    };
    ends.into_iter().map(to_match).collect()
}

/// Gives `reached` each state that `mapping` can lead to from these, and says whether the spec
/// kept its own properties on every way there.
pub(crate) fn outcomes(
    machine: &Arc<Machine>,
    from: &[State],
    mapping: &Mapping<'_>,
    reached: &mut dyn FnMut(&State),
) -> Result<bool, Stop> {
    let session = Session::new(Walker::new(machine, Violations::Avoid, FUEL), false);
    for state in from {
        session.run_all(&Point::start(state.clone()), mapping, |end| {
            reached(end.state())
        });
    }
    let notes = complete(&session.walker)?;
    Ok(!notes.avoided_violation && notes.panic.is_none())
}

/// Why `mapping` goes nowhere from any of these states.
pub(crate) fn diagnose(
    machine: &Arc<Machine>,
    states: &[&State],
    mapping: &Mapping<'_>,
) -> Result<Diagnosis, Stop> {
    let states = states.iter().take(Diagnosis::MAX_POINTS);
    let points = Vec::from_iter(states.map(|state| Point::start(State::clone(state))));
    Ok(Diagnosis::of(machine, 0, &points, mapping)?.0)
}

/// Takes a walker's notes, or fails if the walker may have missed a behaviour.
fn complete(walker: &Walker) -> Result<Notes, Stop> {
    let mut notes = walker.notes.take();
    let spent = || {
        Limit::Step(format!(
            "the mapping has more than {FUEL} choices to try at once"
        ))
    };
    let limit = notes.limit.take().or_else(|| walker.is_spent().then(spent));
    notes
        .stop
        .take()
        .or(limit.map(Stop::Limit))
        .map_or(Ok(notes), Err)
}
