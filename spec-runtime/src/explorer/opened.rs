//! A saved behaviour or a log that the explorer begins with.

use super::ExplorerError;
use super::address::{Address, Origin};
use crate::control::Limits;
use crate::drive::replay::{in_spec, to_its_end};
use crate::log::Place;
use crate::machine::{Spec, Trace};
use crate::{Behaviour, LogReport};

pub(crate) struct Opened {
    pub(super) spec: Spec,
    pub(super) trace: Trace,
    /// For a log, the event that each step was taken for.
    pub(super) places: Vec<Place>,
    /// What its replay or validation found.
    pub(super) verdict: String,
    pub(super) log: Option<LogReport>,
    cycle: Option<(usize, String)>,
}

impl Opened {
    pub(crate) fn behaviour(spec: Spec, behaviour: &Behaviour) -> Result<Self, ExplorerError> {
        let replayed = in_spec(spec.clone(), behaviour, &Limits::default());
        let verdict = format!("{}: {}", replayed.verdict(), replayed.headline());
        let Some(followed) = to_its_end(spec.clone(), behaviour, &Limits::default()).followed
        else {
            return Err(ExplorerError::NothingToOpen(verdict));
        };
        Ok(Self {
            spec,
            trace: followed.trace,
            places: Vec::new(),
            verdict,
            log: None,
            cycle: behaviour.repeats_from.zip(behaviour.violates.clone()),
        })
    }

    pub(crate) fn log(report: LogReport) -> Result<Self, ExplorerError> {
        let mut verdict = format!("{}: {}", report.verdict(), report.headline());
        let Some(mut course) = report.course.clone() else {
            return Err(ExplorerError::NothingToOpen(verdict));
        };
        // The steps that were only tried for a rejected event are no part of the log's behaviour.
        let rejected = report
            .conclusion
            .setting()
            .filter(|_| report.property().is_none());
        let is_rejected = |event: &usize| rejected.is_some_and(|it| it.index == Some(*event));
        if let Some(steps) = course.events.iter().position(is_rejected) {
            course.trace.transitions.truncate(steps);
            course.places.truncate(steps);
        }
        if !course.is_from_start {
            verdict += "; only its last steps are kept";
        }
        Ok(Self {
            spec: course.spec,
            trace: course.trace,
            places: course.places,
            verdict,
            log: Some(report),
            cycle: None,
        })
    }

    pub(super) fn address(&self) -> Address {
        Address {
            origin: Some(Origin::Opened(self.trace.transitions.len())),
            cycle: self.cycle.clone(),
            ..Address::default()
        }
    }

    /// The address of the state after this line of the log, or after the last before it with a step.
    pub(super) fn at_line(&self, line: usize) -> Address {
        let lines = self.places.iter().map(|place| place.line).enumerate();
        let nearest = lines
            .filter(|(_, it)| *it <= Some(line))
            .max_by_key(|(_, it)| *it);
        Address {
            at: Some(nearest.map_or(1, |(index, _)| index + 2)),
            ..self.address()
        }
    }
}
