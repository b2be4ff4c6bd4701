//! What driving or replaying found, as data.

use std::mem::discriminant;
use std::time::Duration;

use super::course::{Bounds, Course};
use super::run::Thread;
use crate::guard::fault::{Fault, Panic};
use crate::guard::limits::unhurried;
use crate::model::info::SpecInfo;
use crate::render::warning;
use crate::saved::variables::Difference;
use crate::story::Scene;
use crate::validate::follow::{Obstruction, Trouble};
use crate::validate::report::{BreachKind, Limit, Problem};
use crate::{Behaviour, LogVerdict, Model, Warning};

/// How many outcomes of the step that failed are shown as expected.
const MAX_EXPECTED: usize = 4;

/// The result of driving an implementation, or of a replay. It displays as an explanation.
#[derive(Clone)]
#[must_use = "a report doesn't fail a test until it is asserted on"]
pub struct DriveReport<M: Model> {
    pub(crate) spec: M,
    pub(crate) source: Source,
    pub(crate) tally: Tally,
    /// How many steps the failure had before it was shrunk.
    pub(crate) found_with: Option<usize>,
    pub(crate) notes: Vec<Note>,
    /// The run that failed, or that was replayed.
    pub(crate) account: Option<Account<M>>,
    /// What a replay was given, with the constants that it used.
    pub(crate) replayed: Option<Behaviour>,
    pub(crate) halt: Option<Halt>,
}

/// Where the steps came from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Walks { seed: u64 },
    Tour { covered: u64, transitions: u64 },
    Replay { has_system: bool },
}

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) runs: u64,
    /// For each label and action, how often it was asked for, and how often it was seen to happen.
    pub(crate) asked: Vec<u64>,
    pub(crate) taken: Vec<u64>,
    /// How many runs ended because observations left the state too open to go on.
    pub(crate) undecided_runs: u64,
}

/// How a replay differed from what was saved, although it went on.
#[derive(Clone, Debug)]
pub(crate) enum Note {
    Constant(Difference),
    LostConstant(String),
    LostVariable(String),
    /// In the state of this number, counted from 1.
    State(usize, Difference),
    /// The saved property of this name isn't broken any more.
    Mended(String),
}

/// Why there is no verdict.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    Trouble(Trouble),
    Time(Duration),
    InitialStates(usize),
    /// The observations left more states than this possible.
    Ambiguous(usize),
    /// A tour would have more transitions than this.
    Transitions(u64),
    /// A tour asked for this many transitions that weren't taken; here is the name of one's step.
    Untaken(u64, String),
    /// Walks asked for the labels and actions of these names, which never happened.
    Ignored(Vec<String>),
    /// They couldn't ask for these, as the observations left open whether they were enabled.
    Withheld(Vec<String>),
    /// It is the spec that refuses a saved behaviour, which says nothing of the implementation.
    Outdated,
    /// A replay can't judge the saved property of this name.
    Unjudged(String),
    /// The spec has a violation of its own, of which this is the report.
    Unchecked(String),
    /// Checking the spec before a tour ended at this limit.
    Unexplored(crate::Limit),
    /// It passed with warnings, which the user denies.
    Warnings,
    NoWalks,
    NoSteps,
    /// The saved behaviour can't be used, for this reason.
    Unusable(String),
}

pub(super) struct Failure<M: Model> {
    pub(super) thread: Thread<M>,
    pub(super) cause: Cause<M>,
}

#[derive(Clone)]
pub(crate) enum Cause<M: Model> {
    /// The spec can't do what was observed after asking for this step.
    Unexplained {
        step: M::Step,
        observed: String,
        why: Obstruction,
    },
    /// A replay insisted on this step, and the implementation took these instead.
    NotTaken {
        step: M::Step,
        observed: String,
        instead: Vec<M::Step>,
    },
    /// The implementation panicked in this step, or else in being built.
    Panic(Option<M::Step>, Panic),
    PanicOnDrop(Panic),
    Broken(BreachKind),
    Deadlock,
    /// Repeating the steps from the state at this index breaks this temporal property.
    Forever(usize, &'static str),
    /// A saved step is blocked now.
    Blocked(M::Step, Obstruction),
    /// A saved step, of which this is the JSON, isn't one of the spec's, for this reason.
    Gone(String, String),
    /// The saved initial state isn't one; this is how the nearest differs.
    NoStart(Vec<Difference>),
    /// The saved cycle is no fair behaviour any more, for this reason.
    NoCycle(String),
}

/// A run as a reader wants it.
#[derive(Clone)]
pub(crate) struct Account<M: Model> {
    pub(crate) thread: Thread<M>,
    /// For each move, the steps that it took.
    pub(crate) scenes: Vec<Vec<Scene>>,
    pub(crate) cause: Option<Cause<M>>,
    /// What the spec does for the step that failed.
    pub(crate) expected: Vec<Scene>,
    /// Whether the spec has other initial states.
    pub(crate) has_other_starts: bool,
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Trouble(problem.into())
    }
}

