//! The steps from a state: those that can be taken, those that can't, and why.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use super::{
    AnyValue, Attempt, During, Machine, Outcome, Select, State, Step, Trace, Transition, Violation,
    break_if,
};
use crate::control::{CheckError, Stop, unhurried};
use crate::guard::fault::Fault;
use crate::model::step::attempt::Refusal;
use crate::model::step::stepper::Origin;
use crate::tables::SmallSet;

/// Whether the spec's constraints apply. They bound exploration, so a replay ignores them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bounds {
    Constraints,
    None,
}

/// The steps that a state enables.
#[derive(Default)]
pub(crate) struct Enabled {
    /// Each step with its distinct target states, in ascending order.
    pub(crate) steps: BTreeMap<Step, Vec<State>>,
    /// The step and the arms of each path to one of those targets.
    pub(crate) paths: Vec<(Step, SmallSet)>,
    /// The outcomes that a constraint excludes.
    pub(crate) cut_off: Vec<(Step, State)>,
}

impl Enabled {
    pub(crate) fn has_any(&self) -> bool {
        !(self.steps.is_empty() && self.cut_off.is_empty())
    }
}

impl Machine {
    /// The steps that can be taken, or else the panic of a step or a constraint.
    pub(crate) fn enabled(
        &self,
        state: &State,
        bounds: Bounds,
    ) -> Result<Result<Enabled, Violation>, Stop> {
        let mut reached = Vec::new();
        let mut failed = None;
        let listed = self
            .program
            .attempt(state, Select::All, false, &mut |tried| {
                match tried.outcome {
                    Outcome::Reached(target) => reached.push((tried.step, tried.arms, target)),
                    Outcome::Failed(fault) => failed = Some((tried.step, fault)),
                    Outcome::Refused(..) => {}
                }
                break_if(failed.is_some())
            });
        let mut enabled = Enabled::default();
        for (step, arms, target) in reached {
            let constraints = match bounds {
                Bounds::Constraints => self.selection.constraints.as_slice(),
                Bounds::None => &[],
            };
            match self.judge(constraints, Some(state), &target)? {
                None => {
                    enabled.paths.push((step.clone(), arms));
                    enabled.steps.entry(step).or_default().push(target);
                }
                Some(Violation::Property { .. }) => enabled.cut_off.push((step, target)),
                Some(panic) => return Ok(Err(panic)),
            }
        }
        for targets in enabled.steps.values_mut() {
            targets.sort();
            targets.dedup();
        }
        match (failed, listed) {
            (Some((step, fault)), _) => self.step_panic(state, step, fault).map(Err),
            (None, Err(fault)) => Violation::of_fault(During::Choices, fault).map(Err),
            (None, Ok(())) => Ok(Ok(enabled)),
        }
    }

    /// Runs a failed step again, to learn which choices made it fail.
    fn step_panic(&self, state: &State, step: Step, fault: Fault) -> Result<Violation, Stop> {
        let panic = fault.into_panic()?;
        let mut choices = None;
        self.program
            .attempt(state, Select::Given(&step), true, &mut |tried| {
                choices = matches!(tried.outcome, Outcome::Failed(_)).then_some(tried.choices);
                break_if(choices.is_some())
            })?;
        let during = During::Step(step, choices.ok_or(CheckError::Nondeterministic)?);
        Ok(Violation::Panic { during, panic })
    }

    /// Each path of the selected steps that have no successor, with the condition that blocks it.
    /// A step that panics gives its violation instead.
    pub(crate) fn blocked(
        &self,
        state: &State,
        select: Select<'_>,
    ) -> Result<Result<Vec<(Step, Refusal)>, Violation>, Stop> {
        let mut blocked = Vec::new();
        let mut taken = BTreeSet::new();
        let mut failed = None;
        let listed = self.program.attempt(state, select, true, &mut |tried| {
            match tried.outcome {
                Outcome::Refused(refusal, _) => blocked.push((tried.step, refusal)),
                Outcome::Reached(_) => _ = taken.insert(tried.step),
                Outcome::Failed(fault) => {
                    failed = Some((During::Step(tried.step, tried.choices), fault))
                }
            }
            break_if(failed.is_some())
        });
        if let Some((during, fault)) = failed.or(listed.err().map(|it| (During::Choices, it))) {
            return Violation::of_fault(during, fault).map(Err);
        }
        blocked.retain(|(step, _)| !taken.contains(step));
        Ok(Ok(blocked))
    }

