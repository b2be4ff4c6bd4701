//! The dependencies as a model sees them: it is violated exactly if this graph has a cycle.
//!
//! For snapshot isolation each transaction is two nodes, its start and its commit. A read's misses
//! lead from a start to a commit, and all else from a commit to a start, so no path has two misses
//! in a row (Cerone and Gotsman, 2016). In the other models, it is one node.

use std::collections::VecDeque;

use super::dependencies::{Dependencies, Edge, Kind};
use super::model::Precedence;
use super::proof::Class;
use crate::components::{Successors, Tarjan};
use crate::tables::{Groups, NONE, vec_bytes};

/// The graph in which any cycle is of this class or a graver one, through no other orders.
#[derive(Clone, Copy)]
pub(super) struct Layer(pub(super) Class, pub(super) Precedence);

impl Layer {
    fn has(self, kind: Kind) -> bool {
        match kind {
            Kind::Precedes => true,
            Kind::Seen => self.0 >= Class::G1c,
            Kind::Missed => self.0 >= Class::Single,
            Kind::Process => self.1 >= Precedence::Process,
            Kind::RealTime => self.1 >= Precedence::RealTime,
        }
    }
}

/// Where an arc leads, and the number of its edge. That is `NONE` from a start to its commit.
type Arc = (u32, u32);

pub(super) struct Graph<'a> {
    pub(super) dependencies: &'a Dependencies<'a>,
    pub(super) has_misses: bool,
    /// Whether real time orders only the commits of writers, so that a read may be of the past.
    has_stale_reads: bool,
    /// The number of transactions if each has a node for its start, or else 0.
    starts: u32,
    fixed: Groups<Arc>,
    /// The edges that were added, each with the one added before it from the same node.
    added: Vec<(Edge, u32)>,
    /// For each node, the last edge that was added from it.
    last_added: Vec<u32>,
    /// For each node that the last search reached, its distance, and the node and edge before it.
    reached: Vec<(u32, Arc)>,
    visited: Vec<u32>,
    /// About how many arcs searches have looked at.
    pub(super) work: u64,
}

impl<'a> Graph<'a> {
    /// The graph of those of `edges` that the layer has.
    pub(super) fn new(
        dependencies: &'a Dependencies<'a>,
        layer: Layer,
        edges: impl Iterator<Item = u32> + Clone,
    ) -> Self {
        Self::build(dependencies, layer, edges, false)
    }

    /// The layer's graph, with more edges that put writers' commits in the order of real time. That
    /// is how a database with lagging replicas behaves, and leaves a search much less to choose.
    pub(super) fn with_timely_writers(dependencies: &'a Dependencies<'a>, layer: Layer) -> Self {
        let all = dependencies.versions.all;
        let is_reader =
            |node: u32| (node as usize) < all.txns.len() && all.final_writes(node).next().is_none();
        let is_kept = |number: &u32| match dependencies.edges[*number as usize] {
            Edge {
                kind: Kind::RealTime,
                to,
                ..
            } => !is_reader(to),
            edge => layer.has(edge.kind),
        };
        let edges = (0..dependencies.edges.len() as u32).filter(is_kept);
        Self::build(
            dependencies,
            Layer(layer.0, Precedence::RealTime),
            edges,
            true,
        )
    }

    fn build(
        dependencies: &'a Dependencies<'a>,
        layer: Layer,
        edges: impl Iterator<Item = u32> + Clone,
        has_stale_reads: bool,
    ) -> Self {
        let txns = dependencies.versions.all.txns.len() as u32;
        let starts = if layer.0 == Class::Nonadjacent {
            txns
        } else {
            0
        };
        let nodes = dependencies.times.len() + starts as usize;
        let mut graph = Self {
            dependencies,
            has_misses: layer.has(Kind::Missed),
            has_stale_reads,
            starts,
            fixed: Groups::new(0, std::iter::empty()),
            added: Vec::new(),
            last_added: vec![NONE; nodes],
            reached: vec![(NONE, (NONE, NONE)); nodes],
            visited: Vec::new(),
            work: 0,
        };
        let edges = edges.filter(|number| layer.has(graph.edge(*number).kind));
        let arcs = edges.map(|number| {
            let (from, to) = graph.ends(graph.edge(number));
            (from, (to, number))
        });
        let within = (0..starts).map(|txn| (graph.start(txn), (txn, NONE)));
        graph.fixed = Groups::new(nodes, within.chain(arcs));
        graph
    }

    pub(super) fn whole(dependencies: &'a Dependencies<'a>, layer: Layer) -> Self {
        Self::new(dependencies, layer, 0..dependencies.edges.len() as u32)
    }

    pub(super) fn nodes(&self) -> usize {
        self.reached.len()
    }

    /// The node of a transaction's start. That of its commit, or of a hub, has its own number.
    #[inline]
    pub(super) fn start(&self, txn: u32) -> u32 {
        match txn < self.starts {
            true => self.dependencies.times.len() as u32 + txn,
            false => txn,
        }
    }

