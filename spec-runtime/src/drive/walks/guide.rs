//! Picks the steps of one walk, and notices when the implementation does nothing more.

use xxhash_rust::xxh3::xxh3_64;

use super::Notes;
use super::standstill::Standstill;
use crate::control::{Limit, Stop};
use crate::drive::driver::{Askable, Bench, Driver, Guide, Next};
use crate::drive::failure::{Cause, FailedRun};
use crate::drive::run::Run;
use crate::guard::branches::{census, listen_for_all};
use crate::machine::{State, Step};
use crate::tables::SmallSet;
use crate::walk::{Lessons, Offer, Walk, Walker};

/// Outputs have stopped coming if some were enabled for this many requests, and none came.
const SILENCE: usize = 32;

/// A report shows this many of the requests that were ignored.
const SHOWN_UNANSWERED: usize = 3;

/// The steps that led to a state, from the initial state at some position.
#[derive(Clone)]
pub(in crate::drive) struct Lead {
    initial: usize,
    steps: Vec<Step>,
}

pub(in crate::drive) struct WalkGuide<'a> {
    walk: Walk<'a, Lead>,
    depth: usize,
    /// The user's prefix, and whether the run has kept to it so far.
    given: &'a [Step],
    keeps_to_given: bool,
    /// What the walk begins with. It is cut short where the run goes another way.
    lead: Lead,
    /// For how many requests in a row an output has been enabled, and none has come.
    silence: usize,
    standstill: Standstill,
    is_undecided: bool,
    notes: Notes,
}

impl<'a> WalkGuide<'a> {
    pub(in crate::drive) fn new(
        walker: &'a Walker<Lead>,
        number: u64,
        bench: &Bench<'_>,
        given: &'a [Step],
    ) -> Self {
        let mut walk = walker.walk(number);
        let lead = walk.begin().unwrap_or_else(|| Lead {
            initial: walk.below(bench.initial.len()),
            steps: given.to_vec(),
        });
        Self {
            walk,
            depth: walker.depth,
            given,
            keeps_to_given: true,
            lead,
            silence: 0,
            standstill: Standstill::default(),
            is_undecided: false,
            notes: Notes::default(),
        }
    }

    pub(in crate::drive) async fn drive(
        &mut self,
        driver: &mut Driver<'_>,
    ) -> Result<Option<FailedRun>, Stop> {
        listen_for_all();
        let found = driver
            .run(&driver.bench.initial[self.lead.initial], self)
            .await;
        driver.tally.undecided_runs += u64::from(self.is_undecided);
        driver.tally.stalled_runs += u64::from(self.notes.stall.is_some());
        driver.tally.silent_runs += u64::from(self.silence >= SILENCE);
        found
    }

    pub(in crate::drive) fn into_lessons(self) -> Lessons<Lead> {
        self.walk.into_lessons()
    }

    pub(super) fn finish(self) -> (Notes, Lessons<Lead>) {
        (self.notes, self.walk.into_lessons())
    }

    /// Takes note of what the last request led to.
    fn observe(&mut self, bench: &Bench<'_>, run: &Run) {
        if let Some((asked, effect)) = run.last_effect() {
            self.standstill.observe(asked, effect);
        }
        let branches = run.last_branches();
        if branches
            .iter()
            .flat_map(|it| it.steps())
            .any(|step| bench.is_output(step))
        {
            self.silence = 0;
        }
        if let Some(due) = run
            .len()
            .checked_sub(1)
            .and_then(|last| self.given.get(last))
        {
            self.keeps_to_given &= branches.iter().any(|it| it.takes(due));
            self.notes.followed += usize::from(self.keeps_to_given);
        }
    }
}

impl Guide for WalkGuide<'_> {
    fn next(&mut self, bench: &Bench<'_>, run: &Run) -> Result<Next, Stop> {
        self.observe(bench, run);
        // A walk doesn't end on a request that was ignored, since it may be the first of many.
        let is_whole = (run.len() + 1).saturating_sub(self.given.len()) >= self.depth;
        if is_whole && self.standstill.ignored == 0 {
            return Ok(Next::End);
        }
        let here = run.states()[0];
        let (askable, branches) = census(|| {
            // How near the invariants come to failing is a part of what makes a state new.
            let _ = bench.machine.judge_safety(None, here);
            Askable::of(bench, run)
        });
        let Askable {
            steps,
            mut paths,
            withheld,
            has_output,
        } = match askable? {
            Ok(askable) => askable,
            Err(failure) => return Ok(Next::Fail(failure)),
        };
        self.silence = if has_output { self.silence + 1 } else { 0 };
        self.is_undecided = steps.is_empty() && !withheld.is_empty();
        if steps.is_empty() && withheld.is_empty() && has_output {
            self.notes.stall = bench.awaiting(run)?;
            self.silence = SILENCE;
        }
        (self.notes.withheld).extend(withheld.into_iter().filter(|kind| self.walk.permits(*kind)));
        match self.lead.steps.get(run.len()) {
            Some(step) if steps.contains_key(step) => return Ok(Next::Ask(step.clone())),
            _ => self.lead.steps.clear(),
        }

        let offers = |paths: &[(Step, SmallSet)]| {
            Vec::from_iter(
                paths
                    .iter()
                    .map(|(step, arms)| Offer::new(step.kind(), arms)),
            )
        };
        let prefix = || {
            let (initial, steps) = (self.lead.initial, Vec::from_iter(run.asked().cloned()));
            (Lead { initial, steps }, run.len() * size_of::<Step>())
        };
        let depth = run.len().saturating_sub(self.given.len());
        self.walk.visit(depth, &branches, &offers(&paths), prefix);
        if self.walk.is_stale() {
            self.walk.vary();
        }
        paths.retain(|(step, _)| self.walk.permits(step.kind()));
        if self.standstill.take_turns(&mut paths) {
            self.notes.stall = Some(stall(run, &self.standstill));
            return Ok(Next::End);
        }
        let hash = |position: Option<usize>| {
            let state: &State = position.map_or(here, |it| &steps[&paths[it].0][0]);
            xxh3_64(&state.value().encoded())
        };
        let picked = self.walk.pick(&offers(&paths), hash);
        Ok(picked.map_or(Next::End, |position| Next::Ask(paths[position].0.clone())))
    }
}

fn stall(run: &Run, standstill: &Standstill) -> FailedRun {
    let answered = run.len() - standstill.requests;
    let cause = format!(
        "the implementation stopped making progress: after state {}, {} requests went unanswered, \
         and nothing is known to have changed",
        answered + 1,
        standstill.ignored
    );
    let mut followed = run.followed(0);
    followed.truncate(answered + SHOWN_UNANSWERED);
    let cause = Cause::Stuck(None, Limit::Untested(cause));
    FailedRun { followed, cause }
}
