//! The state graph and an automaton in step, and the search in it for a fair, accepting component.
//!
//! Edges are worked out as needed. Beside the graph's edges, each node has an edge that stutters.

use super::automaton::{Automaton, Owed};
use super::bits;
use super::graph::{CUT_OFF, Graph};
use crate::components::{Successors, Tarjan};
use crate::search::monitor::Monitor;

const UNREACHED: u32 = u32::MAX;

/// An edge of the product: the graph's edge, unless it stutters, and the product's target.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) edge: Option<usize>,
    pub(super) to: u32,
}

/// A *vertex* is numbered `node << shift | automaton state`.
pub(super) struct Product<'a> {
    pub(super) graph: &'a Graph,
    automaton: &'a Automaton,
    shift: u32,
    /// The mark that no edge of a cycle may have.
    forbidden: Option<usize>,
    monitor: &'a Monitor<'a>,
    /// The reachable vertices, breadth first.
    pub(super) reached: Vec<u32>,
    /// For each vertex, its position in `reached`.
    pub(super) rank: Vec<u32>,
    /// For each position in `reached`, its predecessor's position. An initial vertex is its own.
    pub(super) parents: Vec<u32>,
}

/// What a set of vertices and edges does for acceptance and fairness.
#[derive(Clone)]
pub(super) struct Coverage {
    /// The `eventually`s that every vertex owes.
    pub(super) always_owed: Owed,
    always_enabled: Vec<u64>,
    ever_enabled: Vec<u64>,
    taken: Vec<u64>,
}

impl Coverage {
    pub(super) fn new(graph: &Graph) -> Self {
        let empty = vec![0; graph.enabled.width()];
        let mut coverage = Self {
            always_owed: 0,
            always_enabled: empty.clone(),
            ever_enabled: empty.clone(),
            taken: empty,
        };
        coverage.clear();
        coverage
    }

    fn clear(&mut self) {
        self.always_owed = Owed::MAX;
        self.always_enabled.fill(u64::MAX);
        self.ever_enabled.fill(0);
        self.taken.fill(0);
    }

    #[inline]
    pub(super) fn visit(&mut self, product: &Product<'_>, vertex: u32) {
        self.always_owed &= product.pending(vertex);
        let enabled = product.enabled(vertex);
        self.always_enabled
            .iter_mut()
            .zip(enabled)
            .for_each(|(always, enabled)| *always &= enabled);
        bits::union(&mut self.ever_enabled, enabled);
    }

    #[inline]
    pub(super) fn take(&mut self, product: &Product<'_>, edge: Option<usize>) {
        bits::union(&mut self.taken, product.taken(edge));
    }

    /// The conditions that are enabled throughout and never taken, a word at a time.
    pub(super) fn starved(&self) -> impl Iterator<Item = u64> {
        self.untaken(&self.always_enabled)
    }

    /// The strong conditions that are enabled somewhere and never taken, a word at a time.
    pub(super) fn neglected<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = u64> {
        let words = self.untaken(&self.ever_enabled).zip(graph.strong.row(0));
        words.map(|(untaken, strong)| untaken & strong)
    }

    fn untaken(&self, enabled: &[u64]) -> impl Iterator<Item = u64> {
        let words = enabled.iter().zip(&self.taken);
        words.map(|(enabled, taken)| enabled & !taken)
    }
}

impl<'a> Product<'a> {
    fn vertices(graph: &Graph, automaton: &Automaton) -> usize {
        graph.len() * automaton.len().next_power_of_two()
    }

    /// Returns `None` if there are too many vertices to number.
    pub(super) fn bytes_needed(graph: &Graph, automaton: &Automaton) -> Option<usize> {
        let vertices = Self::vertices(graph, automaton);
        (vertices < UNREACHED as usize).then_some(vertices * 8 * size_of::<u32>())
    }

