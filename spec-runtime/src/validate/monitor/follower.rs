//! Follows a stream to its end or its divergence, in whichever way its explanations allow.

use std::rc::Rc;
use std::sync::Arc;

use super::anchor::{Anchor, Anchors};
use super::explanations::Explanations;
use super::intake::Input;
use super::lattice::Lattice;
use super::line::Line;
use super::stepper::{Divergence, Halt, Stepper};
use super::window::Window;
use crate::LogError;
use crate::control::{Budget, Limit, Stop};
use crate::log::window::BEFORE;
use crate::log::{Chains, Counts, Next};
use crate::machine::{AnyValue, StepFilter};
use crate::matching::{Point, Witness};
use crate::validate::judge::Judge;
use crate::validate::{Requests, Validation};

/// How many events a window has at least, and how many more for each unit of the delay.
const SPAN: (usize, usize) = (4_096, 4);

/// Old events are forgotten this many at a time.
const STRIDE: usize = 512;

/// How a stream's following ended.
pub(super) enum Ending {
    /// A behaviour explains every event. With a limit, the stream was left before its end.
    Explained(Point, Option<Limit>),
    /// With a limit, the divergence isn't proved.
    Diverged(Divergence, Option<Limit>),
    /// The run was stopped, at this event if it was at one.
    Stopped(Stop, Option<usize>),
}

enum Mode {
    Line(Line),
    Lattice(Lattice),
    Window(Window),
}

struct Follower<'a> {
    stepper: Stepper<'a>,
    mode: Mode,
    /// They are of no more use once there is a window.
    anchors: Anchors,
    /// The order of the events. A line has no need of it.
    chains: &'a mut Chains,
    events: usize,
    span: usize,
}

