//! A behaviour so far: its state, its last few steps, a count of the others, and the first
//! property that it broke.
//!
//! A search keeps very many of these, which share their beginnings. So it is a chain, and becomes a
//! [`Trace`] only for a report.

use std::rc::Rc;

use crate::machine::{Coverage, Machine, State, Step, Trace, Transition, Violation};
use crate::tables::SmallSet;

/// How many steps a report shows, beside those that pass time.
const RECENT_STEPS: usize = 6;

/// A chain is cut back to its recent steps at this length, so that a long log needs no more
/// memory than a short one, and dropping a chain doesn't recurse far.
const MAX_LINKS: usize = 48;

/// The length at which a chain is cut back if all of its steps are wanted.
pub(super) const MAX_KEPT_LINKS: usize = 1_000;

/// Which of the chains that were cut off a behaviour keeps, for pages and the explorer.
pub(crate) struct Retention {
    /// It keeps the steps of this many events at its start, and at its end.
    pub(crate) opening: usize,
    pub(crate) latest: usize,
    /// It keeps no more chains than this at either place.
    pub(crate) chains: usize,
}

#[derive(Clone)]
pub(crate) struct Point {
    link: Rc<Link>,
    earlier: Option<Rc<Earlier>>,
    max_links: usize,
    retention: Option<&'static Retention>,
    pub(crate) witness: Option<Rc<Witness>>,
    /// The `reachable`s that have held on the way here, if they are followed.
    pub(super) reached: Option<SmallSet>,
}

/// What was cut off a chain.
struct Earlier {
    counts: Coverage,
    kept: Vec<Chain>,
    /// The place of the chain that goes on.
    next: Join,
}

/// Where a chain stands in its behaviour.
#[derive(Clone, Copy, Default)]
struct Join {
    /// How many chains came before.
    number: usize,
    /// How many of its first steps repeat the last of the chain before.
    carried: usize,
    /// The event at which it began.
    event: usize,
}

#[derive(Clone)]
struct Chain {
    end: Rc<Link>,
    join: Join,
}

/// A stretch of a behaviour, and the event that each step was taken for.
pub(crate) struct Stretch {
    pub(crate) trace: Trace,
    pub(crate) events: Vec<usize>,
    pub(crate) is_from_start: bool,
}

struct Link {
    state: State,
    arrival: Option<Arrival>,
    length: usize,
}

struct Arrival {
    from: Rc<Link>,
    step: Step,
    arms: SmallSet,
    event: usize,
}

/// A violation, and where a behaviour came to it.
pub(crate) struct Witness {
    pub(crate) at: Point,
    /// The event at which the violation happened, or `None` in an initial state.
    pub(crate) event: Option<usize>,
    pub(crate) violation: Violation,
}

impl Witness {
    /// The first violation on the behaviour that leads to this witness.
    pub(crate) fn earliest(self: Rc<Self>) -> Rc<Self> {
        self.at.witness.clone().unwrap_or(self)
    }
}

impl Point {
    pub(crate) fn start(state: State) -> Self {
        Self {
            link: Rc::new(Link {
                state,
                arrival: None,
                length: 0,
            }),
            earlier: None,
            max_links: MAX_LINKS,
            retention: None,
            witness: None,
            reached: None,
        }
    }

    pub(crate) fn retaining(self, retention: Option<&'static Retention>) -> Self {
        Self { retention, ..self }
    }

    /// Starts a behaviour that keeps its steps for [`Self::all_steps`].
    pub(super) fn keeping_steps(state: State) -> Self {
        Self {
            max_links: MAX_KEPT_LINKS,
            ..Self::start(state)
        }
    }

    /// All of the behaviour's steps, or `None` if some were cut off.
    pub(super) fn all_steps(&self) -> Option<Vec<Transition>> {
        self.earlier.is_none().then(|| self.steps().0.transitions)
    }

    /// The behaviour's last few steps, and the event that each was taken for.
    pub(crate) fn recent(&self) -> (Trace, Vec<usize>) {
        self.cut_back().steps()
    }

    fn steps(&self) -> (Trace, Vec<usize>) {
        self.link.steps_after(0)
    }

    fn chain(&self) -> Chain {
        Chain {
            end: Rc::clone(&self.link),
            join: self
                .earlier
                .as_ref()
                .map_or_else(Join::default, |it| it.next),
        }
    }

    /// The longest stretch that is retained at the behaviour's start, or else at its end.
    pub(crate) fn stretch(&self, at_start: bool) -> Stretch {
        let mut chains = Vec::from_iter(self.earlier.iter().flat_map(|it| it.kept.clone()));
        chains.push(self.chain());
        let mut runs = chains.chunk_by(|a, b| a.join.number + 1 == b.join.number);
        let run = if at_start { runs.next() } else { runs.last() };
        let run = run.expect("the chain that goes on is there");
        let (mut trace, mut events) = run[0].end.steps_after(run[0].join.carried);
        for chain in &run[1..] {
            let (more, their_events) = chain.end.steps_after(chain.join.carried);
            trace.transitions.extend(more.transitions);
            events.extend(their_events);
        }
        let is_from_start = run[0].join.number == 0;
        Stretch {
            trace,
            events,
            is_from_start,
        }
    }

