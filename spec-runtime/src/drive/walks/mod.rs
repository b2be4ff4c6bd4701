//! Random walks with an implementation beside the spec.

mod guide;
mod standstill;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

pub(super) use guide::{Lead, WalkGuide};

use super::driver::{Bench, Driver, Driving};
use super::failure::FailedRun;
use super::hosted::{Host, Hosted};
use super::replay::as_prefix;
use super::report::{DriveSummary, Mode};
use super::shrink::shrink;
use super::stopwatch::Stopwatch;
use super::system::finish;
use super::tally::{ENOUGH_REQUESTS, Tally};
use super::{Pending, System};
use crate::Behaviour;
use crate::control::{CheckError, Limit, Limits, Stop, thread_count};
use crate::machine::{Bounds, Checks, Machine, Spec, Step};
use crate::text::{Commas, Counted};
use crate::walk::{Lessons, WalkPlan, Walker, in_parallel};

/// What a user has asked of the walks.
pub(crate) struct Walks<'a> {
    pub(crate) plan: &'a WalkPlan,
    pub(crate) prefix: Option<&'a Behaviour>,
    pub(crate) only: Option<&'a [String]>,
    pub(crate) threads: usize,
    pub(crate) driving: &'a Driving,
}

pub(crate) enum Systems<'a> {
    /// One system at a time, on the caller's thread.
    One(&'a mut dyn System),
    Hosted(&'a Hosted<'a>),
}

/// The systems, each with what times its calls.
enum Crew<'a> {
    One(&'a mut dyn System, Stopwatch),
    Hosts(Vec<(Host<'a>, Stopwatch)>),
}

/// What one walk came to.
struct Walked {
    found: Result<Option<FailedRun>, Stop>,
    tally: Tally,
    notes: Notes,
    lessons: Lessons<Lead>,
}

/// What may keep walks that found nothing from being a pass.
#[derive(Default)]
struct Notes {
    /// The shortest run in which the implementation did nothing more.
    stall: Option<FailedRun>,
    /// The labels and actions that, at some point, only some of the possible states enabled.
    withheld: BTreeSet<usize>,
    /// How many steps of the user's prefix the implementation has followed, at most.
    followed: usize,
}

impl<'a> Walks<'a> {
    pub(crate) fn drive(
        self,
        spec: Spec,
        limits: &Limits,
        systems: Systems<'a>,
    ) -> Pending<'a, DriveSummary> {
        let summary = DriveSummary::new(
            spec,
            Mode::Walks {
                seed: self.plan.seed,
            },
        );
        summary.filled_by(limits, async move |summary, budget| {
            if self.plan.walks == 0 || self.plan.depth < 2 {
                let cause = "driving needs at least one walk, of at least two states";
                return Err(CheckError::Options(cause).into());
            }
            let machine = Arc::new(Machine::new(
                &summary.spec,
                &Checks::of_behaviour(self.only),
            )?);
            let mut initial = machine.initial_states(Bounds::Constraints)?;
            summary.has_other_starts = initial.len() > 1;
            let mut given = Vec::new();
            if let Some(prefix) = self.prefix {
                let followed = as_prefix(&summary.spec, prefix)?;
                given = followed.asked(None);
                initial = vec![followed.trace.initial];
            }
            let bench = Bench::new(&machine, &initial, budget, self.driving)?;
            given.retain(|step| !bench.is_output(step));
            let mut crew = match systems {
                Systems::One(system) => Crew::One(system, bench.stopwatch()),
                Systems::Hosted(hosted) => {
                    let hosts = (0..thread_count(self.threads))
                        .map(|_| Ok((hosted.host()?, bench.stopwatch())));
                    Crew::Hosts(hosts.collect::<Result<_, Stop>>()?)
                }
            };
            self.take_all(&bench, &mut crew, &given, summary).await
        })
    }

    async fn take_all(
        &self,
        bench: &Bench<'_>,
        crew: &mut Crew<'_>,
        given: &[Step],
        summary: &mut DriveSummary,
    ) -> Result<(), Stop> {
        let mut walker = Walker::new(self.plan, bench.machine.info)?;
        let mut notes = Notes::default();
        while let Some(round) = walker.next_round() {
            for walked in crew.take(bench, &walker, given, round).await {
                summary.tally.add(&walked.tally);
                notes.add(walked.notes);
                walker.learn(walked.lessons);
                if let Some(failure) = walked.found? {
                    return shrink(&mut crew.driver(bench), self.plan, failure, None, summary)
                        .await;
                }
            }
        }
        notes.judge(bench, given, summary)
    }
}

impl Crew<'_> {
    async fn take(
        &mut self,
        bench: &Bench<'_>,
        walker: &Walker<Lead>,
        given: &[Step],
        round: Range<u64>,
    ) -> Vec<Walked> {
        let take_one = async |mut driver: Driver<'_>, number| {
            let mut guide = WalkGuide::new(walker, number, bench, given);
            let found = guide.drive(&mut driver).await;
            let (notes, lessons) = guide.finish();
            Walked {
                found,
                tally: driver.tally,
                notes,
                lessons,
            }
        };
        let is_last = |walked: &Walked| !matches!(walked.found, Ok(None));
        if let Self::Hosts(hosts) = self {
            let take = |(host, stopwatch): &mut (Host<'_>, Stopwatch), number| {
                finish(take_one(Driver::new(bench, host, stopwatch), number))
            };
            return in_parallel(hosts, round, take, is_last);
        }
        let mut all = Vec::new();
        for number in round {
            all.push(take_one(self.driver(bench), number).await);
            if all.last().is_some_and(is_last) {
                break;
            }
        }
        all
    }

    /// A driver of a system that isn't known to hang, if there is one.
    fn driver<'d>(&'d mut self, bench: &'d Bench<'d>) -> Driver<'d> {
        match self {
            Self::One(system, stopwatch) => Driver::new(bench, &mut **system, stopwatch),
            Self::Hosts(hosts) => {
                let free = hosts
                    .iter()
                    .position(|(host, _)| !host.is_busy)
                    .unwrap_or(0);
                let (host, stopwatch) = &mut hosts[free];
                Driver::new(bench, host, stopwatch)
            }
        }
    }
}

