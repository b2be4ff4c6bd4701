//! Lets the searches take turns, until one explains the log or rules everything out.
//!
//! A turn lasts while the search gets further in the log, and then for as long as its *patience*,
//! which doubles with each round. So a log costs little more than the search that suits it needs.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;

use super::depth_first::DepthFirst;
use super::projection::Projection;
use super::sweep::Sweep;
use super::{Abort, Allowance, End, Finding, Frontier, Goal, Search};
use crate::control::{Limit, Stop};
use crate::machine::State;
use crate::matching::{Point, Walker};
use crate::validate::accesses::Footprints;
use crate::validate::repair::Repair;

/// The patience of the first round: a base amount, and an amount for each event.
const FIRST_PATIENCE: (u64, u64) = (250, 1);

/// The log's own order is this much more patient, as it is the cheapest and the easiest to follow.
const HEAD_START: u64 = 4_000;

/// The fuel for trying orders one by one, in the same form, unless all must be tried.
const ORDER_FUEL: (u64, u64) = (50_000, 2);

/// How far before an unexplained event those orders begin, unless all must be tried.
const ORDER_WINDOW: usize = 20_000;

/// In a log of more events, those orders are tried only once all else has failed.
const SHORT_LOG: usize = 32;

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The log's own order, with every choice. Most logs need nothing else.
    OwnOrder,
    /// One order and one choice at a time, changed where an event fails. It proves nothing.
    Repair,
    /// Every choice, and each order that can make a difference.
    Sweep,
    /// Each part of the state apart, to show that the event where the others are stuck can't happen.
    Projection,
    /// Every choice and every order, one by one.
    AllOrders,
}

impl Method {
    pub(in crate::validate) const ALL: &[Self] = &[
        Self::OwnOrder,
        Self::Repair,
        Self::Sweep,
        Self::Projection,
        Self::AllOrders,
    ];
}

pub(in crate::validate) struct Race<'a> {
    pub(in crate::validate) goal: Goal<'a>,
    pub(in crate::validate) methods: &'a [Method],
    pub(in crate::validate) starts: &'a [State],
    /// Makes a walker with this much fuel. With the flag, it can record footprints.
    pub(in crate::validate) walker: &'a dyn Fn(u64, bool) -> Result<Walker, Stop>,
    /// The work that a proof may spend on each event, on average.
    pub(in crate::validate) fuel_per_event: u64,
    /// Whether [`Method::AllOrders`] gets the whole budget and the whole log.
    pub(in crate::validate) all_orders: bool,
}

/// A search, and the fuel that it began with.
type Started<'a> = (Box<dyn Search + 'a>, u64);

/// A search that is waiting for its turn.
struct Runner<'a> {
    method: Method,
    /// This is `None` until its first turn.
    started: Option<Started<'a>>,
    patience: u64,
}

/// What the searches have come to.
#[derive(Default)]
struct Results {
    /// The frontiers of searches that tried all that they set out to, and then of the others.
    frontiers: [Vec<Frontier>; 2],
    /// The furthest event that any search has got to.
    furthest: usize,
    avoided_violation: bool,
    /// The first error in an order other than the log's own. Yet another order may avoid it.
    error: Option<Abort>,
}

