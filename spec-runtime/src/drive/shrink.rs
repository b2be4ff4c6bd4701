//! Shortens a failing run. Every candidate is run on a new system, so the result really failed.

use super::driver::{Askable, Bench, Driver, Guide, Next};
use super::failure::FailedRun;
use super::report::DriveSummary;
use super::run::Run;
use super::walks::WalkGuide;
use crate::control::{Cuts, Stop};
use crate::machine::{State, Step};
use crate::walk::{WalkPlan, Walker};

/// How many steps may be applied in dropping parts of runs.
const DELETION_STEPS: u64 = 100_000;

/// How many steps may be applied in searching afresh for a shorter failure. Dropping steps can't
/// find a different, shorter way of failing.
const SEARCH_STEPS: u64 = 5_000;

/// Shrinks a failure, and shows it in the summary. `shortcut` is an initial state and steps from it
/// that probably fail too.
pub(super) async fn shrink(
    driver: &mut Driver<'_>,
    plan: &WalkPlan,
    failure: FailedRun,
    shortcut: Option<(State, Vec<Step>)>,
    summary: &mut DriveSummary,
) -> Result<(), Stop> {
    let machine = &driver.bench.machine;
    let mut shrinker = Shrinker {
        driver,
        best: failure,
        spent: 0,
    };
    // Each try at shrinking a hang would have to be waited out.
    if shrinker.best.cause.limit().is_none() {
        summary.found_with = Some(shrinker.best.asked().len());
        // A limit ends the shrinking, and leaves the failure that is known.
        let _ = shrinker.improve(plan, shortcut).await;
    }
    summary.show(machine, shrinker.best.followed, Some(shrinker.best.cause))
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
        plan: &WalkPlan,
        shortcut: Option<(State, Vec<Step>)>,
    ) -> Result<(), Stop> {
        if let Some((initial, steps)) = shortcut {
            self.attempt(&initial, steps).await?;
        }
        self.delete().await?;
        let bench = self.driver.bench;
        let walks = u64::MAX;
        let mut walker = Walker::new(
            &WalkPlan {
                walks,
                ..plan.clone()
            },
            bench.machine.info,
        )?;
        let mut searched = 0;
        while searched < SEARCH_STEPS && self.best.asked().len() > 1 {
            walker.depth = self.best.asked().len();
            let mut lessons = Vec::new();
            for number in walker.next_round().unwrap_or_default() {
                let before = self.work();
                let mut guide = WalkGuide::new(&walker, number, bench, &[]);
                let found = guide.drive(self.driver).await?;
                lessons.push(guide.into_lessons());
                searched += self.work() - before;
                if self.adopt(found)? {
                    self.delete().await?;
                }
            }
            lessons.into_iter().for_each(|it| walker.learn(it));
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
        self.adopt(found).map(drop)
    }

    /// Keeps a run if it is better, and says whether it was. A hang is the end of the shrinking.
    fn adopt(&mut self, found: Option<FailedRun>) -> Result<bool, Stop> {
        if let Some(limit) = found.as_ref().and_then(|it| it.cause.limit()) {
            return Err(limit.clone().into());
        }
        let is_better = |found: &FailedRun| {
            found
                .cause
                .is_like(&self.best.cause, self.driver.bench.machine.info)
                && found.asked().len() < self.best.asked().len()
        };
        Ok(found
            .filter(is_better)
            .map(|better| self.best = better)
            .is_some())
    }

    /// The steps asked for so far. Building a system counts as a step.
    fn work(&self) -> u64 {
        self.driver.tally.runs + self.driver.tally.steps_asked()
    }
}

/// A guide that asks for a list of steps, and skips any that are no longer enabled.
struct Script(std::vec::IntoIter<Step>);

impl Guide for Script {
    fn next(&mut self, bench: &Bench<'_>, run: &Run) -> Result<Next, Stop> {
        let offers = match Askable::of(bench, run)? {
            Ok(askable) => askable.steps,
            Err(failure) => return Ok(Next::Fail(failure)),
        };
        // An argument such as a message may have changed with the steps that were dropped.
        let enabled = |wanted: Step| {
            let is_alike =
                |step: &&Step| step.kind() == wanted.kind() && step.instance() == wanted.instance();
            let same = offers.get_key_value(&wanted).map(|(step, _)| step);
            let nearest = || {
                offers
                    .keys()
                    .filter(is_alike)
                    .min_by_key(|it| distance(it, &wanted))
            };
            same.or_else(nearest).cloned()
        };
        Ok(self.0.find_map(enabled).map_or(Next::End, Next::Ask))
    }
}

/// In how many bytes the encodings of two steps differ.
fn distance(one: &Step, another: &Step) -> usize {
    let [one, another] = [one, another].map(|step| step.value().encoded());
    one.iter().zip(&another).filter(|(a, b)| a != b).count() + one.len().abs_diff(another.len())
}
