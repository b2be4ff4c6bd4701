//! One run of an implementation: ask for a step, observe, and match.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::failure::{Cause, FailedRun, Failure};
use super::run::{Run, prefer};
use super::stopwatch::Stopwatch;
use super::system::System;
use super::tally::Tally;
use crate::control::{Budget, Stop};
use crate::guard::fault::guard;
use crate::machine::{Bounds, Machine, State, Step};
use crate::matching::diagnose;
use crate::tables::SmallSet;
use crate::text::Debugged;

/// What a user can choose about any kind of driving.
#[derive(Clone, Debug, Default)]
pub(crate) struct Driving {
    pub(crate) outputs: Vec<String>,
    pub(crate) step_time: Option<Duration>,
}

/// What all the runs of one implementation share.
pub(super) struct Bench<'a> {
    pub(super) machine: Arc<Machine>,
    /// The states that a run may begin in.
    pub(super) initial: &'a [State],
    pub(super) budget: &'a Budget,
    /// The kinds of step that are never asked for.
    pub(super) outputs: SmallSet,
    step_time: Option<Duration>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(
        machine: &Arc<Machine>,
        initial: &'a [State],
        budget: &'a Budget,
        driving: &Driving,
    ) -> Result<Self, Stop> {
        Ok(Self {
            machine: Arc::clone(machine),
            initial,
            budget,
            outputs: machine.info.kinds_named(&driving.outputs)?,
            step_time: driving.step_time,
        })
    }

    pub(super) fn stopwatch(&self) -> Stopwatch {
        Stopwatch::new(self.step_time)
    }
}

/// Picks the steps of a run.
pub(super) trait Guide {
    /// What to do next, given the run so far.
    fn next(&mut self, bench: &Bench<'_>, run: &Run) -> Result<Next, Stop>;
}

pub(super) enum Next {
    /// Ask for this step. The implementation may do anything else that the spec allows.
    Ask(Step),
    /// Ask for this step, and fail unless the implementation takes it.
    Insist(Step),
    End,
    Fail(Failure),
}

pub(super) struct Driver<'a> {
    pub(super) bench: &'a Bench<'a>,
    system: &'a mut dyn System,
    stopwatch: &'a Stopwatch,
    pub(super) tally: Tally,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        bench: &'a Bench<'a>,
        system: &'a mut dyn System,
        stopwatch: &'a Stopwatch,
    ) -> Self {
        let tally = Tally::new(bench.machine.info);
        Self {
            bench,
            system,
            stopwatch,
            tally,
        }
    }

    /// Builds the system, and drives it until the guide ends the run or it fails.
    pub(super) async fn run(
        &mut self,
        initial: &State,
        guide: &mut dyn Guide,
    ) -> Result<Option<FailedRun>, Stop> {
        let mut run = Run::new(vec![initial.clone()]);
        self.tally.runs += 1;
        self.stopwatch.begin_run(initial);
        let failure = self.follow(&mut run, initial, guide).await;
        let stopped = self
            .stopwatch
            .time(self.bench.budget, None, self.system.stop());
        let failure = match (failure, stopped.await) {
            (Ok(None), Ok(Err(fault))) => Ok(Some(Cause::PanicOnDrop(fault.into_panic()?).at(0))),
            (Ok(None), Err(limit)) => Ok(Some(Cause::Stuck(None, limit).at(0))),
            (failure, _) => failure,
        };
        self.tally.count(&self.bench.machine, &run);
        Ok(failure?.map(|Failure { position, cause }| FailedRun {
            followed: run.followed(position),
            cause,
        }))
    }

    async fn follow(
        &mut self,
        run: &mut Run,
        initial: &State,
        guide: &mut dyn Guide,
    ) -> Result<Option<Failure>, Stop> {
        let Bench {
            machine, budget, ..
        } = self.bench;
        if let Some(violation) = machine.judge_safety(None, initial)? {
            return Ok(Some(Cause::Violated(violation).at(0)));
        }
        let started = self
            .stopwatch
            .time(budget, None, self.system.start(initial));
        match started.await {
            Ok(Ok(())) => {}
            Ok(Err(fault)) => return Ok(Some(Cause::Panic(None, fault.into_panic()?).at(0))),
            Err(limit) => return Ok(Some(Cause::Stuck(None, limit).at(0))),
        }
        loop {
            budget.check()?;
            let cause = match guide.next(self.bench, run)? {
                Next::Ask(step) => self.ask(run, step, false).await?,
                Next::Insist(step) => self.ask(run, step, true).await?,
                Next::End => return Ok(None),
                Next::Fail(failure) => return Ok(Some(failure)),
            };
            if let Some(cause) = cause {
                return Ok(Some(cause.at(0)));
            }
        }
    }

    async fn ask(
        &mut self,
        run: &mut Run,
        step: Step,
        insists: bool,
    ) -> Result<Option<Cause>, Stop> {
        self.tally.asked[step.kind()] += 1;
        let asked = step.clone();
        let Bench {
            machine, budget, ..
        } = self.bench;
        let applied = self
            .stopwatch
            .time(budget, Some(&asked), self.system.apply(&asked));
        let observation = match applied.await {
            Ok(Ok(observation)) => observation,
            Ok(Err(fault)) => return Ok(Some(Cause::Panic(Some(step), fault.into_panic()?))),
            Err(limit) => return Ok(Some(Cause::Stuck(Some(step), limit))),
        };
        let observed = guard(|| Debugged(&observation).to_string());
        let observed = observed.unwrap_or_else(|_| "(its `Debug` panics)".to_owned());
        let mapping = |session: &_| observation.explain(session);
        let mut branches = run.branches(machine, &mapping)?;
        if branches.is_empty() {
            let why = diagnose(machine, &run.states(), &mapping)?;
            return Ok(Some(Cause::Unexplained {
                step,
                observed,
                why,
            }));
        }
        let is_sound = prefer(&mut branches, |branch| branch.violation.is_none());
        if !insists {
            // If the observation leaves open whether the step was taken, keep both possibilities.
            branches.sort_by_key(|branch| !branch.takes(&step));
        } else if !prefer(&mut branches, |branch| branch.takes(&step)) && is_sound {
            let instead = branches[0].steps().cloned().collect();
            return Ok(Some(Cause::NotTaken {
                step,
                observed,
                instead,
            }));
        }
        let violation = branches[0].violation.clone();
        run.push(step, Some(observed), branches)?;
        Ok(violation.map(Cause::Violated))
    }
}

