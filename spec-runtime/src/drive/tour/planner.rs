//! Picks the edges of a tour, one at a time. It is told where each one really led, and routes only
//! along those, so it needs no new plan when an implementation takes another outcome.
//!
//! It takes an untried edge if there is one here, else goes to one nearby, else starts again.

use std::collections::{HashMap, VecDeque};

use crate::machine::graph::Graph;

/// How many states to look through for an untried edge before starting again.
const NEARBY: usize = 2_000;

/// How often to set out for a state in vain, since an implementation may choose at random.
const MAX_MISSES: u8 = 20;

pub(super) struct Planner<'a> {
    graph: &'a Graph,
    nodes: Vec<Node>,
    /// For each edge that was tried, where it last led.
    led_to: Vec<Option<usize>>,
    /// The states that were arrived in, and may have untried edges.
    agenda: VecDeque<usize>,
    /// The edges still to take, the next one last, each with the state that it leaves.
    route: Vec<(usize, usize)>,
    /// Where the route ends.
    goal: usize,
}

#[derive(Clone, Default)]
struct Node {
    /// How many of its edges, which are tried in order, have been.
    tried: usize,
    /// How many steps its shortest known route has.
    depth: Option<usize>,
    /// The last state and edge of that route.
    entry: Option<(usize, usize)>,
    misses: u8,
    /// No untried edge can be reached from it.
    is_spent: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let mut nodes = vec![Node::default(); graph.states()];
        nodes[..graph.initial.len()]
            .iter_mut()
            .for_each(|node| node.depth = Some(0));
        Self {
            graph,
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
        if let Some(edge) = self.untried(here) {
            self.route.clear();
            self.nodes[here].tried += 1;
            // Turning aside for an untried edge is no miss.
            self.nodes[self.goal].misses = 0;
            return Some(edge);
        }
        match self.route.last() {
            None => self.route = self.route_nearby(here)?,
            Some((from, _)) if *from == here => {}
            // Looking again from here might go round for ever.
            Some(_) => return None,
        }
        Some(self.route.pop()?.1)
    }

    /// Notes that an edge which leaves `from` led to this state, if to any of the graph's.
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

    /// The edges that were never tried, although their states were arrived in.
    pub(super) fn abandoned(&self) -> impl Iterator<Item = usize> {
        let arrived = (0..self.nodes.len()).filter(|state| self.nodes[*state].depth.is_some());
        arrived.flat_map(|state| self.graph.leaving(state).skip(self.nodes[state].tried))
    }

    fn untried(&self, state: usize) -> Option<usize> {
        self.graph.leaving(state).nth(self.nodes[state].tried)
    }

    fn is_worth_a_visit(&self, state: usize) -> bool {
        self.untried(state).is_some() && self.nodes[state].misses < MAX_MISSES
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
