//! Every transition of a small model.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use crate::Model;
use crate::drive::course::{Bounds, Course};
use crate::drive::report::Halt;
use crate::value::Repr;
use crate::value::codec::encoded;

pub(in crate::drive) struct Graph<M: Model> {
    /// By a state's encoding, its number. The initial states come first.
    numbers: BTreeMap<Vec<u8>, usize>,
    pub(in crate::drive) initial: usize,
    /// For each state, where its edges end.
    ends: Vec<usize>,
    pub(in crate::drive) edges: Vec<Edge<M>>,
}

pub(in crate::drive) struct Edge<M: Model> {
    pub(in crate::drive) step: M::Step,
    pub(in crate::drive) target: usize,
}

impl<M: Model> Graph<M> {
    pub(in crate::drive) fn explore(course: &Course<M>, max_edges: u64) -> Result<Self, Halt> {
        let mut graph = Self {
            numbers: BTreeMap::new(),
            initial: course.initial.len(),
            ends: Vec::new(),
            edges: Vec::new(),
        };
        let mut queue = VecDeque::from_iter(course.initial.iter().cloned());
        graph.numbers.extend(queue.iter().map(encoded).zip(0..));
        while let Some(state) = queue.pop_front() {
            // A state in which a step panics has no edges.
            for (step, targets) in course
                .offers(&state, Bounds::Constraints)?
                .unwrap_or_default()
            {
                for target in targets {
                    let fresh = graph.numbers.len();
                    let number = *graph.numbers.entry(encoded(&target)).or_insert(fresh);
                    queue.extend((number == fresh).then_some(target));
                    graph.edges.push(Edge {
                        step: step.clone(),
                        target: number,
                    });
                }
            }
            if graph.edges.len() as u64 > max_edges {
                return Err(Halt::Transitions(max_edges));
            }
            graph.ends.push(graph.edges.len());
        }
        Ok(graph)
    }

    pub(in crate::drive) fn states(&self) -> usize {
        self.ends.len()
    }

    /// A state that is outside the constraints has no number.
    pub(in crate::drive) fn number(&self, state: &M::State) -> Option<usize> {
        self.numbers.get(&encoded(state)).copied()
    }

    /// Each state, by its number.
    pub(in crate::drive) fn decoded(&self) -> Vec<M::State> {
        let mut states = Vec::from_iter(&self.numbers);
        states.sort_by_key(|(_, number)| **number);
        states
            .into_iter()
            .map(|(bytes, _)| M::State::decode(&mut bytes.as_slice()))
            .collect()
    }

    /// The initial state and the steps of a shortest behaviour to this state.
    pub(super) fn shortest_way_to(&self, mut state: usize) -> (usize, Vec<M::Step>) {
        // States are numbered breadth first, so the first edge into each is on a shortest way.
        let mut entries = vec![None; self.states()];
        for from in 0..self.states() {
            for edge in &self.edges[self.leaving(from)] {
                entries[edge.target].get_or_insert((from, &edge.step));
            }
        }
        let mut steps = Vec::new();
        while let Some((from, step)) = entries[state].filter(|_| state >= self.initial) {
            steps.push(step.clone());
            state = from;
        }
        steps.reverse();
        (state, steps)
    }

    /// The positions of a state's edges.
    pub(in crate::drive) fn leaving(&self, state: usize) -> Range<usize> {
        state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]
    }
}