/// Only a panic is a finding. An implementation meets the other faults by calling a spec's code.
pub(super) fn panic_of(fault: Fault) -> Result<Panic, Halt> {
    match fault {
        Fault::Panic(panic) => Ok(panic),
        Fault::Runaway(runaway) => Err(Trouble::Limit(Limit::Runaway(runaway)).into()),
        Fault::Nondeterministic => Err(Problem::NondeterministicStep.into()),
        Fault::Inconsistent(cause) => Err(Problem::InconsistentValue(cause).into()),
    }
}

impl Tally {
    pub(super) fn new(info: &SpecInfo) -> Self {
        let zeroes = vec![0; info.steps.len()];
        Self {
            runs: 0,
            asked: zeroes.clone(),
            taken: zeroes,
            undecided_runs: 0,
        }
    }

    /// A run in which the spec never moved has checked nothing.
    pub(super) fn require_steps(&self) -> Result<(), Halt> {
        self.taken
            .iter()
            .any(|count| *count > 0)
            .then_some(())
            .ok_or(Halt::NoSteps)
    }
}

impl<M: Model> Cause<M> {
    /// The step that was asked for, and is no part of the thread.
    pub(crate) fn step(&self) -> Option<&M::Step> {
        match self {
            Self::Unexplained { step, .. }
            | Self::NotTaken { step, .. }
            | Self::Blocked(step, _) => Some(step),
            Self::Panic(step, _) => step.as_ref(),
            _ => None,
        }
    }

    fn property(&self) -> Option<&'static str> {
        match self {
            Self::Broken(breach) => Some(breach.property(M::INFO)),
            Self::Deadlock => Some("deadlock"),
            Self::Forever(_, property) => Some(property),
            _ => None,
        }
    }

    /// Whether two failures may well be of one fault.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Panic(_, one), Self::Panic(_, another)) => one.location == another.location,
            _ => discriminant(self) == discriminant(other) && self.property() == other.property(),
        }
    }
}

fn asked<M: Model>(thread: &Thread<M>, cause: Option<&Cause<M>>) -> Vec<M::Step> {
    let asked = thread.moves.iter().map(|one| &one.asked);
    asked.chain(cause.and_then(Cause::step)).cloned().collect()
}

impl<M: Model> Failure<M> {
    pub(super) fn asked(&self) -> Vec<M::Step> {
        asked(&self.thread, Some(&self.cause))
    }
}

impl<M: Model> DriveReport<M> {
    pub(super) fn new(spec: &M, source: Source) -> Self {
        Self {
            spec: spec.clone(),
            source,
            tally: Tally::new(M::INFO),
            found_with: None,
            notes: Vec::new(),
            account: None,
            replayed: None,
            halt: None,
        }
    }

    pub(super) fn settled(self, outcome: Result<(), Halt>) -> Self {
        Self {
            halt: outcome.err(),
            ..self
        }
    }

    pub(super) fn fail(&mut self, course: &Course<M>, failure: Failure<M>) -> Result<(), Halt> {
        self.tell(course, failure.thread, Some(failure.cause))
    }

    pub(super) fn tell(
        &mut self,
        course: &Course<M>,
        thread: Thread<M>,
        cause: Option<Cause<M>>,
    ) -> Result<(), Halt> {
        let env = &course.follower.env;
        let scene = |old, step, new| unhurried(|| Scene::retaken::<M>(env, old, step, new));
        let (mut old, mut scenes) = (&thread.initial, Vec::new());
        for one in &thread.moves {
            let taken = one
                .taken
                .iter()
                .map(|(step, new)| scene(std::mem::replace(&mut old, new), step, new));
            scenes.push(
                taken
                    .collect::<Option<_>>()
                    .ok_or(Problem::NondeterministicStep)?,
            );
        }
        let offers = course
            .offers(old, Bounds::None)
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default();
        let failed = cause
            .as_ref()
            .and_then(Cause::step)
            .and_then(|step| offers.get_key_value(step));
        let outcomes = failed
            .iter()
            .flat_map(|(step, targets)| targets.iter().filter_map(|new| scene(old, step, new)));
        let expected = outcomes.take(MAX_EXPECTED).collect();
        let has_other_starts = course.initial.len() > 1;
        self.account = Some(Account {
            thread,
            scenes,
            cause,
            expected,
            has_other_starts,
        });
        Ok(())
    }

    pub(crate) fn cause(&self) -> Option<&Cause<M>> {
        self.account.as_ref()?.cause.as_ref()
    }

    /// The verdict, as for a log. A panic in the implementation, or a saved step that is blocked,
    /// is a rejection.
    pub fn verdict(&self) -> LogVerdict {
        match (&self.halt, self.cause()) {
            (
                Some(
                    Halt::Trouble(Trouble::Problem(_))
                    | Halt::NoWalks
                    | Halt::NoSteps
                    | Halt::Unusable(_)
                    | Halt::Unchecked(_),
                ),
                _,
            )
            | (_, Some(Cause::Gone(..))) => LogVerdict::Error,
            (Some(_), _) => LogVerdict::Incomplete,
            (None, None) => LogVerdict::Accepted,
            (None, Some(cause)) if cause.property().is_some() => LogVerdict::Violated,
            (None, Some(_)) => LogVerdict::Rejected,
        }
    }

