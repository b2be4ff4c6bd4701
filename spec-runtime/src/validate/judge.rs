//! From searches to a verdict.
//!
//! The first race of searches avoids behaviours that break a property. Only if it fails, having
//! avoided some, does a second follow them, to tell a violation from a rejection.

use std::cell::OnceCell;
use std::sync::Arc;

use super::course::Course;
use super::report::{Conclusion, LogReport, Rejection, Setting};
use super::search::{Abort, Finding, Frontier, Goal, Method, Race, scaled};
use super::tree::{TooManyArrows, Tree};
use super::{EventMapping, Requests, Validation};
use crate::control::{CheckError, Limit, Stop};
use crate::guard::fault::guard;
use crate::log::LogView;
use crate::machine::{AnyValue, Checks, Machine, State, Variable, break_if};
use crate::matching::{Diagnosis, Point, Violations, Walker, Witness, mapping_failure};
use crate::text::Debugged;

/// The default fuel: a base amount, and an amount for each event.
const DEFAULT_FUEL: (u64, u64) = (1_000_000, 20);

/// A proof may spend one part in this many of the base fuel on each event, on average.
const PROOF_SHARE: u64 = 1_000;

/// The most concurrent events that a rejection names beside its own.
const MAX_OTHERS: usize = 3;

pub(super) fn judge(
    validation: &Validation<'_>,
    log: LogView<'_>,
    mapping: &EventMapping<'_>,
    requests: &Requests,
) -> LogReport {
    let budget = requests.applied_to(&validation.limits).start();
    let mut report = LogReport::new(validation.spec.info, log);
    report.assumed_start = validation.starts.is_some();
    let judged = budget.enter(|| {
        let judge = Judge::new(validation, log, mapping, requests).map_err(Abort::from)?;
        report
            .left_out
            .clone_from(&judge.machine.selection.left_out);
        judge.conclude(&mut report)
    });
    let mut focus = report
        .conclusion
        .setting()
        .and_then(|setting| setting.index);
    if let Err(Abort { stop, event }) = judged {
        report.conclusion = Conclusion::Unreached(log.place(event));
        report.stop = Some(stop);
        report.tree = None;
        focus = event;
    }
    report.window = log.window(focus);
    report.timeline = requests.timeline.then(|| log.timeline());
    report.usage = budget.usage(report.limit().is_some());
    report
}