impl Race<'_> {
    pub(in crate::validate) fn run(&self) -> Result<Finding, Abort> {
        let footprints = OnceCell::new();
        let mut queue = VecDeque::from_iter(self.methods.iter().map(|&method| Runner {
            method,
            started: None,
            patience: scaled(FIRST_PATIENCE, self.goal.events)
                + HEAD_START * u64::from(method == Method::OwnOrder),
        }));
        let mut results = Results::default();
        let (mut explained, mut doubt) = (None, Some(Limit::Budget(self.goal.fuel)));
        let (mut interruption, mut projected) = (None, None);
        while let Some(mut runner) = queue.pop_front() {
            let method = runner.method;
            if method == Method::AllOrders && self.goal.events > SHORT_LOG && !queue.is_empty() {
                queue.push_back(runner);
                continue;
            }
            if method == Method::Projection {
                if projected.replace(results.furthest) != Some(results.furthest) {
                    runner.started = None;
                } else if runner.started.is_none() {
                    // It has failed on this event, but another search may yet get to a new one.
                    let may_move = queue.iter().any(|it| it.method != Method::AllOrders);
                    queue.extend(may_move.then_some(runner));
                    continue;
                }
            }
            let stuck_at = runner.started.as_ref().map(|(search, _)| search.furthest());
            let (mut search, fuel) = match runner.started.take() {
                Some(started) => started,
                None => match self.start(method, &footprints, &results)? {
                    Some(started) => started,
                    None => continue,
                },
            };
            let turn = take_turn(&mut *search, fuel, runner.patience);
            results.furthest = results.furthest.max(search.furthest());
            match turn {
                Ok(None) => {
                    runner.started = Some((search, fuel));
                    runner.patience = runner.patience.saturating_mul(2);
                    queue.push_back(runner);
                }
                Ok(Some(End::GaveUp)) if method == Method::Projection => queue.push_back(runner),
                Ok(Some(End::GaveUp)) => {
                    let is_complete = method == Method::OwnOrder && !search.walker().is_spent();
                    results.add(search, is_complete);
                }
                Ok(Some(End::Exhausted)) => {
                    doubt = search.walker().notes.borrow_mut().limit.take();
                    results.add(search, true);
                    break;
                }
                Ok(Some(End::Explained(end))) => {
                    (explained, results.error) = (Some(end), None);
                    break;
                }
                Err(abort) => match abort.stop.limit().cloned() {
                    Some(limit) => {
                        doubt = Some(limit);
                        match stuck_at == Some(search.furthest()) {
                            true => results.add(search, false),
                            false => interruption = Some((abort, search.furthest())),
                        }
                        break;
                    }
                    None if method == Method::OwnOrder => return Err(abort),
                    None => _ = results.error.get_or_insert(abort),
                },
            }
        }
        for (search, _) in queue.into_iter().filter_map(|runner| runner.started) {
            results.add(search, false);
        }
        results.error.map_or(Ok(()), Err)?;
        let frontier = results
            .frontiers
            .into_iter()
            .flatten()
            .reduce(Frontier::or_further);
        // A search that was still getting further has no failure to show.
        if let Some((abort, event)) = interruption
            && frontier.as_ref().is_none_or(|it| it.event < event)
        {
            return Err(abort);
        }
        Ok(Finding {
            explained,
            frontier: frontier.unwrap_or_else(|| Frontier::new(false)),
            doubt,
            avoided_violation: results.avoided_violation,
            never_passed: (footprints.get())
                .map_or_else(Vec::new, |it| it.borrow().never_passed().collect()),
        })
    }

    /// Starts a search, unless the method has nothing to add for this log.
    fn start<'a>(
        &'a self,
        method: Method,
        footprints: &'a OnceCell<RefCell<Footprints>>,
        results: &Results,
    ) -> Result<Option<Started<'a>>, Stop> {
        let mut goal = self.goal;
        let mut reorder_from = None;
        if method == Method::AllOrders {
            if goal.causality.is_none() {
                return Ok(None);
            }
            reorder_from = Some(0);
            if !self.all_orders {
                let own = results.frontiers[0].first().map_or(0, |own| own.event);
                reorder_from = Some(own.saturating_sub(ORDER_WINDOW));
                goal.fuel = scaled(ORDER_FUEL, goal.events).min(goal.fuel);
            }
        }
        let is_plain = matches!(method, Method::OwnOrder | Method::AllOrders);
        let walker = (self.walker)(goal.fuel, !is_plain)?;
        let allowance = Allowance::new(goal.fuel, self.fuel_per_event);
        let starts = self.starts.iter().filter_map(|it| walker.start(it.clone()));
        let starts: Vec<Point> = starts.collect();
        let footprints = || footprints.get_or_init(|| Footprints::new(goal.events).into());
        let search: Box<dyn Search> = match method {
            Method::OwnOrder | Method::AllOrders => {
                Box::new(DepthFirst::new(goal, walker, starts, reorder_from))
            }
            Method::Repair => match Repair::new(goal, walker, starts, footprints()) {
                Some(repair) => Box::new(repair),
                None => return Ok(None),
            },
            Method::Sweep => Box::new(Sweep::new(goal, walker, starts, allowance, footprints())),
            Method::Projection => {
                let starts = starts.iter().map(|point| point.state().clone()).collect();
                let (target, known) = (results.furthest, footprints().borrow());
                match Projection::new(goal, target, walker, starts, allowance, &known) {
                    Some(projection) => Box::new(projection),
                    None => return Ok(None),
                }
            }
        };
        Ok(Some((search, goal.fuel)))
    }
}

impl Results {
    fn add(&mut self, search: Box<dyn Search + '_>, is_complete: bool) {
        self.avoided_violation |= search.walker().notes.borrow().avoided_violation;
        self.frontiers[usize::from(!is_complete)].push(search.into_frontier());
    }
}

/// Advances a search until it ends, or its delay passes `patience`. It began with this `fuel`.
pub(in crate::validate) fn take_turn(
    search: &mut dyn Search,
    fuel: u64,
    patience: u64,
) -> Result<Option<End>, Abort> {
    Abort::check(search.walker(), None)?;
    loop {
        match search.advance()? {
            Some(End::Explained(end)) => return Ok(Some(End::Explained(end))),
            // A search that runs out of fuel drops alternatives, and may then seem exhausted.
            _ if search.walker().is_spent() => return Ok(Some(End::GaveUp)),
            None if search.delay(fuel) <= patience => {}
            end => return Ok(end),
        }
    }
}

pub(in crate::validate) fn scaled((base, per_event): (u64, u64), events: usize) -> u64 {
    base + per_event * events as u64
}
