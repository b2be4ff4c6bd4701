//! From searches to a verdict.
//!
//! The first search avoids behaviours that break a property. Only if it fails, having avoided
//! some, does a second follow them, to tell a violation from a rejection. Each tries the log's own
//! order with every choice before it tries another order.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::explain::Explainer;
use super::follow::Trouble;
use super::report::{Conclusion, Limit, LogReport, Problem};
use super::search::{Abort, Course, Finding, Orders, search};
use super::tree::Tree;
use super::walker::{Breaches, Walker};
use super::{Requests, Validator, selection};
use crate::guard::fault::{Fault, guard};
use crate::model::step::start::{initial_states, prepare};
use crate::{DotError, Log, Model};

/// The default budget is the first, and the second for each event.
const DEFAULT_BUDGET: (u64, u64) = (1_000_000, 20);

/// The same, for other orders than the log's own, unless all must be tried.
const ORDER_BUDGET: (u64, u64) = (50_000, 2);

/// How far before an unexplained event other orders begin, unless all must be tried.
const ORDER_WINDOW: usize = 20_000;

pub(super) fn judge<M: Model, E: Debug>(
    validator: &Validator<'_, M, E>,
    log: &Log<E>,
    requests: Requests,
) -> LogReport {
    let (mut left_out, mut tree) = (Vec::new(), None);
    let judged = Judge::new(validator, log, requests).and_then(|judge| {
        left_out.clone_from(&judge.left_out);
        judge.conclude(&mut tree)
    });
    #[cfg(feature = "html")]
    let window = match &judged {
        Ok((conclusion, _)) => log.window(conclusion.setting().and_then(|it| it.indices.0)),
        Err((_, event)) => log.window(*event),
    };
    let (conclusion, every_order) = judged.unwrap_or_else(|(problem, event)| {
        let error = Conclusion::Error(problem.clone(), log.place(event.unwrap_or(log.len())));
        match Trouble::from(problem) {
            Trouble::Limit(limit) => (Conclusion::Incomplete(limit, Box::new(error)), false),
            Trouble::Problem(_) => (error, false),
        }
    });
    LogReport {
        spec: M::INFO,
        log: log.place(log.len()),
        events: log.len(),
        skipped_lines: log.skipped_lines(),
        end_to_end: log.is_end_to_end(),
        assumed_start: validator.starts.is_some(),
        left_out,
        causal: log.causality().is_some(),
        absent: (log.causality()).map_or_else(Vec::new, |order| order.absent().to_vec()),
        every_order,
        conclusion,
        tree,
        #[cfg(feature = "cli")]
        timeline: requests.timeline.then(|| log.timeline()),
        #[cfg(feature = "html")]
        window,
    }
}

struct Judge<'a, M: Model, E> {
    validator: &'a Validator<'a, M, E>,
    log: &'a Log<E>,
    requests: Requests,
    env: Rc<M::Env>,
    left_out: Vec<usize>,
    budget: u64,
    starts: Vec<M::State>,
    /// Why there may be more initial states than `starts`.
    missed_starts: Option<Limit>,
}

impl<'a, M: Model, E: Debug> Judge<'a, M, E> {
    fn new(
        validator: &'a Validator<'a, M, E>,
        log: &'a Log<E>,
        requests: Requests,
    ) -> Result<Self, Abort> {
        if log.is_empty() {
            return Err((Problem::EmptyLog, None));
        }
        let left_out = selection::left_out(M::INFO, validator.only.as_deref())
            .map_err(|problem| (problem, None))?;
        let env = prepare(&validator.spec).map_err(|unprepared| (unprepared.into(), None))?;
        let mut judge = Self {
            validator,
            log,
            requests,
            env: Rc::new(env),
            left_out,
            budget: validator
                .budget
                .unwrap_or(scaled(DEFAULT_BUDGET, log.len())),
            starts: Vec::new(),
            missed_starts: None,
        };
        judge.find_starts().map_err(|problem| (problem, None))?;
        Ok(judge)
    }

