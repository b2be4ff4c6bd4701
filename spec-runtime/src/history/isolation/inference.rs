//! Inferring the order of writes to a fixed point, as Cobra and PolySI prune their constraints.
//!
//! A search alone learns that two writes are ordered only when its order of the transactions breaks
//! that. This learns it beforehand, which costs more but leaves far fewer guesses to get wrong.

use super::choices::{Choices, Halt, Pair};

/// Who reaches whom is worked out for this many nodes at a time, so that the cost stays linear.
const WINDOW: usize = 2_048;
const WORDS: usize = WINDOW / 64;

/// Each write is compared with this many earlier ones to its key.
const NEIGHBOURS: usize = 24;

pub(super) fn infer(choices: &mut Choices<'_>) -> Result<(), Halt> {
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for first in (0..choices.order.len()).step_by(WINDOW / 2) {
            let (pairs, work) = Window::new(choices, first).forced_pairs();
            choices.graph.work += work;
            choices.spend()?;
            for (earlier, later) in pairs {
                if let Some(cause) = choices.objection((later, earlier)) {
                    choices.spend()?;
                    choices.force((earlier, later), cause)?;
                    is_settled = false;
                }
            }
        }
    }
    Ok(())
}

/// A stretch of the topological order.
struct Window<'a, 'b> {
    choices: &'a Choices<'b>,
    first: usize,
    /// For each node, a bit for itself and for each that it leads to.
    reach: Vec<[u64; WORDS]>,
}

impl<'a, 'b> Window<'a, 'b> {
    fn new(choices: &'a Choices<'b>, first: usize) -> Self {
        let length = WINDOW.min(choices.order.len() - first);
        let mut reach = vec![[0; WORDS]; length];
        for at in (0..length).rev() {
            let mut row = [0; WORDS];
            row[at / 64] = 1 << (at % 64);
            for next in choices.graph.successors(choices.order[first + at]) {
                let further = reach.get(choices.position(next) as usize - first);
                (row.iter_mut().zip(further.into_iter().flatten()))
                    .for_each(|(own, it)| *own |= it);
            }
            reach[at] = row;
        }
        Self {
            choices,
            first,
            reach,
        }
    }

    /// Whether one node leads to another, if both are in the window.
    fn leads(&self, (from, to): (u32, u32)) -> Option<bool> {
        let at = |node| (self.choices.position(node) as usize).wrapping_sub(self.first);
        let (row, to) = (self.reach.get(at(from))?, at(to));
        (to < self.reach.len()).then(|| row[to / 64] >> (to % 64) & 1 == 1)
    }

    /// Whether the other order closes a cycle, and this one tells the graph something new.
    fn is_forced(&self, (earlier, later): Pair) -> bool {
        let arcs = |pair| {
            self.choices
                .edges(pair)
                .map(|edge| self.choices.graph.ends(&edge))
        };
        arcs((earlier, later)).any(|arc| self.leads(arc) == Some(false))
            && arcs((later, earlier)).any(|(from, to)| self.leads((to, from)) == Some(true))
    }

    /// For each write, the nearest order that is forced. It also gives the work that this took.
    fn forced_pairs(&self) -> (Vec<Pair>, u64) {
        let versions = self.choices.graph.dependencies.versions;
        let all = versions.all;
        let events = self.choices.order[self.first..][..self.reach.len()].iter();
        let commits = events
            .filter_map(|node| self.choices.event(*node))
            .filter(|(_, [_, commits])| *commits);
        let mut writes = Vec::from_iter(commits.flat_map(|(txn, _)| all.final_writes(txn)));
        writes.retain(|write| {
            versions
                .unordered
                .get(all.step(*write).key)
                .binary_search(write)
                .is_ok()
        });
        writes.sort_by_key(|write| all.step(*write).key);
        let mut pairs = Vec::new();
        for of_key in writes.chunk_by(|one, other| all.step(*one).key == all.step(*other).key) {
            for (at, &write) in of_key.iter().enumerate() {
                let earlier = of_key[..at].iter().rev().take(NEIGHBOURS);
                let mut orders = earlier.flat_map(|&other| [(other, write), (write, other)]);
                pairs.extend(orders.find(|pair| self.is_forced(*pair)));
            }
        }
        (pairs, 4 * (self.reach.len() + writes.len()) as u64)
    }
}
