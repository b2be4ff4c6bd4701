//! What driving or replaying found, as data.

use std::future::poll_fn;
use std::marker::PhantomData;
use std::pin::pin;
use std::time::Duration;

use super::tally::Tally;
use super::{Cause, Followed, Pending, Unseen};
use crate::control::{Budget, CheckError, Limit, Limits, Stop, Usage, Warning, unhurried, warning};
use crate::machine::{Arm, Bounds, Machine, Refutation, Spec, Step, Transition};
use crate::saved::variables::Difference;
use crate::{Behaviour, LogVerdict, Model};

/// How many outcomes of the step that failed are shown as expected.
const MAX_EXPECTED: usize = 4;

/// The result of driving an implementation, or of a replay. It displays as an explanation.
#[derive(Clone)]
#[must_use = "a report doesn't fail a test until it is asserted on"]
pub struct DriveReport<M: Model> {
    pub(crate) summary: DriveSummary,
    spec: PhantomData<fn() -> M>,
}

/// A report without the spec's types.
#[derive(Clone)]
pub(crate) struct DriveSummary {
    pub(crate) spec: Spec,
    pub(crate) mode: Mode,
    pub(crate) tally: Tally,
    /// How many steps the failure had before it was shrunk.
    pub(crate) found_with: Option<usize>,
    pub(crate) notes: Vec<Note>,
    /// What a tour came up to, and never saw happen.
    pub(crate) unseen: Vec<Unseen>,
    /// The run that failed, or that was replayed.
    pub(crate) followed: Option<Followed>,
    pub(crate) cause: Option<Cause>,
    /// The spec's outcomes for the step that failed.
    pub(crate) expected: Vec<Transition>,
    /// Whether the spec has more than one initial state.
    pub(crate) has_other_starts: bool,
    /// The behaviour that a replay was given, with the constants that the replay used.
    pub(crate) replayed: Option<Behaviour>,
    /// The spec's own violation, which kept a tour from starting.
    pub(crate) spec_fault: Option<Refutation>,
    pub(crate) stop: Option<Stop>,
    pub(crate) usage: Usage,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode {
    Walks { seed: u64 },
    Tour { covered: u64, transitions: u64 },
    Replay { has_system: bool },
}

/// How a replay differed from what was saved, although it went on.
#[derive(Clone, Debug)]
pub(crate) enum Note {
    Constant(Difference),
    LostConstant(String),
    LostVariable(String),
    /// A variable differs in the state of this number, counted from 1.
    State(usize, Difference),
    /// The saved property of this name isn't broken any more.
    Mended(String),
}

impl DriveSummary {
    pub(super) fn new(spec: Spec, mode: Mode) -> Self {
        Self {
            tally: Tally::new(spec.info),
            spec,
            mode,
            found_with: None,
            notes: Vec::new(),
            unseen: Vec::new(),
            followed: None,
            cause: None,
            expected: Vec::new(),
            has_other_starts: false,
            replayed: None,
            spec_fault: None,
            stop: None,
            usage: Usage::default(),
        }
    }

