//! Replaying a saved behaviour, against the spec alone or with an implementation.

mod ending;
mod script;

use std::collections::BTreeSet;
use std::fmt::{self, Debug, Formatter};
use std::rc::Rc;
use std::sync::Arc;

use super::driver::{Bench, Driver, Driving};
use super::failure::{Cause, Failure};
use super::report::{DriveReport, DriveSummary, Mode, Note};
use super::run::{Run, prefer};
use super::system::finish;
use super::{Followed, Pending, System};
use crate::control::{Budget, CheckError, Limit, Limits, Stop, budget_setters};
use crate::explore::Abstraction;
use crate::machine::{Bounds, Checks, Machine, Spec, State};
use crate::matching::{Session, diagnose};
use crate::model::info::PropertyKind::{Invariant, Reachable, Transition};
use crate::saved::variables::{Difference, differences, variables};
use crate::saved::{SavedMove, constants};
use crate::{Behaviour, LogVerdict, Model};
use script::{Script, SystemGuide};

/// A replay looks for a deadlock, or a panic in a `reachable`, only if it was saved for one.
const CHECKS: Checks<'static> = Checks {
    kinds: &[Invariant, Transition, Reachable],
    deadlock: true,
    refinement: false,
    only: None,
};

const NO_PROPERTIES: Checks<'static> = Checks {
    only: Some(&[]),
    ..CHECKS
};

/// Replays a saved behaviour with a spec's constants. [`Model::replay`] makes one.
///
/// The verdict is violated if the behaviour breaks an invariant or transition, or still shows the
/// deadlock or temporal violation that it was saved for. It is rejected if a step can't be taken
/// any more, and otherwise accepted. Constraints play no part.
#[must_use = "nothing is replayed until `run` or `drive` is called"]
pub struct Replay<'a, M: Model> {
    spec: M,
    behaviour: &'a Behaviour,
    limits: Limits,
    driving: Driving,
}

impl<'a, M: Model> Replay<'a, M> {
    pub(crate) fn new(spec: M, behaviour: &'a Behaviour) -> Self {
        Self {
            spec,
            behaviour,
            limits: Limits::default(),
            driving: Driving::default(),
        }
    }

    budget_setters!(limits);

    /// Takes the steps in the spec. Where a step has several outcomes, the replay follows the saved
    /// outcome, or all of them if none matches it.
    pub fn run(self) -> DriveReport<M> {
        DriveReport::new(in_spec(Spec::of(&self.spec), self.behaviour, &self.limits))
    }

    /// As [`Self::run`], and each step must also map to a step of `spec`, as for
    /// [`Checker::refines`](crate::Checker::refines). Fairness isn't judged.
    pub fn run_refining<A: Model>(
        self,
        spec: A,
        map: impl Fn(&M::State) -> A::State + Sync,
    ) -> DriveReport<M> {
        let abstraction = Abstraction::new::<M, A>(&spec, map, false);
        let own = Spec::of(&self.spec);
        DriveReport::new(refining(
            own,
            self.behaviour,
            &self.limits,
            &CHECKS,
            Some(&abstraction),
        ))
    }

    super::drive_methods! {
        /// Asks an implementation for the steps. A step that it doesn't take is a rejection, unless
        /// it took it earlier unasked. If the spec refuses a step, the verdict is incomplete.
    }

    fn start<'s>(&'s self, system: &'s mut dyn System) -> Pending<'s, DriveSummary> {
        in_system(
            Spec::of(&self.spec),
            self.behaviour,
            &self.limits,
            &self.driving,
            system,
        )
    }
}

pub(crate) fn in_spec(spec: Spec, behaviour: &Behaviour, limits: &Limits) -> DriveSummary {
    refining(spec, behaviour, limits, &CHECKS, None)
}

/// As [`in_spec`], but it goes on past any invariant or transition that is broken on the way.
#[cfg(feature = "explorer")]
pub(crate) fn to_its_end(spec: Spec, behaviour: &Behaviour, limits: &Limits) -> DriveSummary {
    refining(spec, behaviour, limits, &NO_PROPERTIES, None)
}

/// The steps of a behaviour that walks are to begin with. Where it leaves the initial state or an
/// outcome open, this is the first that fits.
pub(crate) fn as_prefix(spec: &Spec, behaviour: &Behaviour) -> Result<Followed, Stop> {
    // Whatever it was saved for is for the walks to find.
    let behaviour = &Behaviour {
        violates: None,
        repeats_from: None,
        ..behaviour.clone()
    };
    let mut summary = summary(spec.clone(), behaviour, false);
    if let Some(replayer) = Replayer::open(behaviour, &NO_PROPERTIES, &mut summary)? {
        replayer.in_spec(&mut summary, None)?;
    }
    let what = match (summary.cause, summary.followed) {
        (None, Some(followed)) => return Ok(followed),
        (Some(Cause::Gone(error)), _) => return Err(error.into()),
        (Some(Cause::NoStart(_)), _) | (_, None) => {
            "its first state isn't an initial one".to_owned()
        }
        (_, Some(followed)) => format!("step {} can't be taken", followed.requests.len() + 2),
    };
    Err(unusable(format!(
        "the prefix isn't a behaviour of the spec: {what}; replay it to see why"
    )))
}

