//! A partial order on a log's events, which are numbered in an order that it allows.
//!
//! Each node's events form a chain, so a set of events that is closed under "happened before" is
//! described by its *heads*: for each node, the first of its events that is not in the set.

use std::cmp::Reverse;
use std::collections::HashMap;

/// The head of a node that has no events left.
pub(crate) const END: usize = usize::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Causality {
    events: Vec<Event>,
    /// The events that each event directly follows, one list after another.
    causes: Vec<usize>,
    firsts: Vec<usize>,
    lasts: Vec<usize>,
    /// The `Debug` form of each node, if the order is that of vector clocks.
    names: Option<Vec<String>>,
    /// The names of the nodes that have no event, though a clock counts one.
    absent: Vec<String>,
    /// Whether the order is that of timestamps, so that a cause needn't have sent anything.
    pub(crate) is_by_time: bool,
}

#[derive(Clone, Debug)]
struct Event {
    node: usize,
    /// The same node's next event.
    next: usize,
    /// Where this event's list in `causes` ends.
    causes_end: usize,
}

impl Causality {
    pub(super) fn new(nodes: usize) -> Self {
        let (firsts, lasts) = (vec![END; nodes], vec![END; nodes]);
        Self {
            events: Vec::new(),
            causes: Vec::new(),
            firsts,
            lasts,
            names: None,
            absent: Vec::new(),
            is_by_time: false,
        }
    }

    pub(super) fn named(names: Vec<String>, absent: Vec<String>) -> Self {
        let unnamed = Self::new(names.len());
        Self {
            names: Some(names),
            absent,
            ..unnamed
        }
    }

    /// The order that allows only the events' own.
    pub(crate) fn total(events: usize) -> Self {
        let mut total = Self::new(1);
        (0..events).for_each(|event| total.push(0, event.checked_sub(1)));
        total
    }

    pub(crate) fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    pub(crate) fn absent(&self) -> &[String] {
        &self.absent
    }

    pub(crate) fn node(&self, event: usize) -> usize {
        self.events[event].node
    }

    /// Adds an event. Its causes were added earlier, and include its node's previous event.
    pub(super) fn push(&mut self, node: usize, causes: impl IntoIterator<Item = usize>) {
        let event = self.events.len();
        match std::mem::replace(&mut self.lasts[node], event) {
            END => self.firsts[node] = event,
            previous => self.events[previous].next = event,
        }
        self.causes.extend(causes);
        self.events.push(Event {
            node,
            next: END,
            causes_end: self.causes.len(),
        });
    }

    /// The order among the events that are kept.
    pub(super) fn restrict(self, kept: &[bool]) -> Self {
        if !kept.contains(&false) {
            return self;
        }
        let mut restricted = Self::new(self.firsts.len());
        let mut renumbered = vec![END; kept.len()];
        // What follows a dropped event follows its causes instead.
        let mut stand_ins = HashMap::<usize, Vec<usize>>::new();
        for (event, &is_kept) in kept.iter().enumerate() {
            let mut causes = Vec::new();
            for &cause in self.causes(event) {
                match renumbered[cause] {
                    END => causes.extend(&stand_ins[&cause]),
                    cause => causes.push(cause),
                }
            }
            causes.sort_unstable_by_key(|&cause| (restricted.events[cause].node, Reverse(cause)));
            causes.dedup_by_key(|cause| restricted.events[*cause].node);
            if is_kept {
                renumbered[event] = restricted.events.len();
                restricted.push(self.events[event].node, causes);
            } else {
                stand_ins.insert(event, causes);
            }
        }
        restricted.names = self.names;
        restricted.absent = self.absent;
        restricted.is_by_time = self.is_by_time;
        restricted
    }

    /// The heads before any event has happened.
    pub(crate) fn first_heads(&self) -> &[usize] {
        &self.firsts
    }

    /// The heads after `event`, which must be a head, has happened.
    pub(crate) fn heads_after(&self, heads: &[usize], event: usize) -> impl Iterator<Item = usize> {
        let next = self.events[event].next;
        heads
            .iter()
            .map(move |&head| if head == event { next } else { head })
    }

    /// The same node's next event, or [`END`].
    pub(crate) fn next(&self, event: usize) -> usize {
        self.events[event].next
    }

    /// Whether `event` is in the set that has these heads.
    pub(crate) fn has_happened(&self, heads: &[usize], event: usize) -> bool {
        event < heads[self.node(event)]
    }

    /// Whether this head may happen next.
    pub(crate) fn is_ready(&self, heads: &[usize], head: usize) -> bool {
        head != END && self.awaited(heads, head).is_none()
    }

    /// The events that may happen next, in the order of their nodes.
    pub(crate) fn ready(&self, heads: &[usize]) -> impl Iterator<Item = usize> {
        (heads.iter().copied()).filter(|&head| self.is_ready(heads, head))
    }

    /// A ready event that is the head of `node`, or must come before it. The node must have a head.
    pub(crate) fn first_needed(&self, heads: &[usize], node: usize) -> usize {
        let mut head = heads[node];
        while let Some(cause) = self.awaited(heads, head) {
            head = heads[self.node(cause)];
        }
        head
    }

    fn awaited(&self, heads: &[usize], event: usize) -> Option<usize> {
        let mut causes = self.causes(event).iter().copied();
        causes.find(|&cause| !self.has_happened(heads, cause))
    }

    /// The events that `event` directly follows.
    pub(crate) fn causes(&self, event: usize) -> &[usize] {
        let start = event
            .checked_sub(1)
            .map_or(0, |previous| self.events[previous].causes_end);
        &self.causes[start..self.events[event].causes_end]
    }
}