    fn find_starts(&mut self) -> Result<(), Problem> {
        let (mut offered, mut problem) = (0, None);
        let mut visit = |state: M::State| {
            offered += 1;
            if offered > self.budget {
                self.missed_starts = Some(Limit::InitialStates(self.budget));
                return ControlFlow::Break(());
            }
            match guard(|| self.validator.initially.iter().all(|admits| admits(&state))) {
                Ok(admitted) => self.starts.extend(admitted.then_some(state)),
                Err(Fault::Panic(panic)) => problem = Some(Problem::MappingPanic(panic)),
                Err(fault) => problem = Some(Problem::Setup(fault)),
            }
            if problem.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let listed = match &self.validator.starts {
            Some(states) => {
                let _ = states.iter().cloned().try_for_each(visit);
                Ok(())
            }
            None => initial_states::<M>(&self.env, &mut visit),
        };
        match listed {
            Ok(()) => {}
            Err(Fault::Runaway(runaway)) => self.missed_starts = Some(Limit::Runaway(runaway)),
            Err(fault) => return Err(Problem::Setup(fault)),
        }
        match problem {
            Some(problem) => Err(problem),
            None if self.starts.is_empty() && self.missed_starts.is_none() => {
                Err(Problem::NoInitialState {
                    filtered: offered > 0,
                })
            }
            None => Ok(()),
        }
    }

    /// The conclusion, and whether it holds of every order. A rejection leaves its `tree`, if that
    /// was asked for.
    fn conclude(
        &self,
        tree: &mut Option<Result<Tree, DotError>>,
    ) -> Result<(Conclusion, bool), Abort> {
        let mut finding = self.search_orders(Breaches::Avoid)?;
        if finding.explained.is_none() && finding.avoided_breach {
            let lenient = self.search_orders(Breaches::Follow)?;
            finding = if lenient.explained.is_some() {
                Finding {
                    explained: lenient.explained,
                    ..finding
                }
            } else {
                further(lenient, finding)
            };
        }
        let Finding {
            explained,
            frontier,
            skipped_orders,
            doubt,
            ..
        } = finding;
        let explainer = Explainer {
            env: &self.env,
            left_out: &self.left_out,
            log: self.log,
            mapping: &*self.validator.mapping,
        };
        let doubt = self.missed_starts.clone().or(doubt);
        let breach = match explained {
            Some(end) if end.breach.is_none() => {
                return Ok((Conclusion::Accepted(end.taken()), false));
            }
            Some(end) => end.breach,
            None => frontier
                .crash
                .clone()
                .map(|crash| crash.at.breach.clone().unwrap_or(crash)),
        };
        let failure = match breach {
            Some(breach) => Conclusion::Violated(explainer.violation(&breach)?),
            None => Conclusion::Rejected(explainer.rejection(&frontier)?),
        };
        if let (Conclusion::Rejected(_), None, Some(journal)) =
            (&failure, &doubt, &frontier.journal)
        {
            *tree = Some(explainer.tree(journal, frontier.event));
        }
        Ok(match doubt {
            Some(limit) => (Conclusion::Incomplete(limit, Box::new(failure)), false),
            None => (failure, !skipped_orders),
        })
    }

    fn search_orders(&self, breaches: Breaches) -> Result<Finding<M>, Abort> {
        let own = self.search(breaches, None, self.budget)?;
        let (None, Some(causality)) = (&own.explained, self.log.causality()) else {
            return Ok(own);
        };
        let (from, fuel) = if self.validator.all_orders || self.requests.all_orders {
            (0, self.budget)
        } else {
            let fuel = scaled(ORDER_BUDGET, self.log.len()).min(self.budget);
            (own.frontier.event.saturating_sub(ORDER_WINDOW), fuel)
        };
        let others = self.search(breaches, Some(Orders { causality, from }), fuel)?;
        Ok(further(own, others))
    }

    fn search(
        &self,
        breaches: Breaches,
        orders: Option<Orders<'_>>,
        fuel: u64,
    ) -> Result<Finding<M>, Abort> {
        let Validator {
            mapping, hidden, ..
        } = self.validator;
        let is_hidden = |step: &M::Step| hidden.iter().any(|admits| admits(step));
        let course = Course {
            events: self.log,
            mapping: &**mapping,
            hidden: if hidden.is_empty() {
                None
            } else {
                Some(&is_hidden)
            },
            orders,
            fuel,
            keeps_journal: self.requests.tree,
        };
        let walker = Walker::new(Rc::clone(&self.env), breaches, fuel).leaving_out(&self.left_out);
        let mut finding = search(&course, walker, &self.starts)?;
        if finding.out_of_fuel && fuel == self.budget {
            finding.doubt = Some(Limit::Budget(fuel));
        }
        finding.skipped_orders |= finding.out_of_fuel;
        Ok(finding)
    }
}

fn scaled((base, per_event): (u64, u64), events: usize) -> u64 {
    base + per_event * events as u64
}

/// Two searches as one. Where they got equally far, the first tells the story.
fn further<M: Model>(first: Finding<M>, second: Finding<M>) -> Finding<M> {
    let progress =
        |finding: &Finding<M>| (finding.frontier.event, finding.frontier.crash.is_some());
    Finding {
        frontier: if progress(&second) > progress(&first) {
            second.frontier
        } else {
            first.frontier
        },
        explained: first.explained.or(second.explained),
        out_of_fuel: first.out_of_fuel || second.out_of_fuel,
        skipped_orders: first.skipped_orders || second.skipped_orders,
        doubt: first.doubt.or(second.doubt),
        avoided_breach: first.avoided_breach || second.avoided_breach,
    }
}
