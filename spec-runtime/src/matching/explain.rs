//! Why a mapping fails. A search keeps no reasons, so the mapping is run again to find them.

use std::cmp::Reverse;
use std::panic::Location;
use std::sync::Arc;

use super::obstacles::obstacles;
use super::relevance::relevant_variables;
use super::{Mapping, Obstacle, Point, Session, Violations, Walker};
use crate::control::Stop;
use crate::machine::{Instance, Machine, State, Step, Variable};
use crate::model::footprint::Slot;
use crate::model::step::attempt::{Chosen, Refusal};
use crate::value::datum::Datum;

/// The most work to spend on reasons.
const FUEL: u64 = 50_000;

/// Why one run of a mapping, or one path of a step within it, went no further.
pub(super) struct Failure {
    pub(super) at: Point,
    /// How many of the mapping's calls had succeeded.
    pub(super) calls: usize,
    pub(super) cause: Cause,
}

pub(super) enum Cause {
    Refused {
        step: Step,
        choices: Vec<Chosen>,
        refusal: Refusal,
        state: State,
    },
    /// A `require` failed. A `require_eq` also has the spec's value and the logged value.
    Require(&'static Location<'static>, Option<(String, String)>),
    /// A part of the state isn't as it was logged.
    Differs(Comparison),
    /// No step of this name fits a pattern. There is no refusal if there was nothing to try.
    Unfitting(String, Option<Refusal>),
    NoStep(&'static Location<'static>),
    NoValue(&'static Location<'static>),
}

/// A part of the state, with its two values. A value is `None` for an entry that isn't there.
pub(crate) struct Comparison {
    pub(crate) slot: Slot,
    pub(crate) place: String,
    pub(crate) spec: Option<Datum>,
    pub(crate) logged: Option<Datum>,
}

/// Why nothing explains an event.
#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnosis {
    /// The obstacles, ordered by how far the mapping got, furthest first.
    pub(crate) obstacles: Vec<Obstacle>,
    /// The variables that are relevant to the first obstacle.
    pub(crate) variables: Vec<Variable>,
    /// The process whose step got furthest.
    pub(crate) actor: Option<Instance>,
}

impl Diagnosis {
    /// The most states in which to diagnose a failed event.
    pub(crate) const MAX_POINTS: usize = 16;

    /// Runs this event's mapping from each point. Also returns the behaviour that got furthest.
    pub(crate) fn of(
        machine: &Arc<Machine>,
        event: usize,
        from: &[Point],
        mapping: &Mapping<'_>,
    ) -> Result<(Self, Option<Point>), Stop> {
        let mut walker = Walker::new(machine, Violations::Follow, FUEL);
        walker.ignore_the_clock();
        walker.event.set(event);
        let session = Session::new(walker, true);
        for point in from {
            session.run_all(point, mapping, drop);
        }
        if let Some(error @ Stop::Error(_)) = session.walker.notes.take().stop {
            return Err(error);
        }
        let mut failures = session.take_failures();
        failures.sort_by_key(|failure| Reverse(failure.calls));
        let furthest = failures.first().map(|failure| &failure.at).or(from.first());
        let step = failures.iter().find_map(|failure| match &failure.cause {
            Cause::Refused { step, .. } => Some(step),
            _ => failure.at.last_step_for(event),
        });
        let diagnosis = Self {
            actor: step.and_then(Step::instance),
            obstacles: obstacles(machine, &failures, event),
            variables: furthest.map_or_else(Vec::new, |point| {
                relevant_variables(point, event, &failures)
            }),
        };
        Ok((diagnosis, furthest.cloned()))
    }
}
