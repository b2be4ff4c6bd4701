//! Shortens a failing walk. The result depends only on the walk.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::Model;
use crate::check::counterexample::Counterexample;
use crate::check::expander::Expander;
use crate::check::replay::{self, conclude};
use crate::check::rules::{Broken, Rules};
use crate::check::search::monitor::Monitor;
use crate::check::search::{Batch, End, Expand, Finding, Identities, Limits, Resources, search};
use crate::guard::limits::unhurried;
use crate::model::step::attempt::{Chosen, Outcome, Select, attempt};
use crate::value::comparison::same;

/// How many states each of the two ways of shortening may look at.
const SEARCH_BUDGET: u64 = 20_000;
const DELETION_BUDGET: usize = 200_000;

#[derive(Clone)]
struct Taken<M: Model> {
    step: M::Step,
    choices: Vec<Chosen>,
    target: M::State,
}

pub(super) fn counterexample<M: Model>(
    rules: &Rules<'_, M>,
    expander: &mut Expander<'_, M>,
    finding: Finding,
    route: &[usize],
) -> Option<Counterexample<M>> {
    let walk = replay::counterexample(rules, expander, finding, route)?;
    if route.len() < 2 {
        return Some(walk);
    }
    if let Some((finding, route)) = nearby(expander, finding.broken, route.len()) {
        return replay::counterexample(rules, expander, finding, &route);
    }
    let (initial, scenes) = (&walk.states()[0], &walk.story.scenes);
    let steps = walk
        .steps()
        .iter()
        .zip(scenes)
        .zip(&walk.states()[1..route.len()]);
    let steps = steps.map(|((step, scene), target)| Taken {
        step: step.clone(),
        choices: scene.choices.clone(),
        target: target.clone(),
    });
    let mut shortener = Shortener {
        rules,
        expander,
        initial,
        finding,
        budget: DELETION_BUDGET,
    };
    let steps = shortener.without_needless_steps(steps.collect());
    let mut behaviour = Counterexample::starting_at(initial.clone());
    steps
        .into_iter()
        .for_each(|taken| behaviour.push(taken.step, taken.choices, taken.target));
    unhurried(|| conclude(rules, behaviour, shortener.finding))
}

/// A shortest route to the same violation, if a small breadth-first search finds it.
fn nearby(
    expander: &mut dyn Expand,
    broken: Broken,
    depth: usize,
) -> Option<(Finding, Vec<usize>)> {
    let limits = Limits {
        states: SEARCH_BUDGET,
        depth,
        ..Limits::default()
    };
    let (identities, monitor) = (Identities::new(false), Monitor::new(&limits));
    let outcome = search(vec![expander], &identities, &monitor, Resources::default());
    match outcome.ok()?.end {
        End::Found { finding, route } if finding.broken == broken => Some((finding, route)),
        _ => None,
    }
}

struct Shortener<'a, 'r, M: Model> {
    rules: &'a Rules<'a, M>,
    expander: &'a mut Expander<'r, M>,
    initial: &'a M::State,
    /// What is wrong at the end of the shortest steps so far.
    finding: Finding,
    budget: usize,
}

impl<M: Model> Shortener<'_, '_, M> {
    /// Drops ever smaller runs of steps, for as long as the rest still leads to the violation.
    fn without_needless_steps(&mut self, steps: Vec<Taken<M>>) -> Vec<Taken<M>> {
        let mut steps = self.without_loops(steps);
        let mut run = steps.len().div_ceil(2);
        while run > 0 && self.budget > 0 {
            let (before, mut start) = (steps.len(), 0);
            while start < steps.len() && self.budget > 0 {
                match self.retake(
                    &steps[..start],
                    steps.get(start + run..).unwrap_or_default(),
                ) {
                    Some(shorter) => steps = self.without_loops(shorter),
                    None => start += run.div_ceil(2),
                }
            }
            if steps.len() == before {
                run /= 2;
            }
        }
        steps
    }

    fn without_loops(&self, steps: Vec<Taken<M>>) -> Vec<Taken<M>> {
        let states = std::iter::once(self.initial).chain(steps.iter().map(|taken| &taken.target));
        let last_visits: BTreeMap<_, _> = states.zip(0..).collect();
        let first = steps.get(last_visits[self.initial]);
        std::iter::successors(first, |taken| steps.get(last_visits[&taken.target]))
            .cloned()
            .collect()
    }

    /// After `kept`, takes those of `wanted` that still can be, until the violation shows.
    fn retake(&mut self, kept: &[Taken<M>], wanted: &[Taken<M>]) -> Option<Vec<Taken<M>>> {
        let (mut added, mut wanted, mut batch) =
            (Vec::<Taken<M>>::new(), wanted.iter(), Batch::default());
        loop {
            let state = added
                .last()
                .or(kept.last())
                .map_or(self.initial, |taken| &taken.target);
            self.budget = self.budget.checked_sub(1)?;
            batch.clear();
            let bytes = self.expander.encode(state);
            if let Some(finding) = self.expander.expand(&bytes, &mut batch).ok()? {
                (finding.broken == self.finding.broken).then_some(())?;
                self.finding = finding;
                return Some(kept.iter().cloned().chain(added).collect());
            }
            let next = wanted.find_map(|wanted| self.take(state, wanted))?;
            added.push(next);
        }
    }

    /// The same step from another state: with the same choices if it can be, or else with any.
    fn take(&self, state: &M::State, wanted: &Taken<M>) -> Option<Taken<M>> {
        let mut found = None;
        let tried = attempt::<M>(
            &self.rules.env,
            state,
            Select::Where(&|step| same(step, &wanted.step)),
            true,
            &mut |tried| {
                let is_same = tried.choices == wanted.choices;
                if let Outcome::Reached(target) = tried.outcome
                    && (is_same || found.is_none())
                    && !same(&target, state)
                    && self.rules.admits_step(state, &target)
                {
                    found = Some(Taken {
                        step: tried.step,
                        choices: tried.choices,
                        target,
                    });
                }
                if is_same && found.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        tried.ok().and(found)
    }
}