    pub(super) fn new(
        graph: &'a Graph,
        automaton: &'a Automaton,
        forbidden: Option<usize>,
        monitor: &'a Monitor<'a>,
    ) -> Self {
        Self {
            graph,
            automaton,
            shift: automaton.len().next_power_of_two().ilog2(),
            forbidden,
            monitor,
            reached: Vec::new(),
            rank: Vec::new(),
            parents: Vec::new(),
        }
    }

    /// Whether there is a cycle that is accepted and weakly fair, if every vertex that isn't
    /// promising counts as reachable. Most properties hold, and this shows it without exploring.
    pub(super) fn may_have_fair_component(&self) -> bool {
        let (graph, automaton) = (self.graph, self.automaton);
        // The walk below doesn't follow a forbidden edge, by which a prefix may reach a cycle.
        if automaton.reads_steps() || self.forbidden.is_some() {
            return true;
        }
        let states = 0..automaton.len() as u32;
        let is_promising = |state: &u32| automaton.is_promising[*state as usize];
        let (promising, others): (Vec<_>, Vec<_>) = states.partition(is_promising);
        let mut roots = Vec::new();
        let mut enter = |node: u32, states: &[u32]| {
            let entered = states.iter().filter(|state| is_promising(state));
            roots.extend(entered.map(|state| node << self.shift | state));
        };
        (graph.initial.iter()).for_each(|node| enter(*node, automaton.start(*node as usize)));
        for state in others {
            for node in 0..graph.len() {
                enter(node as u32, automaton.next(state as usize, None, node));
            }
        }
        let nodes = 0..graph.len() as u32;
        let members = promising
            .iter()
            .flat_map(|state| nodes.clone().map(move |node| node << self.shift | state));
        let vertices = Self::vertices(graph, automaton);
        let (mut is_member, mut coverage) = (vec![false; vertices], Coverage::new(graph));
        let mut has_cycle = false;
        Tarjan::new(vertices).components_from(roots, members, self, &mut |component| {
            has_cycle =
                has_cycle || self.has_accepting_cycle(component, &mut is_member, &mut coverage);
        });
        has_cycle
    }

    /// Finds the reachable vertices, and a shortest way to each.
    pub(super) fn explored(self) -> Self {
        let Self {
            graph,
            automaton,
            shift,
            monitor,
            ..
        } = self;
        let (mut reached, mut parents) = (Vec::new(), Vec::new());
        let mut rank = vec![UNREACHED; Self::vertices(graph, automaton)];
        let mut reach = |reached: &mut Vec<u32>, vertex: u32, parent: Option<usize>| {
            if rank[vertex as usize] == UNREACHED {
                rank[vertex as usize] = reached.len() as u32;
                parents.push(parent.unwrap_or(reached.len()) as u32);
                reached.push(vertex);
            }
        };
        for node in &graph.initial {
            automaton
                .start(*node as usize)
                .iter()
                .for_each(|state| reach(&mut reached, node << shift | state, None));
        }
        let mut position = 0;
        while position < reached.len() && !monitor.is_stopped() {
            self.each_move(reached[position], false, |next| {
                reach(&mut reached, next.to, Some(position))
            });
            position += 1;
        }
        Self {
            reached,
            rank,
            parents,
            ..self
        }
    }

    #[inline]
    pub(super) fn node(&self, vertex: u32) -> usize {
        (vertex >> self.shift) as usize
    }

    #[inline]
    fn state(&self, vertex: u32) -> usize {
        vertex as usize & ((1 << self.shift) - 1)
    }

    #[inline]
    pub(super) fn pending(&self, vertex: u32) -> Owed {
        self.automaton.pending[self.state(vertex)]
    }

    #[inline]
    pub(super) fn enabled(&self, vertex: u32) -> &[u64] {
        self.graph.enabled.row(self.node(vertex))
    }

    #[inline]
    pub(super) fn taken(&self, edge: Option<usize>) -> &[u64] {
        edge.map_or(&[], |edge| {
            self.graph.taken.row(self.graph.edges[edge].label as usize)
        })
    }

