//! Picks the edges of a tour, one at a time. The planner is told where each edge really led, and
//! routes by that, so it needs no new plan when an implementation takes another outcome.
//!
//! It takes an untried edge from the current state, or else from a state nearby, or else restarts.

use std::collections::{HashMap, VecDeque};

use crate::machine::graph::Graph;
use crate::tables::SmallSet;

/// How many states to look through for an untried edge before starting again.
const NEARBY: usize = 2_000;

/// How often to try to reach a state before giving up. An implementation may choose at random.
const MAX_MISSES: u8 = 20;

pub(super) struct Planner<'a> {
    graph: &'a Graph,
    /// The kinds of step that can't be asked for.
    outputs: &'a SmallSet,
    nodes: Vec<Node>,
    /// For each edge that was tried, where it last led.
    led_to: Vec<Option<usize>>,
    /// The states that have been reached, and may have untried edges.
    agenda: VecDeque<usize>,
    /// The edges still to take, in reverse order, each with the state that it leaves.
    route: Vec<(usize, usize)>,
    /// The state in which the route ends.
    goal: usize,
}

#[derive(Clone, Default)]
struct Node {
    /// How many of the state's edges have been tried or passed over. They are tried in order.
    tried: usize,
    /// The length of the shortest known route to the state.
    depth: Option<usize>,
    /// The last edge of the shortest known route, after the state that the edge leaves.
    entry: Option<(usize, usize)>,
    misses: u8,
    /// Whether no untried edge can be reached from the state.
    is_spent: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn new(graph: &'a Graph, outputs: &'a SmallSet) -> Self {
        let mut nodes = vec![Node::default(); graph.states()];
        nodes[..graph.initial.len()]
            .iter_mut()
            .for_each(|node| node.depth = Some(0));
        Self {
            graph,
            outputs,
            nodes,
            led_to: vec![None; graph.edges.len()],
            agenda: (0..graph.initial.len()).collect(),
            route: Vec::new(),
            goal: 0,
        }
    }

    /// The initial state of the next behaviour, if one is needed.
    pub(super) fn restart(&mut self) -> Option<usize> {
        while !self.is_worth_a_visit(*self.agenda.front()?) {
            self.agenda.pop_front();
        }
        self.goal = *self.agenda.front()?;
        self.nodes[self.goal].misses += 1;
        let entry = |state: usize| self.nodes[state].entry;
        self.route = std::iter::successors(entry(self.goal), |(from, _)| entry(*from)).collect();
        Some(self.route.last().map_or(self.goal, |(from, _)| *from))
    }

    /// The edge to take from this state, unless the behaviour should end.
    pub(super) fn next(&mut self, here: usize) -> Option<usize> {
        let untried = self.untried(here).next();
        if let Some(edge) = untried {
            self.route.clear();
            self.nodes[here].tried = edge + 1 - self.graph.leaving(here).start;
            // Leaving the route for an untried edge doesn't count as a miss.
            self.nodes[self.goal].misses = 0;
            return Some(edge);
        }
        match self.route.last() {
            None => self.route = self.route_nearby(here)?,
            Some((from, _)) if *from == here => {}
            // The run has left the route. Planning again from here might loop for ever.
            Some(_) => return None,
        }
        Some(self.route.pop()?.1)
    }

    /// Notes that an edge from `from` led to `state`, which is `None` outside the graph.
    pub(super) fn arrive(&mut self, from: usize, edge: usize, state: Option<usize>) {
        self.led_to[edge] = state;
        let (Some(state), Some(depth)) = (state, self.nodes[from].depth) else {
            return;
        };
        let node = &mut self.nodes[state];
        if node.depth.is_none() {
            self.agenda.push_back(state);
        }
        if node.depth.is_none_or(|known| depth + 1 < known) {
            (node.depth, node.entry) = (Some(depth + 1), Some((from, edge)));
        }
    }

    /// The edges that were never tried, although their states were reached.
    pub(super) fn abandoned(&self) -> impl Iterator<Item = usize> {
        let arrived = (0..self.nodes.len()).filter(|state| self.has_been_in(*state));
        arrived.flat_map(|state| self.untried(state))
    }

    /// Whether a behaviour began in this state, or some request ended there.
    pub(super) fn has_been_in(&self, state: usize) -> bool {
        self.nodes[state].depth.is_some()
    }

    fn untried(&self, state: usize) -> impl Iterator<Item = usize> {
        let edges = self.graph.leaving(state).skip(self.nodes[state].tried);
        edges.filter(|edge| !self.outputs.contains(self.graph.edges[*edge].step.kind()))
    }

    fn is_worth_a_visit(&self, state: usize) -> bool {
        self.untried(state).next().is_some() && self.nodes[state].misses < MAX_MISSES
    }

    fn route_nearby(&mut self, here: usize) -> Option<Vec<(usize, usize)>> {
        let (mut entries, mut queue) = (HashMap::from([(here, None)]), VecDeque::from([here]));
        while let Some(state) = queue.pop_front() {
            if self.is_worth_a_visit(state) {
                self.goal = state;
                self.nodes[state].misses += 1;
                return Some(
                    std::iter::successors(entries[&state], |(from, _)| entries[from]).collect(),
                );
            }
            for edge in self.graph.leaving(state) {
                let onward = self.led_to[edge]
                    .filter(|next| !self.nodes[*next].is_spent && !entries.contains_key(next));
                if let Some(next) = onward {
                    entries.insert(next, Some((state, edge)));
                    queue.push_back(next);
                }
            }
            if entries.len() > NEARBY {
                return None;
            }
        }
        entries
            .into_keys()
            .for_each(|state| self.nodes[state].is_spent = true);
        None
    }
}
