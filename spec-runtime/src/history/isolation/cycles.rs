//! Short cycles among the known dependencies.

use std::collections::HashMap;

use super::dependencies::{Dependencies, Edge, Kind};
use super::graph::{Graph, Layer};
use super::model::Precedence;
use super::proof::{Basis, Class, Cycle, Dependency};
use super::versions::Versions;
use crate::Limit;
use crate::history::allowance::Allowance;
use crate::tables::NONE;

/// After its first cycle, a layer is searched for shorter ones through this many arcs.
const WORK: u64 = 300_000;

/// Gives `found` cycles of each layer that has any, up to the `widest`.
pub(super) fn find(
    dependencies: &Dependencies<'_>,
    widest: Layer,
    allowance: Allowance<'_>,
    found: &mut dyn FnMut(Cycle),
) -> Result<(), Limit> {
    let whole = Graph::whole(dependencies, widest);
    allowance.check(whole.bytes())?;
    let component = components(&whole, (0..whole.nodes() as u32).collect());
    drop(whole);
    let edges = (0..).zip(&dependencies.edges);
    let on_cycles = edges.filter(|(_, edge)| is_within(&component, (edge.from, edge.to)));
    let on_cycles = Vec::from_iter(on_cycles.map(|(number, _)| number));
    if on_cycles.is_empty() {
        return Ok(());
    }
    for class in [Class::G0, Class::G1c, Class::Nonadjacent, Class::G2] {
        for precedence in [Precedence::None, Precedence::Process, Precedence::RealTime] {
            if class <= widest.0 && precedence <= widest.1 {
                allowance.check(0)?;
                let layer = Layer(class, precedence);
                let graph = Graph::new(dependencies, layer, on_cycles.iter().copied());
                search_layer(graph, &on_cycles, found);
            }
        }
    }
    Ok(())
}

/// For each node, the number of its component if that has a cycle, or else `NONE`.
fn components(graph: &Graph<'_>, roots: Vec<u32>) -> Vec<u32> {
    let mut component = vec![NONE; graph.nodes()];
    graph.components(roots, &mut |members| {
        for member in members.iter().filter(|_| members.len() > 1) {
            component[*member as usize] = members[0];
        }
    });
    component
}

fn is_within(component: &[u32], (from, to): (u32, u32)) -> bool {
    component[from as usize] != NONE && component[from as usize] == component[to as usize]
}

fn search_layer(mut graph: Graph<'_>, on_cycles: &[u32], found: &mut dyn FnMut(Cycle)) {
    let dependencies = graph.dependencies;
    let source = |number: &u32| graph.ends(&dependencies.edges[*number as usize]).0;
    let component = components(&graph, on_cycles.iter().map(source).collect());
    // Every cycle has an edge that doesn't lead forward in time, and few other edges are like that.
    let mut backward = Vec::new();
    for from in (0..graph.nodes() as u32).filter(|node| component[*node as usize] != NONE) {
        let edges = graph
            .edges_from(from)
            .filter(|(to, _)| is_within(&component, (from, *to)));
        let backward_edges = edges.filter(|(to, _)| graph.time(*to) <= graph.time(from));
        backward.extend(backward_edges.map(|(_, edge)| edge));
    }
    let mut backward = backward.into_iter();
    while let Some(edge) = backward.next().filter(|_| graph.work < WORK) {
        let (from, to) = graph.ends(&edge);
        if let Some(mut path) = graph.path((to, from), |node| is_within(&component, (from, node))) {
            path.push(edge);
            found(cycle_of(dependencies.versions, &path));
        }
    }
}

/// The cycle that some edges make, with no hubs and no transaction twice.
pub(super) fn cycle_of(versions: &Versions<'_>, edges: &[Edge]) -> Cycle {
    let txns = versions.all.txns.len() as u32;
    let first = edges.iter().position(|edge| edge.from < txns).unwrap_or(0);
    let mut joined = Vec::<Edge>::new();
    for edge in edges[first..].iter().chain(&edges[..first]) {
        match joined.last_mut() {
            Some(last) if last.to >= txns => (last.to, last.head) = (edge.to, edge.head),
            _ => joined.push(*edge),
        }
    }
    let mut cycle = simplest(
        joined
            .iter()
            .map(|edge| dependency(versions, edge))
            .collect(),
    );
    // A cycle reads best from its earliest transaction on.
    let earliest = (0..cycle.0.len()).min_by_key(|at| cycle.0[*at].ends().0);
    cycle.0.rotate_left(earliest.unwrap_or(0));
    cycle
}

fn dependency(versions: &Versions<'_>, edge: &Edge) -> Dependency {
    let site = |step| versions.all.site(step);
    let basis = |earlier: u32| match (edge.choice, edge.witness) {
        (NONE, NONE) => Basis::Absent,
        (NONE, witness) => Basis::Read(site(witness)),
        _ => Basis::Assumed(site(earlier)),
    };
    match edge.kind {
        Kind::Precedes => Dependency::Precedes(site(edge.tail), site(edge.head), basis(edge.tail)),
        Kind::Seen => Dependency::Seen {
            write: site(edge.tail),
            read: site(edge.head),
        },
        Kind::Missed => Dependency::Missed {
            read: site(edge.tail),
            write: site(edge.head),
            basis: basis(versions.observed[edge.tail as usize]),
        },
        Kind::Process => Dependency::Process(edge.from as usize, edge.to as usize),
        Kind::RealTime => Dependency::RealTime(edge.from as usize, edge.to as usize),
    }
}

/// Shortens a closed walk, without making its class milder.
fn simplest(mut walk: Vec<Dependency>) -> Cycle {
    let mut places = HashMap::new();
    for (at, dependency) in walk.iter().enumerate() {
        if let Some(earlier) = places.insert(dependency.ends().0, at) {
            // If the walk has no two misses in a row, neither has one of its two loops.
            let inner = Cycle(walk.drain(earlier..at).collect());
            let graver = std::cmp::min_by_key(inner, Cycle(walk), |it| (it.class(), it.0.len()));
            return simplest(graver.0);
        }
    }
    // The second pass joins across the place where the first began.
    for _ in 0..2 {
        let mut left = walk.len();
        walk.dedup_by(|next, last| {
            let joined = joined(*last, *next).filter(|_| left > 2);
            left -= usize::from(joined.is_some());
            joined.map(|joined| *last = joined).is_some()
        });
        walk.rotate_right(1);
    }
    Cycle(walk)
}

/// One dependency that says as much as two in a row.
fn joined(first: Dependency, second: Dependency) -> Option<Dependency> {
    use Dependency::{Precedes, Process, RealTime};
    match (first, second) {
        (Process(from, _), Process(_, to)) => Some(Process(from, to)),
        (RealTime(from, _), RealTime(_, to)) => Some(RealTime(from, to)),
        (Precedes(from, _, basis @ Basis::Read(_)), Precedes(_, to, same)) if basis == same => {
            Some(Precedes(from, to, basis))
        }
        _ => None,
    }
}