fn refining(
    spec: Spec,
    behaviour: &Behaviour,
    limits: &Limits,
    checks: &Checks<'_>,
    abstraction: Option<&Abstraction<'_>>,
) -> DriveSummary {
    let summary = summary(spec, behaviour, false);
    finish(summary.filled_by(limits, async |summary, _| {
        match Replayer::new(behaviour, checks, summary)? {
            Some(replayer) => replayer.in_spec(summary, abstraction),
            None => Ok(()),
        }
    }))
}

fn in_system<'a>(
    spec: Spec,
    behaviour: &'a Behaviour,
    limits: &Limits,
    driving: &'a Driving,
    system: &'a mut dyn System,
) -> Pending<'a, DriveSummary> {
    summary(spec, behaviour, true).filled_by(limits, async move |summary, budget| {
        if let Some(replayer) = Replayer::new(behaviour, &CHECKS, summary)? {
            replayer.in_system(budget, driving, system, summary).await?;
        }
        // The spec may also block a step because the implementation chose another outcome earlier.
        if matches!(summary.cause, Some(Cause::NoStart(_) | Cause::Blocked(..) | Cause::NoCycle(_))) {
            let alone = in_spec(summary.spec.clone(), behaviour, &budget.limits);
            if alone.verdict() == LogVerdict::Rejected {
                let cause = "The spec itself refuses the behaviour, so the implementation wasn't put to the \
                    test. Replay it with the spec and constants that it was found with.";
                return Err(Limit::Untested(cause.to_owned()).into());
            }
            if let Some(limit @ (Limit::Time(_) | Limit::Interrupted)) = alone.limit() {
                return Err(limit.clone().into());
            }
        }
        Ok(())
    })
}

/// A summary that notes how the constants differ from the saved ones.
fn summary(spec: Spec, behaviour: &Behaviour, has_system: bool) -> DriveSummary {
    let now = constants(&spec.constants.to_datum());
    let note = |(name, saved): (&String, &serde_json::Value)| match now.get(name) {
        None => Some(Note::LostConstant(name.clone())),
        Some(now) if now == saved => None,
        Some(now) => Some(Note::Constant(Difference {
            name: name.clone(),
            saved: saved.clone(),
            now: now.clone(),
        })),
    };
    let mut summary = DriveSummary::new(spec, Mode::Replay { has_system });
    summary
        .notes
        .extend(behaviour.constants.iter().filter_map(note));
    summary.replayed = Some(Behaviour {
        constants: now,
        ..behaviour.clone()
    });
    summary
}

fn unusable(cause: impl ToString) -> Stop {
    CheckError::UnusableBehaviour(cause.to_string()).into()
}

struct Replayer<'a> {
    behaviour: &'a Behaviour,
    machine: Arc<Machine>,
    /// The initial states that agree with the saved initial state.
    starts: Vec<State>,
}

impl<'a> Replayer<'a> {
    /// As [`Self::open`], for a behaviour that must have something to check.
    fn new(
        behaviour: &'a Behaviour,
        checks: &Checks<'_>,
        summary: &mut DriveSummary,
    ) -> Result<Option<Self>, Stop> {
        let is_idle = |saved: &SavedMove| saved.took.as_ref().is_some_and(Vec::is_empty);
        if behaviour.steps.iter().all(is_idle) && behaviour.violates.is_none() {
            return Err(unusable(
                "the behaviour takes no step, so nothing was checked",
            ));
        }
        Self::open(behaviour, checks, summary)
    }

    /// Returns `None` if no initial state agrees with the saved one, which ends the replay.
    fn open(
        behaviour: &'a Behaviour,
        checks: &Checks<'_>,
        summary: &mut DriveSummary,
    ) -> Result<Option<Self>, Stop> {
        behaviour.is_of(summary.spec.info).map_err(unusable)?;
        let machine = Arc::new(Machine::new(&summary.spec, checks)?);
        let initial = machine.initial_states(Bounds::None)?;
        summary.has_other_starts = initial.len() > 1;
        let known = variables(&initial[0]);
        let sets = behaviour
            .steps
            .iter()
            .flat_map(|saved| &saved.sets)
            .flatten();
        let named = behaviour.initial.iter().chain(sets).map(|(name, _)| name);
        let lost = BTreeSet::from_iter(named.filter(|name| !known.contains_key(*name)));
        (summary.notes).extend(lost.into_iter().cloned().map(Note::LostVariable));

        let unlike = |state: &State| differences(&behaviour.initial, state);
        let starts = Vec::from_iter(initial.iter().filter(|it| unlike(it).is_empty()).cloned());
        if starts.is_empty()
            && let Some(nearest) = initial.iter().min_by_key(|state| unlike(state).len())
        {
            let followed = Run::new(vec![nearest.clone()]).followed(0);
            summary.show(&machine, followed, Some(Cause::NoStart(unlike(nearest))))?;
            return Ok(None);
        }
        Ok(Some(Self {
            behaviour,
            machine,
            starts,
        }))
    }

