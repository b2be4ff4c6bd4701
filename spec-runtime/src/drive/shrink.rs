//! Shortens a failing run. Every candidate is run on a new system, so the result really failed.

use super::course::Course;
use super::driver::{Driver, Guide, Menu, Next};
use super::report::{Failure, Halt};
use super::run::Run;
use super::system::System;
use super::walks::Walker;
use crate::Model;
use crate::story::actor;

/// How many steps may be applied in dropping parts of runs.
const DELETION_BUDGET: u64 = 100_000;

/// How many may be applied in looking for a shorter failure afresh. Dropping steps can't turn one
/// way of failing into another, which is shorter.
const SEARCH_BUDGET: u64 = 5_000;

/// An initial state, and steps from it that may well fail too.
pub(super) type Shortcut<M> = (<M as Model>::State, Vec<<M as Model>::Step>);

pub(super) async fn shrink<M: Model>(
    driver: &mut Driver<'_, M, impl System<M>>,
    walker: &mut Walker,
    failure: Failure<M>,
    shortcut: Option<Shortcut<M>>,
) -> Failure<M> {
    let mut shrinker = Shrinker {
        driver,
        best: failure,
        spent: 0,
    };
    // A limit ends the shrinking, and leaves the failure that is known.
    let _ = shrinker.improve(walker, shortcut).await;
    shrinker.best
}

struct Shrinker<'a, 'd, M: Model, S> {
    driver: &'a mut Driver<'d, M, S>,
    best: Failure<M>,
    /// On deleting.
    spent: u64,
}

impl<M: Model, S: System<M>> Shrinker<'_, '_, M, S> {
    async fn improve(
        &mut self,
        walker: &mut Walker,
        shortcut: Option<Shortcut<M>>,
    ) -> Result<(), Halt> {
        if let Some((initial, steps)) = shortcut {
            self.attempt(&initial, steps).await?;
        }
        self.delete().await?;
        let mut searched = 0;
        while searched < SEARCH_BUDGET && self.best.asked().len() > 1 {
            let before = self.work();
            walker.plan.depth = self.best.asked().len();
            let found = walker.take_one(self.driver).await?;
            searched += self.work() - before;
            if self.adopt(found) {
                self.delete().await?;
            }
        }
        Ok(())
    }

    /// Drops ever smaller stretches of steps, for as long as the rest still fails.
    async fn delete(&mut self) -> Result<(), Halt> {
        let mut width = self.best.asked().len().div_ceil(2);
        while width > 0 {
            let (mut start, mut has_shrunk) = (0, false);
            while start < self.best.asked().len() && self.spent < DELETION_BUDGET {
                let mut steps = self.best.asked();
                steps.drain(start..steps.len().min(start + width));
                let initial = self.best.thread.initial.clone();
                if self.attempt(&initial, steps).await? {
                    has_shrunk = true;
                } else {
                    start += width.div_ceil(2);
                }
            }
            if !has_shrunk {
                width /= 2;
            }
        }
        Ok(())
    }

    /// Runs these steps, and says whether they are the best failure now.
    async fn attempt(&mut self, initial: &M::State, steps: Vec<M::Step>) -> Result<bool, Halt> {
        let (before, mut script) = (self.work(), Script::<M>(steps.into_iter()));
        let found = self.driver.run(initial, &mut script).await?;
        self.spent += self.work() - before;
        Ok(self.adopt(found))
    }

    fn adopt(&mut self, found: Option<Failure<M>>) -> bool {
        let is_better = |found: &Failure<M>| {
            found.cause.is_like(&self.best.cause) && found.asked().len() < self.best.asked().len()
        };
        found
            .filter(is_better)
            .map(|better| self.best = better)
            .is_some()
    }

    /// Building a system counts as a step.
    fn work(&self) -> u64 {
        self.driver.tally.runs + self.driver.tally.asked.iter().sum::<u64>()
    }
}

/// Takes those of some steps that still can be taken.
struct Script<M: Model>(std::vec::IntoIter<M::Step>);

impl<M: Model> Guide<M> for Script<M> {
    fn next(&mut self, course: &Course<M>, run: &Run<M>) -> Result<Next<M>, Halt> {
        let offers = match Menu::of(course, run)? {
            Ok(menu) => menu.steps,
            Err(failure) => return Ok(failure),
        };
        // An argument such as a message may have changed with the steps that were dropped.
        let enabled = |wanted: M::Step| {
            let is_alike = |step: &&M::Step| {
                M::locate(step).0 == M::locate(&wanted).0 && actor::<M>(step) == actor::<M>(&wanted)
            };
            let same = offers.get_key_value(&wanted).map(|(step, _)| step);
            same.or_else(|| offers.keys().find(is_alike)).cloned()
        };
        Ok(self.0.find_map(enabled).map_or(Next::End, Next::Ask))
    }
}
