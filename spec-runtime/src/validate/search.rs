//! The search for one behaviour that explains a whole log.
//!
//! It remembers each (explained events, state) that it has been to, which also merges the orders
//! that only swap commuting events. A state that gets further than any before can't be among
//! those, so it isn't hashed: a log that needs no backtracking is matched without hashing at all,
//! and the price is that one state for each event may be visited twice.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::agenda::{Agenda, Cut, Task, Work};
use super::journal::{Attempt, Journal};
use super::matcher::Matcher;
use super::point::{Breach, Point};
use super::report::{Limit, Problem};
use super::trail::Trail;
use super::walker::{Walker, Wanted};
use super::{Mapping, StepFilter};
use crate::Model;
use crate::log::Causality;

/// How many of the states in which an event failed are kept to explain that.
const MAX_WITNESSES: usize = 16;

/// What to search.
pub(super) struct Course<'a, M: Model, E> {
    pub(super) events: &'a [E],
    pub(super) mapping: &'a Mapping<'a, M, E>,
    pub(super) hidden: Option<&'a StepFilter<'a, M>>,
    /// Present if other orders than the log's own are to be tried.
    pub(super) orders: Option<Orders<'a>>,
    /// The most work between one furthest event and the next.
    pub(super) fuel: u64,
    pub(super) keeps_journal: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Orders<'a> {
    pub(super) causality: &'a Causality,
    /// The events before this one keep the log's order, which saves keeping a state for each.
    pub(super) from: usize,
}

/// What a search found.
pub(super) struct Finding<M: Model> {
    /// The end of a behaviour that explains every event.
    pub(super) explained: Option<Point<M>>,
    pub(super) frontier: Frontier<M>,
    pub(super) out_of_fuel: bool,
    pub(super) skipped_orders: bool,
    pub(super) doubt: Option<Limit>,
    pub(super) avoided_breach: bool,
}

/// The first event that no behaviour explains together with all those before it.
pub(super) struct Frontier<M: Model> {
    pub(super) event: usize,
    /// The first of the points that it was tried from.
    pub(super) witnesses: Vec<Point<M>>,
    /// How many points it was tried from.
    pub(super) tries: usize,
    /// A step that panicked when taken for it.
    pub(super) crash: Option<Rc<Breach<M>>>,
    pub(super) journal: Option<Journal<M>>,
}

/// A problem, and the event that it arose at.
pub(super) type Abort = (Problem, Option<usize>);

pub(super) fn search<M: Model, E>(
    course: &Course<'_, M, E>,
    walker: Walker<M>,
    starts: &[M::State],
) -> Result<Finding<M>, Abort> {
    let mut search = Search {
        course,
        matcher: Matcher::new(walker),
        agenda: Agenda::new(),
        seen: HashSet::new(),
        frontier: Frontier {
            event: 0,
            witnesses: Vec::new(),
            tries: 0,
            crash: None,
            journal: course.keeps_journal.then(Journal::new),
        },
        skipped_orders: false,
    };
    let explained = search.run(starts)?;
    let walker = search.matcher.walker;
    let out_of_fuel = walker.is_spent();
    let notes = walker.notes.into_inner();
    Ok(Finding {
        explained,
        frontier: search.frontier,
        out_of_fuel,
        skipped_orders: search.skipped_orders,
        doubt: notes.doubt,
        avoided_breach: notes.avoided_breach,
    })
}

struct Search<'a, M: Model, E> {
    course: &'a Course<'a, M, E>,
    matcher: Matcher<M>,
    agenda: Agenda<M>,
    seen: HashSet<u128>,
    frontier: Frontier<M>,
    skipped_orders: bool,
}

