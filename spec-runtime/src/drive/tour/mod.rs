//! Covering tours: a few behaviours that between them take every transition.

mod planner;

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use super::driver::{Driver, Guide, Next};
use super::report::{DriveSummary, Mode};
use super::run::Run;
use super::shrink::shrink;
use super::walks::Walker;
use super::{Pending, System};
use crate::Model;
use crate::control::{Budget, CheckError, Limit, Limits, Stop, WalkPlan, budget_setters};
use crate::explore::audit::{Schedule, audit_initial_states, repeat};
use crate::guard::branches::listen_for_all;
use crate::machine::graph::Graph;
use crate::machine::{
    Bounds, Checks, Enabled, Machine, Refutation, Spec, State, Trace, Transition, Violation,
    break_if,
};
use crate::text::{Counted, Excerpt};
use planner::Planner;

const DEFAULT_MAX_TRANSITIONS: u64 = 5_000_000;

/// Configures a tour of every transition of a small model. [`Model::tour`] makes one.
///
/// A transition is a state, a step and one of its outcomes, within the constraints. The spec's
/// invariants and transitions must hold, and are checked first.
#[must_use = "a tour does nothing until it is driven"]
pub struct Tour<M: Model> {
    spec: M,
    max_transitions: u64,
    limits: Limits,
}

impl<M: Model> Tour<M> {
    pub(crate) fn new(spec: M) -> Self {
        Self {
            spec,
            max_transitions: DEFAULT_MAX_TRANSITIONS,
            limits: Limits::default(),
        }
    }

    budget_setters!(limits);

    /// Gives up, as incomplete, on a model with more transitions; five million by default. They are
    /// all kept in memory.
    pub fn max_transitions(mut self, transitions: u64) -> Self {
        self.max_transitions = transitions;
        self
    }

    super::drive_methods! {
        /// Asks an implementation for every transition of every state that it comes to. Where it
        /// picks one outcome of several, the others go uncovered. A step that it never takes makes
        /// the tour incomplete. The first failure is shrunk to a short one.
    }

    fn start<'a>(&'a self, system: &'a mut dyn System) -> Pending<'a, DriveSummary> {
        tour(
            Spec::of(&self.spec),
            &self.limits,
            self.max_transitions,
            system,
        )
    }
}

fn tour<'a>(
    spec: Spec,
    limits: &Limits,
    max_transitions: u64,
    system: &'a mut dyn System,
) -> Pending<'a, DriveSummary> {
    let summary = DriveSummary::new(
        spec,
        Mode::Tour {
            covered: 0,
            transitions: 0,
        },
    );
    summary.filled_by(limits, async move |summary, budget| {
        let machine = Arc::new(Machine::new(&summary.spec, &Checks::of_behaviour(None))?);
        match explore(&machine, budget, max_transitions)? {
            Ok(graph) => {
                cover(
                    &graph,
                    Driver::new(&machine, &graph.initial, budget, system),
                    summary,
                )
                .await
            }
            Err(refutation) => {
                let property = refutation.violation.property(machine.info);
                summary.spec_fault = Some(refutation);
                Err(CheckError::SpecViolated(property).into())
            }
        }
    })
}

/// The model's graph, unless the spec itself has a violation.
fn explore(
    machine: &Machine,
    budget: &Budget,
    max_transitions: u64,
) -> Result<Result<Graph, Refutation>, Stop> {
    // The graph leaves out the initial states that a constraint excludes.
    let initial = machine.initial_states(Bounds::None)?;
    if let Some((position, violation)) = machine.first_unsafe(&initial)? {
        let trace = Trace::new(initial[position].clone());
        return Ok(Err(machine.refutation(trace, violation)));
    }
    audit_initial_states(machine)?;
    listen_for_all();
    let mut audits = Schedule::new(false, false);
    let mut found = None;
    let graph = Graph::explore(machine, budget, max_transitions, &mut |state, onward| {
        found = match onward {
            Ok(enabled) => {
                broken_by_step(machine, state, enabled)?.map(|(step, it)| (Some(step), it))
            }
            Err(violation) => Some((None, violation.clone())),
        };
        if let (Some(scrutiny), Ok(enabled)) = (audits.next(), onward) {
            repeat(scrutiny.repeats, &enabled.steps, &mut || {
                let again = machine.enabled(state, Bounds::Constraints)?;
                Ok(again.map_err(|_| CheckError::Nondeterministic)?.steps)
            })?;
            audits.forget_audit();
        }
        Ok(break_if(found.is_some()))
    })?;
    let Some((last_step, violation)) = found else {
        return Ok(Ok(graph));
    };
    let mut trace = graph.shortest_trace(machine, graph.states() - 1)?;
    trace.transitions.extend(last_step);
    Ok(Err(machine.refutation(machine.retake(&trace)?, violation)))
}

