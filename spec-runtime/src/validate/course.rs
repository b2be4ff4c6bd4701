//! The part of an explaining behaviour that a report keeps, for its page and for the explorer.

use std::fmt::{self, Debug, Formatter};

use super::Requests;
use crate::log::window::{BEFORE, OPENING};
use crate::log::{LogView, Place};
use crate::machine::{Machine, Spec, Trace};
use crate::matching::{Point, Retention, Stretch};

/// Enough for the events that a page shows, at up to ten steps for each.
const FOR_A_PAGE: Retention = Retention {
    opening: OPENING,
    latest: BEFORE + 1,
    chains: 24,
};

/// The last 170,000 steps or so.
const FOR_THE_EXPLORER: Retention = Retention {
    opening: 0,
    latest: usize::MAX,
    chains: 4096,
};

#[derive(Clone)]
pub(crate) struct Course {
    pub(crate) spec: Spec,
    pub(crate) trace: Trace,
    /// For each step, the index of the event that it was taken for.
    pub(crate) events: Vec<usize>,
    /// The places of those events, if the whole course was [requested](Requests).
    pub(crate) places: Vec<Place>,
    pub(crate) is_from_start: bool,
}

impl Requests {
    pub(super) fn retention(&self) -> &'static Retention {
        if self.course {
            &FOR_THE_EXPLORER
        } else {
            &FOR_A_PAGE
        }
    }
}

impl Course {
    /// The steps that led to `end`. The page of an accepted log shows only its opening.
    pub(super) fn to(
        end: &Point,
        is_accepted: bool,
        machine: &Machine,
        log: LogView<'_>,
        requests: &Requests,
    ) -> Self {
        let only_opens = is_accepted && !requests.course;
        let Stretch {
            mut trace,
            mut events,
            is_from_start,
        } = end.stretch(only_opens);
        if only_opens {
            events.truncate(
                events
                    .iter()
                    .rposition(|it| *it < OPENING)
                    .map_or(0, |last| last + 1),
            );
            trace.transitions.truncate(events.len());
        } else if let Ok(retaken) = machine.retake(&trace) {
            trace = retaken;
        }
        let placed = events.iter().filter(|_| requests.course);
        Self {
            spec: machine.spec.clone(),
            places: placed.map(|event| log.place(*event)).collect(),
            trace,
            events,
            is_from_start,
        }
    }
}

impl Debug for Course {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Course").field("steps", &self.events.len())).finish_non_exhaustive()
    }
}
