//! Puts a stream's events in an order that their vector clocks allow.
//!
//! An event is held until all that its clock counts have been released. A node's counts may have
//! gaps, so an event that has waited for the whole delay is released anyway. If what it waited for
//! comes after all, that is an error.

use std::collections::{BTreeMap, BTreeSet};

use super::numbering::Reading;
use super::{LogCause, LogError, Place};

pub(crate) struct Holdback {
    /// The stream as a whole, for errors.
    stream: Place,
    /// How many nodes there may be, and how many have had an event.
    pub(crate) most_nodes: usize,
    heard: usize,
    /// How far apart two events may be that come in the wrong order.
    pub(crate) delay: usize,
    arrivals: usize,
    nodes: Vec<Node>,
    /// The nodes that have an event held.
    waiting: BTreeSet<usize>,
    /// The node of each held event, by its arrival.
    by_arrival: BTreeMap<usize, usize>,
    has_presumed_gap: bool,
}

#[derive(Default)]
struct Node {
    /// Each event with an own entry up to this was released, or is presumed not to exist.
    floor: u64,
    /// The own entry and line of the last event that was released.
    last: Option<(u64, usize)>,
    held: BTreeMap<u64, Arrival>,
}

/// An event's clock, and when it came.
pub(crate) struct Arrival {
    /// How many events came before it.
    pub(crate) number: usize,
    pub(crate) line: usize,
    pub(super) reading: Reading,
    pub(super) entries: Vec<(usize, u64)>,
}

impl Holdback {
    pub(crate) fn new(stream: Place, nodes: usize, delay: usize) -> Self {
        Self {
            stream,
            most_nodes: nodes,
            heard: 0,
            delay,
            arrivals: 0,
            nodes: Vec::new(),
            waiting: BTreeSet::new(),
            by_arrival: BTreeMap::new(),
            has_presumed_gap: false,
        }
    }

    /// How many events have come.
    pub(crate) fn arrivals(&self) -> usize {
        self.arrivals
    }

    /// How many of the first events to come have all been released.
    pub(crate) fn cleared(&self) -> usize {
        (self.by_arrival.keys().next()).map_or(self.arrivals, |oldest| *oldest)
    }

    /// Whether an event was released without some event that its clock counts.
    pub(crate) fn has_presumed_gap(&self) -> bool {
        self.has_presumed_gap
    }

    /// Holds an event, and returns the number of its arrival.
    pub(crate) fn hold(
        &mut self,
        line: usize,
        reading: Reading,
        entries: Vec<(usize, u64)>,
    ) -> Result<usize, LogError> {
        let highest = (entries.iter()).fold(reading.node, |most, (node, _)| most.max(*node));
        if self.nodes.len() <= highest {
            self.nodes.resize_with(highest + 1, Node::default);
        }
        let node = &self.nodes[reading.node];
        self.heard += usize::from(node.last.is_none() && node.held.is_empty());
        if let Some(cause) = self.fault(reading) {
            return Err(LogError::new(self.stream.at(line), cause));
        }
        let number = self.arrivals;
        self.arrivals += 1;
        let arrival = Arrival {
            number,
            line,
            reading,
            entries,
        };
        self.nodes[reading.node].held.insert(reading.own, arrival);
        self.waiting.insert(reading.node);
        self.by_arrival.insert(number, reading.node);
        Ok(number)
    }

    fn fault(&self, Reading { node, own, .. }: Reading) -> Option<LogCause> {
        let node = &self.nodes[node];
        let released = node.last.filter(|(last, _)| *last == own);
        let held = node.held.get(&own).map(|twin| twin.line);
        if let Some(line) = held.or(released.map(|(_, line)| line)) {
            let other = self.stream.at(line).to_string();
            Some(LogCause::DuplicateClock { other })
        } else if own <= node.floor {
            Some(LogCause::Late { delay: self.delay })
        } else {
            let limit = self.most_nodes;
            (self.heard > limit).then_some(LogCause::TooManyNodes { limit })
        }
    }

    /// The next event that needn't wait any longer. Once the stream `is_over`, none need wait.
    pub(crate) fn release(&mut self, is_over: bool) -> Result<Option<Arrival>, LogError> {
        let heads = self.waiting.iter().map(|node| self.head(*node));
        let ready = heads.filter(|head| self.is_ready(head));
        let node = match (
            ready.min_by_key(|head| head.number),
            self.by_arrival.first_key_value(),
        ) {
            (Some(head), _) => head.reading.node,
            (None, Some((oldest, &node))) if is_over || self.arrivals - oldest > self.delay => {
                self.has_presumed_gap = true;
                self.first_cause(node)?
            }
            (None, _) => return Ok(None),
        };
        Ok(self.take_head(node))
    }

    fn head(&self, node: usize) -> &Arrival {
        let head = self.nodes[node].held.values().next();
        head.expect("only a node with a held event is waited for")
    }

    fn is_ready(&self, head: &Arrival) -> bool {
        let previous = (head.reading.node, head.reading.own - 1);
        let mut counted = head.entries.iter().chain([&previous]);
        counted.all(|&(node, count)| count <= self.nodes[node].floor)
    }

    /// The node of a held event that follows no other, and that the head of `node` is or follows.
    fn first_cause(&self, mut node: usize) -> Result<usize, LogError> {
        let mut visited = BTreeSet::new();
        loop {
            let head = self.head(node);
            let cause = head.entries.iter().find_map(|&(other, count)| {
                let (_, latest) = self.nodes[other].held.range(..=count).next_back()?;
                Some(latest)
            });
            let Some(cause) = cause else { return Ok(node) };
            if !visited.insert(node) {
                let other = self.stream.at(cause.line).to_string();
                let cause = LogCause::CyclicClocks { other };
                return Err(LogError::new(self.stream.at(head.line), cause));
            }
            node = cause.reading.node;
        }
    }

    fn take_head(&mut self, number: usize) -> Option<Arrival> {
        let node = &mut self.nodes[number];
        let (own, head) = node.held.pop_first()?;
        node.floor = own;
        node.last = Some((own, head.line));
        if node.held.is_empty() {
            self.waiting.remove(&number);
        }
        for &(other, count) in &head.entries {
            let floor = &mut self.nodes[other].floor;
            *floor = count.max(*floor);
        }
        self.by_arrival.remove(&head.number);
        Some(head)
    }
}
