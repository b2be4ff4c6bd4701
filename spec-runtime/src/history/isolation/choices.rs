//! Choosing which of two writes comes first, while the graph stays in a topological order.
//!
//! A choice is forced if the other way closes a cycle, and otherwise a guess. When neither way is
//! left, the last guess that had a part in that is reversed, and all after it are dropped. If no
//! guess had a part, the cycles that were met prove that no order works.

use std::collections::BTreeSet;

use super::cycles::cycle_of;
use super::dependencies::{Dependencies, Edge, Kind};
use super::graph::Graph;
use super::proof::Cycle;
use crate::Limit;
use crate::history::allowance::Allowance;

/// Why a search ends without an order.
pub(super) enum Halt {
    Refuted(Vec<Cycle>),
    Stopped(Limit),
    OutOfWork,
}

/// An earlier write and a later one, to one key.
pub(super) type Pair = (u32, u32);

/// Some cycles, by their numbers, and the choices that they rest on.
#[derive(Clone, Default)]
pub(super) struct Cause {
    cycles: BTreeSet<usize>,
    choices: BTreeSet<u32>,
}

struct Choice {
    pair: Pair,
    /// What rules the other way out. A guess has no cause.
    cause: Option<Cause>,
}

pub(super) struct Choices<'a> {
    pub(super) graph: Graph<'a>,
    /// The nodes in a topological order, and each node's position in that.
    pub(super) order: Vec<u32>,
    positions: Vec<u32>,
    made: Vec<Choice>,
    cycles: Vec<Vec<Edge>>,
    bytes: usize,
    allowance: Allowance<'a>,
    max_work: u64,
    next_check: u64,
}

impl<'a> Choices<'a> {
    /// Returns `None` if the graph has a cycle.
    pub(super) fn new(graph: Graph<'a>, allowance: Allowance<'a>, max_work: u64) -> Option<Self> {
        // The order of real time is the likeliest to work.
        let mut roots = Vec::from_iter((0..graph.nodes() as u32).rev());
        roots.sort_by_cached_key(|node| graph.time(*node));
        let mut order = Vec::with_capacity(graph.nodes());
        graph.components(roots, &mut |members| order.push(members[0]));
        if order.len() < graph.nodes() {
            return None;
        }
        order.reverse();
        let mut positions = vec![0; order.len()];
        for (position, node) in (0..).zip(&order) {
            positions[*node as usize] = position;
        }
        Some(Self {
            graph,
            order,
            positions,
            made: Vec::new(),
            cycles: Vec::new(),
            bytes: 0,
            allowance,
            max_work,
            next_check: 0,
        })
    }

    #[inline]
    pub(super) fn position(&self, node: u32) -> u32 {
        self.positions[node as usize]
    }

    /// Counts a unit of work, and fails once a limit is reached.
    #[inline]
    pub(super) fn spend(&mut self) -> Result<(), Halt> {
        self.graph.work += 1;
        if self.graph.work < self.next_check {
            return Ok(());
        }
        self.next_check = self.graph.work + 4_096;
        if self.graph.work > self.max_work {
            return Err(Halt::OutOfWork);
        }
        (self.allowance.check(self.bytes + self.graph.bytes())).map_err(Halt::Stopped)
    }