fn broken_by_step(
    machine: &Machine,
    state: &State,
    enabled: &Enabled,
) -> Result<Option<(Transition, Violation)>, Stop> {
    let explored = enabled
        .steps
        .iter()
        .flat_map(|(step, targets)| targets.iter().map(move |it| (step, it)));
    for (step, target) in
        explored.chain(enabled.cut_off.iter().map(|(step, target)| (step, target)))
    {
        if let Some(violation) = machine.judge_safety(Some(state), target)? {
            return Ok(Some((
                Transition::new(step.clone(), target.clone()),
                violation,
            )));
        }
    }
    Ok(None)
}

async fn cover(
    graph: &Graph,
    mut driver: Driver<'_>,
    summary: &mut DriveSummary,
) -> Result<(), Stop> {
    let mut guide = TourGuide {
        graph,
        planner: Planner::new(graph),
        asked: None,
        is_covered: vec![false; graph.edges.len()],
        is_untaken: vec![false; graph.edges.len()],
    };
    let mut found = Ok(None);
    while let (Ok(None), Some(start)) = (&found, guide.planner.restart()) {
        guide.asked = None;
        found = driver.run(&graph.initial[start], &mut guide).await;
    }
    summary.has_other_starts = graph.initial.len() > 1;
    summary.tally = driver.tally.clone();
    summary.mode = Mode::Tour {
        covered: guide.is_covered.iter().filter(|it| **it).count() as u64,
        transitions: graph.edges.len() as u64,
    };
    let Some(failure) = found? else {
        summary.tally.require_steps()?;
        return guide.require_each_transition();
    };
    summary.found_with = Some(failure.asked().len());
    // A tour wanders, and a long run seldom still fails with a stretch of it dropped.
    let shortcut = guide.asked.and_then(|(from, edge)| {
        let trace = graph.shortest_trace(driver.machine, from).ok()?;
        let steps = trace
            .transitions
            .into_iter()
            .map(|transition| transition.step);
        Some((
            trace.initial,
            steps.chain([graph.edges[edge].step.clone()]).collect(),
        ))
    });
    let mut walker = Walker::new(WalkPlan {
        seed: 0,
        walks: 0,
        depth: 0,
    });
    let shrunk = shrink(&mut driver, &mut walker, failure, shortcut).await;
    summary.show(driver.machine, shrunk.followed, Some(shrunk.cause))
}

impl<M: Model> Debug for Tour<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tour")
            .field("spec", &self.spec)
            .finish_non_exhaustive()
    }
}

struct TourGuide<'a> {
    graph: &'a Graph,
    planner: Planner<'a>,
    /// The state and the edge of the last request.
    asked: Option<(usize, usize)>,
    is_covered: Vec<bool>,
    /// For each edge, whether the implementation didn't take its step when asked.
    is_untaken: Vec<bool>,
}

impl TourGuide<'_> {
    fn cover(&mut self, mut from: usize, taken: &[Transition]) -> Option<()> {
        for Transition { step, target, .. } in taken {
            let target = self.graph.number(target)?;
            let is_it = |edge: &usize| {
                let edge = &self.graph.edges[*edge];
                edge.target == target && edge.step == *step
            };
            self.is_covered[self.graph.leaving(from).find(is_it)?] = true;
            from = target;
        }
        Some(())
    }

    fn require_each_transition(&self) -> Result<(), Stop> {
        let untaken = (0..self.graph.edges.len()).filter(|edge| self.is_untaken[*edge]);
        let missed = untaken.chain(self.planner.abandoned());
        let missed = Vec::from_iter(missed.filter(|edge| !self.is_covered[*edge]));
        let Some(edge) = missed.first() else {
            return Ok(());
        };
        Err(Stop::Limit(Limit::Untested(format!(
            "the implementation couldn't be made to take {}, such as {}",
            Counted(missed.len() as u64, "transition"),
            Excerpt(&self.graph.edges[*edge].step.to_string())
        ))))
    }
}

impl Guide for TourGuide<'_> {
    fn next(&mut self, _: &Arc<Machine>, run: &Run) -> Result<Next, Stop> {
        let [state] = run.states()[..] else {
            // With several possible states, the tour can't tell which transition was taken.
            return Err(Limit::Ambiguous(1).into());
        };
        let here = self.graph.number(state);
        if let (Some((from, edge)), [branch]) = (self.asked, run.last_branches()) {
            self.is_untaken[edge] |= !branch.takes(&self.graph.edges[edge].step);
            self.cover(from, &branch.transitions);
            self.planner.arrive(from, edge, here);
        }
        self.asked = here.and_then(|here| Some((here, self.planner.next(here)?)));
        Ok(self.asked.map_or(Next::End, |(_, edge)| {
            Next::Ask(self.graph.edges[edge].step.clone())
        }))
    }
}
