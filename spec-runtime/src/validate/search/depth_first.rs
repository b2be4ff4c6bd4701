//! The plain search: every choice, and optionally every order, depth first.
//!
//! It remembers each (explained events, state) that it has been to, which also merges the orders
//! that only swap commuting events. A state that gets further than any before can't be among
//! those, so it isn't hashed: a log that needs no backtracking is matched without hashing at all,
//! and the price is that one state for each event may be visited twice.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::agenda::{Agenda, Task, Work};
use super::{Abort, End, Frontier, Goal, Search};
use crate::log::Causality;
use crate::machine::Select;
use crate::matching::{Point, Session, Trail, Walker};
use crate::validate::cut::Cut;

pub(super) struct DepthFirst<'a> {
    goal: Goal<'a>,
    /// This is `Some` if orders other than the log's own are tried.
    orders: Option<&'a Causality>,
    /// The events before this index keep the log's order, which saves keeping a state for each.
    reorder_from: usize,
    session: Rc<Session>,
    agenda: Agenda,
    seen: HashSet<u128>,
    frontier: Frontier,
    skipped_orders: bool,
}

impl Search for DepthFirst<'_> {
    fn advance(&mut self) -> Result<Option<End>, Abort> {
        let Some(Task {
            cut,
            event,
            turns,
            work,
        }) = self.agenda.pop(self.frontier.event)
        else {
            return Ok(Some(match self.skipped_orders {
                true => End::GaveUp,
                false => End::Exhausted,
            }));
        };
        self.session.walker.event.set(event);
        let reached = match work {
            _ if !self.session.walker.spend(1) => None,
            Work::Map(from, trail) => self.map(&cut, event, turns + 1, from, trail),
            Work::Spread {
                untried,
                unexpanded,
            } => {
                self.spread(&cut, turns + 1, untried, unexpanded);
                None
            }
        };
        (self.frontier).collect_panic(&self.session.walker, cut.first);
        Abort::check(&self.session.walker, Some(event))?;
        match reached {
            Some((cut, point)) if cut.first >= self.goal.events => {
                return Ok(Some(End::Explained(point)));
            }
            Some((cut, point)) => self.arrive(cut, point),
            None => {}
        }
        Ok(None)
    }

    fn walker(&self) -> &Walker {
        &self.session.walker
    }

    fn furthest(&self) -> usize {
        self.frontier.event
    }

    fn into_frontier(self: Box<Self>) -> Frontier {
        self.frontier
    }
}

impl<'a> DepthFirst<'a> {
    /// Tries other orders from the event `reorder_from` on or, without it, only the log's own.
    pub(super) fn new(
        goal: Goal<'a>,
        walker: Walker,
        starts: Vec<Point>,
        reorder_from: Option<usize>,
    ) -> Self {
        let orders = reorder_from.and(goal.causality);
        let work = Work::Spread {
            untried: starts.into(),
            unexpanded: VecDeque::new(),
        };
        let mut agenda = Agenda::new();
        agenda.push(Cut::start(orders), 0, 0, work);
        Self {
            goal,
            orders,
            reorder_from: reorder_from.unwrap_or_default(),
            session: Session::new(walker, false),
            agenda,
            seen: HashSet::new(),
            frontier: Frontier::new(goal.keeps_journal),
            skipped_orders: orders.is_none() && goal.causality.is_some(),
        }
    }

    /// Runs the mapping once. It puts the mapping's other choices on the agenda, or else the next
    /// event that could come here.
    fn map(
        &mut self,
        cut: &Cut,
        event: usize,
        turns: usize,
        from: Point,
        mut trail: Trail,
    ) -> Option<(Cut, Point)> {
        let mapping = |session: &_| (self.goal.mapping)(event, session);
        let reached = self.session.run(from.clone(), &mut trail, &mapping);
        let reached = reached.map(|point| (cut.after(event, self.orders), point));
        let has_other_choices = trail.advance();
        if reached.is_some() || !has_other_choices {
            let to = reached.as_ref().map(|(cut, point)| (cut, point));
            self.frontier.note((cut, &from), Some(event), to);
        }
        if has_other_choices {
            (self.agenda).push(cut.clone(), event, turns, Work::Map(from, trail));
        } else if let Some(other) = self.next_ready(cut, event) {
            (self.agenda).push(cut.clone(), other, 0, Work::Map(from, trail));
        }
        reached
    }

    fn next_ready(&mut self, cut: &Cut, event: usize) -> Option<usize> {
        let ready = self.orders?.ready(cut.heads.as_ref()?);
        let next = ready.filter(|other| *other > event).min()?;
        self.skipped_orders |= cut.first < self.reorder_from;
        (cut.first >= self.reorder_from).then_some(next)
    }

    /// Continues from the next untried point, or finds more points by taking hidden steps.
    fn spread(
        &mut self,
        cut: &Cut,
        turns: usize,
        mut untried: VecDeque<Point>,
        mut unexpanded: VecDeque<Point>,
    ) {
        if let Some(hidden) = self.goal.hidden
            && untried.is_empty()
            && let Some(from) = unexpanded.pop_front()
        {
            let found = (self.session.walker).successors(&from, Select::Where(hidden), None);
            for point in &found {
                self.frontier.note((cut, &from), None, Some((cut, point)));
            }
            untried.extend(found.into_iter().filter(|point| self.is_new(cut, point)));
        }
        let next = untried.pop_front();
        unexpanded.extend(self.goal.hidden.and_then(|_| next.clone()));
        if !(untried.is_empty() && unexpanded.is_empty()) {
            let work = Work::Spread {
                untried,
                unexpanded,
            };
            self.agenda.push(cut.clone(), cut.first, turns, work);
        }
        if let Some(point) = next {
            self.try_events(cut.clone(), point);
        }
    }

    fn arrive(&mut self, cut: Cut, point: Point) {
        if self.frontier.move_to(cut.first) {
            self.agenda.refocus();
            self.session.walker.refuel(self.goal.fuel);
        } else if !self.is_new(&cut, &point) {
            return;
        }
        if self.goal.hidden.is_some() {
            let work = Work::Spread {
                untried: VecDeque::new(),
                unexpanded: [point.clone()].into(),
            };
            self.agenda.push(cut.clone(), cut.first, 0, work);
        }
        self.try_events(cut, point);
    }

    fn try_events(&mut self, cut: Cut, point: Point) {
        let event = cut.first;
        self.frontier.reach(event, &point);
        (self.agenda).push(cut, event, 0, Work::Map(point, Trail::default()));
    }

    fn is_new(&mut self, cut: &Cut, point: &Point) -> bool {
        (self.seen).insert(self.session.walker.fingerprint(cut.key(), point.state()))
    }
}
