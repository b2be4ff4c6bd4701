//! The failures of a mapping, grouped by the condition that stopped them.

use std::panic::Location;

use super::explain::{Cause, Failure};
use super::{Comparison, source};
use crate::machine::Machine;
use crate::model::step::attempt::{Chosen, Refusal};
use crate::text::{Commas, Difference, differences};
use crate::value::datum::Datum;

/// How many of the candidates that one condition stopped are shown.
const MAX_EXAMPLES: usize = 3;

/// How many of the parts in which two values differ are shown.
const MAX_DIFFERENCES: usize = 6;

/// One condition, and the candidates that it stopped.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub(crate) condition: Condition,
    /// The text of a mapping's requirement, if its source file could be read.
    pub(crate) requirement: Option<String>,
    pub(crate) examples: Vec<Candidate>,
    /// How many candidates the condition stopped beside the `examples`.
    pub(crate) more: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// This variant and the next two hold the line and text of the spec's source.
    Await(u32, &'static str),
    NoChoice(u32, &'static str),
    NotOffered(u32, &'static str),
    Elsewhere,
    NoInstance,
    Require(&'static Location<'static>),
    /// The part of the state with this name isn't as it was logged.
    Differs(String),
    /// An id or argument that the log leaves out has no choices.
    NoArguments,
    NoStep(&'static Location<'static>),
    NoValue(&'static Location<'static>),
}

/// One way of explaining an event, as far as it got.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidate {
    /// The step that was refused, or else the mapping's last step for the event.
    pub(crate) step: Option<String>,
    pub(crate) choices: Vec<Chosen>,
    /// The values that were compared, each with its name.
    pub(crate) values: Vec<(&'static str, String)>,
    /// The first parts in which the spec's value, and then the log's, differ.
    pub(crate) differences: Vec<Difference>,
    pub(crate) more_differences: usize,
    /// The spec's refusal, with its reasons.
    pub(crate) refusal: Option<Refusal>,
}

pub(super) fn obstacles(machine: &Machine, failures: &[Failure], event: usize) -> Vec<Obstacle> {
    let mut obstacles = Vec::<Obstacle>::new();
    for failure in failures {
        let condition = condition_of(&failure.cause);
        let known = obstacles.iter().position(|it| it.condition == condition);
        let index = known.unwrap_or_else(|| {
            obstacles.push(Obstacle::new(condition));
            obstacles.len() - 1
        });
        obstacles[index].add(|| candidate(machine, failure, event));
    }
    obstacles
}

impl Obstacle {
    fn new(condition: Condition) -> Self {
        Self {
            requirement: match condition {
                Condition::Require(at) => source::requirement(at),
                _ => None,
            },
            condition,
            examples: Vec::new(),
            more: 0,
        }
    }

    fn add(&mut self, candidate: impl FnOnce() -> Candidate) {
        let is_new = |candidate: &Candidate| !self.examples.iter().any(|it| it.is_like(candidate));
        let has_room = self.examples.len() < MAX_EXAMPLES;
        match has_room.then(candidate).filter(is_new) {
            Some(candidate) => self.examples.push(candidate),
            None => self.more += 1,
        }
    }
}

impl Candidate {
    fn is_like(&self, other: &Self) -> bool {
        self.step == other.step
            && self.values == other.values
            && self.differences == other.differences
    }

    fn comparing(place: &str, sides: [Option<&str>; 2], step: Option<String>) -> Self {
        let mut differences = differences(place, sides);
        let more_differences = differences.len().saturating_sub(MAX_DIFFERENCES);
        differences.truncate(MAX_DIFFERENCES);
        Self {
            step,
            differences,
            more_differences,
            ..Self::default()
        }
    }
}

fn condition_of(cause: &Cause) -> Condition {
    match cause {
        Cause::Refused { refusal, .. } | Cause::Unfitting(_, Some(refusal)) => match refusal {
            Refusal::Await { site, .. } => Condition::Await(site.line, site.text),
            Refusal::NoChoice { site } => Condition::NoChoice(site.line, site.text),
            Refusal::NotOffered { site, .. } => Condition::NotOffered(site.line, site.text),
            Refusal::Elsewhere { .. } => Condition::Elsewhere,
            Refusal::NoInstance => Condition::NoInstance,
        },
        Cause::Unfitting(_, None) => Condition::NoArguments,
        Cause::Differs(comparison) => Condition::Differs(comparison.place.clone()),
        Cause::Require(at, _) => Condition::Require(at),
        Cause::NoStep(at) => Condition::NoStep(at),
        Cause::NoValue(at) => Condition::NoValue(at),
    }
}

fn candidate(machine: &Machine, failure: &Failure, event: usize) -> Candidate {
    let after = || Some(format!("after {}", failure.at.last_step_for(event)?));
    match &failure.cause {
        Cause::Refused {
            step,
            choices,
            refusal,
            ..
        } => {
            let mut values = values_of(refusal);
            if let Refusal::NotOffered { site, .. } = refusal {
                let (offered, is_all) = machine.program.on_offer(failure.at.state(), step, site);
                values.push(("on offer", list(&offered, is_all)));
            }
            Candidate {
                step: Some(step.to_string()),
                choices: choices.clone(),
                refusal: Some(machine.explained(
                    failure.at.state(),
                    step,
                    Some(choices),
                    refusal.clone(),
                )),
                values,
                ..Candidate::default()
            }
        }
        Cause::Unfitting(step, refusal) => Candidate {
            step: Some(step.clone()),
            values: refusal.iter().flat_map(values_of).collect(),
            ..Candidate::default()
        },
        Cause::Require(_, Some((spec, logged))) => {
            Candidate::comparing("", [Some(spec), Some(logged)], after())
        }
        Cause::Differs(Comparison {
            place,
            spec,
            logged,
            ..
        }) => {
            let [spec, logged] = [spec, logged].map(|side| side.as_ref().map(Datum::to_string));
            Candidate::comparing(place, [spec.as_deref(), logged.as_deref()], after())
        }
        Cause::Require(_, None) | Cause::NoStep(_) | Cause::NoValue(_) => Candidate {
            step: after(),
            ..Candidate::default()
        },
    }
}

fn list(values: &[Datum], is_all: bool) -> String {
    match (values, is_all) {
        ([], true) => "nothing".to_owned(),
        (values, true) => format!("{{{}}}", Commas(values)),
        ([], false) => "unknown".to_owned(),
        (values, false) => format!("{{{}, ..}}", Commas(values)),
    }
}

fn values_of(refusal: &Refusal) -> Vec<(&'static str, String)> {
    match refusal {
        Refusal::Await { values, .. } => values.clone(),
        Refusal::NotOffered { value, .. } => vec![("needed", value.to_string())],
        Refusal::Elsewhere { label } => vec![("pc", label.to_string())],
        Refusal::NoChoice { .. } | Refusal::NoInstance => Vec::new(),
    }
}