    #[inline]
    pub(super) fn each_move(&self, vertex: u32, in_cycle: bool, mut visit: impl FnMut(Move)) {
        let (node, state) = (self.node(vertex), self.state(vertex));
        for next in self.automaton.next(state, None, node) {
            visit(Move {
                edge: None,
                to: (node as u32) << self.shift | next,
            });
        }
        let forbidden = self.forbidden.filter(|_| in_cycle);
        for edge in self.graph.edges_of(node) {
            let target = self.graph.edges[edge].target;
            if target != CUT_OFF && !forbidden.is_some_and(|mark| self.graph.marks.get(edge, mark))
            {
                for next in self.automaton.next(state, Some(edge), target as usize) {
                    visit(Move {
                        edge: Some(edge),
                        to: target << self.shift | next,
                    });
                }
            }
        }
    }

    /// Finds a strongly connected set of vertices around which a fair behaviour is accepted. Of
    /// several such sets, it returns the set that is reached first.
    ///
    /// Where a component neglects a strong condition, a cycle within it may still be fair by
    /// avoiding the states that enable it. So those are removed, and the rest is split again.
    pub(super) fn nearest_fair_component(&self) -> Option<Vec<u32>> {
        let is_promising = |vertex: &u32| self.automaton.is_promising[self.state(*vertex)];
        let promising = self.reached.iter().copied().filter(is_promising);
        let mut subgraphs = vec![Vec::from_iter(promising)];
        let mut tarjan = Tarjan::new(self.rank.len());
        let mut is_member = vec![false; self.rank.len()];
        let mut coverage = Coverage::new(self.graph);
        let mut nearest: Option<(u32, Vec<u32>)> = None;
        while let Some(subgraph) = subgraphs.pop() {
            tarjan.components(&subgraph, self, &mut |component| {
                if !self.has_accepting_cycle(component, &mut is_member, &mut coverage) {
                    return;
                }
                let neglected: Vec<_> = coverage.neglected(self.graph).collect();
                if neglected.iter().any(|word| *word != 0) {
                    let avoids =
                        |vertex: &u32| !bits::intersects(self.enabled(*vertex), &neglected);
                    subgraphs.push(component.iter().copied().filter(avoids).collect());
                    return;
                }
                let ranks = component.iter().map(|vertex| self.rank[*vertex as usize]);
                let rank = ranks.min().unwrap_or(UNREACHED);
                if nearest.as_ref().is_none_or(|(best, _)| rank < *best) {
                    nearest = Some((rank, component.to_vec()));
                }
            });
        }
        nearest.map(|(_, component)| component)
    }

    /// Whether a cycle through the whole component is accepted and weakly fair. Fills `coverage`.
    fn has_accepting_cycle(
        &self,
        component: &[u32],
        is_member: &mut [bool],
        coverage: &mut Coverage,
    ) -> bool {
        // Most components are one vertex, which can only stutter and so starves what is enabled.
        if matches!(component, [only] if self.enabled(*only).iter().any(|word| *word != 0)) {
            return false;
        }
        coverage.clear();
        component
            .iter()
            .for_each(|vertex| coverage.visit(self, *vertex));
        if coverage.always_owed != 0 {
            return false;
        }
        component
            .iter()
            .for_each(|vertex| is_member[*vertex as usize] = true);
        let mut has_edge = false;
        for vertex in component.iter().filter(|_| !self.monitor.is_stopped()) {
            self.each_move(*vertex, true, |next| {
                if is_member[next.to as usize] {
                    has_edge = true;
                    coverage.take(self, next.edge);
                }
            });
        }
        component
            .iter()
            .for_each(|vertex| is_member[*vertex as usize] = false);
        has_edge && coverage.starved().all(|word| word == 0)
    }
}

impl Successors for Product<'_> {
    #[inline]
    fn push_successors(&self, vertex: u32, out: &mut Vec<u32>) {
        if !self.monitor.is_stopped() {
            self.each_move(vertex, true, |next| out.push(next.to));
        }
    }
}