    /// If violated, the name of the property, or `deadlock` or `assertion`.
    pub fn property(&self) -> Option<&'static str> {
        self.cause()?.property()
    }

    /// The steps of the failing or replayed behaviour, as far as the one that failed.
    pub fn steps(&self) -> Vec<M::Step> {
        let steps = |account: &Account<M>| asked(&account.thread, account.cause.as_ref());
        self.account.as_ref().map_or_else(Vec::new, steps)
    }

    /// The failing or replayed behaviour, to be saved. An implementation that panics before its
    /// first step has none.
    pub fn behaviour(&self) -> Option<Behaviour> {
        let Account { thread, cause, .. } = self.account.as_ref()?;
        // The part that was followed may lack the step, or the property, that gave the verdict.
        if self.replayed.is_some() {
            return self.replayed.clone();
        }
        let (mut behaviour, mut old) = (
            Behaviour::starting_at(&self.spec, &thread.initial),
            &thread.initial,
        );
        for one in &thread.moves {
            behaviour.push::<M>(old, &one.asked, &one.taken);
            old = one.taken.last().map_or(old, |(_, state)| state);
        }
        if let Some(step) = cause.as_ref().and_then(Cause::step) {
            behaviour.push_open::<M>(step);
        }
        behaviour.violates = self.property().map(str::to_owned);
        (!behaviour.steps.is_empty() || behaviour.violates.is_some()).then_some(behaviour)
    }

    /// The [behaviour](Self::behaviour) as the source of a test, unless the verdict is incomplete
    /// or an error. The test expects this verdict, or for a faulty implementation its repair.
    pub fn to_test(&self) -> Option<String> {
        crate::render::test::source(self)
    }

    /// Each label and action, such as `thread.read`, with how often it was seen to happen.
    pub fn coverage(&self) -> impl Iterator<Item = (String, u64)> {
        let names = M::INFO.steps.iter().map(|step| step.full_name(M::INFO));
        names.zip(self.tally.taken.iter().copied())
    }

    /// The seed that repeats the walks.
    pub fn seed(&self) -> Option<u64> {
        match self.source {
            Source::Walks { seed } => Some(seed),
            _ => None,
        }
    }

    /// How many different transitions the implementation took on a tour.
    pub fn transitions_covered(&self) -> Option<u64> {
        match self.source {
            Source::Tour { covered, .. } => Some(covered),
            _ => None,
        }
    }

    /// Each reason why the verdict may say less than it seems to.
    pub fn warnings(&self) -> Vec<Warning> {
        let differs = |note: &Note| Warning::ReplayDiffers(note.to_string());
        let mut warnings = Vec::from_iter(self.notes.iter().map(differs));
        if self.tally.undecided_runs > 0 {
            warnings.push(Warning::WalksEndedEarly(self.tally.undecided_runs));
        }
        // A failure or a replay isn't expected to cover the spec.
        if self.account.is_some() || self.tally.runs == 0 || self.replayed.is_some() {
            return warnings;
        }
        if let (
            Source::Tour {
                covered,
                transitions,
            },
            None | Some(Halt::Warnings),
        ) = (self.source, &self.halt)
            && covered < transitions
        {
            warnings.push(Warning::UncoveredTransitions(transitions - covered));
        }
        let untaken = self.coverage().filter(|(_, taken)| *taken == 0);
        warnings.extend(untaken.map(|(name, _)| Warning::NeverTaken(name)));
        warnings
    }

    /// Turns an acceptance that has [warnings](Self::warnings) into an incomplete run.
    pub fn deny_warnings(mut self) -> Self {
        if self.verdict() == LogVerdict::Accepted && !self.warnings().is_empty() {
            self.halt = Some(Halt::Warnings);
        }
        self
    }

    /// Panics, with the explanation, unless the verdict is accepted.
    #[track_caller]
    pub fn assert_accepted(&self) {
        self.expect(self.verdict() == LogVerdict::Accepted, "be accepted");
    }

    /// Panics, with the explanation, unless the verdict is rejected.
    #[track_caller]
    pub fn assert_rejected(&self) {
        self.expect(self.verdict() == LogVerdict::Rejected, "be rejected");
    }

    /// Panics, with the explanation, unless this [property](Self::property) is violated.
    #[track_caller]
    pub fn assert_violates(&self, property: &str) {
        self.expect(
            self.property() == Some(property),
            &format!("violate `{property}`"),
        );
    }

    #[track_caller]
    fn expect(&self, holds: bool, expected: &str) {
        assert!(holds, "expected the run to {expected}, but:\n{self}");
        warning::print(&self.warnings());
    }
}