impl<M: Model, E> Search<'_, M, E> {
    fn run(&mut self, starts: &[M::State]) -> Result<Option<Point<M>>, Abort> {
        let untried = starts
            .iter()
            .filter_map(|state| self.matcher.walker.start(state.clone()));
        let work = Work::Spread {
            untried: untried.collect(),
            unexpanded: VecDeque::new(),
        };
        let heads = self
            .course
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
            if !self.matcher.walker.spend(1) {
                break;
            }
            self.matcher.walker.event.set(event);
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
                Some((cut, point)) if cut.first >= self.course.events.len() => {
                    return Ok(Some(point));
                }
                Some((cut, point)) => self.arrive(cut, point),
                None => {}
            }
        }
        Ok(None)
    }

    /// Takes up what the walker noted during a task.
    fn review(&mut self, event: Option<usize>, at_frontier: bool) -> Result<(), Abort> {
        let notes = self.matcher.walker.notes.get_mut();
        if let Some(crash) = notes.crash.take()
            && at_frontier
        {
            self.frontier.crash.get_or_insert(crash);
        }
        notes
            .problem
            .take()
            .map_or(Ok(()), |problem| Err((problem, event)))
    }

    /// Runs the mapping once, and leaves its other choices, or else the next event that could come
    /// here, for later.
    fn map(
        &mut self,
        cut: Cut,
        event: usize,
        turns: usize,
        from: Point<M>,
        mut trail: Trail<M>,
    ) -> Option<(Cut, Point<M>)> {
        let Course {
            events, mapping, ..
        } = self.course;
        let reached = self
            .matcher
            .run(from.clone(), &mut trail, |m| mapping(&events[event], m));
        let reached = reached.map(|point| (self.cut_after(&cut, event), point));
        let has_other_choices = trail.advance();
        if let Some(journal) = &mut self.frontier.journal
            && (reached.is_some() || !has_other_choices)
        {
            journal.add(Attempt {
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
        let (Some(orders), Some(heads)) = (self.course.orders, &cut.heads) else {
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
        let orders = self.course.orders?;
        let ready = orders.causality.next_ready(cut.heads.as_ref()?, event)?;
        self.skipped_orders |= cut.first < orders.from;
        (cut.first >= orders.from).then_some(ready)
    }

    /// Goes on from one more point, or finds more by hidden steps.
    fn spread(
        &mut self,
        cut: Cut,
        turns: usize,
        mut untried: VecDeque<Point<M>>,
        mut unexpanded: VecDeque<Point<M>>,
    ) {
        if let Some(hidden) = self.course.hidden
            && untried.is_empty()
            && let Some(from) = unexpanded.pop_front()
        {
            let found = self
                .matcher
                .walker
                .successors(&from, Wanted::Where(hidden), None);
            if let Some(journal) = &mut self.frontier.journal {
                for point in &found {
                    journal.add(Attempt {
                        from: (cut.clone(), from.clone()),
                        event: None,
                        to: Some((cut.clone(), point.clone())),
                    });
                }
            }
            untried.extend(found.into_iter().filter(|point| self.is_new(&cut, point)));
        }
        let next = untried.pop_front();
        unexpanded.extend(self.course.hidden.and_then(|_| next.clone()));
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

    fn arrive(&mut self, cut: Cut, point: Point<M>) {
        if cut.first > self.frontier.event {
            self.frontier.event = cut.first;
            self.frontier.witnesses.clear();
            self.frontier.tries = 0;
            self.frontier.crash = None;
            self.agenda.refocus();
            self.matcher.walker.refuel(self.course.fuel);
        } else if !self.is_new(&cut, &point) {
            return;
        }
        if self.course.hidden.is_some() {
            let work = Work::Spread {
                untried: VecDeque::new(),
                unexpanded: [point.clone()].into(),
            };
            self.agenda.push(cut.clone(), cut.first, 0, work);
        }
        self.try_events(cut, point);
    }

    fn try_events(&mut self, cut: Cut, point: Point<M>) {
        let event = cut.first;
        if event == self.frontier.event {
            self.frontier.tries += 1;
            if self.frontier.witnesses.len() < MAX_WITNESSES {
                self.frontier.witnesses.push(point.clone());
            }
        }
        self.agenda
            .push(cut, event, 0, Work::Map(point, Trail::new()));
    }

    fn is_new(&mut self, cut: &Cut, point: &Point<M>) -> bool {
        self.seen
            .insert(self.matcher.walker.fingerprint(cut.key(), point.state()))
    }
}
