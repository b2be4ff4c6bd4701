//! The state graph, or a part of it, with states and edges numbered.
//!
//! The machine's graph keeps each state and step, and is built on one thread. This graph keeps a
//! few bytes for each, from what the search's threads recorded, so it can be far larger.

use std::ops::Range;

use super::bits::{self, Rows};
use super::recorder::Recorder;
use crate::control::{CheckError, Limit, Stop};
use crate::machine::fairness::{Condition, Label};
use crate::search::monitor::Monitor;
use crate::search::place_among;

/// The target of an edge that a constraint excludes, or that leaves the part. Such a step still
/// counts as enabled, so a cycle that is fair here is fair in the whole.
pub(super) const CUT_OFF: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) target: u32,
    /// An index into [`Graph::labels`].
    pub(super) label: u32,
}

pub(super) struct Graph {
    pub(super) identities: Vec<u64>,
    pub(super) initial: Vec<u32>,
    /// The atoms that hold for each node and then, if some look at the next step, for each edge.
    pub(super) atoms: Rows,
    pub(super) step_atoms: Vec<usize>,
    /// For each node, the fairness conditions that have a step there which changes the state.
    pub(super) enabled: Rows,
    /// Where each node's edges begin, and where the last one's end.
    starts: Vec<usize>,
    pub(super) edges: Vec<Edge>,
    pub(super) marks: Rows,
    pub(super) labels: Vec<Label>,
    /// For each label, the fairness conditions that it takes.
    pub(super) taken: Rows,
    /// A single row, which has the strong fairness conditions.
    pub(super) strong: Rows,
    /// The bytes that the graph has reserved from the monitor.
    pub(super) bytes: usize,
}

impl Graph {
    /// With `part`, the graph has only that many of each recorder's first states.
    pub(super) fn new(
        recorders: &[&Recorder],
        part: Option<usize>,
        conditions: &[Condition],
        monitor: &Monitor<'_>,
    ) -> Result<Self, Stop> {
        let count = |recorder: &Recorder| recorder.len().min(part.unwrap_or(usize::MAX));
        let node_count: usize = recorders.iter().map(|each| count(each)).sum();
        let edge_count: usize = (recorders.iter().map(|each| each.edges_before(count(each)))).sum();
        if node_count >= CUT_OFF as usize {
            return Err(Stop::Limit(Limit::States(CUT_OFF.into())));
        }
        let per_node = 5 * size_of::<u64>() + conditions.len().div_ceil(8);
        let labels = Vec::from_iter(recorders.iter().flat_map(|each| &each.labels).cloned());
        let per_edge = size_of::<Edge>() + recorders[0].edge_atoms.width() * size_of::<u64>();
        let per_label = conditions.len().div_ceil(8);
        let bytes = node_count * per_node + edge_count * per_edge + labels.len() * per_label;
        if !monitor.allocate(bytes) {
            return Err(monitor.stopped().expect("a refusal stops the search"));
        }
        let nodes = recorders.iter().flat_map(|each| &each.nodes[..count(each)]);
        let identities = Vec::from_iter(nodes.map(|node| node.0));
        let index = Index::new(&identities);
        // A whole search expanded every target, unless a step isn't deterministic.
        let find = |identity| {
            (index.find(identity).or(part.map(|_| CUT_OFF)))
                .ok_or(Stop::Error(CheckError::Nondeterministic))
        };
        let initial = recorders.iter().flat_map(|each| &each.initial);
        let initial = initial.map(|identity| find(*identity));
        let mut graph = Self {
            initial: (initial.filter(|node| *node != Ok(CUT_OFF))).collect::<Result<_, _>>()?,
            bytes,
            identities: Vec::new(),
            atoms: Rows::new(recorders[0].atoms.width() * 64),
            enabled: Rows::new(conditions.len()),
            starts: vec![0],
            edges: Vec::with_capacity(edge_count),
            marks: Rows::new(recorders[0].marks.width() * 64),
            step_atoms: recorders[0].step_atoms.clone(),
            labels,
            taken: Rows::new(conditions.len()),
            strong: Rows::new(conditions.len()),
        };
        let strong = graph.strong.push();
        for (bit, condition) in conditions.iter().enumerate() {
            bits::set(strong, bit, condition.strong);
        }
        for label in &graph.labels {
            if let Some(stop) = monitor.stopped() {
                return Err(stop);
            }
            let taken = graph.taken.push();
            for (bit, condition) in conditions.iter().enumerate() {
                bits::set(taken, bit, condition.covers(label));
            }
        }
        let mut first_label = 0;
        for recorder in recorders {
            for (node, &(_, start)) in recorder.nodes[..count(recorder)].iter().enumerate() {
                let first = graph.edges.len();
                for edge in start..recorder.edges_before(node + 1) {
                    let (identity, label) = recorder.edges[edge];
                    index.prefetch(recorder.edges.get(edge + AHEAD).map_or(0, |later| later.0));
                    let target = if identity == 0 {
                        CUT_OFF
                    } else {
                        find(identity)?
                    };
                    let label = first_label + label;
                    graph.edges.push(Edge { target, label });
                }
                let enabled = graph.enabled.push();
                graph.edges[first..]
                    .iter()
                    .for_each(|edge| bits::union(enabled, graph.taken.row(edge.label as usize)));
                graph.starts.push(graph.edges.len());
            }
            let edges = recorder.edges_before(count(recorder));
            graph.atoms.append(&recorder.atoms, count(recorder));
            graph.marks.append(&recorder.marks, edges);
            first_label += recorder.labels.len() as u32;
        }
        for recorder in recorders.iter().filter(|it| !it.step_atoms.is_empty()) {
            let edges = recorder.edges_before(count(recorder));
            graph.atoms.append(&recorder.edge_atoms, edges);
        }
        graph.identities = identities;
        Ok(graph)
    }

