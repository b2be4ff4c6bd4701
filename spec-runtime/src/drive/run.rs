//! The behaviours of the spec that explain one run of an implementation so far.
//!
//! An observation may leave the state open, so each request has several *branches*.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::control::{Limit, Stop};
use crate::machine::{Machine, State, Step, Trace, Transition, Violation};
use crate::matching::{Mapping, Match, matches};
use crate::tables::SmallSet;

const MAX_BRANCHES: usize = 10_000;

pub(super) struct Run {
    starts: Vec<State>,
    forks: Vec<Fork>,
}

struct Fork {
    asked: Step,
    observed: Option<String>,
    /// There is at least one branch, and each ends in a different state.
    branches: Vec<Branch>,
    /// Every way that the request may have gone, also those that end where a branch does.
    links: Vec<Link>,
}

/// A way from the state at one position to the end of the branch at another.
struct Link {
    from: usize,
    to: usize,
    effect: Effect,
    is_as_asked: bool,
    arms: SmallSet,
}

/// What came of a request.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    NoStep,
    NoChange,
    Change,
}

/// A request, with what holds in every behaviour that explains the whole run.
pub(super) struct Settled<'a> {
    pub(super) asked: &'a Step,
    pub(super) is_as_asked: bool,
    /// The steps of one such behaviour, or none if there may have been none.
    pub(super) transitions: &'a [Transition],
    /// The arms that were surely passed.
    pub(super) arms: SmallSet,
    /// The states that the request may have ended in, and whether there was only one way there.
    pub(super) ends: Vec<&'a State>,
    pub(super) is_certain: bool,
}

pub(super) struct Branch {
    /// The position, among [`Run::states`], of the state that the branch begins in.
    from: usize,
    pub(super) transitions: Vec<Transition>,
    pub(super) state: State,
    pub(super) violation: Option<Violation>,
}

/// One behaviour out of a run, with what the implementation was asked for along it.
#[derive(Clone)]
pub(crate) struct Followed {
    pub(crate) trace: Trace,
    pub(crate) requests: Vec<Request>,
}

#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) asked: Step,
    /// The `Debug` form of what the implementation did.
    pub(crate) observed: Option<String>,
    /// The positions in the trace of the steps that explain the observation.
    pub(crate) taken: Range<usize>,
}

impl Followed {
    /// Keeps only this many requests.
    pub(super) fn truncate(&mut self, requests: usize) {
        self.requests.truncate(requests);
        let steps = self.requests.last().map_or(0, |last| last.taken.end);
        self.trace.transitions.truncate(steps);
    }
}

impl Branch {
    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.transitions.iter().map(|transition| &transition.step)
    }

    pub(super) fn takes(&self, wanted: &Step) -> bool {
        self.steps().any(|step| step == wanted)
    }
}

impl Run {
    pub(super) fn new(starts: Vec<State>) -> Self {
        let forks = Vec::new();
        Self { starts, forks }
    }

    pub(super) fn len(&self) -> usize {
        self.forks.len()
    }

    /// The states that the spec may be in. There is at least one.
    pub(super) fn states(&self) -> Vec<&State> {
        match self.forks.last() {
            Some(last) => last.branches.iter().map(|branch| &branch.state).collect(),
            None => self.starts.iter().collect(),
        }
    }

    /// A state that the run may have begun in.
    pub(super) fn start(&self) -> &State {
        &self.starts[0]
    }

    pub(super) fn asked(&self) -> impl Iterator<Item = &Step> {
        self.forks.iter().map(|fork| &fork.asked)
    }

    /// The last request, with the least that it may have done.
    pub(super) fn last_effect(&self) -> Option<(&Step, Effect)> {
        let last = self.forks.last()?;
        Some((&last.asked, last.links.iter().map(|it| it.effect).min()?))
    }

