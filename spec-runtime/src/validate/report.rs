//! What a validation found, as data.

use std::panic::Location;

pub(crate) use super::point::BreachKind;
use super::tree::Tree;
use crate::guard::fault::{Fault, Panic, Runaway};
use crate::log::Place;
use crate::model::info::{Site, SpecInfo};
use crate::model::step::attempt::Chosen;
use crate::model::step::start::Unprepared;
use crate::render::warning;
use crate::story::Scene;
use crate::value::datum::Datum;
use crate::{DotError, Warning};

/// Whether a log is a behaviour of a spec. It displays as one lower-case word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LogVerdict {
    /// One behaviour explains every event, with all invariants and transitions holding.
    Accepted,
    /// The log can be explained only by breaking a property, or it leads to a step that panics.
    Violated,
    /// Nothing explains the log.
    Rejected,
    /// A limit was hit before any of those was shown.
    Incomplete,
    /// The question can't be put: the log is empty, an `assume` fails, there is no initial state,
    /// `only` has an unknown name, the mapping panics, or it or a step isn't deterministic.
    Error,
}

/// The result of validating one log. It displays as an explanation.
#[derive(Clone, Debug)]
#[must_use = "a report doesn't fail a test until it is asserted on"]
#[non_exhaustive]
pub struct LogReport {
    pub(crate) spec: &'static SpecInfo,
    pub(crate) log: Place,
    pub(crate) events: usize,
    pub(crate) skipped_lines: usize,
    /// Whether it is several logs that were joined and never put in order.
    pub(crate) end_to_end: bool,
    pub(crate) assumed_start: bool,
    /// The properties that `only` left out.
    pub(crate) left_out: Vec<usize>,
    pub(crate) causal: bool,
    /// The nodes that have no event, though a clock counts one.
    pub(crate) absent: Vec<String>,
    pub(crate) every_order: bool,
    pub(crate) conclusion: Conclusion,
    /// These two are made only on [request](super::Requests).
    pub(crate) tree: Option<Result<Tree, DotError>>,
    #[cfg(feature = "cli")]
    pub(crate) timeline: Option<crate::log::Timeline>,
    #[cfg(feature = "html")]
    pub(crate) window: crate::log::window::Window,
}

impl LogReport {
    /// The verdict.
    pub fn verdict(&self) -> LogVerdict {
        match self.conclusion {
            Conclusion::Accepted(_) => LogVerdict::Accepted,
            Conclusion::Violated(_) => LogVerdict::Violated,
            Conclusion::Rejected(_) => LogVerdict::Rejected,
            Conclusion::Incomplete(..) => LogVerdict::Incomplete,
            Conclusion::Error(..) => LogVerdict::Error,
        }
    }

    /// How many events the log has.
    pub fn events(&self) -> usize {
        self.events
    }

    /// How many lines of other output were [skipped](crate::LogReader) in reading the log.
    pub fn skipped_lines(&self) -> usize {
        self.skipped_lines
    }

    /// Each label and action, such as `thread.read`, with how often it is taken on the behaviour
    /// that explains the log. Unless the log was accepted, every count is 0.
    ///
    /// Unlogged steps count too. Where several behaviours explain the log, this is of one of them.
    pub fn coverage(&self) -> impl Iterator<Item = (String, u64)> {
        let taken = |kind: usize| match &self.conclusion {
            Conclusion::Accepted(taken) => taken[kind],
            _ => 0,
        };
        let steps = self.spec.steps.iter().enumerate();
        steps.map(move |(kind, step)| (step.full_name(self.spec), taken(kind)))
    }

    /// If accepted or rejected, how many events are explained before the first that can't be.
    pub fn explained(&self) -> Option<usize> {
        match &self.conclusion {
            Conclusion::Accepted(_) => Some(self.events),
            Conclusion::Rejected(rejection) => Some(rejection.explained),
            _ => None,
        }
    }

    /// The file that [`line`](Self::line) is in, or else the log's only file.
    pub fn file(&self) -> Option<&str> {
        self.place().file.as_deref()
    }

