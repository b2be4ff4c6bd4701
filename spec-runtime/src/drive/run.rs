//! The behaviours of the spec that explain one run of an implementation so far.
//!
//! An observation may leave the state open, so each request has several *branches*.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::control::{Limit, Stop};
use crate::machine::{Machine, State, Step, Trace, Transition, Violation};
use crate::matching::{Mapping, Match, matches};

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
        mut branches: Vec<Branch>,
    ) -> Result<(), Stop> {
        if branches.len() > 1 {
            let mut seen = BTreeSet::new();
            branches.retain(|branch| seen.insert(branch.state.clone()));
        }
        if branches.len() > MAX_BRANCHES {
            return Err(Limit::Ambiguous(MAX_BRANCHES).into());
        }
        self.forks.push(Fork {
            asked,
            observed,
            branches,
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
