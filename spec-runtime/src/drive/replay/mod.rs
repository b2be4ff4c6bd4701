//! Replaying a saved behaviour, against the spec alone or with an implementation.

mod ending;
mod script;

use std::collections::BTreeSet;
use std::fmt::{self, Debug, Formatter};

use super::course::{Bounds, Course};
use super::driver::Driver;
use super::report::{Cause, DriveReport, Halt, Note, Source};
use super::run::{Run, prefer};
use super::system::System;
use crate::saved::variables::{Difference, differences, variables};
use crate::saved::{SavedMove, constants};
use crate::{Behaviour, LogVerdict, Matcher, Model};
use script::{Script, SystemGuide};

type Starts<M> = (Course<M>, Vec<<M as Model>::State>);

/// Replays a saved behaviour with a spec's constants. [`Model::replay`] makes one.
///
/// The verdict is violated if the behaviour breaks an invariant or transition, or still shows the
/// deadlock or temporal violation that it was saved for. It is rejected if a step can't be taken
/// any more, and otherwise accepted. Constraints play no part.
#[must_use = "nothing is replayed until `run` or `drive` is called"]
pub struct Replay<'a, M: Model> {
    spec: M,
    behaviour: &'a Behaviour,
}

impl<'a, M: Model> Replay<'a, M> {
    pub(crate) fn new(spec: M, behaviour: &'a Behaviour) -> Self {
        Self { spec, behaviour }
    }

    /// Takes the steps in the spec. Where one has several outcomes, it follows the saved one, or
    /// all of them if none is that.
    pub fn run(self) -> DriveReport<M> {
        let mut report = self.report(false);
        let outcome = self.in_spec(&mut report);
        report.settled(outcome)
    }

    super::drive_methods! {
        /// Asks an implementation for the steps. One that it doesn't take is a rejection, unless it
        /// has already taken it unasked. If it is the spec that refuses one, the verdict is incomplete.
    }

    async fn conduct(self, system: &mut impl System<M>) -> DriveReport<M> {
        let mut report = self.report(true);
        let outcome = self.in_system(system, &mut report).await;
        // The spec may also block a step because the implementation chose another outcome earlier.
        let is_outdated = matches!(
            report.cause(),
            Some(Cause::NoStart(_) | Cause::Blocked(..) | Cause::NoCycle(_))
        ) && self.run().verdict() == LogVerdict::Rejected;
        report.settled(if is_outdated {
            Err(Halt::Outdated)
        } else {
            outcome
        })
    }

    fn report(&self, has_system: bool) -> DriveReport<M> {
        let (mut report, now) = (
            DriveReport::new(&self.spec, Source::Replay { has_system }),
            constants(&self.spec),
        );
        let note = |(name, saved): (&String, &serde_json::Value)| match now.get(name) {
            None => Some(Note::LostConstant(name.clone())),
            Some(now) if now == saved => None,
            Some(now) => Some(Note::Constant(Difference {
                name: name.clone(),
                saved: saved.clone(),
                now: now.clone(),
            })),
        };
        report
            .notes
            .extend(self.behaviour.constants.iter().filter_map(note));
        report.replayed = Some(Behaviour {
            constants: now,
            ..self.behaviour.clone()
        });
        report
    }

    /// The course, with only the initial states that agree with the saved one, unless that is the
    /// end of the replay.
    fn starts(&self, report: &mut DriveReport<M>) -> Result<Option<Starts<M>>, Halt> {
        let Behaviour {
            initial,
            steps,
            violates,
            ..
        } = self.behaviour;
        self.behaviour
            .is_of::<M>()
            .map_err(|error| Halt::Unusable(error.to_string()))?;
        let is_idle = |saved: &SavedMove| saved.took.as_ref().is_some_and(Vec::is_empty);
        if steps.iter().all(is_idle) && violates.is_none() {
            return Err(Halt::Unusable(
                "the behaviour takes no step, so nothing was checked".to_owned(),
            ));
        }
        let course = Course::new(&self.spec, None, Bounds::None)?;
        let known = variables::<M>(&course.initial[0]);
        let sets = steps.iter().flat_map(|saved| &saved.sets).flatten();
        let named = initial.iter().chain(sets).map(|(name, _)| name);
        let lost = BTreeSet::from_iter(named.filter(|name| !known.contains_key(*name)));
        (report.notes).extend(lost.into_iter().cloned().map(Note::LostVariable));
        let unlike = |state: &M::State| differences::<M>(initial, state);
        let starts = Vec::from_iter(
            course
                .initial
                .iter()
                .filter(|state| unlike(state).is_empty())
                .cloned(),
        );
        let nearest = starts.is_empty().then(|| {
            course
                .initial
                .iter()
                .min_by_key(|state| unlike(state).len())
        });
        let Some(nearest) = nearest.flatten() else {
            return Ok(Some((course, starts)));
        };
        report.tell(
            &course,
            Run::new(vec![nearest.clone()]).thread(0),
            Some(Cause::NoStart(unlike(nearest))),
        )?;
        Ok(None)
    }

