//! A short walk to a fair component, and a short fair cycle within it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet, VecDeque};

use super::bits::intersects;
use super::product::{Coverage, Move, Product};
use crate::machine::fairness::Label;

/// A behaviour in terms of the identities of its states.
pub(super) struct Walk {
    pub(super) initial: u64,
    pub(super) prefix: Vec<(Label, u64)>,
    /// The cycle ends where it began. If it is empty, the behaviour stutters for ever.
    pub(super) cycle: Vec<(Label, u64)>,
}

pub(super) fn through(product: &Product<'_>, component: &[u32]) -> Option<Walk> {
    let entry = *component
        .iter()
        .min_by_key(|vertex| product.rank[**vertex as usize])?;
    let (start, prefix) = prefix(product, entry)?;
    let cycle = cycle(product, &component.iter().copied().collect(), entry)?;
    let graph = product.graph;
    // Stuttering changes the truth of no formula, and nothing for fairness.
    let edges =
        |moves: Vec<Move>| -> Vec<usize> { moves.iter().filter_map(|next| next.edge).collect() };
    let (mut prefix, mut cycle) = (edges(prefix), edges(cycle));
    // The automaton may have entered its own cycle later than the spec did.
    while !cycle.is_empty() && prefix.last() == cycle.last() {
        prefix.pop();
        cycle.rotate_right(1);
    }
    let step = |edge: usize| {
        let edge = graph.edges[edge];
        (
            graph.labels[edge.label as usize].clone(),
            graph.identities[edge.target as usize],
        )
    };
    Some(Walk {
        initial: graph.identities[product.node(start)],
        prefix: prefix.into_iter().map(step).collect(),
        cycle: cycle.into_iter().map(step).collect(),
    })
}

/// An initial vertex, and the moves from it to `vertex`.
fn prefix(product: &Product<'_>, mut vertex: u32) -> Option<(u32, Vec<Move>)> {
    let mut moves = Vec::new();
    loop {
        let parent =
            product.reached[product.parents[product.rank[vertex as usize] as usize] as usize];
        if parent == vertex {
            moves.reverse();
            return Some((vertex, moves));
        }
        let mut found = None;
        product.each_move(parent, false, |next| {
            found = found.or((next.to == vertex).then_some(next))
        });
        moves.push(found?);
        vertex = parent;
    }
}

/// Builds a cycle by going to the nearest thing that acceptance or fairness still needs, and at
/// last back to `entry`. The way back may enable a strong condition, so this may repeat.
fn cycle(product: &Product<'_>, members: &HashSet<u32>, entry: u32) -> Option<Vec<Move>> {
    let mut moves = Vec::new();
    let mut at = entry;
    let mut coverage = Coverage::new(product.graph);
    coverage.visit(product, entry);
    loop {
        let starved = Vec::from_iter(coverage.starved());
        let neglected = Vec::from_iter(coverage.neglected(product.graph));
        let is_fair = starved.iter().chain(&neglected).all(|word| *word == 0);
        let leg = if coverage.always_owed != 0 || !is_fair {
            shortest(product, members, at, |next| {
                let relieves = starved
                    .iter()
                    .zip(product.enabled(next.to))
                    .any(|(starved, enabled)| starved & !enabled != 0);
                let taken = product.taken(next.edge);
                coverage.always_owed & !product.pending(next.to) != 0
                    || relieves
                    || intersects(taken, &starved)
                    || intersects(taken, &neglected)
            })?
        } else if at != entry || moves.is_empty() {
            shortest(product, members, at, |next| next.to == entry)?
        } else {
            return Some(moves);
        };
        for next in leg {
            coverage.take(product, next.edge);
            coverage.visit(product, next.to);
            at = next.to;
            moves.push(next);
        }
    }
}

/// The fewest moves among `members` that begin at `from` and end with one that is `wanted`.
fn shortest(
    product: &Product<'_>,
    members: &HashSet<u32>,
    from: u32,
    wanted: impl Fn(Move) -> bool,
) -> Option<Vec<Move>> {
    let mut came_by = HashMap::from([(from, None)]);
    let mut queue = VecDeque::from([from]);
    let mut last = None;
    while last.is_none() {
        let vertex = queue.pop_front()?;
        product.each_move(vertex, true, |next| {
            if !members.contains(&next.to) || last.is_some() {
                return;
            }
            if wanted(next) {
                last = Some((vertex, next));
            } else if let Entry::Vacant(unseen) = came_by.entry(next.to) {
                unseen.insert(Some((vertex, next)));
                queue.push_back(next.to);
            }
        });
    }
    let mut moves: Vec<_> = std::iter::successors(last, |(vertex, _)| came_by[vertex])
        .map(|(_, next)| next)
        .collect();
    moves.reverse();
    Some(moves)
}
