//! Covering tours: a few behaviours that between them take every transition.

pub(super) mod graph;
mod planner;

use std::fmt::{self, Debug, Formatter};

use super::course::{Bounds, Course};
use super::driver::{Driver, Guide, Next};
use super::report::{DriveReport, Halt, Source};
use super::run::Run;
use super::shrink::shrink;
use super::system::System;
use super::walks::Walker;
use crate::check::Plan;
use crate::model::info::PropertyKind;
use crate::story::step_name;
use crate::value::comparison::same;
use crate::{Limit, Model, Verdict};
use graph::Graph;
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
}

impl<M: Model> Tour<M> {
    pub(crate) fn new(spec: M) -> Self {
        Self {
            spec,
            max_transitions: DEFAULT_MAX_TRANSITIONS,
        }
    }

    /// Gives up, as incomplete, on a model with more transitions; five million by default. They are
    /// all kept in memory.
    pub fn max_transitions(mut self, transitions: u64) -> Self {
        self.max_transitions = transitions;
        self
    }

    super::drive_methods! {
        /// Asks an implementation for every transition of every state that it comes to. Where it
        /// picks one outcome of several, the others go uncovered; a step that it doesn't take at all
        /// makes the tour incomplete. The first failure is shrunk to a short one.
    }

    async fn conduct(self, system: &mut impl System<M>) -> DriveReport<M> {
        let source = Source::Tour {
            covered: 0,
            transitions: 0,
        };
        let mut report = DriveReport::new(&self.spec, source);
        let outcome = self.cover(system, &mut report).await;
        report.settled(outcome)
    }

    fn survey(&self) -> Result<(Course<M>, Graph<M>), Halt> {
        let safety = M::INFO.properties.iter().filter(|property| {
            matches!(
                property.kind,
                PropertyKind::Invariant | PropertyKind::Transition
            )
        });
        let checker = self
            .spec
            .checker()
            .deadlock(false)
            .only(safety.map(|property| property.name));
        let checked = checker
            .max_states(self.max_transitions.saturating_add(1))
            .run();
        match checked.verdict() {
            Verdict::Holds => {}
            Verdict::Incomplete(Limit::States(_)) => {
                return Err(Halt::Transitions(self.max_transitions));
            }
            Verdict::Incomplete(limit) => return Err(Halt::Unexplored(limit.clone())),
            _ => return Err(Halt::Unchecked(checked.to_string())),
        }
        let course = Course::new(&self.spec, None, Bounds::Constraints)?;
        let graph = Graph::explore(&course, self.max_transitions)?;
        Ok((course, graph))
    }

    async fn cover(
        &self,
        system: &mut impl System<M>,
        report: &mut DriveReport<M>,
    ) -> Result<(), Halt> {
        let (course, graph) = self.survey()?;
        let mut driver = Driver::new(&course, system, None);
        let mut guide = TourGuide {
            graph: &graph,
            planner: Planner::new(&graph),
            asked: None,
            is_covered: vec![false; graph.edges.len()],
            is_untaken: vec![false; graph.edges.len()],
        };
        let mut found = None;
        while let Some(start) = guide.planner.restart().filter(|_| found.is_none()) {
            guide.asked = None;
            found = driver.run(&course.initial[start], &mut guide).await?;
        }
        report.tally = driver.tally.clone();
        report.source = Source::Tour {
            covered: guide
                .is_covered
                .iter()
                .filter(|is_covered| **is_covered)
                .count() as u64,
            transitions: graph.edges.len() as u64,
        };
        if let Some(failure) = found {
            report.found_with = Some(failure.asked().len());
            let mut walker = Walker::new(Plan {
                seed: 0,
                walks: 0,
                depth: 0,
            });
            // A tour wanders, and a long run seldom still fails with a stretch of it dropped.
            let shortcut = guide.asked.map(|(from, edge)| {
                let (start, mut steps) = graph.shortest_way_to(from);
                steps.push(graph.edges[edge].step.clone());
                (course.initial[start].clone(), steps)
            });
            let shrunk = shrink(&mut driver, &mut walker, failure, shortcut).await;
            return report.fail(&course, shrunk);
        }
        report.tally.require_steps()?;
        let untaken = (0..graph.edges.len()).filter(|edge| guide.is_untaken[*edge]);
        let missed = Vec::from_iter(
            untaken
                .chain(guide.planner.abandoned())
                .filter(|edge| !guide.is_covered[*edge]),
        );
        match missed.first() {
            Some(edge) => Err(Halt::Untaken(
                missed.len() as u64,
                step_name::<M>(&graph.edges[*edge].step),
            )),
            None => Ok(()),
        }
    }
}

impl<M: Model> Debug for Tour<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tour")
            .field("spec", &self.spec)
            .finish_non_exhaustive()
    }
}

struct TourGuide<'a, M: Model> {
    graph: &'a Graph<M>,
    planner: Planner<'a, M>,
    /// The last edge, after the state that it leaves.
    asked: Option<(usize, usize)>,
    is_covered: Vec<bool>,
    /// For each edge, whether the implementation didn't take its step when asked.
    is_untaken: Vec<bool>,
}

impl<M: Model> TourGuide<'_, M> {
    fn cover(&mut self, mut from: usize, taken: &[(M::Step, M::State)]) -> Option<()> {
        for (step, state) in taken {
            let target = self.graph.number(state)?;
            let is_it = |edge: &usize| {
                self.graph.edges[*edge].target == target
                    && same(&self.graph.edges[*edge].step, step)
            };
            self.is_covered[self.graph.leaving(from).find(is_it)?] = true;
            from = target;
        }
        Some(())
    }
}

impl<M: Model> Guide<M> for TourGuide<'_, M> {
    fn next(&mut self, _: &Course<M>, run: &Run<M>) -> Result<Next<M>, Halt> {
        let [state] = run.states()[..] else {
            // Nobody can say which transition that was.
            return Err(Halt::Ambiguous(1));
        };
        let here = self.graph.number(state);
        if let (Some((from, edge)), [branch]) = (self.asked, run.last_branches()) {
            self.is_untaken[edge] |= !branch.takes(&self.graph.edges[edge].step);
            self.cover(from, branch.taken());
            self.planner.arrive(from, edge, here);
        }
        self.asked = here.and_then(|here| Some((here, self.planner.next(here)?)));
        Ok(self.asked.map_or(Next::End, |(_, edge)| {
            Next::Ask(self.graph.edges[edge].step.clone())
        }))
    }
}