    /// Whether a state is a deadlock that the run checks for. `has_step` also counts a step that
    /// changes nothing, and a step that a constraint excludes.
    #[inline]
    pub(crate) fn is_deadlock(&self, state: &dyn AnyValue, has_step: bool) -> bool {
        !has_step && self.selection.deadlock && !self.program.is_terminated(state)
    }

    /// The steps that can be taken, or else the violation that keeps the state from going on: a
    /// deadlock, or a panic.
    pub(crate) fn onward(
        &self,
        state: &State,
        bounds: Bounds,
    ) -> Result<Result<Enabled, Violation>, Stop> {
        match self.enabled(state, bounds)? {
            Ok(enabled) if self.is_deadlock(state.value(), enabled.has_any()) => {
                let blocked = self.blocked(state, Select::All)?;
                let deadlock = |blocked| Violation::Deadlock(self.standstill(state, blocked));
                Ok(Err(blocked.map_or_else(|panic| panic, deadlock)))
            }
            other => Ok(other),
        }
    }

    /// Gives `visit` each step that changes the state, and its target, until it breaks.
    pub(crate) fn each_move(
        &self,
        state: &State,
        visit: &mut dyn FnMut(Origin, Step, State) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        let mut failed = None;
        self.program.attempt(
            state,
            Select::All,
            false,
            &mut |tried| match tried.outcome {
                Outcome::Reached(target) if target != *state => {
                    visit(tried.origin, tried.step, target)
                }
                Outcome::Failed(fault) => {
                    failed = Some(fault);
                    ControlFlow::Break(())
                }
                _ => ControlFlow::Continue(()),
            },
        )?;
        failed.map_or(Ok(()), Err)
    }

    /// The first path of the selected steps that is `wanted`, with its choices.
    pub(crate) fn find_transition(
        &self,
        from: &State,
        select: Select<'_>,
        wanted: &mut dyn FnMut(Origin, &Transition) -> bool,
    ) -> Result<Option<Transition>, Stop> {
        let mut found = None;
        self.program.attempt(from, select, true, &mut |tried| {
            let Attempt {
                step,
                origin,
                choices,
                traffic,
                arms,
                outcome,
                ..
            } = tried;
            if let Outcome::Reached(target) = outcome {
                found = Some(Transition {
                    step,
                    choices,
                    traffic,
                    arms,
                    target,
                })
                .filter(|it| wanted(origin, it));
            }
            break_if(found.is_some())
        })?;
        Ok(found)
    }

    /// Extends a trace by the first step that is `wanted`. The caller has seen the spec take such a
    /// step, so finding none means that the spec isn't deterministic.
    pub(crate) fn extend(
        &self,
        trace: &mut Trace,
        select: Select<'_>,
        wanted: &mut dyn FnMut(Origin, &Transition) -> bool,
    ) -> Result<(), Stop> {
        let found = self.find_transition(trace.last(), select, wanted)?;
        (trace.transitions).push(found.ok_or(CheckError::Nondeterministic)?);
        Ok(())
    }

    /// Takes a trace's steps again, to see that they do the same, and to learn their choices.
    pub(crate) fn retake(&self, trace: &Trace) -> Result<Trace, Stop> {
        let mut again = Trace::new(trace.initial.clone());
        for old in &trace.transitions {
            let mut is_it = |_, found: &Transition| found.target == old.target;
            let find = || self.find_transition(again.last(), Select::Given(&old.step), &mut is_it);
            // A log's report has one step stand for each stretch of time.
            let stretch = || old.step.info().passes_time.then(|| old.clone());
            let found = unhurried(find)?.or_else(stretch);
            (again.transitions).push(found.ok_or(CheckError::Nondeterministic)?);
        }
        self.add_watches(&mut again);
        Ok(again)
    }
}