    /// About when a node happened.
    pub(super) fn time(&self, node: u32) -> usize {
        let Dependencies {
            versions, times, ..
        } = self.dependencies;
        match (node as usize).checked_sub(times.len()) {
            Some(txn) if versions.committed.read_by[txn].is_some() => times[txn],
            Some(txn) => versions.all.txns[txn].call,
            None => times[node as usize],
        }
    }

    #[inline]
    pub(super) fn ends(&self, edge: &Edge) -> (u32, u32) {
        match edge.kind {
            Kind::Missed => (self.start(edge.from), edge.to),
            Kind::RealTime if self.has_stale_reads => (edge.from, edge.to),
            _ => (edge.from, self.start(edge.to)),
        }
    }

    #[inline]
    fn edge(&self, number: u32) -> &Edge {
        let fixed = &self.dependencies.edges;
        (fixed.get(number as usize)).unwrap_or_else(|| &self.added[number as usize - fixed.len()].0)
    }

    #[inline]
    fn arcs(&self, node: u32) -> impl Iterator<Item = Arc> {
        let mut next = self.last_added[node as usize];
        let added = std::iter::from_fn(move || {
            let (edge, earlier) = self.added.get(next as usize)?;
            let number = self.dependencies.edges.len() as u32 + next;
            next = *earlier;
            Some((self.ends(edge).1, number))
        });
        self.fixed.get(node).iter().copied().chain(added)
    }

    pub(super) fn successors(&self, node: u32) -> impl Iterator<Item = u32> {
        self.arcs(node).map(|(to, _)| to)
    }

    /// The edges that leave a node, each with the node that it leads to.
    pub(super) fn edges_from(&self, node: u32) -> impl Iterator<Item = (u32, Edge)> {
        let arcs = self.arcs(node).filter(|(_, number)| *number != NONE);
        arcs.map(|(to, number)| (to, *self.edge(number)))
    }

    pub(super) fn add(&mut self, edge: Edge) {
        let from = self.ends(&edge).0 as usize;
        let earlier = std::mem::replace(&mut self.last_added[from], self.added.len() as u32);
        self.added.push((edge, earlier));
    }

    /// Removes the edges of this choice and of all later ones.
    pub(super) fn remove_from(&mut self, choice: u32) {
        while let Some((edge, earlier)) = self.added.pop_if(|(edge, _)| edge.choice >= choice) {
            let from = self.ends(&edge).0;
            self.last_added[from as usize] = earlier;
        }
    }

    /// Gives `found` the strongly connected components that `roots` reach. Each comes after all
    /// that it leads to, and otherwise those of later roots come first.
    pub(super) fn components(&self, roots: Vec<u32>, found: &mut dyn FnMut(&[u32])) {
        Tarjan::new(self.nodes()).components_from(roots, 0..self.nodes() as u32, self, found);
    }

    /// A path through the fewest transactions, among the nodes that `admits` allows. If there is
    /// none, [`Self::has_reached`] tells the nodes that `from` leads to.
    pub(super) fn path(
        &mut self,
        (from, to): (u32, u32),
        admits: impl Fn(u32) -> bool,
    ) -> Option<Vec<Edge>> {
        let (mut reached, mut visited) = (
            std::mem::take(&mut self.reached),
            std::mem::take(&mut self.visited),
        );
        visited
            .drain(..)
            .for_each(|node| reached[node as usize].0 = NONE);
        let txns = self.dependencies.versions.all.txns.len() as u32;
        let mut queue = VecDeque::from([from]);
        let mut work = 0;
        reached[from as usize].0 = 0;
        visited.push(from);
        while let Some(node) = queue.pop_front().filter(|node| *node != to) {
            // Leaving a hub is free, and so is going on from a start to its commit.
            let is_hub = (txns..self.dependencies.times.len() as u32).contains(&node);
            for (next, number) in self.arcs(node) {
                work += 1;
                let is_free = is_hub || number == NONE;
                let distance = reached[node as usize].0 + u32::from(!is_free);
                if distance < reached[next as usize].0 && admits(next) {
                    reached[next as usize] = (distance, (node, number));
                    visited.push(next);
                    match is_free {
                        true => queue.push_front(next),
                        false => queue.push_back(next),
                    }
                }
            }
        }
        (self.reached, self.visited, self.work) = (reached, visited, self.work + work + 1);
        self.has_reached(to).then(|| self.trace(from, to))
    }

    #[inline]
    pub(super) fn has_reached(&self, node: u32) -> bool {
        self.reached[node as usize].0 != NONE
    }

    fn trace(&self, from: u32, mut node: u32) -> Vec<Edge> {
        let mut path = Vec::new();
        while node != from {
            let (before, number) = self.reached[node as usize].1;
            path.extend((number != NONE).then(|| *self.edge(number)));
            node = before;
        }
        path.reverse();
        path
    }

    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.dependencies.edges) + vec_bytes(&self.added) + 2 * vec_bytes(&self.reached)
    }
}

impl Successors for Graph<'_> {
    fn push_successors(&self, node: u32, out: &mut Vec<u32>) {
        out.extend(self.successors(node));
    }
}
