//! Which steps random walks take, for simulation and driving alike.
//!
//! Walks are taken in *rounds*. Each walk of a round depends only on its number, and on the
//! `experience` of the earlier rounds. So a round can be shared among any number of threads.
//!
//! One walk in three goes straight on from the start. The others begin where an earlier walk found
//! something rare. Each stretch of a walk has a `mix` of its own, which makes some steps likelier
//! than others.

mod experience;
mod mix;
mod plan;
mod rounds;
mod stretch;

use std::ops::Range;

pub(crate) use experience::Lessons;
pub(crate) use plan::WalkPlan;
pub(crate) use rounds::in_parallel;
pub(crate) use stretch::{Offer, Walk};

use crate::control::CheckError;
use crate::model::info::SpecInfo;
use experience::Experience;
use plan::Steering;

/// A round has an eighth as many walks as came before it. So the first walks learn from each other
/// at once, and later ones keep many threads busy.
const GROWTH: u64 = 8;
const MAX_ROUND: u64 = 1024;

/// `P` is what its engine needs to get back to a state: a *prefix*.
pub(crate) struct Walker<P> {
    seed: u64,
    walks: u64,
    /// The most states that a behaviour has.
    pub(crate) depth: usize,
    steering: Steering,
    experience: Experience<P>,
    /// How many walks have been given out.
    begun: u64,
}

impl<P> Walker<P> {
    pub(crate) fn new(plan: &WalkPlan, spec: &SpecInfo) -> Result<Self, CheckError> {
        Ok(Self {
            seed: plan.seed,
            walks: plan.walks,
            depth: plan.depth,
            steering: Steering::new(plan, spec)?,
            experience: Experience::default(),
            begun: 0,
        })
    }

    /// The numbers of the next round's walks, unless all have been taken.
    pub(crate) fn next_round(&mut self) -> Option<Range<u64>> {
        let size = (self.begun / GROWTH).clamp(1, MAX_ROUND);
        let round = self.begun..self.walks.min(self.begun.saturating_add(size));
        self.begun = round.end;
        self.experience.rank(self.depth);
        (!round.is_empty()).then_some(round)
    }

    pub(crate) fn walk(&self, number: u64) -> Walk<'_, P> {
        Walk::new(self, number)
    }

    /// Takes in what a walk found. It must be called after the whole round, in the walks' order.
    pub(crate) fn learn(&mut self, lessons: Lessons<P>) {
        self.experience.learn(lessons);
    }
}