    fn in_spec(
        &self,
        summary: &mut DriveSummary,
        abstraction: Option<&Abstraction<'_>>,
    ) -> Result<(), Stop> {
        let mut script = Script::new(self.behaviour);
        let mut run = Run::new(self.starts.clone());
        let failure = take_steps(&self.machine, &mut script, &mut run);
        summary.notes.append(&mut script.notes);
        let failure = failure?;
        let mut followed = run.followed(failure.as_ref().map_or(0, |it| it.position));
        let unrefined = abstraction.map(|it| ending::unrefined(it, &mut followed));
        let cause = unrefined
            .transpose()?
            .flatten()
            .or(failure.map(|it| it.cause));
        summary.tally.runs = 1;
        let coverage = &mut summary.tally.coverage;
        for transition in &followed.trace.transitions {
            coverage.count(transition.step.kind(), &transition.arms);
        }
        (followed.trace.states())
            .for_each(|it| self.machine.note_reachables(&[it], &mut coverage.reached));
        summary.show(&self.machine, followed, cause)?;
        self.conclude(summary, abstraction.is_some())
    }

    async fn in_system(
        &self,
        budget: &Budget,
        driving: &Driving,
        system: &mut dyn System,
        summary: &mut DriveSummary,
    ) -> Result<(), Stop> {
        let [start] = &self.starts[..] else {
            let count = self.starts.len();
            return Err(unusable(format!(
                "the behaviour fits {count} initial states, and a system is built from one"
            )));
        };
        let mut guide = SystemGuide::new(self.behaviour);
        let bench = Bench::new(&self.machine, &self.starts, budget, driving)?;
        let stopwatch = bench.stopwatch();
        let mut driver = Driver::new(&bench, system, &stopwatch);
        let found = driver.run(start, &mut guide).await;
        summary.tally = driver.tally;
        summary.notes.append(&mut guide.script.notes);
        if let Some(failed) = found? {
            return summary.show(&self.machine, failed.followed, Some(failed.cause));
        }
        let whole = guide.whole.expect("the guide ended the run");
        summary.show(&self.machine, whole, None)?;
        summary.tally.require_steps()?;
        self.conclude(summary, false)
    }

    /// A behaviour that passes must have been judged by the property that it was saved for.
    fn conclude(&self, summary: &mut DriveSummary, is_refining: bool) -> Result<(), Stop> {
        let (Some(property), None) = (self.behaviour.violates.clone(), &summary.cause) else {
            return Ok(());
        };
        if !ending::can_judge(self.machine.info, self.behaviour, &property, is_refining) {
            return Err(Limit::Unjudged(property).into());
        }
        summary.notes.push(Note::Mended(property));
        Ok(())
    }
}

/// Takes the saved steps in the spec alone. Any branch is a behaviour, so any violation counts,
/// whereas the `Driver` prefers the branches that have none.
fn take_steps(
    machine: &Arc<Machine>,
    script: &mut Script<'_>,
    run: &mut Run,
) -> Result<Option<Failure>, Stop> {
    if let Some((position, violation)) = machine.first_unsafe(run.states())? {
        return Ok(Some(Cause::Violated(violation).at(position)));
    }
    while let Some(entry) = script.advance(machine) {
        let (asked, took) = match entry {
            Ok(entry) => entry,
            Err(gone) => return Ok(Some(gone.at(0))),
        };
        let mapping =
            |session: &Rc<Session>| took.iter().try_for_each(|step| session.step(step.clone()));
        let mut branches = run.branches(machine, &mapping)?;
        if branches.is_empty() {
            let why = diagnose(machine, &run.states(), &mapping)?;
            return Ok(Some(Cause::Blocked(asked, why).at(0)));
        }
        if !prefer(&mut branches, |branch| script.agrees(&branch.state)) {
            script.diverge(run.len() + 2, &branches[0].state);
        }
        prefer(&mut branches, |branch| branch.violation.is_some());
        let violation = branches[0].violation.clone();
        run.push(asked, None, branches)?;
        if let Some(violation) = violation {
            return Ok(Some(Cause::Violated(violation).at(0)));
        }
    }
    ending::judge(machine, script.behaviour, run)
}

impl<M: Model> Debug for Replay<'_, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("spec", &self.spec)
            .finish_non_exhaustive()
    }
}
