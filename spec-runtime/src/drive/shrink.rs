//! Shortens a failing run. Every candidate is run on a new system, so the result really failed.

use std::sync::Arc;

use super::driver::{Askable, Driver, Guide, Next};
use super::failure::FailedRun;
use super::run::Run;
use super::walks::Walker;
use crate::control::{Cuts, Stop};
use crate::machine::{Machine, State, Step};

/// How many steps may be applied in dropping parts of runs.
const DELETION_STEPS: u64 = 100_000;

/// How many steps may be applied in searching afresh for a shorter failure. Dropping steps can't
/// find a different, shorter way of failing.
const SEARCH_STEPS: u64 = 5_000;

/// Shrinks a failure. `shortcut` is an initial state and steps from it that probably fail too.
pub(super) async fn shrink(
    driver: &mut Driver<'_>,
    walker: &mut Walker,
    failure: FailedRun,
    shortcut: Option<(State, Vec<Step>)>,
) -> FailedRun {
    let mut shrinker = Shrinker {
        driver,
        best: failure,
        spent: 0,
    };
    // A limit ends the shrinking, and leaves the failure that is known.
    let _ = shrinker.improve(walker, shortcut).await;
    shrinker.best
}

struct Shrinker<'a, 'd> {
    driver: &'a mut Driver<'d>,
    best: FailedRun,
    /// The steps spent so far on trying to delete parts of the run.
    spent: u64,
}

impl Shrinker<'_, '_> {
    async fn improve(
        &mut self,
        walker: &mut Walker,
        shortcut: Option<(State, Vec<Step>)>,
    ) -> Result<(), Stop> {
        if let Some((initial, steps)) = shortcut {
            self.attempt(&initial, steps).await?;
        }
        self.delete().await?;
        let mut searched = 0;
        while searched < SEARCH_STEPS && self.best.asked().len() > 1 {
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
    async fn delete(&mut self) -> Result<(), Stop> {
        let mut cuts = Cuts::overlapping(self.best.asked().len());
        while let Some(cut) = cuts.next(self.best.asked().len())
            && self.spent < DELETION_STEPS
        {
            let mut steps = self.best.asked();
            steps.drain(cut);
            let initial = self.best.followed.trace.initial.clone();
            self.attempt(&initial, steps).await?;
        }
        Ok(())
    }

    /// Runs these steps, and keeps them if they are a shorter failure of the same kind.
    async fn attempt(&mut self, initial: &State, steps: Vec<Step>) -> Result<(), Stop> {
        let before = self.work();
        let mut script = Script(steps.into_iter());
        let found = self.driver.run(initial, &mut script).await?;
        self.spent += self.work() - before;
        self.adopt(found);
        Ok(())
    }

    fn adopt(&mut self, found: Option<FailedRun>) -> bool {
        let is_better = |found: &FailedRun| {
            found
                .cause
                .is_like(&self.best.cause, self.driver.machine.info)
                && found.asked().len() < self.best.asked().len()
        };
        found
            .filter(is_better)
            .map(|better| self.best = better)
            .is_some()
    }

    /// The steps asked for so far. Building a system counts as a step.
    fn work(&self) -> u64 {
        self.driver.tally.runs + self.driver.tally.asked.iter().sum::<u64>()
    }
}

/// A guide that asks for a list of steps, and skips any that are no longer enabled.
struct Script(std::vec::IntoIter<Step>);

impl Guide for Script {
    fn next(&mut self, machine: &Arc<Machine>, run: &Run) -> Result<Next, Stop> {
        let offers = match Askable::of(machine, run)? {
            Ok(askable) => askable.steps,
            Err(failure) => return Ok(Next::Fail(failure)),
        };
        // An argument such as a message may have changed with the steps that were dropped.
        let enabled = |wanted: Step| {
            let is_alike =
                |step: &&Step| step.kind() == wanted.kind() && step.instance() == wanted.instance();
            let same = offers.get_key_value(&wanted).map(|(step, _)| step);
            same.or_else(|| offers.keys().find(is_alike)).cloned()
        };
        Ok(self.0.find_map(enabled).map_or(Next::End, Next::Ask))
    }
}
