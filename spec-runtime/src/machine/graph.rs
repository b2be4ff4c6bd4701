//! Every state and transition of a small model, for a tour or a drawing.

use std::collections::{HashMap, VecDeque};
use std::ops::{ControlFlow, Range};

use super::{Bounds, Enabled, Machine, Select, State, Step, Trace, Violation};
use crate::control::{Budget, Limit, Stop};

/// Roughly the bytes that a state's entry and an edge take, beside the state's encoding.
const STATE_BYTES: usize = 80;
const EDGE_BYTES: usize = size_of::<Edge>() + 32;

/// A state graph. States are numbered breadth first, from the initial states.
pub(crate) struct Graph {
    pub(crate) initial: Vec<State>,
    /// Maps a state's encoding to its number.
    numbers: HashMap<Vec<u8>, usize>,
    /// For each state, the index in `edges` just past its last edge.
    ends: Vec<usize>,
    pub(crate) edges: Vec<Edge>,
}

pub(crate) struct Edge {
    pub(crate) step: Step,
    pub(crate) target: usize,
}

/// A callback that gets each state with its enabled steps, or with its deadlock or panic.
pub(crate) type Visit<'a> =
    dyn FnMut(&State, Result<&Enabled, &Violation>) -> Result<ControlFlow<()>, Stop> + 'a;

impl Graph {
    /// Explores within the constraints. If `visit` breaks, the graph ends with that state, which
    /// then has no edges.
    pub(crate) fn explore(
        machine: &Machine,
        budget: &Budget,
        max_edges: u64,
        visit: &mut Visit<'_>,
    ) -> Result<Self, Stop> {
        let initial = machine.initial_states(Bounds::Constraints)?;
        let mut queue = VecDeque::from(initial.clone());
        let mut graph = Self {
            numbers: initial
                .iter()
                .map(|state| state.value().encoded())
                .zip(0..)
                .collect(),
            initial,
            ends: Vec::new(),
            edges: Vec::new(),
        };
        let growth = budget.limits.state_growth;
        let largest = graph.numbers.keys().map(Vec::len).max().unwrap_or(0);
        let mut state_bytes = 0;
        let mut allowance = 0;
        while let Some(state) = queue.pop_front() {
            budget.check()?;
            let onward = machine.onward(&state, Bounds::Constraints)?;
            if visit(&state, onward.as_ref())?.is_break() {
                graph.ends.push(graph.edges.len());
                break;
            }
            for (step, targets) in onward.unwrap_or_default().steps {
                for target in targets {
                    let encoding = target.value().encoded();
                    let size = encoding.len();
                    if size > largest.saturating_add(growth) {
                        return Err(Limit::StateGrowth(growth).into());
                    }
                    let fresh = graph.numbers.len();
                    let number = *graph.numbers.entry(encoding).or_insert(fresh);
                    if number == fresh {
                        state_bytes += size + STATE_BYTES;
                        queue.push_back(target);
                    }
                    graph.edges.push(Edge {
                        step: step.clone(),
                        target: number,
                    });
                }
            }
            if graph.edges.len() as u64 > max_edges {
                return Err(Limit::Transitions(max_edges).into());
            }
            let held = (state_bytes + graph.edges.len() * EDGE_BYTES) as u64;
            if held > allowance {
                allowance = budget.check_memory(held, held)?;
            }
            graph.ends.push(graph.edges.len());
        }
        Ok(graph)
    }

    pub(crate) fn states(&self) -> usize {
        self.ends.len()
    }

    /// The state's number. A state that is outside the constraints has none.
    pub(crate) fn number(&self, state: &State) -> Option<usize> {
        self.numbers.get(&state.value().encoded()).copied()
    }

    /// The indices in `edges` of the edges that leave a state.
    pub(crate) fn leaving(&self, state: usize) -> Range<usize> {
        state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]
    }

    /// A shortest behaviour that ends in the state of this number.
    pub(crate) fn shortest_trace(
        &self,
        machine: &Machine,
        mut state: usize,
    ) -> Result<Trace, Stop> {
        // The first edge into each state is on a shortest way to it.
        let mut entries = vec![None; self.numbers.len()];
        for from in 0..self.states() {
            for edge in &self.edges[self.leaving(from)] {
                entries[edge.target].get_or_insert((from, edge));
            }
        }
        let mut way = Vec::new();
        while let Some((from, edge)) = entries[state].filter(|_| state >= self.initial.len()) {
            way.push(edge);
            state = from;
        }
        let mut trace = Trace::new(self.initial[state].clone());
        for edge in way.into_iter().rev() {
            machine.extend(&mut trace, Select::Given(&edge.step), &mut |_, found| {
                self.number(&found.target) == Some(edge.target)
            })?;
        }
        Ok(trace)
    }
}