    /// Each request, latest first. A later observation may have ruled out some of its branches.
    pub(super) fn settled(&self) -> impl Iterator<Item = Settled<'_>> {
        let (mut position, mut alive) = (0, BTreeSet::from_iter(0..self.states().len()));
        self.forks.iter().rev().map(move |fork| {
            let links = Vec::from_iter(fork.links.iter().filter(|it| alive.contains(&it.to)));
            let branch = &fork.branches[position];
            let has_moved = links.iter().all(|it| it.effect > Effect::NoStep);
            let is_shared = |arm: &usize| links.iter().all(|it| it.arms.contains(*arm));
            let settled = Settled {
                asked: &fork.asked,
                is_as_asked: links.iter().all(|it| it.is_as_asked),
                transitions: if has_moved { &branch.transitions } else { &[] },
                arms: links[0].arms.iter().filter(is_shared).collect(),
                ends: alive.iter().map(|it| &fork.branches[*it].state).collect(),
                is_certain: links.len() == 1,
            };
            (position, alive) = (branch.from, links.iter().map(|it| it.from).collect());
            settled
        })
    }

    /// The ways that the last request may have gone.
    pub(super) fn last_branches(&self) -> &[Branch] {
        self.forks.last().map_or(&[], |last| &last.branches)
    }

    /// The ways in which a mapping goes on from each of [`Self::states`].
    pub(super) fn branches(
        &self,
        machine: &Arc<Machine>,
        mapping: &Mapping<'_>,
    ) -> Result<Vec<Branch>, Stop> {
        let mut branches = Vec::new();
        for (from, old) in self.states().into_iter().enumerate() {
            for Match {
                transitions,
                violation,
            } in matches(machine, old, mapping)?
            {
                let state = transitions.last().map_or(old, |last| &last.target).clone();
                branches.push(Branch {
                    from,
                    transitions,
                    state,
                    violation,
                });
            }
        }
        Ok(branches)
    }

    /// Adds a request, which must have a branch.
    pub(super) fn push(
        &mut self,
        asked: Step,
        observed: Option<String>,
        all: Vec<Branch>,
    ) -> Result<(), Stop> {
        let (mut branches, mut links) = (Vec::new(), Vec::new());
        let mut positions = BTreeMap::new();
        let before = self.states();
        for branch in all {
            let to = *positions
                .entry(branch.state.clone())
                .or_insert(branches.len());
            let is_change = |it: &Transition| it.target != *before[branch.from];
            links.push(Link {
                from: branch.from,
                to,
                effect: match branch.transitions.as_slice() {
                    [] => Effect::NoStep,
                    steps if steps.iter().any(is_change) => Effect::Change,
                    _ => Effect::NoChange,
                },
                is_as_asked: branch.takes(&asked),
                arms: (branch.transitions.iter().flat_map(|it| it.arms.iter())).collect(),
            });
            if to == branches.len() {
                branches.push(branch);
            }
        }
        if branches.len() > MAX_BRANCHES {
            return Err(Limit::Ambiguous(MAX_BRANCHES).into());
        }
        self.forks.push(Fork {
            asked,
            observed,
            branches,
            links,
        });
        Ok(())
    }

    /// The behaviour that ends in the state at this position of [`Self::states`].
    pub(super) fn followed(&self, mut position: usize) -> Followed {
        let latest_first = Vec::from_iter(self.forks.iter().rev().map(|fork| {
            let branch = &fork.branches[position];
            position = branch.from;
            (fork, branch)
        }));
        let mut trace = Trace::new(self.starts[position].clone());
        let mut requests = Vec::new();
        for (fork, branch) in latest_first.into_iter().rev() {
            let first = trace.transitions.len();
            trace.transitions.extend_from_slice(&branch.transitions);
            requests.push(Request {
                asked: fork.asked.clone(),
                observed: fork.observed.clone(),
                taken: first..trace.transitions.len(),
            });
        }
        Followed { trace, requests }
    }
}

/// Keeps the branches that are `preferred`, if there are any, and says whether there were.
pub(super) fn prefer(branches: &mut Vec<Branch>, preferred: impl Fn(&Branch) -> bool) -> bool {
    let has_any = branches.iter().any(&preferred);
    if has_any {
        branches.retain(preferred);
    }
    has_any
}
