//! Matching one observation at a time, for a caller that decides what happens next.

use std::rc::Rc;

use super::explain::{failures, obstacles};
use super::point::{BreachKind, MAX_KEPT_LINKS, Point};
use super::relevance::relevant_variables;
use super::report::{Limit, Obstacle, Problem};
use super::walker::{Breaches, Walker};
use super::{Matched, Matcher, selection};
use crate::Model;
use crate::guard::fault::Fault;
use crate::model::step::start::prepare;
use crate::story::variables;
use crate::value::datum::Datum;

/// The most work for one observation in one state.
const FUEL: u64 = 1_000_000;

/// How many states a rejection is explained in.
const MAX_WITNESSES: usize = 16;

/// Why there is no verdict.
#[derive(Clone, Debug)]
pub(crate) enum Trouble {
    Limit(Limit),
    Problem(Problem),
}

impl From<Problem> for Trouble {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::Setup(Fault::Runaway(runaway)) => Self::Limit(Limit::Runaway(runaway)),
            problem => Self::Problem(problem),
        }
    }
}

/// One way that a mapping explains an observation.
#[derive(Clone)]
pub(crate) struct Passage<M: Model> {
    /// Each step, and the state after it.
    pub(crate) steps: Vec<(M::Step, M::State)>,
    /// What is broken at the end, where the passage was cut short for it.
    pub(crate) breach: Option<BreachKind>,
}

/// Why nothing explains an observation.
#[derive(Clone, Debug)]
pub(crate) struct Obstruction {
    pub(crate) obstacles: Vec<Obstacle>,
    /// The variables that bear on it.
    pub(crate) variables: Vec<(String, Datum)>,
}

pub(crate) struct Follower<M: Model> {
    pub(crate) env: Rc<M::Env>,
    left_out: Vec<usize>,
}

impl<M: Model> Follower<M> {
    pub(crate) fn new(spec: &M, only: Option<&[String]>) -> Result<Self, Problem> {
        Ok(Self {
            left_out: selection::left_out(M::INFO, only)?,
            env: Rc::new(prepare(spec)?),
        })
    }

    /// The invariant that an initial state breaks.
    pub(crate) fn broken_at(&self, state: &M::State) -> Result<Option<BreachKind>, Trouble> {
        let walker = self.walker();
        let breach = walker.start(state.clone()).and_then(|point| point.breach);
        trouble(&walker)?;
        Ok(breach.map(|breach| breach.kind.clone()))
    }

    /// Every way that `mapping` can go from `state`.
    pub(crate) fn passages(
        &self,
        state: &M::State,
        mapping: &dyn Fn(&Matcher<M>) -> Matched,
    ) -> Result<Vec<Passage<M>>, Trouble> {
        let (matcher, mut ends) = (Matcher::new(self.walker()), Vec::new());
        matcher.run_all(&Point::keeping_steps(state.clone()), mapping, |end| {
            ends.push(match end.breach.clone() {
                None => (end, None),
                Some(breach) => (breach.at.clone(), Some(breach.kind.clone())),
            });
        });
        trouble(&matcher.walker)?;
        let crash = matcher.walker.notes.into_inner().crash;
        let crash = crash.map(|crash| crash.at.breach.clone().unwrap_or(crash));
        ends.extend(crash.map(|crash| (crash.at.clone(), Some(crash.kind.clone()))));
        let passage = |(end, breach): (Point<M>, _)| {
            let steps = end
                .all_steps()
                .ok_or(Trouble::Limit(Limit::Steps(MAX_KEPT_LINKS)))?;
            Ok(Passage { steps, breach })
        };
        ends.into_iter().map(passage).collect()
    }

    /// Why `mapping` goes nowhere from any of these states.
    pub(crate) fn obstruction(
        &self,
        states: &[&M::State],
        mapping: &dyn Fn(&Matcher<M>) -> Matched,
    ) -> Result<Obstruction, Trouble> {
        let points = states
            .iter()
            .take(MAX_WITNESSES)
            .map(|state| Point::start((*state).clone()));
        let points = Vec::from_iter(points);
        let failures = failures(
            &self.env,
            &self.left_out,
            0,
            &Vec::from_iter(&points),
            mapping,
        )?;
        Ok(Obstruction {
            obstacles: obstacles::<M>(&self.env, &failures, 0),
            variables: match failures.first() {
                Some(furthest) => relevant_variables(&furthest.at, 0, &failures),
                None => states
                    .first()
                    .map_or_else(Vec::new, |state| variables::<M>(state)),
            },
        })
    }

    fn walker(&self) -> Walker<M> {
        Walker::new(Rc::clone(&self.env), Breaches::Follow, FUEL).leaving_out(&self.left_out)
    }
}

/// Whether a walker may have missed something.
fn trouble<M: Model>(walker: &Walker<M>) -> Result<(), Trouble> {
    let mut notes = walker.notes.borrow_mut();
    let spent = walker.is_spent().then_some(Limit::Work(FUEL));
    match (notes.problem.take(), notes.doubt.take().or(spent)) {
        (Some(problem), _) => Err(Trouble::Problem(problem)),
        (None, Some(limit)) => Err(Trouble::Limit(limit)),
        (None, None) => Ok(()),
    }
}
