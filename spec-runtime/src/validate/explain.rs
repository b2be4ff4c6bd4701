//! Why a log was refused. Searching keeps no reasons, so the failing event is run again for them.

use std::cmp::Reverse;
use std::fmt::Debug;
use std::panic::Location;
use std::rc::Rc;

use super::Mapping;
use super::matcher::Matcher;
use super::offers::on_offer;
use super::point::{Breach, Point, Stride};
use super::relevance::relevant_variables;
use super::report::{Candidate, Condition, Obstacle, Problem, Rejection, Setting, Violation};
use super::search::{Abort, Frontier};
use super::walker::{Breaches, Walker};
use crate::model::step::attempt::{Chosen, Refusal};
use crate::story::{Scene, step_name, variables};
use crate::value::comparison::same;
use crate::value::datum::Datum;
use crate::{Log, Matched, Model};

/// The most work to spend on reasons.
const FUEL: u64 = 50_000;

/// How many of the candidates that one condition stopped are shown.
const MAX_EXAMPLES: usize = 3;

/// Why one run of a mapping, or one path of a step within it, went no further.
pub(super) struct Failure<M: Model> {
    pub(super) at: Point<M>,
    /// How many of the mapping's calls had succeeded.
    pub(super) calls: usize,
    pub(super) cause: Cause<M>,
}

pub(super) enum Cause<M: Model> {
    Refused {
        step: M::Step,
        choices: Vec<Chosen>,
        refusal: Refusal,
        state: M::State,
    },
    /// With the spec's value and the logged one, if it compared two.
    Require(&'static Location<'static>, Option<(String, String)>),
    NoStep(&'static Location<'static>),
    NoValue(&'static Location<'static>),
}

pub(super) struct Explainer<'a, M: Model, E> {
    pub(super) env: &'a Rc<M::Env>,
    pub(super) left_out: &'a [usize],
    pub(super) log: &'a Log<E>,
    pub(super) mapping: &'a Mapping<'a, M, E>,
}

impl<M: Model, E: Debug> Explainer<'_, M, E> {
    pub(super) fn violation(&self, breach: &Breach<M>) -> Result<Violation, Abort> {
        let variables = variables::<M>(breach.at.state());
        let setting = self.setting(breach.event, Some(&breach.at), variables)?;
        Ok(Violation {
            setting,
            kind: breach.kind.clone(),
        })
    }

    pub(super) fn rejection(&self, frontier: &Frontier<M>) -> Result<Rejection, Abort> {
        let mut witnesses = Vec::<&Point<M>>::new();
        for point in &frontier.witnesses {
            if witnesses
                .iter()
                .all(|other| !same(other.state(), point.state()))
            {
                witnesses.push(point);
            }
        }
        let repeats = frontier.witnesses.len() - witnesses.len();
        let mapping = |m: &Matcher<M>| (self.mapping)(&self.log[frontier.event], m);
        let failures = failures(
            self.env,
            self.left_out,
            frontier.event,
            &witnesses,
            &mapping,
        )
        .map_err(|problem| (problem, Some(frontier.event)))?;

        // The steps and variables that are shown all belong to the candidate that got furthest.
        let point = failures
            .first()
            .map(|failure| &failure.at)
            .or(witnesses.first().copied());
        let variables = point.map_or_else(Vec::new, |point| {
            relevant_variables(point, frontier.event, &failures)
        });
        let breach = point.and_then(|point| point.breach.as_ref());
        Ok(Rejection {
            setting: self.setting(Some(frontier.event), point, variables)?,
            explained: frontier.event,
            tries: (frontier.tries - repeats, witnesses.len()),
            obstacles: obstacles::<M>(self.env, &failures, frontier.event),
            earlier: breach.map(|breach| {
                (
                    self.log.place(breach.event.unwrap_or(self.log.len())),
                    breach.kind.clone(),
                )
            }),
        })
    }

    fn setting(
        &self,
        event: Option<usize>,
        point: Option<&Point<M>>,
        variables: Vec<(String, Datum)>,
    ) -> Result<Setting, Abort> {
        let mut steps = Vec::new();
        for stride in point.into_iter().flat_map(Point::recent) {
            steps.insert(0, (self.log.place(stride.event), self.replay(&stride)?));
        }
        Ok(Setting {
            place: self.log.place(event.unwrap_or(self.log.len())),
            event: event.map(|event| format!("{:?}", self.log[event])),
            steps,
            #[cfg(feature = "html")]
            indices: {
                let strides = point.into_iter().flat_map(Point::recent);
                let latest_first = Vec::from_iter(strides.map(|stride| stride.event));
                (event, latest_first.into_iter().rev().collect())
            },
            variables,
        })
    }

    fn replay(&self, stride: &Stride<'_, M>) -> Result<Scene, Abort> {
        let &Stride {
            old,
            step,
            new,
            event,
        } = stride;
        Scene::retaken::<M>(self.env, old, step, new)
            .ok_or((Problem::NondeterministicStep, Some(event)))
    }
}