    /// How many rows of `atoms` these atoms need read.
    pub(super) fn rows_for(&self, atoms: &[usize]) -> usize {
        let has_step_atom = atoms.iter().any(|atom| self.step_atoms.contains(atom));
        self.len() + if has_step_atom { self.edges.len() } else { 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn edges_of(&self, node: usize) -> Range<usize> {
        self.starts[node]..self.starts[node + 1]
    }
}

/// A slot of the index is fetched this many lookups before it is needed.
const AHEAD: usize = 32;

/// Maps an identity to its node. Identities are spread evenly already, so they are their own hash.
struct Index {
    slots: Vec<(u64, u32)>,
}

impl Index {
    fn new(identities: &[u64]) -> Self {
        let mut index = Self {
            slots: vec![(0, 0); identities.len() * 3 / 2 + 1],
        };
        for (identity, node) in identities.iter().zip(0_u32..) {
            index.prefetch(
                identities
                    .get(node as usize + AHEAD)
                    .map_or(0, |later| *later),
            );
            let slot = index.slot(*identity);
            index.slots[slot] = (*identity, node);
        }
        index
    }

    #[inline]
    fn prefetch(&self, identity: u64) {
        prefetch_index::prefetch_index(&self.slots, place_among(self.slots.len(), identity));
    }

    /// The slot that has this identity, or else the free one where it belongs.
    #[inline]
    fn slot(&self, identity: u64) -> usize {
        let mut slot = place_among(self.slots.len(), identity);
        while self.slots[slot].0 != 0 && self.slots[slot].0 != identity {
            slot = if slot + 1 == self.slots.len() {
                0
            } else {
                slot + 1
            };
        }
        slot
    }

    #[inline]
    fn find(&self, identity: u64) -> Option<u32> {
        let (found, node) = self.slots[self.slot(identity)];
        (found == identity).then_some(node)
    }
}
