//! What a validation found, as data.

use std::time::Duration;

use super::course::Course;
use super::tree::{TooManyArrows, Tree};
use crate::control::{CheckError, Limit, Stop, Usage, Warning, warning};
use crate::log::window::Window;
use crate::log::{LogError, LogView, Place, Timeline};
use crate::machine::{Arm, Coverage, Instance, Row, Trace, Variable, Violation};
use crate::matching::{LogVerdict, Obstacle};
use crate::model::info::SpecInfo;

/// The result of validating one log. It displays as an explanation.
#[derive(Clone, Debug)]
#[must_use = "a report doesn't fail a test until it is asserted on"]
#[non_exhaustive]
pub struct LogReport {
    pub(crate) spec: &'static SpecInfo,
    pub(crate) log: Place,
    pub(crate) events: usize,
    pub(crate) skipped_lines: usize,
    /// Whether the log is several logs that were joined and never put in order.
    pub(crate) end_to_end: bool,
    pub(crate) assumed_start: bool,
    /// The properties that `only` left out.
    pub(crate) left_out: Vec<&'static str>,
    pub(crate) causal: bool,
    /// The nodes that have no event, though a clock counts one.
    pub(crate) absent: Vec<String>,
    /// If there is a `stop`, the conclusion holds only as far as the search went.
    pub(crate) conclusion: Conclusion,
    pub(crate) stop: Option<Stop>,
    pub(crate) usage: Usage,
    pub(crate) window: Window,
    pub(crate) course: Option<Course>,
    /// The tree and the timeline are made only on [request](super::Requests).
    pub(crate) tree: Option<Result<Tree, TooManyArrows>>,
    pub(crate) timeline: Option<Timeline>,
}

impl LogReport {
    /// A report with the facts of the log, and no conclusion yet.
    pub(super) fn new(spec: &'static SpecInfo, log: LogView<'_>) -> Self {
        Self {
            spec,
            log: log.place(None),
            events: log.len(),
            skipped_lines: log.skipped_lines,
            end_to_end: log.is_end_to_end,
            assumed_start: false,
            left_out: Vec::new(),
            causal: log.causality.is_some(),
            absent: (log.causality).map_or_else(Vec::new, |order| order.absent().to_vec()),
            conclusion: Conclusion::Unreached(log.place(None)),
            stop: None,
            usage: Usage::default(),
            window: Window::default(),
            course: None,
            tree: None,
            timeline: None,
        }
    }

    /// The report on a log that can't be judged at all.
    pub(super) fn unusable(spec: &'static SpecInfo, log: LogView<'_>, error: &LogError) -> Self {
        Self {
            conclusion: Conclusion::Unreached(error.place().clone()),
            stop: Some(CheckError::UnusableLine(error.cause().to_string()).into()),
            ..Self::new(spec, log)
        }
    }

    /// The verdict.
    pub fn verdict(&self) -> LogVerdict {
        match self.proved() {
            Some(Conclusion::Accepted(_)) => LogVerdict::Accepted,
            Some(Conclusion::Violated(..)) => LogVerdict::Violated,
            Some(Conclusion::Rejected(_)) => LogVerdict::Rejected,
            _ if self.error().is_some() => LogVerdict::Error,
            _ => LogVerdict::Incomplete,
        }
    }

    fn proved(&self) -> Option<&Conclusion> {
        self.stop.is_none().then_some(&self.conclusion)
    }

    /// If the verdict is incomplete, the limit that was reached.
    pub fn limit(&self) -> Option<&Limit> {
        self.stop.as_ref()?.limit()
    }

    /// If the verdict is an error, that error.
    pub fn error(&self) -> Option<&CheckError> {
        self.stop.as_ref()?.error()
    }

    /// How long the validation took, without reading the log.
    pub fn elapsed(&self) -> Duration {
        self.usage.elapsed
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
    /// Unlogged steps count too. Where several behaviours explain the log, only one is counted.
    pub fn coverage(&self) -> impl Iterator<Item = (String, u64)> {
        self.covered().named_steps()
    }

    /// Each arm within a step, with how many of the steps that [`coverage`](Self::coverage) counts
    /// passed through it.
    pub fn arms(&self) -> impl Iterator<Item = (Arm, u64)> {
        self.covered().placed_arms()
    }

    /// Each `reachable`, with whether it held in some state of the behaviour that
    /// [`coverage`](Self::coverage) counts.
    pub fn reachables(&self) -> impl Iterator<Item = (&'static str, bool)> {
        self.covered().reachables()
    }

    pub(crate) fn covered(&self) -> Coverage {
        match self.proved() {
            Some(Conclusion::Accepted(coverage)) => coverage.clone(),
            _ => Coverage::new(self.spec),
        }
    }

    /// If accepted or rejected, how many events are explained before the first that can't be.
    pub fn explained(&self) -> Option<usize> {
        match self.proved()? {
            Conclusion::Accepted(_) => Some(self.events),
            Conclusion::Rejected(rejection) => Some(rejection.explained),
            _ => None,
        }
    }

    /// The file that [`line`](Self::line) is in, or else the log's only file.
    pub fn file(&self) -> Option<&str> {
        self.place().file.as_deref()
    }

    /// The line of the event that was rejected, broke a property or caused an error, or that an
    /// incomplete search couldn't get past. For events that were collected in memory, it is the
    /// position, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place().line
    }

