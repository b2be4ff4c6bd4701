//! Random walks that lean towards the steps and states that they haven't seen.

use std::collections::{BTreeMap, HashMap};

use oorandom::Rand64;

use super::course::{Bounds, Course, digest};
use super::driver::{Common, Driver, Guide, Next, common_offers};
use super::report::{DriveReport, Failure, Halt, Source};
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
        let outcome = limited(self.options.step_limits, async {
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
                    let shrunk = shrink(&mut driver, &mut walker, failure).await;
                    report.fail(&course, shrunk)
                }
                None => report.tally.require_steps(),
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

    /// Picks a label or action first, so that one with many arguments doesn't crowd out the rest.
    fn pick<M: Model>(&mut self, here: u64, offers: &Common<M>) -> Option<M::Step> {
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
        let states = run.states();
        let here = digest(states[0]);
        self.visits.add(here);
        if run.len() + 1 >= self.plan.depth {
            return Ok(Next::End);
        }
        let offers = match common_offers(course, run)? {
            Ok(offers) => offers,
            Err(failure) => return Ok(failure),
        };
        self.undecided +=
            u64::from(offers.is_empty() && states.len() > 1 && has_any_step(course, &states)?);
        Ok(self.pick::<M>(here, &offers).map_or(Next::End, Next::Ask))
    }
}

fn has_any_step<M: Model>(course: &Course<M>, states: &[&M::State]) -> Result<bool, Halt> {
    for state in states {
        if course
            .offers(state, Bounds::Constraints)?
            .is_ok_and(|offers| !offers.is_empty())
        {
            return Ok(true);
        }
    }
    Ok(false)
}
