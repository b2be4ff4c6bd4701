//! The search for one behaviour that explains a whole log.
//!
//! It remembers each (explained events, state) that it has been to, which also merges the orders
//! that only swap commuting events. A state that gets further than any before can't be among
//! those, so it isn't hashed: a log that needs no backtracking is matched without hashing at all,
//! and the price is that one state for each event may be visited twice.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::EventMapping;
use super::agenda::{Agenda, Cut, Task, Work};
use super::journal::{Entry, Journal};
use crate::control::{Limit, Stop};
use crate::log::Causality;
use crate::machine::{Select, State, StepFilter};
use crate::matching::{Diagnosis, Point, Session, Trail, Walker, Witness};

pub(super) struct Goal<'a> {
    pub(super) events: usize,
    pub(super) mapping: &'a EventMapping<'a>,
    pub(super) hidden: Option<&'a StepFilter<'a>>,
    /// This is `Some` if orders other than the log's own are to be tried.
    pub(super) orders: Option<Orders<'a>>,
    /// The most work to spend without getting further in the log.
    pub(super) fuel: u64,
    pub(super) keeps_journal: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Orders<'a> {
    pub(super) causality: &'a Causality,
    /// The events before this index keep the log's order, which saves keeping a state for each.
    pub(super) from: usize,
}

pub(super) struct Finding {
    /// The end of a behaviour that explains every event.
    pub(super) explained: Option<Point>,
    pub(super) frontier: Frontier,
    pub(super) out_of_fuel: bool,
    pub(super) skipped_orders: bool,
    pub(super) limit: Option<Limit>,
    pub(super) avoided_violation: bool,
}

/// The first event that no behaviour explains together with all those before it.
pub(super) struct Frontier {
    pub(super) event: usize,
    /// The first few points that the event was tried from.
    pub(super) points: Vec<Point>,
    /// How many points the event was tried from.
    pub(super) tries: usize,
    /// A step that panicked when it was taken for the event.
    pub(super) panic: Option<Rc<Witness>>,
    pub(super) journal: Option<Journal>,
}

/// Why a search ended at once, and the event that it was at.
pub(super) struct Abort {
    pub(super) stop: Stop,
    pub(super) event: Option<usize>,
}

impl From<Stop> for Abort {
    fn from(stop: Stop) -> Self {
        Self { stop, event: None }
    }
}

pub(super) fn search(goal: &Goal<'_>, walker: Walker, starts: &[State]) -> Result<Finding, Abort> {
    let mut search = Search {
        goal,
        session: Session::new(walker, false),
        agenda: Agenda::new(),
        seen: HashSet::new(),
        frontier: Frontier {
            event: 0,
            points: Vec::new(),
            tries: 0,
            panic: None,
            journal: goal.keeps_journal.then(Journal::default),
        },
        skipped_orders: false,
    };
    let explained = search.run(starts)?;
    let walker = &search.session.walker;
    let out_of_fuel = walker.is_spent();
    let notes = walker.notes.take();
    Ok(Finding {
        explained,
        frontier: search.frontier,
        out_of_fuel,
        skipped_orders: search.skipped_orders,
        limit: notes.limit,
        avoided_violation: notes.avoided_violation,
    })
}

struct Search<'a> {
    goal: &'a Goal<'a>,
    session: Rc<Session>,
    agenda: Agenda,
    seen: HashSet<u128>,
    frontier: Frontier,
    skipped_orders: bool,
}

