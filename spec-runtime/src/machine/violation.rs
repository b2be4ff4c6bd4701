//! What can be wrong with a behaviour.

use std::collections::BTreeMap;

use super::fairness::Fairness;
use super::{Standstill, State, Step, Trace, Transition, Wait};
use crate::control::Stop;
use crate::guard::fault::{Fault, Panic};
use crate::model::footprint::reasons::Why;
use crate::model::info::{Site, SpecInfo};
use crate::model::step::attempt::{Chosen, Refusal};
use crate::text::Excerpt;

// The names under which a report gives the violations that are of no declared property.
pub(crate) const ASSERTION: &str = "assertion";
pub(crate) const DEADLOCK: &str = "deadlock";
pub(crate) const REFINEMENT: &str = "refinement";

/// What is wrong at the end of a behaviour.
#[derive(Clone, Debug)]
pub(crate) enum Violation {
    /// The property at this index is false of the last state, or across the last step. For a
    /// temporal property, `reason` says which part of the formula is false.
    Property {
        index: usize,
        reason: Option<String>,
        /// [`Machine::explain`](super::Machine::explain) adds this.
        why: Option<Box<Why>>,
    },
    Panic {
        during: During,
        panic: Panic,
    },
    Deadlock(Standstill),
    Unrefined(Box<Unrefined>),
    Lasso(Box<Lasso>),
}

/// The last two states map to these abstract states, and no abstract step connects them. Without
/// `old`, `state` isn't an initial state of the abstract spec.
#[derive(Clone, Debug)]
pub(crate) struct Unrefined {
    pub(crate) old: Option<State>,
    pub(crate) state: State,
    /// The abstract steps that are blocked in `old`, and the first few that lead elsewhere.
    pub(crate) waits: Vec<Wait>,
    pub(crate) others: Vec<Transition>,
}

/// What was running when spec code panicked.
#[derive(Clone, Debug)]
pub(crate) enum During {
    Step(Step, Vec<Chosen>),
    /// Listing the values of an action's arguments.
    Choices,
    /// The property with this name and arguments.
    Property(String),
    /// The refinement mapping, or the abstract spec's own code.
    Refinement,
}

/// How a behaviour goes on for ever, and why fairness lets it.
#[derive(Clone, Debug)]
pub(crate) struct Lasso {
    pub(crate) property: &'static str,
    /// The index of the state that the last state equals. It is the last index for stuttering.
    pub(crate) start: usize,
    /// A sentence that says what is false of the behaviour.
    pub(crate) reason: String,
    pub(crate) fairness: Fairness,
    /// What blocks the steps that the cycle never takes, by the index of a state in which it does.
    /// [`Machine::explain`](super::Machine::explain) adds these.
    pub(crate) waits: BTreeMap<usize, Vec<Wait>>,
}

/// A behaviour that has been replayed, and the violation that it shows.
#[derive(Clone, Debug)]
pub(crate) struct Refutation {
    pub(crate) trace: Trace,
    pub(crate) violation: Violation,
}

impl Violation {
    pub(crate) fn of_fault(during: During, fault: Fault) -> Result<Self, Stop> {
        let panic = fault.into_panic()?;
        Ok(Self::Panic { during, panic })
    }

    pub(crate) fn property(&self, spec: &SpecInfo) -> &'static str {
        match self {
            Self::Property { index, .. } => spec.properties[*index].name,
            Self::Panic { .. } => ASSERTION,
            Self::Deadlock(_) => DEADLOCK,
            Self::Unrefined(_) => REFINEMENT,
            Self::Lasso(lasso) => lasso.property,
        }
    }

    pub(crate) fn cycle_start(&self) -> Option<usize> {
        match self {
            Self::Lasso(lasso) => Some(lasso.start),
            _ => None,
        }
    }
}

impl During {
    /// A sentence that says what panicked, and with which message.
    pub(crate) fn panicked(&self, panic: &Panic) -> String {
        match self {
            Self::Step(step, _) => format!("{} panicked: {panic}", Excerpt(&step.to_string())),
            Self::Choices => format!("an action's choices panicked: {panic}"),
            Self::Property(title) => format!("`{title}` panicked: {panic}"),
            Self::Refinement => format!("the refinement panicked: {panic}"),
        }
    }
}

/// Why a path is blocked, in words that follow its step's name.
pub(crate) fn reason_for(spec: &SpecInfo, refusal: &Refusal) -> String {
    match refusal {
        Refusal::Await { site, values, .. } => {
            let values = values
                .iter()
                .map(|(text, value)| format!(", {text} = {value}"));
            let values = String::from_iter(values);
            format!(
                "waits for `{}` at {}{values}",
                site.text,
                spec.line(site.line)
            )
        }
        Refusal::NoChoice { site } => {
            format!(
                "has no choice of `{}` at {}",
                site.text,
                spec.line(site.line)
            )
        }
        Refusal::NotOffered { site, value } => {
            format!(
                "isn't offered {value} by `{}` at {}",
                site.text,
                spec.line(site.line)
            )
        }
        Refusal::Elsewhere { label } => format!("its process is at {label}"),
        Refusal::NoInstance => "its process has no instance with that id".to_owned(),
    }
}

/// The condition or choice that blocks a path, if there is any.
pub(crate) fn site_of(refusal: &Refusal) -> Option<&'static Site> {
    match refusal {
        Refusal::Await { site, .. }
        | Refusal::NoChoice { site }
        | Refusal::NotOffered { site, .. } => Some(site),
        Refusal::Elsewhere { .. } | Refusal::NoInstance => None,
    }
}
