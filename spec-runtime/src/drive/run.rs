//! The behaviours of the spec that explain one run of an implementation so far.
//!
//! An observation may leave the state open, so each move has several *branches*.

use std::collections::BTreeSet;

use super::report::Halt;
use crate::Model;
use crate::validate::follow::Passage;
use crate::validate::report::BreachKind;
use crate::value::comparison::same;

const MAX_BRANCHES: usize = 10_000;

pub(super) struct Run<M: Model> {
    starts: Vec<M::State>,
    moves: Vec<Fork<M>>,
}

struct Fork<M: Model> {
    asked: M::Step,
    observed: Option<String>,
    /// Never empty, and each ends in a different state.
    branches: Vec<Branch<M>>,
}

pub(super) struct Branch<M: Model> {
    /// The position, among [`Run::states`], of the state that it begins in.
    from: usize,
    taken: Vec<(M::Step, M::State)>,
    pub(super) state: M::State,
    pub(super) breach: Option<BreachKind>,
}

/// One behaviour out of a run.
#[derive(Clone)]
pub(crate) struct Thread<M: Model> {
    pub(crate) initial: M::State,
    pub(crate) moves: Vec<Move<M>>,
}

#[derive(Clone)]
pub(crate) struct Move<M: Model> {
    pub(crate) asked: M::Step,
    /// The `Debug` form of what the implementation did.
    pub(crate) observed: Option<String>,
    /// Each step that explains it, and the state after that.
    pub(crate) taken: Vec<(M::Step, M::State)>,
}

impl<M: Model> Branch<M> {
    pub(super) fn steps(&self) -> impl Iterator<Item = &M::Step> {
        self.taken.iter().map(|(step, _)| step)
    }

    pub(super) fn takes(&self, wanted: &M::Step) -> bool {
        self.steps().any(|step| same(step, wanted))
    }

    pub(super) fn taken(&self) -> &[(M::Step, M::State)] {
        &self.taken
    }
}

impl<M: Model> Run<M> {
    pub(super) fn new(starts: Vec<M::State>) -> Self {
        Self {
            starts,
            moves: Vec::new(),
        }
    }

    /// How many steps have been asked for.
    pub(super) fn len(&self) -> usize {
        self.moves.len()
    }

    /// The states that the spec may be in. There is at least one.
    pub(super) fn states(&self) -> Vec<&M::State> {
        match self.moves.last() {
            Some(last) => last.branches.iter().map(|branch| &branch.state).collect(),
            None => self.starts.iter().collect(),
        }
    }

    /// The ways that the last move may have gone.
    pub(super) fn last_branches(&self) -> &[Branch<M>] {
        self.moves.last().map_or(&[], |last| &last.branches)
    }

    /// The branches that go on from each of [`Self::states`].
    pub(super) fn branches(
        &self,
        mut passages: impl FnMut(&M::State) -> Result<Vec<Passage<M>>, Halt>,
    ) -> Result<Vec<Branch<M>>, Halt> {
        let mut branches = Vec::new();
        for (from, old) in self.states().into_iter().enumerate() {
            branches.extend(
                passages(old)?
                    .into_iter()
                    .map(|Passage { steps, breach }| Branch {
                        from,
                        state: steps.last().map_or(old, |(_, state)| state).clone(),
                        taken: steps,
                        breach,
                    }),
            );
        }
        Ok(branches)
    }

    /// Adds a move, which must have a branch.
    pub(super) fn push(
        &mut self,
        asked: M::Step,
        observed: Option<String>,
        mut branches: Vec<Branch<M>>,
    ) -> Result<(), Halt> {
        if branches.len() > 1 {
            let mut seen = BTreeSet::new();
            branches.retain(|branch| seen.insert(branch.state.clone()));
        }
        if branches.len() > MAX_BRANCHES {
            return Err(Halt::Ambiguous(MAX_BRANCHES));
        }
        self.moves.push(Fork {
            asked,
            observed,
            branches,
        });
        Ok(())
    }

    /// The behaviour that ends in the state at this position of [`Self::states`].
    pub(super) fn thread(&self, mut position: usize) -> Thread<M> {
        let mut moves = Vec::from_iter(self.moves.iter().rev().map(|fork| {
            let branch = &fork.branches[position];
            position = branch.from;
            Move {
                asked: fork.asked.clone(),
                observed: fork.observed.clone(),
                taken: branch.taken.clone(),
            }
        }));
        moves.reverse();
        Thread {
            initial: self.starts[position].clone(),
            moves,
        }
    }
}

impl<M: Model> Thread<M> {
    /// Each step of the spec, and the state after it.
    pub(crate) fn taken(&self) -> impl DoubleEndedIterator<Item = &(M::Step, M::State)> {
        self.moves.iter().flat_map(|one| &one.taken)
    }

    pub(crate) fn last(&self) -> &M::State {
        self.taken()
            .next_back()
            .map_or(&self.initial, |(_, state)| state)
    }
}

/// Keeps the branches that are `preferred`, if there are any, and says whether there were.
pub(super) fn prefer<M: Model>(
    branches: &mut Vec<Branch<M>>,
    preferred: impl Fn(&Branch<M>) -> bool,
) -> bool {
    let has_any = branches.iter().any(&preferred);
    if has_any {
        branches.retain(preferred);
    }
    has_any
}