    /// The line of the event that was rejected, broke a property, or caused an error. For events
    /// that were collected in memory, it is the position, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place().line
    }

    /// If violated, the name of the invariant or transition, or `assertion` for a panic.
    pub fn property(&self) -> Option<&str> {
        let Conclusion::Violated(violation) = &self.conclusion else {
            return None;
        };
        Some(violation.kind.property(self.spec))
    }

    /// Whether the log was rejected or violated in every order that it allows. One without
    /// concurrent events allows only one.
    pub fn every_order_ruled_out(&self) -> bool {
        self.every_order
    }

    /// Whether the behaviour began in states that were
    /// [given](crate::Validator::starting_from), not in the spec's initial ones.
    pub fn start_is_assumed(&self) -> bool {
        self.assumed_start
    }

    /// Each reason why the verdict may say less than it seems to.
    pub fn warnings(&self) -> Vec<Warning> {
        let name = |index: &usize| self.spec.properties[*index].name;
        let left_out = Vec::from_iter(self.left_out.iter().map(name));
        let has_untried_orders = self.is_refused() && self.causal && !self.every_order;
        let warnings = [
            (self.is_refused() && self.end_to_end).then_some(Warning::JoinedEndToEnd),
            has_untried_orders.then_some(Warning::OrdersUntried),
            (!self.absent.is_empty()).then(|| Warning::AbsentNodes(self.absent.clone())),
            self.is_vacuous().then_some(Warning::NoStepTaken),
            self.assumed_start.then_some(Warning::AssumedStart),
            (!left_out.is_empty()).then_some(Warning::NotChecked(left_out)),
            (self.skipped_lines > 0).then_some(Warning::SkippedLines(self.skipped_lines)),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// Turns an acceptance that has [warnings](Self::warnings) into an incomplete run.
    pub fn deny_warnings(self) -> Self {
        match self.warnings().is_empty() {
            true => self,
            false => self.withheld(crate::Limit::Warnings),
        }
    }

    /// Makes an acceptance incomplete.
    pub(crate) fn withheld(mut self, reason: crate::Limit) -> Self {
        if let Conclusion::Accepted(_) = self.conclusion {
            let accepted = Box::new(self.conclusion);
            self.conclusion = Conclusion::Incomplete(Limit::Withheld(reason), accepted);
        }
        self
    }

    /// Panics, with the explanation, unless the log was accepted.
    #[track_caller]
    pub fn assert_accepted(&self) {
        self.expect(self.verdict() == LogVerdict::Accepted, "be accepted");
    }

    /// Panics, with the explanation, unless the log was rejected.
    #[track_caller]
    pub fn assert_rejected(&self) {
        self.expect(self.verdict() == LogVerdict::Rejected, "be rejected");
    }

    /// Panics, with the explanation, unless the log was rejected at this line.
    #[track_caller]
    pub fn assert_rejected_at(&self, line: usize) {
        let holds = self.verdict() == LogVerdict::Rejected && self.line() == Some(line);
        self.expect(holds, &format!("be rejected at line {line}"));
    }

    /// Panics, with the explanation, unless the log violates this [property](Self::property).
    #[track_caller]
    pub fn assert_violates(&self, property: &str) {
        self.expect(
            self.property() == Some(property),
            &format!("violate `{property}`"),
        );
    }

    #[track_caller]
    fn expect(&self, holds: bool, expected: &str) {
        assert!(holds, "expected the log to {expected}, but:\n{self}");
        warning::print(&self.warnings());
    }

    /// Whether the log was explained without any step of the spec.
    pub(crate) fn is_vacuous(&self) -> bool {
        let found = match &self.conclusion {
            Conclusion::Incomplete(_, so_far) => so_far,
            conclusion => conclusion,
        };
        matches!(found, Conclusion::Accepted(taken) if taken.iter().all(|n| *n == 0))
    }

    pub(crate) fn is_refused(&self) -> bool {
        matches!(self.verdict(), LogVerdict::Rejected | LogVerdict::Violated)
    }

    fn place(&self) -> &Place {
        match &self.conclusion {
            Conclusion::Accepted(_) | Conclusion::Incomplete(..) => &self.log,
            Conclusion::Violated(violation) => &violation.setting.place,
            Conclusion::Rejected(rejection) => &rejection.setting.place,
            Conclusion::Error(_, place) => place,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Conclusion {
    /// With how many steps of each kind the behaviour has.
    Accepted(Vec<u64>),
    Violated(Violation),
    Rejected(Rejection),
    /// With what it would be, had the limit hidden nothing.
    Incomplete(Limit, Box<Conclusion>),
    Error(Problem, Place),
}

#[cfg(feature = "html")]
impl Conclusion {
    /// Where it went wrong, or would have if no limit had been hit.
    pub(crate) fn setting(&self) -> Option<&Setting> {
        match self {
            Self::Violated(Violation { setting, .. })
            | Self::Rejected(Rejection { setting, .. }) => Some(setting),
            Self::Incomplete(_, so_far) => so_far.setting(),
            Self::Accepted(_) | Self::Error(..) => None,
        }
    }
}

/// Why a behaviour may have been missed.
#[derive(Clone, Debug)]
pub(crate) enum Limit {
    Budget(u64),
    InitialStates(u64),
    Runaway(Runaway),
    /// An action's choices panicked, so some of its steps were never offered.
    Unlisted(Panic),
    /// Matching one observation took more units of work than this.
    Work(u64),
    /// One observation is explained by more steps than this.
    Steps(usize),
    /// Nothing was missed, but the user takes no pass with this flaw.
    Withheld(crate::Limit),
}

/// Why there is no answer.
#[derive(Clone, Debug)]
pub(crate) enum Problem {
    EmptyLog,
    /// A name given to `only`, and those that it could have been.
    UnknownProperty(String, Vec<&'static str>),
    Assumption(&'static Site),
    /// In a `let`, an `assume` or an initial value.
    Setup(Fault),
    NoInitialState {
        filtered: bool,
    },
    MappingPanic(Panic),
    NondeterministicMapping,
    NondeterministicStep,
    InconsistentValue(String),
}

impl From<Unprepared> for Problem {
    fn from(unprepared: Unprepared) -> Self {
        match unprepared {
            Unprepared::Assumption(site) => Self::Assumption(site),
            Unprepared::Fault(fault) => Self::Setup(fault),
        }
    }
}

/// Where a behaviour went wrong.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) place: Place,
    /// The event's `Debug` form; `None` in an initial state.
    pub(crate) event: Option<String>,
    /// The last few steps, each with the place of its event.
    pub(crate) steps: Vec<(Place, Scene)>,
    /// The indices in the log of the event, and of the event of each of `steps`.
    #[cfg(feature = "html")]
    pub(crate) indices: (Option<usize>, Vec<usize>),
    /// The variables that bear on it.
    pub(crate) variables: Vec<(String, Datum)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Violation {
    pub(crate) setting: Setting,
    pub(crate) kind: BreachKind,
}

#[derive(Clone, Debug)]
pub(crate) struct Rejection {
    pub(crate) setting: Setting,
    /// How many events before it are explained.
    pub(crate) explained: usize,
    /// How many states the event was tried in, and how many of those `obstacles` covers.
    pub(crate) tries: (usize, usize),
    /// Those that the mapping got furthest to come first.
    pub(crate) obstacles: Vec<Obstacle>,
    /// A property that was already broken on the way here.
    pub(crate) earlier: Option<(Place, BreachKind)>,
}

/// One condition, and the candidates that it stopped.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub(crate) condition: Condition,
    pub(crate) examples: Vec<Candidate>,
    /// How many other candidates it stopped.
    pub(crate) more: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// These three have the line and text of the spec's source.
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
    /// The step that was refused, or else the one that the mapping had last taken for the event.
    pub(crate) step: Option<String>,
    pub(crate) choices: Vec<Chosen>,
    /// What was compared: a name and a value.
    pub(crate) values: Vec<(&'static str, String)>,
}
