//! The failures of a mapping, grouped by the condition that stopped them.

use std::panic::Location;

use super::explain::{Cause, Failure};
use crate::machine::Machine;
use crate::model::step::attempt::{Chosen, Refusal};
use crate::text::Commas;
use crate::value::datum::Datum;

/// How many of the candidates that one condition stopped are shown.
const MAX_EXAMPLES: usize = 3;

/// One condition, and the candidates that it stopped.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub(crate) condition: Condition,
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
    NoStep(&'static Location<'static>),
    NoValue(&'static Location<'static>),
}

/// One way of explaining an event, as far as it got.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    /// The step that was refused, or else the mapping's last step for the event.
    pub(crate) step: Option<String>,
    pub(crate) choices: Vec<Chosen>,
    /// The values that were compared, each with its name.
    pub(crate) values: Vec<(&'static str, String)>,
}

pub(super) fn obstacles(machine: &Machine, failures: &[Failure], event: usize) -> Vec<Obstacle> {
    let mut obstacles = Vec::<Obstacle>::new();
    for failure in failures {
        let (condition, candidate) = describe(machine, failure, event);
        match obstacles
            .iter_mut()
            .find(|obstacle| obstacle.condition == condition)
        {
            None => obstacles.push(Obstacle {
                condition,
                examples: vec![candidate],
                more: 0,
            }),
            Some(obstacle) => {
                let is_alike = |shown: &Candidate| {
                    shown.step == candidate.step && shown.values == candidate.values
                };
                if obstacle.examples.len() == MAX_EXAMPLES || obstacle.examples.iter().any(is_alike)
                {
                    obstacle.more += 1;
                } else {
                    obstacle.examples.push(candidate);
                }
            }
        }
    }
    obstacles
}

fn describe(machine: &Machine, failure: &Failure, event: usize) -> (Condition, Candidate) {
    let (condition, mut values) = match &failure.cause {
        Cause::Refused { refusal, .. } => describe_refusal(refusal),
        Cause::Require(at, Some((spec, logged))) => (
            Condition::Require(at),
            vec![("spec", spec.clone()), ("log", logged.clone())],
        ),
        Cause::Require(at, None) => (Condition::Require(at), Vec::new()),
        Cause::NoStep(at) => (Condition::NoStep(at), Vec::new()),
        Cause::NoValue(at) => (Condition::NoValue(at), Vec::new()),
    };
    let (step, choices) = match &failure.cause {
        Cause::Refused {
            step,
            choices,
            refusal,
            ..
        } => {
            if let Refusal::NotOffered { site, .. } = refusal {
                let (offered, is_all) = machine.program.on_offer(failure.at.state(), step, site);
                values.push(("on offer", list(&offered, is_all)));
            }
            (Some(step.to_string()), choices.clone())
        }
        _ => {
            let last = failure.at.last_step_for(event);
            (last.map(|step| format!("after {step}")), Vec::new())
        }
    };
    (
        condition,
        Candidate {
            step,
            choices,
            values,
        },
    )
}

fn list(values: &[Datum], is_all: bool) -> String {
    match (values, is_all) {
        ([], true) => "nothing".to_owned(),
        (values, true) => format!("{{{}}}", Commas(values)),
        ([], false) => "unknown".to_owned(),
        (values, false) => format!("{{{}, ..}}", Commas(values)),
    }
}

fn describe_refusal(refusal: &Refusal) -> (Condition, Vec<(&'static str, String)>) {
    match refusal {
        Refusal::Await { site, values } => (Condition::Await(site.line, site.text), values.clone()),
        Refusal::NoChoice { site } => (Condition::NoChoice(site.line, site.text), Vec::new()),
        Refusal::NotOffered { site, value } => (
            Condition::NotOffered(site.line, site.text),
            vec![("needed", value.to_string())],
        ),
        Refusal::Elsewhere { label } => (Condition::Elsewhere, vec![("pc", label.to_string())]),
        Refusal::NoInstance => (Condition::NoInstance, Vec::new()),
    }
}