impl Search<'_> {
    fn run(&mut self, starts: &[State]) -> Result<Option<Point>, Abort> {
        let untried = starts
            .iter()
            .filter_map(|state| self.session.walker.start(state.clone()));
        let work = Work::Spread {
            untried: untried.collect(),
            unexpanded: VecDeque::new(),
        };
        let heads = self
            .goal
            .orders
            .map(|orders| orders.causality.first_heads().into());
        self.agenda.push(Cut { first: 0, heads }, 0, 0, work);
        self.review(None, false)?;

        while let Some(Task {
            cut,
            event,
            turns,
            work,
        }) = self.agenda.pop(self.frontier.event)
        {
            if !self.session.walker.spend(1) {
                self.review(Some(event), false)?;
                break;
            }
            self.session.walker.event.set(event);
            let at_frontier = cut.first == event && event == self.frontier.event;
            let reached = match work {
                Work::Map(from, trail) => self.map(cut, event, turns + 1, from, trail),
                Work::Spread {
                    untried,
                    unexpanded,
                } => {
                    self.spread(cut, turns + 1, untried, unexpanded);
                    None
                }
            };
            self.review(Some(event), at_frontier)?;
            match reached {
                Some((cut, point)) if cut.first >= self.goal.events => {
                    return Ok(Some(point));
                }
                Some((cut, point)) => self.arrive(cut, point),
                None => {}
            }
        }
        Ok(None)
    }

    /// Collects the panic or the reason to stop that the walker noted during a task.
    fn review(&mut self, event: Option<usize>, at_frontier: bool) -> Result<(), Abort> {
        let mut notes = self.session.walker.notes.borrow_mut();
        if let Some(panic) = notes.panic.take()
            && at_frontier
        {
            self.frontier.panic.get_or_insert(panic);
        }
        notes
            .stop
            .take()
            .map_or(Ok(()), |stop| Err(Abort { stop, event }))
    }

    /// Runs the mapping once. It puts the mapping's other choices on the agenda, or else the next
    /// event that could come here.
    fn map(
        &mut self,
        cut: Cut,
        event: usize,
        turns: usize,
        from: Point,
        mut trail: Trail,
    ) -> Option<(Cut, Point)> {
        let mapping = |session: &_| (self.goal.mapping)(event, session);
        let reached = self.session.run(from.clone(), &mut trail, &mapping);
        let reached = reached.map(|point| (self.cut_after(&cut, event), point));
        let has_other_choices = trail.advance();
        if let Some(journal) = &mut self.frontier.journal
            && (reached.is_some() || !has_other_choices)
        {
            journal.add(Entry {
                from: (cut.clone(), from.clone()),
                event: Some(event),
                to: reached.clone(),
            });
        }
        if has_other_choices {
            self.agenda.push(cut, event, turns, Work::Map(from, trail));
        } else if let Some(other) = self.next_ready(&cut, event) {
            self.agenda.push(cut, other, 0, Work::Map(from, trail));
        }
        reached
    }

    fn cut_after(&self, cut: &Cut, event: usize) -> Cut {
        let (Some(orders), Some(heads)) = (self.goal.orders, &cut.heads) else {
            return Cut {
                first: event + 1,
                heads: None,
            };
        };
        let heads: Rc<[usize]> = orders.causality.heads_after(heads, event).collect();
        Cut {
            first: heads.iter().copied().fold(usize::MAX, usize::min),
            heads: Some(heads),
        }
    }

    fn next_ready(&mut self, cut: &Cut, event: usize) -> Option<usize> {
        let orders = self.goal.orders?;
        let ready = orders.causality.next_ready(cut.heads.as_ref()?, event)?;
        self.skipped_orders |= cut.first < orders.from;
        (cut.first >= orders.from).then_some(ready)
    }

    /// Continues from the next untried point, or finds more points by taking hidden steps.
    fn spread(
        &mut self,
        cut: Cut,
        turns: usize,
        mut untried: VecDeque<Point>,
        mut unexpanded: VecDeque<Point>,
    ) {
        if let Some(hidden) = self.goal.hidden
            && untried.is_empty()
            && let Some(from) = unexpanded.pop_front()
        {
            let found = self
                .session
                .walker
                .successors(&from, Select::Where(hidden), None);
            if let Some(journal) = &mut self.frontier.journal {
                for point in &found {
                    journal.add(Entry {
                        from: (cut.clone(), from.clone()),
                        event: None,
                        to: Some((cut.clone(), point.clone())),
                    });
                }
            }
            untried.extend(found.into_iter().filter(|point| self.is_new(&cut, point)));
        }
        let next = untried.pop_front();
        unexpanded.extend(self.goal.hidden.and_then(|_| next.clone()));
        if !(untried.is_empty() && unexpanded.is_empty()) {
            self.agenda.push(
                cut.clone(),
                cut.first,
                turns,
                Work::Spread {
                    untried,
                    unexpanded,
                },
            );
        }
        if let Some(point) = next {
            self.try_events(cut, point);
        }
    }

    fn arrive(&mut self, cut: Cut, point: Point) {
        if cut.first > self.frontier.event {
            self.frontier.event = cut.first;
            self.frontier.points.clear();
            self.frontier.tries = 0;
            self.frontier.panic = None;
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
        if event == self.frontier.event {
            self.frontier.tries += 1;
            if self.frontier.points.len() < Diagnosis::MAX_POINTS {
                self.frontier.points.push(point.clone());
            }
        }
        self.agenda
            .push(cut, event, 0, Work::Map(point, Trail::default()));
    }

    fn is_new(&mut self, cut: &Cut, point: &Point) -> bool {
        self.seen
            .insert(self.session.walker.fingerprint(cut.key(), point.state()))
    }
}