pub(super) fn follow(
    validation: &Validation<'_>,
    requests: &Requests,
    budget: &Budget,
    input: &mut dyn Input,
    chains: &mut Chains,
) -> Result<Ending, LogError> {
    // The judge prepares the spec, and refuses a log that has no events.
    while let Next::Idle | Next::Skipped = input.pull(chains)? {
        if let Err(limit) = budget.check() {
            return Ok(Ending::Stopped(limit.into(), None));
        }
    }
    let is_hidden = |step: &dyn AnyValue| validation.hidden.iter().any(|admits| admits(step));
    let hidden = (!validation.hidden.is_empty()).then_some(&is_hidden as &StepFilter<'_>);
    let mut follower = match Follower::new(validation, requests, hidden, input, chains) {
        Ok(follower) => follower,
        Err(stop) => return Ok(Ending::Stopped(stop, None)),
    };
    let mut next = Next::Event((), 0);
    loop {
        let ending = match next {
            Next::Event(..) => follower.take(input),
            _ if budget.check().is_err() => Ok(budget.check().err().map(|it| follower.leave(it))),
            Next::End => follower.finish(input).map(Some),
            Next::Idle | Next::Skipped => Ok(None),
        };
        match ending {
            Ok(None) => next = input.pull(follower.chains)?,
            Ok(Some(ending)) => return Ok(ending),
            Err(stop) => {
                return Ok(Ending::Stopped(
                    stop,
                    Some(follower.stepper.walker().event.get()),
                ));
            }
        }
    }
}

impl<'a> Follower<'a> {
    fn new(
        validation: &Validation<'_>,
        requests: &Requests,
        hidden: Option<&'a StepFilter<'a>>,
        input: &dyn Input,
        chains: &'a mut Chains,
    ) -> Result<Self, Stop> {
        let mapping = |event, session: &_| input.map(event, session);
        let judge = Judge::new(validation, input.view(), &mapping, requests)?;
        let traced = Arc::clone(judge.traced()?);
        let mut stepper = Stepper::new(judge.machine, traced, hidden, judge.fuel);
        stepper.missed = judge.missed_starts;
        let walker = stepper.walker();
        let starts = judge
            .starts
            .into_iter()
            .filter_map(|it| walker.start(it))
            .map(|it| it.retaining(Some(requests.retention())));
        let starts = Explanations::of(starts, walker);
        stepper.review()?;
        let holdback = input.clocks().map(|clocks| &clocks.holdback);
        let anchor = Anchor {
            cut: Counts::default(),
            points: starts.points.clone(),
        };
        Ok(Self {
            stepper,
            anchors: Anchors::new(anchor, 0),
            mode: match holdback {
                Some(holdback) => Mode::Lattice(Lattice::new(starts, holdback.most_nodes)),
                None => Mode::Line(Line::new(starts)),
            },
            chains,
            events: 0,
            span: (SPAN.0).max(holdback.map_or(0, |it| it.delay.saturating_mul(SPAN.1))),
        })
    }

    /// Takes the newest event.
    fn take(&mut self, input: &mut dyn Input) -> Result<Option<Ending>, Stop> {
        self.events += 1;
        let ending = match self.explain(input) {
            Ok(ending) => ending,
            Err(Halt::Stop(stop)) => return Err(stop),
            Err(Halt::Outgrown) => {
                self.open_window(input);
                self.catch_up(input, false)?
            }
        };
        if ending.is_none() && self.events.is_multiple_of(STRIDE) {
            self.forget(input);
        }
        Ok(ending)
    }

    fn explain(&mut self, input: &dyn Input) -> Result<Option<Ending>, Halt> {
        let mapping = |event, session: &_| input.map(event, session);
        match (&mut self.mode, input.clocks()) {
            (Mode::Line(line), _) => {
                let divergence = line.take(&mut self.stepper, self.events - 1, &mapping)?;
                Ok(divergence.map(|it| Ending::Diverged(it, self.stepper.missed.clone())))
            }
            (Mode::Lattice(lattice), Some(clocks)) => {
                lattice.take(&mut self.stepper, self.chains, &mapping)?;
                if lattice.frontier == self.events && self.events - self.anchors.events >= self.span
                {
                    let anchor = Anchor {
                        cut: self.chains.everything(),
                        points: lattice.at_frontier.clone(),
                    };
                    self.anchors.push(anchor, self.events);
                }
                if self.chains.kept() > self.span.saturating_mul(4) {
                    return Err(Halt::Outgrown);
                }
                let is_decided = lattice.is_decided(self.chains);
                let is_due = !clocks.is_over
                    && lattice.frontier < self.events
                    && clocks.is_due(self.chains, lattice.frontier);
                if !(is_decided || is_due) {
                    return Ok(None);
                }
                // What was taken for a gap may be an event that is later than it should be.
                let is_proved =
                    is_decided && (clocks.is_over || !clocks.holdback.has_presumed_gap());
                let doubt = (!is_proved).then_some(Limit::Delay(clocks.holdback.delay));
                let divergence = lattice.divergence(&mut self.stepper, &mapping);
                let doubt = self.stepper.missed.clone().or(doubt);
                Ok(Some(Ending::Diverged(
                    divergence.map_err(Halt::Stop)?,
                    doubt,
                )))
            }
            (_, clocks) => {
                if clocks.is_none() {
                    self.chains.push_in_line();
                }
                self.catch_up(input, false).map_err(Halt::Stop)
            }
        }
    }

    fn open_window(&mut self, input: &dyn Input) {
        let anchor = self.anchors.older.clone();
        if input.clocks().is_none() {
            *self.chains = Chains::in_line_after(anchor.cut.len());
            (anchor.cut.len()..self.events).for_each(|_| self.chains.push_in_line());
        }
        self.mode = Mode::Window(Window::new(anchor));
    }

    /// Has the window explain what it can. At the end, no event is worth waiting for.
    fn catch_up(&mut self, input: &dyn Input, is_end: bool) -> Result<Option<Ending>, Stop> {
        let Mode::Window(window) = &mut self.mode else {
            return Ok(None);
        };
        let mapping = |event, session: &_| input.map(event, session);
        let chains = &*self.chains;
        let is_due = |event| is_end || input.clocks().is_none_or(|it| it.is_due(chains, event));
        let divergence = window.catch_up(&mut self.stepper, chains, &mapping, &is_due)?;
        Ok(divergence.map(|it| Ending::Diverged(it, Some(Limit::Explanations))))
    }

    fn finish(&mut self, input: &dyn Input) -> Result<Ending, Stop> {
        if let Some(ending) = self.catch_up(input, true)? {
            return Ok(ending);
        }
        Ok(match (self.explanation(), &self.mode) {
            (Some(end), _) => Ending::Explained(end, None),
            (None, Mode::Lattice(lattice)) => {
                let mapping = |event, session: &_| input.map(event, session);
                let divergence = lattice.divergence(&mut self.stepper, &mapping)?;
                Ending::Diverged(divergence, self.stepper.missed.clone())
            }
            (None, _) => unreachable!("only in a lattice can an event still be waiting"),
        })
    }

    /// Stops while the stream is still open.
    fn leave(&self, limit: Limit) -> Ending {
        match self.explanation() {
            Some(end) => Ending::Explained(end, Some(limit)),
            None => Ending::Stopped(limit.into(), None),
        }
    }

    fn explanation(&self) -> Option<Point> {
        let end = match &self.mode {
            Mode::Line(line) => line.explanations.sound(),
            Mode::Lattice(lattice) => lattice.explanation(self.chains),
            Mode::Window(window) => window.explanation(self.chains),
        };
        end.cloned()
    }

    /// Forgets the events that will be neither matched again nor shown in a report.
    fn forget(&mut self, input: &mut dyn Input) {
        let mut named = Named::default();
        let oldest = match &mut self.mode {
            Mode::Line(line) => {
                let points = &line.explanations.points;
                let anchor = || Anchor {
                    cut: Counts::in_line(self.events),
                    points: points.clone(),
                };
                // With one explanation, no earlier choice is left to make in another way.
                if points.len() == 1 {
                    self.anchors = Anchors::new(anchor(), self.events);
                } else if self.events - self.anchors.events >= self.span {
                    self.anchors.push(anchor(), self.events);
                }
                (points.iter().chain(self.anchors.points())).for_each(|it| named.point(it));
                self.anchors.older.cut.len()
            }
            Mode::Lattice(lattice) => {
                (lattice.points().chain(self.anchors.points())).for_each(|it| named.point(it));
                named.witness(lattice.witness());
                let anchored = self.chains.first_beyond(&self.anchors.older.cut);
                lattice.oldest_needed(self.chains).min(anchored)
            }
            Mode::Window(window) => {
                window.settle(self.chains, self.span);
                window.anchor.points.iter().for_each(|it| named.point(it));
                self.chains.first_beyond(&window.anchor.cut)
            }
        };
        named.0.sort_unstable();
        let start = oldest.saturating_sub(BEFORE);
        input.forget_before(start, &named.0);
        if !matches!(self.mode, Mode::Line(_)) {
            self.chains.forget_before(start);
        }
    }
}

/// The events that a report on some behaviours could name.
#[derive(Default)]
struct Named(Vec<usize>);

impl Named {
    fn point(&mut self, point: &Point) {
        self.0.extend(point.recent().1);
        self.witness(point.witness.as_ref());
    }

    fn witness(&mut self, witness: Option<&Rc<Witness>>) {
        if let Some(witness) = witness {
            self.0.extend(witness.at.recent().1);
            self.0.extend(witness.event);
        }
    }
}
