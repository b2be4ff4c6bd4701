//! Random walks that lean towards the steps and states that they haven't seen.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use oorandom::Rand64;

use super::course::{Bounds, Course, digest};
use super::driver::{Driver, Guide, Menu, Next, Steps};
use super::report::{DriveReport, Failure, Halt, Source, Tally};
use super::run::Run;
use super::shrink::shrink;
use super::system::{System, limited};
use crate::check::Plan;
use crate::value::symmetry::mix;
use crate::{Model, Simulator};

/// Past this many, further states and steps all count as new.
const MAX_REMEMBERED: usize = 1 << 22;

impl<M: Model> Simulator<M> {
    super::drive_methods! {
        /// Takes the walks with an implementation beside the spec, one walk at a time. The first
        /// failure is shrunk to a short one.
    }

    async fn conduct(self, system: &mut impl System<M>) -> DriveReport<M> {
        let mut report = DriveReport::new(
            &self.spec,
            Source::Walks {
                seed: self.plan.seed,
            },
        );
        let outcome = limited(self.options.starting_now(), async {
            if self.plan.walks == 0 || self.plan.depth < 2 {
                return Err(Halt::NoWalks);
            }
            let course = Course::new(
                &self.spec,
                self.options.only.as_deref(),
                Bounds::Constraints,
            )?;
            let mut driver = Driver::new(&course, system, self.options.limits.time);
            let mut walker = Walker::new(self.plan);
            let found = walker.take_all(&mut driver).await;
            report.tally = driver.tally.clone();
            report.tally.undecided_runs = walker.undecided;
            match found? {
                Some(failure) => {
                    report.found_with = Some(failure.asked().len());
                    let shrunk = shrink(&mut driver, &mut walker, failure, None).await;
                    report.fail(&course, shrunk)
                }
                None => walker.require_each_step::<M>(&report.tally),
            }
        });
        let outcome = outcome.await;
        report.settled(outcome)
    }
}

#[derive(Default)]
struct Counts(HashMap<u64, u64>);

impl Counts {
    fn add(&mut self, key: u64) {
        if self.0.len() < MAX_REMEMBERED || self.0.contains_key(&key) {
            *self.0.entry(key).or_default() += 1;
        }
    }

    /// 1 for what is new, and ever less.
    fn rarity(&self, key: u64) -> f64 {
        1.0 / self.0.get(&key).map_or(1, |count| count + 1) as f64
    }
}

pub(super) struct Walker {
    pub(super) plan: Plan,
    random: Rand64,
    /// How often each state was come to.
    visits: Counts,
    /// How often each step was asked for in each state.
    asked_here: Counts,
    /// How often each label or action was asked for.
    asked: Counts,
    /// How many walks ended for want of a step that all their possible states enable.
    undecided: u64,
    /// The labels and actions that, at some point, only some of the possible states enabled.
    withheld: BTreeSet<usize>,
}

impl Walker {
    pub(super) fn new(plan: Plan) -> Self {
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

    async fn take_all<M: Model>(
        &mut self,
        driver: &mut Driver<'_, M, impl System<M>>,
    ) -> Result<Option<Failure<M>>, Halt> {
        for _ in 0..self.plan.walks {
            if let Some(failure) = self.take_one(driver).await? {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    pub(super) async fn take_one<M: Model>(
        &mut self,
        driver: &mut Driver<'_, M, impl System<M>>,
    ) -> Result<Option<Failure<M>>, Halt> {
        let initial = &driver.course.initial;
        let start = &initial[self.random.rand_range(0..initial.len() as u64) as usize];
        driver.run(start, self).await
    }

    /// An implementation that ignores a label or action is a behaviour of the spec, and so is one
    /// that can never be asked for it. Neither has been tested on it.
    fn require_each_step<M: Model>(&self, tally: &Tally) -> Result<(), Halt> {
        tally.require_steps()?;
        let unseen = |is_due: &dyn Fn(usize) -> bool| {
            let kinds = (0..tally.taken.len()).filter(|kind| tally.taken[*kind] == 0);
            let name = |kind: usize| M::INFO.steps[kind].full_name(M::INFO);
            Vec::from_iter(kinds.filter(|kind| is_due(*kind)).map(name))
        };
        let ignored = unseen(&|kind| tally.asked[kind] > 0);
        if !ignored.is_empty() {
            return Err(Halt::Ignored(ignored));
        }
        let withheld = unseen(&|kind| self.withheld.contains(&kind));
        if !withheld.is_empty() {
            return Err(Halt::Withheld(withheld));
        }
        Ok(())
    }

    /// Picks a label or action first, so that one with many arguments doesn't crowd out the rest.
    fn pick<M: Model>(&mut self, here: u64, offers: &Steps<M>) -> Option<M::Step> {
        let mut kinds = BTreeMap::<u64, Vec<(&M::Step, f64)>>::new();
        for (step, targets) in offers {
            let rarest = targets
                .iter()
                .map(|target| self.visits.rarity(digest(target)))
                .fold(0.0, f64::max);
            let weight = rarest * self.asked_here.rarity(mix(here, digest(step))).sqrt();
            kinds
                .entry(M::locate(step).0 as u64)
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
        self.asked_here.add(mix(here, digest(step)));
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

impl<M: Model> Guide<M> for Walker {
    fn next(&mut self, course: &Course<M>, run: &Run<M>) -> Result<Next<M>, Halt> {
        let here = digest(run.states()[0]);
        self.visits.add(here);
        if run.len() + 1 >= self.plan.depth {
            return Ok(Next::End);
        }
        let Menu { steps, withheld } = match Menu::of(course, run)? {
            Ok(menu) => menu,
            Err(failure) => return Ok(failure),
        };
        self.undecided += u64::from(steps.is_empty() && !withheld.is_empty());
        self.withheld.extend(withheld);
        Ok(self.pick::<M>(here, &steps).map_or(Next::End, Next::Ask))
    }
}