impl Notes {
    fn add(&mut self, other: Self) {
        let stalls = self.stall.take().into_iter().chain(other.stall);
        self.stall = stalls.min_by_key(|run| run.followed.requests.len());
        self.withheld.extend(other.withheld);
        self.followed = self.followed.max(other.followed);
    }

    /// Fails if the implementation went untested in some way that the spec allows, so that the walks
    /// alone would pass.
    fn judge(
        mut self,
        bench: &Bench<'_>,
        given: &[Step],
        summary: &mut DriveSummary,
    ) -> Result<(), Stop> {
        let (info, tally) = (bench.machine.info, &summary.tally);
        if tally.steps_asked() > 0 || self.stall.is_none() {
            tally.require_steps()?;
        }
        let unseen = |is_due: &dyn Fn(usize) -> bool| {
            let kinds = (0..info.steps.len()).filter(|kind| tally.coverage.steps[*kind] == 0);
            let name = |kind: usize| info.steps[kind].full_name(info);
            Vec::from_iter(kinds.filter(|kind| is_due(*kind)).map(name))
        };
        let ignored = unseen(&|kind| tally.asked[kind] > 0);
        let withheld = unseen(&|kind| self.withheld.contains(&kind));
        let is_by_chance = unseen(&|kind| tally.asked[kind] >= ENOUGH_REQUESTS).is_empty();
        let cause = if !ignored.is_empty() && is_by_chance {
            let steps = Commas(&ignored);
            format!(
                "asked for, but never seen to happen: {steps}; that was seldom, so take more walks"
            )
        } else if !ignored.is_empty() {
            format!(
                "asked for, but never seen to happen: {}; if the implementation takes that only by \
                 itself, name it in `outputs`, and if it can't take it, give it a `weight` of 0",
                Commas(&ignored)
            )
        } else if !withheld.is_empty() {
            format!(
                "never asked for, since what was observed left open whether it could happen: {}; \
                 have the mapping tell a step's outcomes apart",
                Commas(&withheld)
            )
        } else if let Some(step) = given.get(self.followed) {
            let done = Counted(self.followed as u64, "step");
            let hint = match bench.outputs.iter().next() {
                Some(_) => ", perhaps for want of an output before it",
                None => "",
            };
            format!(
                "no walk followed the whole prefix: after {done} of it, {step} wasn't taken{hint}"
            )
        } else if let Some(stall) = self.stall.take() {
            return summary.show(&bench.machine, stall.followed, Some(stall.cause));
        } else {
            return Ok(());
        };
        Err(Limit::Untested(cause).into())
    }
}