    /// Calls `run` within these limits to fill in this summary, and returns the summary.
    pub(super) fn filled_by<'a>(
        mut self,
        limits: &Limits,
        run: impl AsyncFnOnce(&mut Self, &Budget) -> Result<(), Stop> + 'a,
    ) -> Pending<'a, Self> {
        let budget = limits.start();
        Box::pin(async move {
            let outcome = {
                let mut running = pin!(run(&mut self, &budget));
                // The budget is thread-local, and other tasks use the thread between polls.
                poll_fn(|context| budget.enter(|| running.as_mut().poll(context))).await
            };
            self.stop = outcome.err();
            self.usage = budget.usage(self.limit().is_some());
            self
        })
    }

    /// Keeps a run for the report, after retaking its steps to check that they do the same.
    pub(super) fn show(
        &mut self,
        machine: &Machine,
        mut followed: Followed,
        mut cause: Option<Cause>,
    ) -> Result<(), Stop> {
        followed.trace = machine.retake(&followed.trace)?;
        if let Some(Cause::Violated(violation)) = &mut cause {
            unhurried(|| machine.explain(&followed.trace, violation));
        }
        if let Some(step) = cause.as_ref().and_then(Cause::step)
            && let Ok(Ok(mut enabled)) = machine.enabled(followed.trace.last(), Bounds::None)
        {
            let targets = enabled
                .steps
                .remove(step)
                .into_iter()
                .flatten()
                .take(MAX_EXPECTED);
            self.expected = targets
                .map(|target| Transition::new(step.clone(), target))
                .collect();
        }
        self.followed = Some(followed);
        self.cause = cause;
        Ok(())
    }

    pub(crate) fn verdict(&self) -> LogVerdict {
        match &self.cause {
            _ if self.error().is_some() => LogVerdict::Error,
            _ if self.limit().is_some() => LogVerdict::Incomplete,
            None => LogVerdict::Accepted,
            Some(Cause::Violated(_)) => LogVerdict::Violated,
            Some(_) => LogVerdict::Rejected,
        }
    }

    pub(crate) fn error(&self) -> Option<&CheckError> {
        match &self.cause {
            Some(Cause::Gone(error)) => Some(error),
            _ => self.stop.as_ref()?.error(),
        }
    }

    pub(crate) fn limit(&self) -> Option<&Limit> {
        let stuck = self.cause.as_ref().and_then(Cause::limit);
        self.stop.as_ref().map_or(stuck, Stop::limit)
    }

    pub(crate) fn property(&self) -> Option<&'static str> {
        Some(self.cause.as_ref()?.violation()?.property(self.spec.info))
    }

    pub(crate) fn steps(&self) -> Vec<Step> {
        (self.followed.as_ref()).map_or_else(Vec::new, |it| it.asked(self.cause.as_ref()))
    }

    pub(crate) fn behaviour(&self) -> Option<Behaviour> {
        let Followed { trace, requests } = self.followed.as_ref()?;
        // The part that was followed may lack the step, or the property, that gave the verdict.
        if self.replayed.is_some() {
            return self.replayed.clone();
        }
        let mut behaviour = Behaviour::starting_at(&self.spec, &trace.initial);
        for request in requests {
            let taken = &trace.transitions[request.taken.clone()];
            behaviour.push(trace.state(request.taken.start), &request.asked, taken);
        }
        if let Some(step) = self.cause.as_ref().and_then(Cause::step) {
            behaviour.push_open(step);
        }
        behaviour.violates = self.property().map(str::to_owned);
        (!behaviour.steps.is_empty() || behaviour.violates.is_some()).then_some(behaviour)
    }

    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let differs = |note: &Note| Warning::ReplayDiffers(note.to_string());
        let mut warnings = Vec::from_iter(self.notes.iter().map(differs));
        if self.tally.undecided_runs > 0 {
            warnings.push(Warning::WalksEndedEarly(self.tally.undecided_runs));
        }
        // A failure or a replay isn't expected to cover the spec.
        if self.followed.is_some() || self.tally.runs == 0 || self.replayed.is_some() {
            return warnings;
        }
        if let Mode::Tour {
            covered,
            transitions,
        } = self.mode
            && matches!(self.stop, None | Some(Stop::Limit(Limit::Warnings)))
            && covered < transitions
        {
            warnings.push(Warning::UncoveredTransitions(transitions - covered));
        }
        warnings.extend(self.tally.gaps());
        warnings
    }

    pub(crate) fn deny_warnings(mut self) -> Self {
        if self.verdict() == LogVerdict::Accepted && !self.warnings().is_empty() {
            self.stop = Some(Limit::Warnings.into());
        }
        self
    }

    #[track_caller]
    fn expect(&self, holds: bool, expected: &str) {
        assert!(holds, "expected the run to {expected}, but:\n{self}");
        warning::print(&self.warnings());
    }
}