/// The steps that the implementation can be asked for next.
pub(super) struct Askable {
    /// The steps that every possible state enables, with their outcomes in the first state. The
    /// implementation might rightly refuse any other step.
    pub(super) steps: BTreeMap<Step, Vec<State>>,
    /// The step and the arms of each path of those steps, in the first state.
    pub(super) paths: Vec<(Step, SmallSet)>,
    /// The labels and actions that have enabled steps, but none that every possible state enables.
    pub(super) withheld: BTreeSet<usize>,
    /// Whether every possible state enables some output.
    pub(super) has_output: bool,
}

impl Askable {
    /// What can be asked for, or else the failure of a step that panics.
    pub(super) fn of(bench: &Bench<'_>, run: &Run) -> Result<Result<Self, Failure>, Stop> {
        let mut common = None::<(BTreeMap<_, _>, Vec<_>)>;
        let (mut withheld, mut has_output) = (BTreeSet::new(), true);
        for (position, state) in run.states().into_iter().enumerate() {
            let mut enabled = match bench.machine.enabled(state, Bounds::Constraints)? {
                Ok(enabled) => enabled,
                Err(violation) => return Ok(Err(Cause::Violated(violation).at(position))),
            };
            has_output &= enabled.steps.keys().any(|step| bench.is_output(step));
            enabled.steps.retain(|step, _| !bench.is_output(step));
            withheld.extend(enabled.steps.keys().map(Step::kind));
            match &mut common {
                None => common = Some((enabled.steps, enabled.paths)),
                Some((steps, _)) => steps.retain(|step, _| enabled.steps.contains_key(step)),
            }
        }
        let (steps, mut paths) = common.unwrap_or_default();
        paths.retain(|(step, _)| steps.contains_key(step));
        for step in steps.keys() {
            withheld.remove(&step.kind());
        }
        Ok(Ok(Self {
            steps,
            paths,
            withheld,
            has_output,
        }))
    }
}
