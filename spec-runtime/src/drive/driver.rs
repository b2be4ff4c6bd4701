//! One run of an implementation: ask for a step, observe, and match.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::course::{Bounds, Course};
use super::report::{Cause, Failure, Halt, Tally, panic_of};
use super::run::{Run, prefer};
use super::system::System;
use crate::guard::fault::guard;
use crate::{Matcher, Model};

/// Picks the steps of a run.
pub(super) trait Guide<M: Model> {
    /// What to do next, given the run so far.
    fn next(&mut self, course: &Course<M>, run: &Run<M>) -> Result<Next<M>, Halt>;
}

pub(super) enum Next<M: Model> {
    /// The implementation may do something else, if the spec allows that too.
    Ask(M::Step),
    /// It must take this step.
    Insist(M::Step),
    End,
    /// The run fails, in the state at this position.
    Fail(usize, Cause<M>),
}

pub(super) struct Driver<'a, M: Model, S> {
    pub(super) course: &'a Course<M>,
    system: &'a mut S,
    deadline: Option<(Instant, Duration)>,
    pub(super) tally: Tally,
}

/// Where a run failed, and why.
type Stumble<M> = Option<(usize, Cause<M>)>;

impl<'a, M: Model, S: System<M>> Driver<'a, M, S> {
    pub(super) fn new(course: &'a Course<M>, system: &'a mut S, time: Option<Duration>) -> Self {
        let deadline = time.and_then(|time| Some((Instant::now().checked_add(time)?, time)));
        Self {
            course,
            system,
            deadline,
            tally: Tally::new(M::INFO),
        }
    }

    /// Builds the system, and drives it until the guide ends the run or it fails.
    pub(super) async fn run(
        &mut self,
        initial: &M::State,
        guide: &mut impl Guide<M>,
    ) -> Result<Option<Failure<M>>, Halt> {
        let mut run = Run::new(vec![initial.clone()]);
        self.tally.runs += 1;
        let stumble = self.follow(&mut run, initial, guide).await;
        let stumble = match (stumble, self.system.stop()) {
            (Ok(None), Err(fault)) => Some((0, Cause::PanicOnDrop(panic_of(fault)?))),
            (stumble, _) => stumble?,
        };
        Ok(stumble.map(|(position, cause)| Failure {
            thread: run.thread(position),
            cause,
        }))
    }

    async fn follow(
        &mut self,
        run: &mut Run<M>,
        initial: &M::State,
        guide: &mut impl Guide<M>,
    ) -> Result<Stumble<M>, Halt> {
        if let Some(breach) = self.course.follower.broken_at(initial)? {
            return Ok(Some((0, Cause::Broken(breach))));
        }
        if let Err(fault) = self.system.start(initial).await {
            return Ok(Some((0, Cause::Panic(None, panic_of(fault)?))));
        }
        loop {
            if let Some((_, time)) = self
                .deadline
                .filter(|(deadline, _)| Instant::now() >= *deadline)
            {
                return Err(Halt::Time(time));
            }
            let stumble = match guide.next(self.course, run)? {
                Next::Ask(step) => self.ask(run, step, false).await?,
                Next::Insist(step) => self.ask(run, step, true).await?,
                Next::End => return Ok(None),
                Next::Fail(position, cause) => Some((position, cause)),
            };
            if stumble.is_some() {
                return Ok(stumble);
            }
        }
    }

    async fn ask(
        &mut self,
        run: &mut Run<M>,
        step: M::Step,
        insists: bool,
    ) -> Result<Stumble<M>, Halt> {
        self.tally.asked[M::locate(&step).0] += 1;
        let observed = match self.system.apply(&step).await {
            Ok(observed) => observed,
            Err(fault) => return Ok(Some((0, Cause::Panic(Some(step), panic_of(fault)?)))),
        };
        let shown =
            guard(|| format!("{observed:?}")).unwrap_or_else(|_| "(its `Debug` panics)".to_owned());
        let mapping = |matcher: &Matcher<M>| self.system.explain(&observed, matcher);
        let follower = &self.course.follower;
        let mut branches = run.branches(|state| Ok(follower.passages(state, &mapping)?))?;
        if branches.is_empty() {
            let why = follower.obstruction(&run.states(), &mapping)?;
            return Ok(Some((
                0,
                Cause::Unexplained {
                    step,
                    observed: shown,
                    why,
                },
            )));
        }
        let is_sound = prefer(&mut branches, |branch| branch.breach.is_none());
        if !insists {
            // If the observation leaves open whether the step was taken, a later one may say no.
            branches.sort_by_key(|branch| !branch.takes(&step));
        } else if !prefer(&mut branches, |branch| branch.takes(&step)) && is_sound {
            let instead = branches[0].steps().cloned().collect();
            return Ok(Some((
                0,
                Cause::NotTaken {
                    step,
                    observed: shown,
                    instead,
                },
            )));
        }
        for taken in branches[0].steps() {
            self.tally.taken[M::locate(taken).0] += 1;
        }
        let breach = branches[0].breach.clone();
        run.push(step, Some(shown), branches)?;
        Ok(breach.map(|breach| (0, Cause::Broken(breach))))
    }
}

/// What a run can be asked for next.
pub(super) struct Menu<M: Model> {
    /// The steps that are enabled whichever state it is in, with their outcomes in the first.
    /// Another might be one that the implementation rightly can't take.
    pub(super) steps: Steps<M>,
    /// The labels and actions that have only such other steps.
    pub(super) withheld: BTreeSet<usize>,
}

pub(super) type Steps<M> = BTreeMap<<M as Model>::Step, Vec<<M as Model>::State>>;

impl<M: Model> Menu<M> {
    /// The menu, or else the failure of a step that panics.
    pub(super) fn of(course: &Course<M>, run: &Run<M>) -> Result<Result<Self, Next<M>>, Halt> {
        let (mut common, mut withheld) = (None::<Steps<M>>, BTreeSet::new());
        for (position, state) in run.states().into_iter().enumerate() {
            let offers = match course.offers(state, Bounds::Constraints)? {
                Ok(offers) => offers,
                Err(breach) => return Ok(Err(Next::Fail(position, Cause::Broken(breach)))),
            };
            withheld.extend(offers.keys().map(|step| M::locate(step).0));
            match &mut common {
                None => common = Some(offers),
                Some(common) => common.retain(|step, _| offers.contains_key(step)),
            }
        }
        let steps = common.unwrap_or_default();
        for step in steps.keys() {
            withheld.remove(&M::locate(step).0);
        }
        Ok(Ok(Self { steps, withheld }))
    }
}