    /// The edges that this order of two writes would add, as the next choice.
    pub(super) fn edges(&self, (earlier, later): Pair) -> impl Iterator<Item = Edge> + use<'a> {
        let versions = self.graph.dependencies.versions;
        let reads = if self.graph.has_misses {
            versions.readers.get(earlier)
        } else {
            &[]
        };
        let misses = reads.iter().rev().map(|read| (Kind::Missed, *read));
        let choice = self.made.len() as u32;
        let edge = move |(kind, tail)| Edge {
            choice,
            ..Edge::of_steps(versions, kind, tail, later)
        };
        let edges = [(Kind::Precedes, earlier)]
            .into_iter()
            .chain(misses)
            .map(edge);
        edges.filter(|edge| edge.from != edge.to)
    }

    fn leads_forward(&self, edge: &Edge) -> bool {
        let (from, to) = self.graph.ends(edge);
        self.position(from) < self.position(to)
    }

    /// Whether the nodes are already in an order that has the writes in this one.
    pub(super) fn fits(&self, pair: Pair) -> bool {
        self.edges(pair).all(|edge| self.leads_forward(&edge))
    }

    /// The cycle that an edge would close. It can only be among the nodes between its ends.
    fn closed_by(&mut self, edge: Edge) -> Option<Vec<Edge>> {
        let (from, to) = self.graph.ends(&edge);
        let (positions, last) = (&self.positions, self.positions[from as usize]);
        if positions[to as usize] > last {
            return None;
        }
        let mut path = (self.graph).path((to, from), |node| positions[node as usize] <= last)?;
        path.push(edge);
        Some(path)
    }

    /// Why the writes can't be in this order, if that would close a cycle at once.
    pub(super) fn objection(&mut self, pair: Pair) -> Option<Cause> {
        let cycle = self.edges(pair).find_map(|edge| self.closed_by(edge))?;
        Some(self.cause(cycle))
    }

    /// Keeps a cycle that would be closed by the next choice, or that needs none.
    pub(super) fn cause(&mut self, cycle: Vec<Edge>) -> Cause {
        let choices = cycle.iter().map(|edge| edge.choice);
        let choices = choices.filter(|it| *it < self.made.len() as u32).collect();
        self.bytes += 256 + size_of_val(&cycle[..]);
        self.cycles.push(cycle);
        let cycles = BTreeSet::from([self.cycles.len() - 1]);
        Cause { cycles, choices }
    }

    /// An edge that assumes this order of a write and the version that a read saw.
    pub(super) fn assumed_miss(&self, read: u32, write: u32) -> Edge {
        Edge {
            choice: self.made.len() as u32,
            ..Edge::of_steps(self.graph.dependencies.versions, Kind::Missed, read, write)
        }
    }

    /// Puts two writes in an order that closes no cycle at once.
    pub(super) fn make(&mut self, pair: Pair, cause: Option<Cause>) {
        for edge in self.edges(pair) {
            if !self.leads_forward(&edge) {
                self.closed_by(edge);
                self.move_behind(self.graph.ends(&edge));
            }
            self.graph.add(edge);
        }
        self.made.push(Choice { pair, cause });
    }

    /// Moves what the last search reached from `to` behind `from` (Marchetti-Spaccamela, Nanni and
    /// Rohnert, 1996).
    fn move_behind(&mut self, (from, to): (u32, u32)) {
        let first = self.position(to);
        let between = &mut self.order[first as usize..=self.positions[from as usize] as usize];
        between.sort_by_key(|node| self.graph.has_reached(*node));
        for (position, node) in (first..).zip(&*between) {
            self.positions[*node as usize] = position;
        }
        self.graph.work += between.len() as u64;
    }

    /// Puts two writes in this order because the other has that `cause` against it. If this order
    /// is impossible too, it goes back on guesses until one can be reversed.
    pub(super) fn force(&mut self, mut pair: Pair, mut cause: Cause) -> Result<(), Halt> {
        while let Some(objection) = self.objection(pair) {
            self.spend()?;
            cause.cycles.extend(objection.cycles);
            cause.choices.extend(objection.choices);
            cause = self.in_guesses(cause);
            let Some(guess) = cause.choices.pop_last() else {
                return Err(self.refutation(&cause));
            };
            let (earlier, later) = self.made[guess as usize].pair;
            self.graph.remove_from(guess);
            self.made.truncate(guess as usize);
            pair = (later, earlier);
        }
        self.make(pair, Some(cause));
        Ok(())
    }

    /// Replaces each forced choice by what forced it.
    fn in_guesses(&mut self, mut cause: Cause) -> Cause {
        let mut guesses = BTreeSet::new();
        while let Some(choice) = cause.choices.pop_last() {
            match &self.made[choice as usize].cause {
                Some(Cause { cycles, choices }) => {
                    self.graph.work += cycles.len() as u64;
                    cause.cycles.extend(cycles);
                    cause.choices.extend(choices);
                }
                None => _ = guesses.insert(choice),
            }
        }
        Cause {
            choices: guesses,
            ..cause
        }
    }

    /// The proof, given a cause that rests on no choice.
    pub(super) fn refutation(&self, cause: &Cause) -> Halt {
        let versions = self.graph.dependencies.versions;
        let cycles = cause
            .cycles
            .iter()
            .map(|it| cycle_of(versions, &self.cycles[*it]));
        Halt::Refuted(cycles.collect())
    }

    /// The transaction that a node starts or commits, with whether it does each.
    pub(super) fn event(&self, node: u32) -> Option<(u32, [bool; 2])> {
        let Dependencies {
            versions, times, ..
        } = self.graph.dependencies;
        let txn = node.checked_sub(times.len() as u32).unwrap_or(node);
        let is_txn = (txn as usize) < versions.all.txns.len();
        (is_txn && versions.committed.has(versions.all, txn))
            .then(|| (txn, [self.graph.start(txn) == node, txn == node]))
    }
}
