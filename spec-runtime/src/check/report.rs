//! The result of a run, as data.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::options::Options;
use super::{Counterexample, Ending};
use crate::Warning;
use crate::guard::fault::Spent;
use crate::guard::limits::with_limits;
use crate::model::info::SpecInfo;
use crate::render::warning;
use crate::text::Plain;
use crate::value::Repr;
use crate::value::datum::Datum;
use crate::{Behaviour, Model};

/// What a run of the checker found. It displays as a report for people.
#[derive(Clone)]
#[must_use = "a report does nothing until it is asserted on or read"]
pub struct CheckReport<M: Model> {
    spec: M,
    pub(crate) summary: Summary,
    pub(crate) counterexample: Option<Counterexample<M>>,
}

/// The part of a report that doesn't depend on the spec's types.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub(crate) info: &'static SpecInfo,
    pub(crate) constants: Datum,
    pub(crate) verdict: Verdict,
    pub(crate) properties: Vec<(&'static str, PropertyVerdict)>,
    pub(crate) distinct_states: u64,
    pub(crate) depth: usize,
    /// Whether every state was explored, and only some are sure to have been audited.
    pub(crate) rests_on_a_sample: bool,
    /// For each label and action, how often it was taken.
    pub(crate) taken: Vec<u64>,
    pub(crate) warnings: Vec<Warning>,
    /// The variables that seem to grow without end, if a limit was reached.
    pub(crate) growing: Vec<String>,
    /// The line of the step that was running when time or memory ran out.
    pub(crate) stopped_at: Option<u32>,
    /// What the audit saw not to be deterministic, and where.
    pub(crate) unrepeatable: Option<String>,
    pub(crate) collision_chance: f64,
    pub(crate) simulated: Option<Simulated>,
    pub(crate) elapsed: Duration,
    /// To work folders, and of states between processes.
    pub(crate) bytes_written: u64,
    pub(crate) bytes_sent: u64,
    /// The folder in which a checkpoint is left.
    pub(crate) checkpoint: Option<PathBuf>,
}

/// The extent of a simulation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simulated {
    pub(crate) seed: u64,
    pub(crate) walks: u64,
    /// With repeats.
    pub(crate) states: u64,
}

/// The outcome of a whole run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every state was explored, and everything that was asked for holds.
    Holds,
    /// The property of this name, or `deadlock`, `assertion` or `refinement`, is violated.
    Violated(&'static str),
    /// Nothing was violated before this limit was reached.
    Incomplete(Limit),
    /// The run says nothing about the spec's properties.
    Error(CheckError),
}

/// The outcome for one property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PropertyVerdict {
    /// It holds.
    Holds,
    /// It is violated.
    Violated,
    /// The run ended before it could tell.
    Incomplete,
    /// It wasn't asked for, or the run never came to it.
    NotChecked,
}

/// Why a run is incomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// There are more states than this.
    States(u64),
    /// Some state is deeper than this.
    Depth(usize),
    /// It took this long.
    Time(Duration),
    /// It needs more bytes than this.
    Memory(u64),
    /// A state grew by more bytes than this.
    StateGrowth(usize),
    /// One step had too many paths, loop turns, nested calls or members of a set; the text names its source line.
    Step(String),
    /// It was stopped with Ctrl-C.
    Interrupted,
    /// A temporal formula has too many operators, or too many ways of combining them.
    FormulaSize,
    /// No temporal property is violated, but a constraint cut behaviours off.
    Constraint,
    /// A simulation took all of this many walks.
    Walks(u64),
    /// It would have passed, but has warnings, and `deny_warnings` was called.
    Warnings,
    /// On the command line, it would have passed without anything to check.
    NothingChecked,
}

impl From<Spent> for Limit {
    fn from(spent: Spent) -> Self {
        match spent {
            Spent::Time(time) => Self::Time(time),
            Spent::Memory(bytes) => Self::Memory(bytes),
            Spent::Patience => Self::Interrupted,
        }
    }
}