/// Why each run of a mapping fails from each point, those that got furthest first.
pub(super) fn failures<M: Model>(
    env: &Rc<M::Env>,
    left_out: &[usize],
    event: usize,
    from: &[&Point<M>],
    mapping: &dyn Fn(&Matcher<M>) -> Matched,
) -> Result<Vec<Failure<M>>, Problem> {
    let walker = Walker::new(Rc::clone(env), Breaches::Follow, FUEL);
    let matcher = Matcher::explaining(walker.leaving_out(left_out));
    matcher.walker.event.set(event);
    for point in from {
        matcher.run_all(point, mapping, drop);
    }
    let problem = matcher.walker.notes.borrow_mut().problem.take();
    let mut failures = matcher.into_failures();
    failures.sort_by_key(|failure| Reverse(failure.calls));
    problem.map_or(Ok(failures), Err)
}

/// Groups the failures by condition.
pub(super) fn obstacles<M: Model>(
    env: &M::Env,
    failures: &[Failure<M>],
    event: usize,
) -> Vec<Obstacle> {
    let mut obstacles = Vec::<Obstacle>::new();
    for failure in failures {
        let (condition, candidate) = describe(env, failure, event);
        match obstacles
            .iter_mut()
            .find(|obstacle| obstacle.condition == condition)
        {
            None => obstacles.push(Obstacle {
                condition,
                examples: vec![candidate],
                more: 0,
            }),
            Some(obstacle) => {
                let is_alike = |shown: &Candidate| {
                    shown.step == candidate.step && shown.values == candidate.values
                };
                if obstacle.examples.len() == MAX_EXAMPLES || obstacle.examples.iter().any(is_alike)
                {
                    obstacle.more += 1;
                } else {
                    obstacle.examples.push(candidate);
                }
            }
        }
    }
    obstacles
}

fn describe<M: Model>(env: &M::Env, failure: &Failure<M>, event: usize) -> (Condition, Candidate) {
    let (condition, values) = match &failure.cause {
        Cause::Refused {
            step,
            choices,
            refusal,
            ..
        } => {
            let (condition, mut values) = describe_refusal(refusal);
            if let Refusal::NotOffered { site, .. } = refusal {
                let offered = on_offer::<M>(env, failure.at.state(), step, site);
                values.push(("on offer", offered));
            }
            let step = Some(step_name::<M>(step));
            return (
                condition,
                Candidate {
                    step,
                    choices: choices.clone(),
                    values,
                },
            );
        }
        Cause::Require(at, Some((spec, logged))) => (
            Condition::Require(at),
            vec![("spec", spec.clone()), ("log", logged.clone())],
        ),
        Cause::Require(at, None) => (Condition::Require(at), Vec::new()),
        Cause::NoStep(at) => (Condition::NoStep(at), Vec::new()),
        Cause::NoValue(at) => (Condition::NoValue(at), Vec::new()),
    };
    let last = failure
        .at
        .recent()
        .next()
        .filter(|stride| stride.event == event);
    let step = last.map(|stride| format!("after {}", step_name::<M>(stride.step)));
    (
        condition,
        Candidate {
            step,
            choices: Vec::new(),
            values,
        },
    )
}

fn describe_refusal(refusal: &Refusal) -> (Condition, Vec<(&'static str, String)>) {
    match refusal {
        Refusal::Await { site, values } => (Condition::Await(site.line, site.text), values.clone()),
        Refusal::NoChoice { site } => (Condition::NoChoice(site.line, site.text), Vec::new()),
        Refusal::NotOffered { site, value } => (
            Condition::NotOffered(site.line, site.text),
            vec![("needed", value.to_string())],
        ),
        Refusal::Elsewhere { label } => (Condition::Elsewhere, vec![("pc", label.to_string())]),
        Refusal::NoInstance => (Condition::NoInstance, Vec::new()),
    }
}
