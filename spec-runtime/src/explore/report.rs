//! The result of a run, as data.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Counterexample, Exploration};
use crate::control::{Budget, CheckError, Limit, Limits, Stop, Usage, Warning, warning};
use crate::machine::{Arm, Coverage, DEADLOCK, REFINEMENT, Refutation, Spec, Trace, Violation};
use crate::search::Tally;
use crate::{Behaviour, Model};

/// What a run of the checker found. It displays as a report for people.
#[derive(Clone)]
#[must_use = "a report does nothing until it is asserted on or read"]
pub struct CheckReport<M: Model> {
    pub(crate) summary: CheckSummary,
    counterexamples: Vec<Counterexample<M>>,
    witness: Option<Counterexample<M>>,
}

/// A report without the spec's types.
#[derive(Clone)]
pub(crate) struct CheckSummary {
    pub(crate) spec: Spec,
    pub(crate) refutation: Option<Refutation>,
    /// The counterexamples that later searches found, each to another property.
    pub(crate) further: Vec<Refutation>,
    /// The way to a `reachable`, whose "violation" is that it holds.
    pub(crate) witness: Option<Refutation>,
    pub(crate) unfinished: Option<Unfinished>,
    pub(crate) verdict: Verdict,
    pub(crate) properties: Vec<(&'static str, PropertyVerdict)>,
    pub(crate) distinct_states: u64,
    pub(crate) depth: usize,
    /// Whether every state was explored, and only some are sure to have been audited.
    pub(crate) rests_on_a_sample: bool,
    /// Whether a search went through every state.
    pub(crate) is_exhaustive: bool,
    pub(crate) coverage: Coverage,
    pub(crate) warnings: Vec<Warning>,
    /// The variables that seem to grow without end, if a limit was reached.
    pub(crate) growing: Vec<String>,
    /// The step or property that the audit found to be nondeterministic, and in which state.
    pub(crate) unrepeatable: Vec<String>,
    pub(crate) collision_chance: f64,
    pub(crate) simulated: Option<Simulated>,
    pub(crate) usage: Usage,
    /// The bytes written to work folders, and the bytes of states sent between processes.
    pub(crate) bytes_written: u64,
    pub(crate) bytes_sent: u64,
    /// The folder in which a checkpoint is left.
    pub(crate) checkpoint: Option<PathBuf>,
}

/// Why the searches after the first came to an early end.
#[derive(Clone)]
pub(crate) enum Unfinished {
    Limit(Limit),
    /// A step panics, so nothing is known of what comes after it.
    Panic,
}

/// The extent of a simulation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simulated {
    pub(crate) seed: u64,
    pub(crate) walks: u64,
    /// How many states the walks visited, counting repeats.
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
    /// The property holds.
    Holds,
    /// The property is violated.
    Violated,
    /// The run ended before the property was decided.
    Incomplete,
    /// The property wasn't asked for, or the run never came to it.
    NotChecked,
}

impl From<Stop> for Verdict {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Limit(limit) => Self::Incomplete(limit),
            Stop::Error(error) => Self::Error(error),
        }
    }
}

impl CheckSummary {
    /// Calls `run` to fill in a summary. `run` returns any verdict but `Holds` as an error.
    pub(crate) fn of(
        spec: &Spec,
        limits: &Limits,
        run: impl FnOnce(&mut Self, &Arc<Budget>) -> Result<(), Verdict>,
    ) -> Self {
        let budget = limits.start();
        let mut summary = Self::new(spec);
        let verdict = budget.enter(|| run(&mut summary, &budget)).err();
        match &verdict {
            Some(Verdict::Violated(property)) => summary.set(property, PropertyVerdict::Violated),
            Some(Verdict::Error(_)) => {
                summary = Self::new(spec);
                summary.unrepeatable = budget.unrepeatable.get().cloned().unwrap_or_default();
            }
            _ => {}
        }
        summary.verdict = verdict.unwrap_or(Verdict::Holds);
        summary.usage = budget.usage(matches!(summary.verdict, Verdict::Incomplete(_)));
        summary
    }