/// Why a run gives no verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// `only` was given a name that the spec has no property for.
    #[error("this run has no property named {name:?}; expected one of {}", .known.join(", "))]
    #[non_exhaustive]
    UnknownProperty {
        /// The name.
        name: String,
        /// The names that it could have been.
        known: Vec<&'static str>,
    },
    /// An `assume` is false of these constants.
    #[error("`assume {condition}` is false ({file}:{line})")]
    #[non_exhaustive]
    Assumption {
        /// Its text.
        condition: &'static str,
        /// Its file.
        file: &'static str,
        /// Its line.
        line: u32,
    },
    /// Working out the constants or the initial states failed, for this reason.
    #[error("the spec can't start: {0}")]
    Setup(String),
    /// Some `var` has no choices, or a constraint excludes every initial state.
    #[error("there is no initial state: a `var` has no choices, or a constraint excludes them all")]
    NoInitialState,
    /// A parameter of the temporal property of this name has no choices.
    #[error(
        "a parameter of {0} has no choices, so there is nothing to check; \
         give it some, or leave the property out with `only`"
    )]
    NoArguments(&'static str),
    /// Run again from the same state with the same choices, a step did something else.
    #[error(
        "the spec isn't deterministic: run again from the same state, it did something else; \
         look for randomness, clocks, statics or the order of a hash table, and choose with `with`"
    )]
    Nondeterministic,
    /// A hand-written `PartialEq` or `Ord` can't be relied on, as the text shows.
    #[error("{}", Plain(.0))]
    InconsistentValue(String),
    /// Symmetry was asked for, and renaming ids changes what the spec does, as the text shows.
    #[error("the spec isn't symmetric: {0}")]
    NotSymmetric(String),
    /// The temporal property of this name was asked for with symmetry or a view.
    #[error(
        "{0} is temporal, and symmetry or a view can hide its counterexamples; \
         check it without them, or leave it out with `only`"
    )]
    ReducedLiveness(&'static str),
    /// The temporal property of this name was asked for with a work folder or a cluster.
    #[error(
        "{0} is temporal, and needs every state in the memory of one process; \
         check it without a work folder or cluster, or leave it out with `only`"
    )]
    TemporalAtScale(&'static str),
    /// The options don't go together, as the text says.
    #[error("{0}")]
    Options(&'static str),
    /// The work folder, or a file in it, can't be used. Its last checkpoint is still there.
    #[error("can't use {}: {cause}", .path.display())]
    #[non_exhaustive]
    Storage {
        /// The folder or file.
        path: PathBuf,
        /// Why, such as a full disk.
        cause: String,
    },
    /// The checkpoint is damaged, or is that of another check. Nothing in it was changed.
    #[error("can't resume from {}: {cause}", .path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A process of the cluster is missing, has failed or runs another check, as the text says.
    #[error("cluster: {0}")]
    Cluster(String),
    /// The view panicked, with this message.
    #[error("the view panicked: {0}")]
    View(String),
    /// A simulation was asked for with no walks, or with a depth of 0.
    #[error("a simulation needs at least one walk, of at least one state")]
    NoWalks,
}

impl Summary {
    /// The summary of a run that explored nothing.
    fn new<M: Model>(spec: &M) -> Self {
        let properties = M::INFO
            .properties
            .iter()
            .filter(|property| property.kind.is_checkable());
        Self {
            info: M::INFO,
            constants: Repr::datum(spec),
            verdict: Verdict::Incomplete(Limit::Interrupted),
            properties: properties
                .map(|p| (p.name, PropertyVerdict::NotChecked))
                .collect(),
            distinct_states: 0,
            depth: 0,
            rests_on_a_sample: false,
            stopped_at: None,
            unrepeatable: None,
            taken: vec![0; M::INFO.steps.len()],
            warnings: Vec::new(),
            growing: Vec::new(),
            collision_chance: 0.0,
            simulated: None,
            elapsed: Duration::ZERO,
            bytes_written: 0,
            bytes_sent: 0,
            checkpoint: None,
        }
    }

    pub(crate) fn set(&mut self, name: &'static str, verdict: PropertyVerdict) {
        match self.properties.iter_mut().find(|(other, _)| *other == name) {
            Some((_, old)) => *old = verdict,
            None => self.properties.push((name, verdict)),
        }
    }

    /// Records how often each step was taken, with the warnings that follow from it.
    pub(crate) fn set_taken(&mut self, taken: Vec<u64>) {
        for (step, count) in self.info.steps.iter().zip(&taken) {
            if *count == 0 {
                self.warnings
                    .push(Warning::NeverTaken(step.full_name(self.info)));
            }
            if step.has_idle_fairness {
                self.warnings
                    .push(Warning::IdleFairness(step.full_name(self.info)));
            }
        }
        self.taken = taken;
    }
}

impl<M: Model> CheckReport<M> {
    /// The report that `run` fills in. Its error is any verdict but holds.
    pub(super) fn of(
        spec: &M,
        options: &Options,
        run: impl FnOnce(&mut Self) -> Result<(), Verdict>,
    ) -> Self {
        let start = Instant::now();
        let mut report = Self {
            spec: spec.clone(),
            summary: Summary::new(spec),
            counterexample: None,
        };
        let verdict = with_limits(options.starting_now(), || run(&mut report))
            .err()
            .unwrap_or(Verdict::Holds);
        match verdict {
            Verdict::Violated(property) => report.summary.set(property, PropertyVerdict::Violated),
            Verdict::Error(_) => {
                report.summary = Summary {
                    unrepeatable: report.summary.unrepeatable,
                    ..Summary::new(spec)
                };
            }
            _ => {}
        }
        (report.summary.verdict, report.summary.elapsed) = (verdict, start.elapsed());
        report
    }

    /// The outcome of the whole run.
    pub fn verdict(&self) -> &Verdict {
        &self.summary.verdict
    }

    /// The outcome for each of the spec's properties, and for `deadlock`.
    pub fn properties(&self) -> impl Iterator<Item = (&'static str, PropertyVerdict)> {
        self.summary.properties.iter().copied()
    }

    /// A behaviour that shows the violation. A `reachable` without a witness has none.
    pub fn counterexample(&self) -> Option<&Counterexample<M>> {
        self.counterexample.as_ref()
    }

    /// The counterexample, to be saved or [replayed](Model::replay).
    pub fn behaviour(&self) -> Option<Behaviour> {
        let (found, Verdict::Violated(property)) = (self.counterexample()?, self.verdict()) else {
            return None;
        };
        let mut behaviour = Behaviour::starting_at(&self.spec, &found.states()[0]);
        for (step, states) in found.steps().iter().zip(found.states().windows(2)) {
            behaviour.push::<M>(&states[0], step, &[(step.clone(), states[1].clone())]);
        }
        // A replay has no abstract spec, so it mustn't take a panic there for one that is gone.
        let is_abstract = matches!(&found.story.ending, Ending::Panic { during, .. } if during == "evaluating refinement");
        behaviour.violates = Some(if is_abstract { "refinement" } else { property }.to_owned());
        behaviour.repeats_from = found.cycle_start().map(|start| start + 1);
        Some(behaviour)
    }

    /// How many different states were found. A simulation doesn't count them, and gives 0.
    pub fn distinct_states(&self) -> u64 {
        self.summary.distinct_states
    }

    /// Whether the search was complete, and audited only a sample of its states for determinism
    /// and symmetry. With [`Checker::full_audit`](crate::Checker::full_audit) it audits them all.
    pub fn is_audit_sampled(&self) -> bool {
        self.summary.rests_on_a_sample
    }

    /// How many states the shortest behaviour to the farthest state has, the initial one included.
    pub fn depth(&self) -> usize {
        self.summary.depth
    }

    /// Each label and action, such as `thread.read`, with how often it was taken.
    pub fn coverage(&self) -> impl Iterator<Item = (String, u64)> {
        let names = M::INFO.steps.iter().map(|step| step.full_name(M::INFO));
        names.zip(self.summary.taken.iter().copied())
    }

    /// The seed that repeats a simulation.
    pub fn seed(&self) -> Option<u64> {
        self.summary.simulated.map(|simulated| simulated.seed)
    }

    /// What deserves a look although it is no violation.
    pub fn warnings(&self) -> &[Warning] {
        &self.summary.warnings
    }

    /// Turns a pass that has [warnings](Self::warnings) into an incomplete run, which fails
    /// [`assert_ok`](Self::assert_ok) and [`assert_no_violation`](Self::assert_no_violation).
    pub fn deny_warnings(mut self) -> Self {
        if self.is_clean() && !self.warnings().is_empty() {
            self.summary.verdict = Verdict::Incomplete(Limit::Warnings);
        }
        self
    }

    fn is_clean(&self) -> bool {
        matches!(
            self.verdict(),
            Verdict::Holds | Verdict::Incomplete(Limit::Walks(_))
        )
    }

    /// The chance that two states had one 64-bit fingerprint, so that one was never explored.
    pub fn collision_chance(&self) -> f64 {
        self.summary.collision_chance
    }

    /// Panics with the report unless the verdict is [`Verdict::Holds`].
    #[track_caller]
    pub fn assert_ok(&self) {
        assert!(
            *self.verdict() == Verdict::Holds,
            "expected the spec to hold\n\n{self}"
        );
        warning::print(self.warnings());
    }

    /// Panics with the report unless the spec holds, or a simulation took all of its walks and
    /// found nothing.
    #[track_caller]
    pub fn assert_no_violation(&self) {
        assert!(self.is_clean(), "expected no violation\n\n{self}");
        warning::print(self.warnings());
    }

    /// Panics with the report unless this property, or `deadlock` or `assertion`, is violated.
    #[track_caller]
    pub fn assert_violates(&self, property: &str) {
        let is_violated = self
            .properties()
            .any(|found| found == (property, PropertyVerdict::Violated));
        assert!(is_violated, "expected a violation of {property}\n\n{self}");
        // The violation may be what kept a step from being taken.
        let is_news = |warning: &&Warning| !matches!(warning, Warning::NeverTaken(_));
        warning::print(&Vec::from_iter(
            self.warnings().iter().filter(is_news).cloned(),
        ));
    }
}
