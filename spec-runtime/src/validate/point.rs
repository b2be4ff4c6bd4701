//! A behaviour so far: its state, its last few steps, a count of the others, and the first
//! property that it broke.

use std::rc::Rc;

use crate::Model;
use crate::guard::fault::Panic;
use crate::model::info::SpecInfo;

/// How many steps a report shows.
const RECENT_STEPS: usize = 6;

/// A chain is cut back to its recent steps at this length, so that a long log needs no more
/// memory than a short one, and dropping a chain doesn't recurse far.
const MAX_LINKS: usize = 48;

/// The same, where all steps are wanted.
pub(super) const MAX_KEPT_LINKS: usize = 1_000;

#[derive(Clone)]
pub(super) struct Point<M: Model> {
    link: Rc<Link<M>>,
    /// How many steps of each kind were cut off the chain, if any were.
    earlier: Option<Rc<[u64]>>,
    max_links: usize,
    pub(super) breach: Option<Rc<Breach<M>>>,
}

struct Link<M: Model> {
    state: M::State,
    arrival: Option<Arrival<M>>,
    length: usize,
}

struct Arrival<M: Model> {
    from: Rc<Link<M>>,
    step: M::Step,
    event: usize,
}

/// One step of a behaviour, and the event that it was taken for.
pub(super) struct Stride<'a, M: Model> {
    pub(super) old: &'a M::State,
    pub(super) step: &'a M::Step,
    pub(super) new: &'a M::State,
    pub(super) event: usize,
}

/// A property that doesn't hold, or spec code that panicked.
pub(super) struct Breach<M: Model> {
    pub(super) at: Point<M>,
    /// `None` in an initial state.
    pub(super) event: Option<usize>,
    pub(super) kind: BreachKind,
}

#[derive(Clone, Debug)]
pub(crate) enum BreachKind {
    /// The property at this index is false.
    False(usize),
    /// The property at this index panicked.
    PropertyPanic(usize, Panic),
    /// The step of this name panicked, or else the choices of some action did.
    StepPanic(Option<String>, Panic),
}

impl BreachKind {
    /// The name of the invariant or transition, or `assertion` for a panic.
    pub(crate) fn property(&self, spec: &SpecInfo) -> &'static str {
        match self {
            Self::False(index) => spec.properties[*index].name,
            Self::PropertyPanic(..) | Self::StepPanic(..) => "assertion",
        }
    }
}

impl<M: Model> Point<M> {
    pub(super) fn start(state: M::State) -> Self {
        Self {
            link: Rc::new(Link {
                state,
                arrival: None,
                length: 0,
            }),
            earlier: None,
            max_links: MAX_LINKS,
            breach: None,
        }
    }

    /// A start from which [`Self::all_steps`] will be wanted.
    pub(super) fn keeping_steps(state: M::State) -> Self {
        Self {
            max_links: MAX_KEPT_LINKS,
            ..Self::start(state)
        }
    }

    /// Each step with the state that it leads to, unless some were cut off.
    pub(super) fn all_steps(&self) -> Option<Vec<(M::Step, M::State)>> {
        let mut steps = Vec::from_iter(
            self.strides()
                .map(|stride| (stride.step.clone(), stride.new.clone())),
        );
        steps.reverse();
        self.earlier.is_none().then_some(steps)
    }

    pub(super) fn state(&self) -> &M::State {
        &self.link.state
    }

    pub(super) fn then(&self, step: M::Step, event: usize, state: M::State) -> Self {
        let (from, earlier) = match self.link.length {
            length if length == self.max_links => (
                self.link.last(RECENT_STEPS),
                Some(self.taken_before(RECENT_STEPS).into()),
            ),
            _ => (Rc::clone(&self.link), self.earlier.clone()),
        };
        Self {
            link: Link::after(Arrival { from, step, event }, state),
            earlier,
            max_links: self.max_links,
            breach: self.breach.clone(),
        }
    }

    /// How many steps of each kind the behaviour has.
    pub(super) fn taken(&self) -> Vec<u64> {
        self.taken_before(0)
    }

    fn taken_before(&self, last: usize) -> Vec<u64> {
        let mut counts = match &self.earlier {
            Some(counts) => counts.to_vec(),
            None => vec![0; M::INFO.steps.len()],
        };
        for stride in self.strides().skip(last) {
            counts[M::locate(stride.step).0] += 1;
        }
        counts
    }

    /// The last few steps, the latest first.
    pub(super) fn recent(&self) -> impl Iterator<Item = Stride<'_, M>> {
        self.strides().take(RECENT_STEPS)
    }

    fn strides(&self) -> impl Iterator<Item = Stride<'_, M>> {
        let mut link = &*self.link;
        std::iter::from_fn(move || {
            let Arrival { from, step, event } = link.arrival.as_ref()?;
            let new = &std::mem::replace(&mut link, from).state;
            Some(Stride {
                old: &from.state,
                step,
                new,
                event: *event,
            })
        })
    }
}

impl<M: Model> Link<M> {
    fn after(arrival: Arrival<M>, state: M::State) -> Rc<Self> {
        Rc::new(Self {
            state,
            length: arrival.from.length + 1,
            arrival: Some(arrival),
        })
    }

    /// A copy of this chain's last steps.
    fn last(&self, steps: usize) -> Rc<Self> {
        let state = self.state.clone();
        match &self.arrival {
            Some(Arrival { from, step, event }) if steps > 0 => {
                let from = from.last(steps - 1);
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