    /// The summary of a run that explored nothing.
    fn new(spec: &Spec) -> Self {
        let properties = spec
            .info
            .properties
            .iter()
            .filter(|it| it.kind.is_checkable());
        Self {
            spec: spec.clone(),
            refutation: None,
            further: Vec::new(),
            witness: None,
            unfinished: None,
            verdict: Verdict::Incomplete(Limit::Interrupted),
            properties: Vec::from_iter(properties.map(|it| (it.name, PropertyVerdict::NotChecked))),
            distinct_states: 0,
            depth: 0,
            rests_on_a_sample: false,
            is_exhaustive: false,
            unrepeatable: Vec::new(),
            coverage: Coverage::new(spec.info),
            warnings: Vec::from_iter(spec.starts.as_ref().map(|_| Warning::AssumedStart)),
            growing: Vec::new(),
            collision_chance: 0.0,
            simulated: None,
            usage: Usage::default(),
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

    /// Keeps a counterexample, and gives the verdict that it shows.
    pub(crate) fn refuted_by(&mut self, refutation: Refutation) -> Verdict {
        let refutation = self.refutation.insert(refutation);
        Verdict::Violated(refutation.violation.property(self.spec.info))
    }

    /// Gives each property its verdict after a search for safety violations, as if none was found.
    pub(crate) fn record_safety(
        &mut self,
        exploration: &Exploration<'_>,
        tally: &Tally,
        is_complete: bool,
    ) {
        use PropertyVerdict::{Holds, Incomplete, NotChecked, Violated};
        let (info, machine) = (self.spec.info, &exploration.machine);
        let selection = &machine.selection;
        let if_complete = |verdict| if is_complete { verdict } else { Incomplete };
        let holds = if_complete(Holds);
        let safety = selection.safety.iter().map(|property| (property, holds));
        let reachables =
            selection
                .reachables
                .iter()
                .map(|property| match tally.unreached.contains(property) {
                    true => (property, if_complete(Violated)),
                    false => (property, Holds),
                });
        let temporal = selection.temporal.iter().map(|property| {
            let is_decided = machine.claims.is_invariant(*property);
            (property, if is_decided { holds } else { Incomplete })
        });
        for (property, verdict) in safety.chain(reachables).chain(temporal) {
            self.set(info.properties[*property].name, verdict);
        }
        if exploration.obligations.has_abstract_fairness() {
            self.set(REFINEMENT, Incomplete);
        } else if !exploration.refinements.is_empty() {
            self.set(REFINEMENT, holds);
        }
        let deadlock = if selection.deadlock {
            holds
        } else {
            NotChecked
        };
        self.set(DEADLOCK, deadlock);
        for (step, count) in info.steps.iter().zip(&tally.taken) {
            let name = || step.full_name(info);
            if *count == 0 {
                self.warnings.push(Warning::NeverTaken(name()));
            }
            if step.has_idle_fairness {
                self.warnings.push(Warning::IdleFairness(name()));
            }
        }
        self.coverage.steps.clone_from(&tally.taken);
        self.coverage.arms = match tally.lacks_arms {
            true => Vec::new(),
            false => tally.arms.clone(),
        };
        let reachables = selection.reachables.iter().copied();
        (self.coverage.reached).extend(reachables.filter(|it| !tally.unreached.contains(it)));
        self.is_exhaustive = is_complete;
    }

    /// Takes in a later search, which was for some of the properties that are undecided here.
    pub(crate) fn add_search(&mut self, later: Self) {
        for (name, verdict) in later.properties {
            let is_refuted = self.properties.contains(&(name, PropertyVerdict::Violated));
            if verdict != PropertyVerdict::NotChecked && !is_refuted {
                self.set(name, verdict);
            }
        }
        let property = |it: &Refutation| it.violation.property(self.spec.info);
        let is_new =
            |new: &Refutation| self.refutations().all(|old| property(old) != property(new));
        let new = later.refutation.filter(is_new);
        self.further.extend(new);
        self.coverage.reached.extend(later.coverage.reached.iter());
        self.is_exhaustive |= later.is_exhaustive;
        self.collision_chance = self.collision_chance.max(later.collision_chance);
        if later.distinct_states >= self.distinct_states {
            (self.distinct_states, self.depth) = (later.distinct_states, later.depth);
            self.coverage.steps = later.coverage.steps;
            self.coverage.arms = later.coverage.arms;
            self.rests_on_a_sample = later.rests_on_a_sample;
            self.warnings
                .retain(|it| !matches!(it, Warning::NeverTaken(_)));
            let new = Vec::from_iter(
                later
                    .warnings
                    .into_iter()
                    .filter(|it| !self.warnings.contains(it)),
            );
            self.warnings.extend(new);
        }
    }

    /// Takes in a search for a witness.
    pub(crate) fn take_witness(&mut self, search: Self) {
        match search.refutation {
            Some(found) if matches!(found.violation, Violation::Property { .. }) => {
                self.witness = Some(found)
            }
            Some(_) => self.unfinished = Some(Unfinished::Panic),
            None => {}
        }
    }

    pub(crate) fn refutations(&self) -> impl Iterator<Item = &Refutation> {
        self.refutation.iter().chain(&self.further)
    }

    /// The witness, if one was asked for and found, or else the first counterexample with its
    /// violation.
    pub(crate) fn chosen(&self) -> Option<(&Trace, Option<&Violation>)> {
        match &self.witness {
            Some(witness) => Some((&witness.trace, None)),
            None => (self.refutations().next()).map(|it| (&it.trace, Some(&it.violation))),
        }
    }

    pub(crate) fn behaviour(&self) -> Option<Behaviour> {
        let (trace, violation) = self.chosen()?;
        Some(Behaviour::of_trace(&self.spec, trace, violation))
    }

    pub(crate) fn deny_warnings(mut self) -> Self {
        if self.is_clean() && !self.warnings.is_empty() {
            self.verdict = Verdict::Incomplete(Limit::Warnings);
        }
        self
    }

    fn is_clean(&self) -> bool {
        matches!(
            self.verdict,
            Verdict::Holds | Verdict::Incomplete(Limit::Walks(_))
        )
    }

    /// The warnings that bear on the verdict. A violation may be what kept a step from being taken.
    pub(crate) fn notable_warnings(&self) -> Vec<Warning> {
        let is_violated = matches!(self.verdict, Verdict::Violated(_));
        let is_notable =
            |warning: &&Warning| !(is_violated && matches!(warning, Warning::NeverTaken(_)));
        self.warnings.iter().filter(is_notable).cloned().collect()
    }

    #[track_caller]
    fn expect(&self, holds: bool, expected: &str) {
        assert!(holds, "expected {expected}\n\n{self}");
        warning::print(&self.notable_warnings());
    }
}

impl<M: Model> CheckReport<M> {
    pub(crate) fn new(summary: CheckSummary) -> Self {
        let is_assumed = summary.spec.starts.is_some();
        let typed = |it| Counterexample::new(it, is_assumed);
        Self {
            counterexamples: summary.refutations().map(typed).collect(),
            witness: summary.witness.as_ref().map(typed),
            summary,
        }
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
        self.counterexamples.first()
    }

    /// Each counterexample, with the name of what it violates. There can be more than one only with
    /// [`Checker::continue_after_violation`](crate::Checker::continue_after_violation).
    pub fn counterexamples(&self) -> impl Iterator<Item = (&'static str, &Counterexample<M>)> {
        let all = self.counterexamples.iter();
        all.map(|it| (it.refutation.violation.property(M::INFO), it))
    }

    /// A shortest behaviour that ends where the `reachable` holds that
    /// [`Checker::witness`](crate::Checker::witness) named.
    pub fn witness(&self) -> Option<&Counterexample<M>> {
        self.witness.as_ref()
    }

    /// The [witness](Self::witness) or else the counterexample, to be saved or [replayed](Model::replay).
    pub fn behaviour(&self) -> Option<Behaviour> {
        self.summary.behaviour()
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
        self.summary.coverage.named_steps()
    }

    /// Each arm within a step, with how many steps passed through it. There are none after resuming
    /// from a checkpoint of release 0.1, which didn't count them.
    pub fn arms(&self) -> impl Iterator<Item = (Arm, u64)> {
        self.summary.coverage.placed_arms()
    }

    /// The seed that repeats a simulation.
    pub fn seed(&self) -> Option<u64> {
        self.summary.simulated.map(|simulated| simulated.seed)
    }

    /// Whether the search began in states that were [given](crate::Checker::starting_from), not in
    /// the spec's initial ones.
    pub fn start_is_assumed(&self) -> bool {
        self.summary.spec.starts.is_some()
    }

    /// Signs that the run may have checked less than it seems.
    pub fn warnings(&self) -> &[Warning] {
        &self.summary.warnings
    }

    /// Turns a pass that has [warnings](Self::warnings) into an incomplete run, which fails
    /// [`assert_ok`](Self::assert_ok) and [`assert_no_violation`](Self::assert_no_violation).
    pub fn deny_warnings(self) -> Self {
        let summary = self.summary.deny_warnings();
        Self { summary, ..self }
    }

    /// If the run is incomplete, the limit that it reached.
    pub fn limit(&self) -> Option<&Limit> {
        match self.verdict() {
            Verdict::Incomplete(limit) => Some(limit),
            _ => None,
        }
    }

    /// If the verdict is an error, that error.
    pub fn error(&self) -> Option<&CheckError> {
        match self.verdict() {
            Verdict::Error(error) => Some(error),
            _ => None,
        }
    }

    /// How long the run took.
    pub fn elapsed(&self) -> Duration {
        self.summary.usage.elapsed
    }

    /// The chance that two states had one 64-bit fingerprint, so that one was never explored. It
    /// is 0 where the search compared whole states.
    pub fn collision_chance(&self) -> f64 {
        self.summary.collision_chance
    }

    /// Panics with the report unless the verdict is [`Verdict::Holds`].
    #[track_caller]
    pub fn assert_ok(&self) {
        self.summary
            .expect(*self.verdict() == Verdict::Holds, "the spec to hold");
    }

    /// Panics with the report unless the spec holds, or a simulation took all of its walks and
    /// found nothing.
    #[track_caller]
    pub fn assert_no_violation(&self) {
        self.summary.expect(self.summary.is_clean(), "no violation");
    }

    /// Panics with the report unless this property, or `deadlock` or `assertion`, is violated.
    #[track_caller]
    pub fn assert_violates(&self, property: &str) {
        let is_violated = self
            .properties()
            .any(|found| found == (property, PropertyVerdict::Violated));
        self.summary
            .expect(is_violated, &format!("a violation of {property}"));
    }
}