impl<M: Model> DriveReport<M> {
    pub(crate) fn new(summary: DriveSummary) -> Self {
        Self {
            summary,
            spec: PhantomData,
        }
    }

    /// The verdict, as for a log. A panic in the implementation, or a saved step that is blocked,
    /// is a rejection.
    pub fn verdict(&self) -> LogVerdict {
        self.summary.verdict()
    }

    /// If the verdict is incomplete, the limit that was reached.
    pub fn limit(&self) -> Option<&Limit> {
        self.summary.limit()
    }

    /// If the verdict is an error, that error.
    pub fn error(&self) -> Option<&CheckError> {
        self.summary.error()
    }

    /// How long the run took.
    pub fn elapsed(&self) -> Duration {
        self.summary.usage.elapsed
    }

    /// If violated, the name of the property, or `deadlock` or `assertion`.
    pub fn property(&self) -> Option<&'static str> {
        self.summary.property()
    }

    /// The steps of the failing or replayed behaviour, up to and including the step that failed.
    pub fn steps(&self) -> Vec<M::Step> {
        self.summary.steps().iter().map(Step::typed).collect()
    }

    /// The failing or replayed behaviour, to be saved. An implementation that panics before its
    /// first step has none.
    pub fn behaviour(&self) -> Option<Behaviour> {
        self.summary.behaviour()
    }

    /// Each label and action, such as `thread.read`, with how often it was seen to happen.
    pub fn coverage(&self) -> impl Iterator<Item = (String, u64)> {
        self.summary.tally.coverage.named_steps()
    }

    /// Each arm within a step, with how many of the steps that were seen passed through it.
    pub fn arms(&self) -> impl Iterator<Item = (Arm, u64)> {
        self.summary.tally.coverage.placed_arms()
    }

    /// Each `reachable`, with whether it held in some state of some run.
    pub fn reachables(&self) -> impl Iterator<Item = (&'static str, bool)> {
        self.summary.tally.coverage.reachables()
    }

    /// How many steps the implementation was asked for, without those of shrinking.
    pub fn steps_asked(&self) -> u64 {
        self.summary.tally.steps_asked()
    }

    /// How many of those it surely took. It may have ignored the others, or done something else.
    pub fn steps_taken_as_asked(&self) -> u64 {
        self.summary.tally.steps_obeyed()
    }

    /// The seed that repeats the walks.
    pub fn seed(&self) -> Option<u64> {
        match self.summary.mode {
            Mode::Walks { seed } => Some(seed),
            _ => None,
        }
    }

    /// How many different transitions the implementation took on a tour.
    pub fn transitions_covered(&self) -> Option<u64> {
        match self.summary.mode {
            Mode::Tour { covered, .. } => Some(covered),
            _ => None,
        }
    }

    /// Each reason why the verdict may say less than it seems to.
    pub fn warnings(&self) -> Vec<Warning> {
        self.summary.warnings()
    }

    /// Turns an acceptance that has [warnings](Self::warnings) into an incomplete run.
    pub fn deny_warnings(self) -> Self {
        Self::new(self.summary.deny_warnings())
    }

    /// Panics, with the explanation, unless the verdict is accepted.
    #[track_caller]
    pub fn assert_accepted(&self) {
        self.summary
            .expect(self.verdict() == LogVerdict::Accepted, "be accepted");
    }

    /// Panics, with the explanation, unless the verdict is rejected.
    #[track_caller]
    pub fn assert_rejected(&self) {
        self.summary
            .expect(self.verdict() == LogVerdict::Rejected, "be rejected");
    }

    /// Panics, with the explanation, unless this [property](Self::property) is violated.
    #[track_caller]
    pub fn assert_violates(&self, property: &str) {
        self.summary.expect(
            self.property() == Some(property),
            &format!("violate `{property}`"),
        );
    }
}