    /// The behaviour's last step, if it was taken for this event.
    pub(super) fn last_step_for(&self, event: usize) -> Option<&Step> {
        let last = self.link.arrival.as_ref()?;
        (last.event == event).then_some(&last.step)
    }

    /// The last few steps that were taken for this event, if it is the last, latest first.
    pub(crate) fn steps_for(&self, event: usize) -> impl Iterator<Item = &Step> {
        let recent = self.arrivals().take(RECENT_STEPS);
        recent.map_while(move |it| (it.event == event).then_some(&it.step))
    }

    pub(crate) fn state(&self) -> &State {
        &self.link.state
    }

    pub(super) fn then(&self, step: Step, arms: SmallSet, event: usize, state: State) -> Self {
        let before = match self.link.length == self.max_links {
            true => self.cut(Some(event)),
            false => self.clone(),
        };
        let from = before.link;
        Self {
            link: Link::after(
                Arrival {
                    from,
                    step,
                    arms,
                    event,
                },
                state,
            ),
            ..before
        }
    }

    /// The same behaviour, with only the states of its recent steps and of its opening.
    pub(crate) fn cut_back(&self) -> Self {
        self.cut(None)
    }

    /// Begins a new chain. If the behaviour goes on with an event, the latest chains are retained.
    fn cut(&self, next_event: Option<usize>) -> Self {
        let (old, link) = (self.chain(), self.link.last(RECENT_STEPS));
        let mut counts = self.coverage();
        link.arrivals()
            .for_each(|it| counts.discount(it.step.kind(), &it.arms));
        let event = self.link.arrival.as_ref().map_or(0, |it| it.event);
        let next = Join {
            number: old.join.number + 1,
            carried: link.length,
            event,
        };
        let is_retained = |chain: &&Chain| {
            let last_event = chain.end.arrival.as_ref().map_or(0, |it| it.event);
            self.retention.is_some_and(|it| {
                let is_near =
                    next_event.is_some_and(|now| last_event.saturating_add(it.latest) >= now);
                (chain.join.event < it.opening && chain.join.number < it.chains)
                    || (is_near && chain.join.number + it.chains >= next.number)
            })
        };
        let chains = self.earlier.iter().flat_map(|it| &it.kept).chain([&old]);
        let kept = chains.filter(is_retained).cloned().collect();
        Self {
            link,
            earlier: Some(Rc::new(Earlier { counts, kept, next })),
            ..self.clone()
        }
    }

    pub(super) fn note_reachables(&mut self, machine: &Machine) {
        if let Some(reached) = &mut self.reached {
            machine.note_reachables(&[&self.link.state], reached);
        }
    }

    /// The steps, arms and `reachable`s of the whole behaviour.
    pub(crate) fn coverage(&self) -> Coverage {
        let mut counts = match &self.earlier {
            Some(earlier) => earlier.counts.clone(),
            None => Coverage::new(self.state().info),
        };
        for arrival in self.arrivals() {
            counts.count(arrival.step.kind(), &arrival.arms);
        }
        counts.reached = self.reached.clone().unwrap_or_default();
        counts
    }

    fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        self.link.arrivals()
    }
}

impl Link {
    /// The steps of the chain, latest first.
    fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        std::iter::successors(self.arrival.as_ref(), |it| it.from.arrival.as_ref())
    }

    /// The chain without this many first steps, and the event that each step was taken for.
    fn steps_after(&self, skipped: usize) -> (Trace, Vec<usize>) {
        let mut trace = Trace::new(self.state.clone());
        let mut events = Vec::new();
        for arrival in self.arrivals().take(self.length - skipped) {
            let target = std::mem::replace(&mut trace.initial, arrival.from.state.clone());
            trace.transitions.push(Transition {
                arms: arrival.arms.clone(),
                ..Transition::new(arrival.step.clone(), target)
            });
            events.push(arrival.event);
        }
        trace.transitions.reverse();
        events.reverse();
        (trace, events)
    }

    fn after(arrival: Arrival, state: State) -> Rc<Self> {
        Rc::new(Self {
            state,
            length: arrival.from.length + 1,
            arrival: Some(arrival),
        })
    }

    /// This chain without the steps at its end that pass time.
    fn before_time(&self) -> &Self {
        match &self.arrival {
            Some(arrival) if arrival.step.info().passes_time => arrival.from.before_time(),
            _ => self,
        }
    }

    /// A copy of this chain's last steps. Those that pass time don't count, and the last of a run
    /// of them stands for all.
    fn last(&self, steps: usize) -> Rc<Self> {
        let state = self.state.clone();
        match &self.arrival {
            Some(Arrival {
                from,
                step,
                arms,
                event,
            }) if steps > 0 => {
                let from = match step.info().passes_time {
                    true => from.before_time().last(steps),
                    false => from.last(steps - 1),
                };
                Self::after(
                    Arrival {
                        from,
                        step: step.clone(),
                        arms: arms.clone(),
                        event: *event,
                    },
                    state,
                )
            }
            _ => Rc::new(Self {
                state,
                arrival: None,
                length: 0,
            }),
        }
    }
}