    fn in_spec(&self, report: &mut DriveReport<M>) -> Result<(), Halt> {
        let Some((course, starts)) = self.starts(report)? else {
            return Ok(());
        };
        let (mut script, mut run) = (Script::new(self.behaviour), Run::new(starts));
        let stumble = take_steps(&course, &mut script, &mut run);
        report.notes.append(&mut script.notes);
        let (position, cause) =
            stumble?.map_or((0, None), |(position, cause)| (position, Some(cause)));
        let thread = run.thread(position);
        report.tally.runs = 1;
        thread
            .taken()
            .for_each(|(step, _)| report.tally.taken[M::locate(step).0] += 1);
        report.tell(&course, thread, cause)?;
        self.conclude(report)
    }

    async fn in_system(
        &self,
        system: &mut impl System<M>,
        report: &mut DriveReport<M>,
    ) -> Result<(), Halt> {
        let Some((course, starts)) = self.starts(report)? else {
            return Ok(());
        };
        let [start] = &starts[..] else {
            let count = starts.len();
            return Err(Halt::Unusable(format!(
                "the behaviour fits {count} initial states, and a system is built from one"
            )));
        };
        let mut guide = SystemGuide::new(self.behaviour);
        let mut driver = Driver::new(&course, system, None);
        let found = driver.run(start, &mut guide).await;
        report.tally = driver.tally;
        report.notes.append(&mut guide.script.notes);
        match (found?, guide.whole) {
            (Some(failure), _) => report.fail(&course, failure)?,
            (None, whole) => {
                report.tell(&course, whole.expect("the guide ended the run"), None)?;
                report.tally.require_steps()?;
            }
        }
        self.conclude(report)
    }

    /// A behaviour that passes must have been judged by the property that it was saved for.
    fn conclude(&self, report: &mut DriveReport<M>) -> Result<(), Halt> {
        let Some(property) = self
            .behaviour
            .violates
            .clone()
            .filter(|_| report.cause().is_none())
        else {
            return Ok(());
        };
        if !ending::can_judge::<M>(self.behaviour, &property) {
            return Err(Halt::Unjudged(property));
        }
        report.notes.push(Note::Mended(property));
        Ok(())
    }
}

/// Takes the saved steps in the spec alone. Any branch is a behaviour, so any breach counts.
fn take_steps<M: Model>(
    course: &Course<M>,
    script: &mut Script<'_>,
    run: &mut Run<M>,
) -> Result<Option<(usize, Cause<M>)>, Halt> {
    let follower = &course.follower;
    for (position, state) in run.states().into_iter().enumerate() {
        if let Some(breach) = follower.broken_at(state)? {
            return Ok(Some((position, Cause::Broken(breach))));
        }
    }
    while let Some(entry) = script.advance::<M>() {
        let (asked, took) = match entry {
            Ok(entry) => entry,
            Err(gone) => return Ok(Some((0, gone))),
        };
        let mapping =
            |matcher: &Matcher<M>| took.iter().try_for_each(|step| matcher.step(step.clone()));
        let mut branches = run.branches(|state| Ok(follower.passages(state, &mapping)?))?;
        if branches.is_empty() {
            return Ok(Some((
                0,
                Cause::Blocked(asked, follower.obstruction(&run.states(), &mapping)?),
            )));
        }
        if !prefer(&mut branches, |branch| script.agrees::<M>(&branch.state)) {
            script.diverge::<M>(run.len() + 2, &branches[0].state);
        }
        prefer(&mut branches, |branch| branch.breach.is_some());
        let breach = branches[0].breach.clone();
        run.push(asked, None, branches)?;
        if let Some(breach) = breach {
            return Ok(Some((0, Cause::Broken(breach))));
        }
    }
    ending::judge(course, script.behaviour, run)
}

impl<M: Model> Debug for Replay<'_, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("spec", &self.spec)
            .finish_non_exhaustive()
    }
}
