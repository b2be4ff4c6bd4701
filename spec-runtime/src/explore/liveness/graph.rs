//! The state graph, or a part of it, with states and edges numbered.
//!
//! The machine's graph keeps each state and step, and is built on one thread. This graph keeps a
//! few bytes for each, from what the search's threads recorded, so it can be far larger.

use std::ops::Range;

use super::bits::{self, Rows};
use super::recorder::Recorder;
use crate::control::{CheckError, Limit, Stop};
use crate::machine::fairness::Condition;
use crate::model::step::stepper::Origin;
use crate::search::monitor::Monitor;

/// The target of an edge that a constraint excludes, or that leaves the part. Such a step still
/// counts as enabled, so a cycle that is fair here is fair in the whole.
pub(super) const CUT_OFF: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) target: u32,
    /// An index into [`Graph::origins`].
    pub(super) label: u32,
}

pub(super) struct Graph {
    pub(super) identities: Vec<u64>,
    pub(super) initial: Vec<u32>,
    pub(super) atoms: Rows,
    /// For each node, the fairness conditions that have a step there which changes the state.
    pub(super) enabled: Rows,
    /// Where each node's edges begin, and where the last one's end.
    starts: Vec<usize>,
    pub(super) edges: Vec<Edge>,
    pub(super) marks: Rows,
    pub(super) origins: Vec<Origin>,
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
        let bytes = node_count * per_node + edge_count * size_of::<Edge>();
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
            origins: Vec::new(),
            taken: Rows::new(conditions.len()),
            strong: Rows::new(conditions.len()),
        };
        let strong = graph.strong.push();
        for (bit, condition) in conditions.iter().enumerate() {
            bits::set(strong, bit, condition.strong);
        }
        let mut labels = Vec::new();
        for recorder in recorders {
            for (node, &(_, start)) in recorder.nodes[..count(recorder)].iter().enumerate() {
                let first = graph.edges.len();
                for &(identity, origin) in &recorder.edges[start..recorder.edges_before(node + 1)] {
                    let target = if identity == 0 {
                        CUT_OFF
                    } else {
                        find(identity)?
                    };
                    let label = graph.label(&mut labels, origin, conditions);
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
        }
        graph.identities = identities;
        Ok(graph)
    }

    /// Finds or adds the label for `origin`. `known` has the labels so far, by kind and instance.
    #[inline]
    fn label(
        &mut self,
        known: &mut Vec<Vec<Option<u32>>>,
        origin: Origin,
        conditions: &[Condition],
    ) -> u32 {
        let (kind, instance) = (origin.kind as usize, origin.instance as usize);
        if let Some(&Some(label)) = known
            .get(kind)
            .and_then(|instances| instances.get(instance))
        {
            return label;
        }
        known.resize(known.len().max(kind + 1), Vec::new());
        let instances = &mut known[kind];
        instances.resize(instances.len().max(instance + 1), None);
        let taken = self.taken.push();
        for (bit, condition) in conditions.iter().enumerate() {
            bits::set(taken, bit, condition.covers(origin));
        }
        self.origins.push(origin);
        *instances[instance].insert(self.origins.len() as u32 - 1)
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn edges_of(&self, node: usize) -> Range<usize> {
        self.starts[node]..self.starts[node + 1]
    }
}

/// Maps an identity to its node. Identities are spread evenly already, so they are their own hash.
struct Index {
    slots: Vec<(u64, u32)>,
}

impl Index {
    fn new(identities: &[u64]) -> Self {
        let mut index = Self {
            slots: vec![(0, 0); identities.len() * 3 / 2 + 1],
        };
        for (identity, node) in identities.iter().zip(0..) {
            let slot = index.slot(*identity);
            index.slots[slot] = (*identity, node);
        }
        index
    }

    /// The slot that has this identity, or else the free one where it belongs.
    #[inline]
    fn slot(&self, identity: u64) -> usize {
        let mut slot = ((u128::from(identity) * self.slots.len() as u128) >> 64) as usize;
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
