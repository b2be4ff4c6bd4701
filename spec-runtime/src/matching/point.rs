//! A behaviour so far: its state, its last few steps, a count of the others, and the first
//! property that it broke.
//!
//! A search keeps very many of these, which share their beginnings. So it is a chain, and becomes a
//! [`Trace`] only for a report.

use std::rc::Rc;

use crate::machine::{State, Step, Trace, Transition, Violation};

/// How many steps a report shows, beside those that pass time.
const RECENT_STEPS: usize = 6;

/// A chain is cut back to its recent steps at this length, so that a long log needs no more
/// memory than a short one, and dropping a chain doesn't recurse far.
const MAX_LINKS: usize = 48;

/// The length at which a chain is cut back if all of its steps are wanted.
pub(super) const MAX_KEPT_LINKS: usize = 1_000;

#[derive(Clone)]
pub(crate) struct Point {
    link: Rc<Link>,
    /// How many steps of each kind were cut off the chain, if any were.
    earlier: Option<Rc<[u64]>>,
    max_links: usize,
    pub(crate) witness: Option<Rc<Witness>>,
}

struct Link {
    state: State,
    arrival: Option<Arrival>,
    length: usize,
}

struct Arrival {
    from: Rc<Link>,
    step: Step,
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
            witness: None,
        }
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
        let mut trace = Trace::new(self.state().clone());
        let mut events = Vec::new();
        for arrival in self.arrivals() {
            let target = std::mem::replace(&mut trace.initial, arrival.from.state.clone());
            trace
                .transitions
                .push(Transition::new(arrival.step.clone(), target));
            events.push(arrival.event);
        }
        trace.transitions.reverse();
        events.reverse();
        (trace, events)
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

    pub(super) fn then(&self, step: Step, event: usize, state: State) -> Self {
        let before = match self.link.length == self.max_links {
            true => self.cut_back(),
            false => self.clone(),
        };
        let from = before.link;
        Self {
            link: Link::after(Arrival { from, step, event }, state),
            ..before
        }
    }

    /// The same behaviour, with only the states of its recent steps.
    pub(crate) fn cut_back(&self) -> Self {
        let mut kept = Self {
            link: self.link.last(RECENT_STEPS),
            ..self.clone()
        };
        let mut earlier = self.taken();
        kept.arrivals().for_each(|it| earlier[it.step.kind()] -= 1);
        kept.earlier = Some(earlier.into());
        kept
    }

    /// How many steps of each kind the behaviour has.
    pub(crate) fn taken(&self) -> Vec<u64> {
        let mut counts = match &self.earlier {
            Some(counts) => counts.to_vec(),
            None => vec![0; self.state().info.steps.len()],
        };
        for arrival in self.arrivals() {
            counts[arrival.step.kind()] += 1;
        }
        counts
    }

    /// The steps of the chain, latest first.
    fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        std::iter::successors(self.link.arrival.as_ref(), |it| it.from.arrival.as_ref())
    }
}

impl Link {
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
            Some(Arrival { from, step, event }) if steps > 0 => {
                let from = match step.info().passes_time {
                    true => from.before_time().last(steps),
                    false => from.last(steps - 1),
                };
                Self::after(
                    Arrival {
                        from,
                        step: step.clone(),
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