    /// If violated, the name of the invariant or transition, or `assertion` for a panic.
    pub fn property(&self) -> Option<&str> {
        match self.proved()? {
            Conclusion::Violated(_, violation) => Some(violation.property(self.spec)),
            _ => None,
        }
    }

    /// Whether the log was rejected or violated. Both mean that every order was ruled out.
    pub fn every_order_ruled_out(&self) -> bool {
        self.is_refused()
    }

    /// Whether the behaviour began in states that were
    /// [given](crate::Validator::starting_from), not in the spec's initial ones.
    pub fn start_is_assumed(&self) -> bool {
        self.assumed_start
    }

    /// Each reason why the verdict may say less than it seems to.
    pub fn warnings(&self) -> Vec<Warning> {
        let warnings = [
            (self.is_refused() && self.end_to_end).then_some(Warning::JoinedEndToEnd),
            (!self.absent.is_empty()).then(|| Warning::AbsentNodes(self.absent.clone())),
            self.is_vacuous().then_some(Warning::NoStepTaken),
            self.assumed_start.then_some(Warning::AssumedStart),
            (!self.left_out.is_empty()).then(|| Warning::NotChecked(self.left_out.clone())),
            (self.skipped_lines > 0).then_some(Warning::SkippedLines(self.skipped_lines)),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// Turns an acceptance that has [warnings](Self::warnings) into an incomplete run.
    pub fn deny_warnings(self) -> Self {
        match self.warnings().is_empty() {
            true => self,
            false => self.withheld(Limit::Warnings),
        }
    }

    /// Makes an acceptance incomplete.
    pub(crate) fn withheld(mut self, reason: Limit) -> Self {
        if self.verdict() == LogVerdict::Accepted {
            self.stop = Some(reason.into());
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
        matches!(&self.conclusion, Conclusion::Accepted(coverage) if coverage.total() == 0)
    }

    pub(crate) fn is_refused(&self) -> bool {
        matches!(self.verdict(), LogVerdict::Rejected | LogVerdict::Violated)
    }

    fn place(&self) -> &Place {
        match &self.conclusion {
            Conclusion::Unreached(place) if self.limit().is_none() => place,
            other => other.setting().map_or(&self.log, |setting| &setting.place),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Conclusion {
    /// The log is accepted by a behaviour that has this many steps of each kind.
    Accepted(Coverage),
    Violated(Setting, Violation),
    Rejected(Rejection),
    /// The search was stopped at this place.
    Unreached(Place),
}

impl Conclusion {
    pub(crate) fn setting(&self) -> Option<&Setting> {
        match self {
            Self::Violated(setting, _) | Self::Rejected(Rejection { setting, .. }) => Some(setting),
            Self::Accepted(_) | Self::Unreached(_) => None,
        }
    }
}

/// Where a behaviour went wrong.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// The event's index in the log, its place, and its `Debug` form. An initial state has none.
    pub(crate) index: Option<usize>,
    pub(crate) place: Place,
    pub(crate) event: Option<String>,
    /// The last few steps.
    pub(crate) trace: Option<Trace>,
    /// The index and place of the event that each step of `trace` was taken for.
    pub(crate) events: Vec<(usize, Place)>,
    /// The variables that are relevant to the failure.
    pub(crate) variables: Vec<Variable>,
}

impl Setting {
    pub(crate) fn rows(&self) -> Vec<Row<'_>> {
        self.trace.as_ref().map_or_else(Vec::new, Trace::rows)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Rejection {
    pub(crate) setting: Setting,
    /// How many events before the rejected event are explained.
    pub(crate) explained: usize,
    /// How many states the event was tried in, and how many of those `obstacles` covers.
    pub(crate) tried: usize,
    pub(crate) diagnosed: usize,
    /// The obstacles, ordered by how far the mapping got, furthest first.
    pub(crate) obstacles: Vec<Obstacle>,
    /// The process that the event seems to be of.
    pub(crate) actor: Option<Instance>,
    /// Concurrent events that failed wherever they were tried. The rejected one may have needed them.
    pub(crate) others: Vec<Place>,
    /// A property that was already broken on the way here.
    pub(crate) earlier: Option<(Place, Violation)>,
}
