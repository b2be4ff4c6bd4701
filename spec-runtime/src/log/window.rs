//! The few events of a log that a page shows. A report outlives its log, so it keeps these.

use std::collections::BTreeMap;

use super::{Causality, LogView, Place};
use crate::text::{Debugged, clipped};

/// How many events are kept before and after the event at fault.
pub(crate) const BEFORE: usize = 100;
const AFTER: usize = 20;

/// How many events are kept if none is at fault. A batch holds many such reports, so this is small.
pub(crate) const OPENING: usize = 60;

const MAX_EVENT_BYTES: usize = 2_000;
const MAX_NAME_BYTES: usize = 60;

/// How many links of the causal order are followed to find one event's senders.
const MAX_LINKS: usize = 4_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Window {
    /// The index in the log of the first of `events`.
    pub(crate) start: usize,
    /// The index in the log of the event at fault.
    pub(crate) focus: Option<usize>,
    /// The `Debug` form of each node that is mentioned, if there are vector clocks.
    pub(crate) names: Option<BTreeMap<usize, String>>,
    pub(crate) events: Vec<Event>,
}

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub(crate) place: Place,
    /// The event's `Debug` form.
    pub(crate) text: String,
    /// The number of its node if there are clocks, and otherwise of its file.
    pub(crate) node: usize,
    pub(crate) senders: Vec<Sender>,
}

/// An event of another node that directly precedes an event. It may be before the window.
#[derive(Clone, Debug)]
pub(crate) struct Sender {
    pub(crate) index: usize,
    pub(crate) node: usize,
    pub(crate) place: Place,
}

impl Window {
    /// The event at this index of the log.
    pub(crate) fn event(&self, index: usize) -> Option<&Event> {
        self.events.get(index.checked_sub(self.start)?)
    }
}

impl Event {
    /// The event's own node, and the nodes of its senders.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.node).chain(self.senders.iter().map(|sender| sender.node))
    }
}

impl LogView<'_> {
    /// Keeps the events around `focus` or, without a focus, the first events.
    pub(crate) fn window(&self, focus: Option<usize>) -> Window {
        let focus = focus.filter(|index| (self.start..self.len()).contains(index));
        let (start, end) = match focus {
            Some(index) => (index.saturating_sub(BEFORE), index + 1 + AFTER),
            None => (0, self.start + OPENING),
        };
        let start = start.max(self.start);
        let clocks = self.causality.filter(|order| order.names().is_some());
        let event = |index| {
            let position = index - self.start;
            let sender = |order: &Causality, position| Sender {
                index: self.start + position,
                node: order.node(position),
                place: self.place(self.start + position),
            };
            let all = |order| {
                senders(order, position)
                    .map(|it| sender(order, it))
                    .collect()
            };
            Event {
                place: self.place(index),
                text: clipped(Debugged(self.event(index)), MAX_EVENT_BYTES),
                node: clocks.map_or(self.sources[position].file, |order| order.node(position)),
                senders: clocks.map_or_else(Vec::new, all),
            }
        };
        let events: Vec<_> = (start..end.min(self.len())).map(event).collect();
        let mentioned = |names: &[String]| {
            let nodes = events.iter().flat_map(Event::nodes);
            nodes
                .map(|node| (node, clipped(&names[node], MAX_NAME_BYTES)))
                .collect()
        };
        Window {
            start,
            focus,
            names: clocks.and_then(Causality::names).map(mentioned),
            events,
        }
    }
}

/// The causes of `event` on other nodes that no other cause follows from. A message brings news
/// of all that its sender had heard of, and only the sending itself should get an arrow.
fn senders(order: &Causality, event: usize) -> impl Iterator<Item = usize> {
    let causes = order.causes(event).iter().copied();
    let is_foreign = |cause: &usize| order.node(*cause) != order.node(event);
    let earliest = causes.clone().filter(is_foreign).min().unwrap_or(event);
    // The past, latest first, with whether each event was reached by way of another.
    let mut past: BTreeMap<_, _> = causes.map(|cause| (cause, false)).collect();
    let mut senders = Vec::new();
    let mut links = 0;
    while let Some((cause, is_implied)) = past.pop_last()
        && cause >= earliest
        && links < MAX_LINKS
    {
        if !is_implied && is_foreign(&cause) {
            senders.push(cause);
        }
        links += order.causes(cause).len();
        past.extend(order.causes(cause).iter().map(|earlier| (*earlier, true)));
    }
    senders.into_iter()
}
