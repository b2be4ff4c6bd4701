//! One run of an implementation: ask for a step, observe, and match.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::failure::{Cause, FailedRun, Failure};
use super::report::Tally;
use super::run::{Run, prefer};
use super::system::{System, catching};
use crate::control::{Budget, Stop};
use crate::guard::fault::guard;
use crate::machine::{Bounds, Machine, State, Step};
use crate::matching::diagnose;
use crate::text::Debugged;

/// Picks the steps of a run.
pub(super) trait Guide {
    /// What to do next, given the run so far.
    fn next(&mut self, machine: &Arc<Machine>, run: &Run) -> Result<Next, Stop>;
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
    pub(super) machine: &'a Arc<Machine>,
    /// The states that a run may begin in.
    pub(super) initial: &'a [State],
    budget: &'a Budget,
    system: &'a mut dyn System,
    pub(super) tally: Tally,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        machine: &'a Arc<Machine>,
        initial: &'a [State],
        budget: &'a Budget,
        system: &'a mut dyn System,
    ) -> Self {
        let tally = Tally::new(machine.info);
        Self {
            machine,
            initial,
            budget,
            system,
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
        let failure = self.follow(&mut run, initial, guide).await;
        let failure = match (failure, guard(|| self.system.stop())) {
            (Ok(None), Err(fault)) => Some(Cause::PanicOnDrop(fault.into_panic()?).at(0)),
            (failure, _) => failure?,
        };
        Ok(failure.map(|Failure { position, cause }| FailedRun {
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
        if let Some(violation) = self.machine.judge_safety(None, initial)? {
            return Ok(Some(Cause::Violated(violation).at(0)));
        }
        if let Err(fault) = catching(self.system.start(initial)).await {
            return Ok(Some(Cause::Panic(None, fault.into_panic()?).at(0)));
        }
        loop {
            self.budget.check()?;
            let cause = match guide.next(self.machine, run)? {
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
        let observation = match catching(self.system.apply(&asked)).await {
            Ok(observation) => observation,
            Err(fault) => return Ok(Some(Cause::Panic(Some(step), fault.into_panic()?))),
        };
        let observed = guard(|| Debugged(&observation).to_string());
        let observed = observed.unwrap_or_else(|_| "(its `Debug` panics)".to_owned());
        let mapping = |session: &_| observation.explain(session);
        let mut branches = run.branches(self.machine, &mapping)?;
        if branches.is_empty() {
            let why = diagnose(self.machine, &run.states(), &mapping)?;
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
        for taken in branches[0].steps() {
            self.tally.taken[taken.kind()] += 1;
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
    /// The labels and actions that have enabled steps, but none that every possible state enables.
    pub(super) withheld: BTreeSet<usize>,
}

impl Askable {
    /// What can be asked for, or else the failure of a step that panics.
    pub(super) fn of(machine: &Machine, run: &Run) -> Result<Result<Self, Failure>, Stop> {
        let mut common = None::<BTreeMap<_, _>>;
        let mut withheld = BTreeSet::new();
        for (position, state) in run.states().into_iter().enumerate() {
            let steps = match machine.enabled(state, Bounds::Constraints)? {
                Ok(enabled) => enabled.steps,
                Err(violation) => return Ok(Err(Cause::Violated(violation).at(position))),
            };
            withheld.extend(steps.keys().map(Step::kind));
            match &mut common {
                None => common = Some(steps),
                Some(common) => common.retain(|step, _| steps.contains_key(step)),
            }
        }
        let steps = common.unwrap_or_default();
        for step in steps.keys() {
            withheld.remove(&step.kind());
        }
        Ok(Ok(Self { steps, withheld }))
    }
}