pub(super) struct Judge<'a> {
    validation: &'a Validation<'a>,
    pub(super) log: LogView<'a>,
    mapping: &'a EventMapping<'a>,
    requests: &'a Requests,
    pub(super) machine: Arc<Machine>,
    /// It is prepared only if the log's own order isn't enough.
    traced: OnceCell<Arc<Machine>>,
    pub(super) fuel: u64,
    pub(super) starts: Vec<State>,
    /// The limit that cut `starts` short, if there may be more initial states.
    pub(super) missed_starts: Option<Limit>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        validation: &'a Validation<'a>,
        log: LogView<'a>,
        mapping: &'a EventMapping<'a>,
        requests: &'a Requests,
    ) -> Result<Self, Stop> {
        if let Some(cause) = log.loss {
            return Err(CheckError::LostEvent(cause.to_owned()).into());
        }
        if log.len() == 0 {
            return Err(CheckError::EmptyLog.into());
        }
        let checks = Checks::of_behaviour(validation.only.as_deref());
        let mut judge = Self {
            validation,
            log,
            mapping,
            requests,
            machine: Arc::new(Machine::new(&validation.spec, &checks)?),
            traced: OnceCell::new(),
            fuel: validation.fuel.unwrap_or(scaled(DEFAULT_FUEL, log.len())),
            starts: Vec::new(),
            missed_starts: None,
        };
        judge.find_starts()?;
        Ok(judge)
    }

    fn find_starts(&mut self) -> Result<(), Stop> {
        let mut offered = 0;
        let mut failure = None;
        let mut visit = |state: State| {
            offered += 1;
            if offered > self.fuel {
                self.missed_starts = Some(Limit::InitialStates(self.fuel));
                return break_if(true);
            }
            let mut filters = self.validation.initially.iter();
            match guard(|| filters.all(|admits| admits(state.value()))) {
                Ok(is_admitted) => self.starts.extend(is_admitted.then_some(state)),
                Err(fault) => failure = Some(mapping_failure(fault)),
            }
            break_if(failure.is_some())
        };
        let listed = match &self.validation.starts {
            Some(states) => {
                let _ = states.iter().cloned().try_for_each(visit);
                Ok(())
            }
            None => self.machine.program.initial_states(&mut visit),
        };
        match listed.map_err(Stop::from) {
            Err(Stop::Limit(limit)) => self.missed_starts = Some(limit),
            other => other?,
        }
        failure.map_or(Ok(()), Err)?;
        match offered {
            _ if !self.starts.is_empty() || self.missed_starts.is_some() => Ok(()),
            0 if self.validation.starts.is_some() => Err(CheckError::NoStartGiven.into()),
            0 => Err(CheckError::NoInitialState.into()),
            _ => Err(CheckError::NoStartAdmitted.into()),
        }
    }

    fn conclude(&self, report: &mut LogReport) -> Result<(), Abort> {
        let mut finding = self.race(Violations::Avoid, self.validation.methods)?;
        if finding.explained.is_none() && finding.avoided_violation {
            finding = self.follow_violations(finding)?;
        }
        let frontier = &finding.frontier;
        let witness = match finding.explained {
            Some(end) if end.witness.is_none() => {
                report.conclusion = self.acceptance(&end, &mut report.course);
                return Ok(());
            }
            Some(end) => end.witness,
            None => frontier.panic.clone().map(Witness::earliest),
        };
        report.stop = self
            .missed_starts
            .clone()
            .or(finding.doubt)
            .map(Stop::Limit);
        report.conclusion = match witness {
            Some(witness) => self.violation(&witness, &mut report.course)?,
            None => {
                report.tree = self
                    .tree_if_asked(frontier)
                    .filter(|_| report.stop.is_none());
                let others = finding
                    .never_passed
                    .iter()
                    .filter(|it| **it > frontier.event);
                Conclusion::Rejected(Rejection {
                    others: others
                        .take(MAX_OTHERS)
                        .map(|it| self.log.place(*it))
                        .collect(),
                    ..self.rejection(frontier, &mut report.course)?
                })
            }
        };
        Ok(())
    }

    fn tree_if_asked(&self, frontier: &Frontier) -> Option<Result<Tree, TooManyArrows>> {
        Some(self.tree(frontier.journal.as_ref()?, frontier.event))
    }

    /// Adds the behaviours that break a property to a finding that avoided them.
    fn follow_violations(&self, strict: Finding) -> Result<Finding, Abort> {
        // An unlucky order may break a property early, and would draw the eye from the real fault.
        if self.log.causality.is_some() && self.validation.methods.contains(&Method::Repair) {
            let violations = Violations::AvoidBefore(strict.frontier.event);
            let race = self.race_within(violations, &[Method::Repair], self.fuel / 16)?;
            if let explained @ Some(_) = race.explained {
                return Ok(Finding {
                    explained,
                    ..strict
                });
            }
        }
        let lenient = self.race(Violations::Follow, self.validation.methods)?;
        Ok(match lenient.explained {
            explained @ Some(_) => Finding {
                explained,
                ..strict
            },
            None => Finding {
                frontier: lenient.frontier.or_further(strict.frontier),
                ..lenient
            },
        })
    }

    fn race(&self, violations: Violations, methods: &[Method]) -> Result<Finding, Abort> {
        self.race_within(violations, methods, self.fuel)
    }

    fn race_within(
        &self,
        violations: Violations,
        methods: &[Method],
        fuel: u64,
    ) -> Result<Finding, Abort> {
        let hidden = &self.validation.hidden;
        let is_hidden = |step: &dyn AnyValue| hidden.iter().any(|admits| admits(step));
        let walker = |fuel, is_traced| {
            let mut walker = Walker::new(&self.machine, violations, fuel);
            walker.limit_memory();
            walker.retention = Some(self.requests.retention());
            if is_traced {
                walker.trace_with(self.traced()?);
            }
            Ok(walker)
        };
        let race = Race {
            goal: Goal {
                events: self.log.len(),
                mapping: self.mapping,
                hidden: (!hidden.is_empty()).then_some(&is_hidden),
                causality: self.log.causality,
                fuel,
                keeps_journal: self.requests.tree,
            },
            methods,
            starts: &self.starts,
            walker: &walker,
            fuel_per_event: self.validation.fuel.unwrap_or(DEFAULT_FUEL.0) / PROOF_SHARE,
            all_orders: self.validation.all_orders || self.requests.all_orders,
        };
        race.run()
    }

    pub(super) fn traced(&self) -> Result<&Arc<Machine>, Stop> {
        if let Some(traced) = self.traced.get() {
            return Ok(traced);
        }
        let checks = Checks::of_behaviour(self.validation.only.as_deref());
        let traced = Machine::new(&self.validation.traced, &checks)?;
        Ok(self.traced.get_or_init(|| Arc::new(traced)))
    }

    pub(super) fn diagnose(
        &self,
        event: usize,
        from: &[Point],
    ) -> Result<(Diagnosis, Option<Point>), Stop> {
        Diagnosis::of(&self.machine, event, from, &|session| {
            (self.mapping)(event, session)
        })
    }

    fn course(&self, end: &Point, is_accepted: bool) -> Course {
        Course::to(end, is_accepted, &self.machine, self.log, self.requests)
    }

    /// Like the next two methods, it also gives the `course` that led to the conclusion.
    pub(super) fn acceptance(&self, end: &Point, course: &mut Option<Course>) -> Conclusion {
        *course = Some(self.course(end, true));
        Conclusion::Accepted(end.coverage())
    }

    pub(super) fn violation(
        &self,
        witness: &Witness,
        course: &mut Option<Course>,
    ) -> Result<Conclusion, Abort> {
        let variables = witness.at.state().parts();
        let setting = self.setting(witness.event, Some(&witness.at), variables)?;
        let mut violation = witness.violation.clone();
        *course = Some(self.course(&witness.at, false));
        (setting.trace.iter()).for_each(|trace| self.machine.explain(trace, &mut violation));
        Ok(Conclusion::Violated(setting, violation))
    }

    pub(super) fn rejection(
        &self,
        frontier: &Frontier,
        course: &mut Option<Course>,
    ) -> Result<Rejection, Abort> {
        let mut points = Vec::<Point>::new();
        for point in &frontier.points {
            if points.iter().all(|other| other.state() != point.state()) {
                points.push(point.clone());
            }
        }
        let event = Some(frontier.event);
        let diagnosed = self.diagnose(frontier.event, &points);
        let (diagnosis, furthest) = diagnosed.map_err(|stop| Abort { stop, event })?;
        let earlier = furthest.as_ref().and_then(|point| point.witness.as_ref());
        *course = furthest.as_ref().map(|end| self.course(end, false));
        Ok(Rejection {
            actor: diagnosis.actor,
            setting: self.setting(event, furthest.as_ref(), diagnosis.variables)?,
            explained: frontier.event,
            tried: frontier.tries - (frontier.points.len() - points.len()),
            diagnosed: points.len(),
            obstacles: diagnosis.obstacles,
            others: Vec::new(),
            earlier: earlier.map(|it| (self.log.place(it.event), it.violation.clone())),
        })
    }

    fn setting(
        &self,
        event: Option<usize>,
        point: Option<&Point>,
        variables: Vec<Variable>,
    ) -> Result<Setting, Abort> {
        let (trace, events) = point.map(Point::recent).unzip();
        let trace = trace.map(|trace| self.machine.retake(&trace)).transpose();
        let events = events.into_iter().flatten();
        Ok(Setting {
            index: event,
            place: self.log.place(event),
            event: event.map(|event| Debugged(self.log.event(event)).to_string()),
            trace: trace.map_err(|stop| Abort { stop, event })?,
            events: events.map(|event| (event, self.log.place(event))).collect(),
            variables,
        })
    }
}
