//! Random walks that lean towards the steps and states that they haven't seen.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use oorandom::Rand64;
use xxhash_rust::xxh3::xxh3_64;

use super::driver::{Askable, Driver, Guide, Next};
use super::failure::FailedRun;
use super::report::{DriveSummary, Mode, Tally};
use super::run::Run;
use super::shrink::shrink;
use super::{Pending, System};
use crate::control::{CheckError, Limit, Limits, Stop, WalkPlan};
use crate::machine::{AnyValue, Bounds, Checks, Machine, Spec, State, Step};
use crate::model::info::SpecInfo;
use crate::text::Commas;
use crate::value::symmetry::mix;

/// The most states or steps to remember. Any further ones always count as new.
const MAX_REMEMBERED: usize = 1 << 22;

pub(crate) fn walks<'a>(
    spec: Spec,
    only: Option<&'a [String]>,
    limits: &Limits,
    plan: WalkPlan,
    system: &'a mut dyn System,
) -> Pending<'a, DriveSummary> {
    let summary = DriveSummary::new(spec, Mode::Walks { seed: plan.seed });
    summary.filled_by(limits, async move |summary, budget| {
        if plan.walks == 0 || plan.depth < 2 {
            let cause = "driving needs at least one walk, of at least two states";
            return Err(CheckError::Options(cause).into());
        }
        let machine = Arc::new(Machine::new(&summary.spec, &Checks::of_behaviour(only))?);
        let initial = machine.initial_states(Bounds::Constraints)?;
        summary.has_other_starts = initial.len() > 1;
        let mut driver = Driver::new(&machine, &initial, budget, system);
        let mut walker = Walker::new(plan);
        let found = walker.take_all(&mut driver).await;
        summary.tally = driver.tally.clone();
        summary.tally.undecided_runs = walker.undecided;
        let Some(failure) = found? else {
            return walker.require_each_step(machine.info, &summary.tally);
        };
        summary.found_with = Some(failure.asked().len());
        let shrunk = shrink(&mut driver, &mut walker, failure, None).await;
        summary.show(&machine, shrunk.followed, Some(shrunk.cause))
    })
}

/// A collision here costs only a little guidance.
fn digest(value: &dyn AnyValue) -> u64 {
    xxh3_64(&value.encoded())
}

#[derive(Default)]
struct Counts(HashMap<u64, u64>);

impl Counts {
    fn add(&mut self, key: u64) {
        if self.0.len() < MAX_REMEMBERED || self.0.contains_key(&key) {
            *self.0.entry(key).or_default() += 1;
        }
    }

    /// A weight that is 1 for a new key, and falls each time that the key is seen.
    fn rarity(&self, key: u64) -> f64 {
        1.0 / self.0.get(&key).map_or(1, |count| count + 1) as f64
    }
}

pub(super) struct Walker {
    pub(super) plan: WalkPlan,
    random: Rand64,
    /// How often each state was visited.
    visits: Counts,
    /// How often each step was asked for in each state.
    asked_here: Counts,
    /// How often each label or action was asked for.
    asked: Counts,
    /// How many walks ended because no step was enabled in all of their possible states.
    undecided: u64,
    /// The labels and actions that, at some point, only some of the possible states enabled.
    withheld: BTreeSet<usize>,
}

impl Walker {
    pub(super) fn new(plan: WalkPlan) -> Self {
        Self {
            plan,
            random: Rand64::new(plan.seed.into()),
            visits: Counts::default(),
            asked_here: Counts::default(),
            asked: Counts::default(),
            undecided: 0,
            withheld: BTreeSet::new(),
        }
    }

    async fn take_all(&mut self, driver: &mut Driver<'_>) -> Result<Option<FailedRun>, Stop> {
        for _ in 0..self.plan.walks {
            if let Some(failure) = self.take_one(driver).await? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    pub(super) async fn take_one(
        &mut self,
        driver: &mut Driver<'_>,
    ) -> Result<Option<FailedRun>, Stop> {
        let initial = driver.initial;
        let start = &initial[self.random.rand_range(0..initial.len() as u64) as usize];
        driver.run(start, self).await
    }

    /// Fails if a label or action went untested because the implementation always ignored it, or
    /// could never be asked for it. The spec allows both, so the walks alone would pass.
    fn require_each_step(&self, info: &SpecInfo, tally: &Tally) -> Result<(), Stop> {
        tally.require_steps()?;
        let unseen = |is_due: &dyn Fn(usize) -> bool| {
            let kinds = (0..tally.taken.len()).filter(|kind| tally.taken[*kind] == 0);
            let name = |kind: usize| info.steps[kind].full_name(info);
            Vec::from_iter(kinds.filter(|kind| is_due(*kind)).map(name))
        };
        let ignored = unseen(&|kind| tally.asked[kind] > 0);
        if !ignored.is_empty() {
            let cause = format!(
                "asked for, but never seen to happen: {}; if the implementation can't be made to do \
                 that, turn it off in the spec with a constant",
                Commas(&ignored)
            );
            return Err(Limit::Untested(cause).into());
        }
        let withheld = unseen(&|kind| self.withheld.contains(&kind));
        if !withheld.is_empty() {
            let cause = format!(
                "never asked for, since what was observed left open whether it could happen: {}; \
                 have the mapping tell a step's outcomes apart",
                Commas(&withheld)
            );
            return Err(Limit::Untested(cause).into());
        }
        Ok(())
    }

    /// Picks a label or action first, so that many arguments can't crowd out the other steps.
    fn pick(&mut self, here: u64, offers: &BTreeMap<Step, Vec<State>>) -> Option<Step> {
        let mut kinds = BTreeMap::<u64, Vec<(&Step, f64)>>::new();
        for (step, targets) in offers {
            let rarest = targets
                .iter()
                .map(|target| self.visits.rarity(digest(target.value())))
                .fold(0.0, f64::max);
            let weight = rarest
                * self
                    .asked_here
                    .rarity(mix(here, digest(step.value())))
                    .sqrt();
            kinds
                .entry(step.kind() as u64)
                .or_default()
                .push((step, weight));
        }
        let weighed = Vec::from_iter(kinds.iter().map(|(kind, steps)| {
            let best = steps.iter().map(|(_, weight)| *weight).fold(0.0, f64::max);
            (*kind, best * self.asked.rarity(*kind).sqrt())
        }));
        let kind = self.draw(&weighed)?;
        let step = self.draw(&kinds[&kind])?;
        self.asked.add(kind);
        self.asked_here.add(mix(here, digest(step.value())));
        Some(step.clone())
    }

    fn draw<T: Copy>(&mut self, weighed: &[(T, f64)]) -> Option<T> {
        let mut left =
            self.random.rand_float() * weighed.iter().map(|(_, weight)| weight).sum::<f64>();
        let drawn = weighed.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        Some(drawn.or(weighed.last())?.0)
    }
}

impl Guide for Walker {
    fn next(&mut self, machine: &Arc<Machine>, run: &Run) -> Result<Next, Stop> {
        let here = digest(run.states()[0].value());
        self.visits.add(here);
        if run.len() + 1 >= self.plan.depth {
            return Ok(Next::End);
        }
        let Askable { steps, withheld } = match Askable::of(machine, run)? {
            Ok(askable) => askable,
            Err(failure) => return Ok(Next::Fail(failure)),
        };
        self.undecided += u64::from(steps.is_empty() && !withheld.is_empty());
        self.withheld.extend(withheld);
        Ok(self.pick(here, &steps).map_or(Next::End, Next::Ask))
    }
}
