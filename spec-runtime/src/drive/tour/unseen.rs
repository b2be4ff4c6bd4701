//! What lies behind the outcomes that a tour never saw.

use std::collections::BTreeMap;

use crate::control::Stop;
use crate::drive::driver::Bench;
use crate::machine::graph::Graph;
use crate::machine::{Select, Trace};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reason {
    OtherOutcome,
    /// It is an output, and didn't come.
    Output,
    /// An output always left the state before anything could be asked for there.
    PassedBy,
}

/// The transitions of one label or action that leave a state which the tour was in, and that the
/// implementation never took.
#[derive(Clone)]
pub(crate) struct Unseen {
    pub(crate) reason: Reason,
    pub(crate) transitions: u64,
    /// How many states they lead on to that the tour was never in.
    pub(crate) states_behind: u64,
    /// A shortest behaviour that ends in one of them.
    pub(crate) example: Trace,
}

/// Those with the most behind them come first.
pub(super) fn unseen(
    bench: &Bench<'_>,
    graph: &Graph,
    is_covered: &[bool],
    has_stopped_in: impl Fn(usize) -> bool,
) -> Result<Vec<Unseen>, Stop> {
    let mut is_seen = Vec::from_iter((0..graph.states()).map(|it| it < graph.initial.len()));
    for (edge, _) in graph.edges.iter().zip(is_covered).filter(|(_, it)| **it) {
        is_seen[edge.target] = true;
    }
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for from in (0..graph.states()).filter(|state| is_seen[*state]) {
        for edge in graph.leaving(from).filter(|edge| !is_covered[*edge]) {
            let edge = &graph.edges[edge];
            let reason = match (bench.is_output(&edge.step), has_stopped_in(from)) {
                (true, _) => Reason::Output,
                (false, true) => Reason::OtherOutcome,
                (false, false) => Reason::PassedBy,
            };
            by_kind
                .entry((edge.step.kind(), reason))
                .or_default()
                .push((from, edge));
        }
    }
    let mut all = Vec::new();
    let machine = &bench.machine;
    for ((_, reason), edges) in by_kind {
        let leads_on = edges.iter().find(|(_, edge)| !is_seen[edge.target]);
        let (from, edge) = leads_on.unwrap_or(&edges[0]);
        let mut example = graph.shortest_trace(machine, *from)?;
        machine.extend(&mut example, Select::Given(&edge.step), &mut |_, found| {
            graph.number(&found.target) == Some(edge.target)
        })?;
        let targets = edges.iter().map(|(_, edge)| edge.target).collect();
        all.push(Unseen {
            reason,
            transitions: edges.len() as u64,
            states_behind: count_new(graph, is_seen.clone(), targets),
            example,
        });
    }
    all.sort_by_key(|it| std::cmp::Reverse(it.states_behind));
    Ok(all)
}

/// How many states can be reached from the `open` ones without passing one that has been seen.
fn count_new(graph: &Graph, mut is_seen: Vec<bool>, mut open: Vec<usize>) -> u64 {
    let mut count = 0;
    while let Some(state) = open.pop() {
        if !std::mem::replace(&mut is_seen[state], true) {
            count += 1;
            open.extend(graph.edges[graph.leaving(state)].iter().map(|it| it.target));
        }
    }
    count
}
