//! Cutting a rejected history down to the few operations that matter.

use super::Object;
use super::search::{Budget, Condition, Outcome, Search, Stuck};
use crate::value::comparison::sort_distinct;

/// How many more operations may go because they depended on those that were removed.
const MAX_REPAIRS: usize = 40;

/// Some of `ops` that are rejected for the same reason: the same operation can't be placed, and
/// if its result was right earlier in the order, it still is. Without that, a stale read would
/// shrink to a lone read of a value that nobody wrote.
pub(super) fn shrink<O: Object>(
    search: &Search<'_, O>,
    ops: &[usize],
    stuck: &Stuck<O::State>,
    budget: Budget,
) -> Vec<usize> {
    let mut shrinker = Shrinker {
        search,
        culprit: stuck.culprit,
        was_possible: false,
        budget,
        work: 20_000_000 + 1_000 * ops.len() as u64,
    };
    shrinker.was_possible = shrinker.is_possible_along(&stuck.order);
    let mut kept = relevant(search, ops, stuck.culprit);
    let mut size = kept.len().div_ceil(2);
    while shrinker.work > 0 {
        let (before, mut start) = (kept.len(), 0);
        while start < kept.len() && shrinker.work > 0 {
            let mut fewer = kept.clone();
            let chunk = &kept[start..kept.len().min(start + size)];
            fewer.retain(|op| *op == stuck.culprit || chunk.binary_search(op).is_err());
            match (fewer.len() < kept.len())
                .then(|| shrinker.still_failing(fewer))
                .flatten()
            {
                Some(fewer) => kept = fewer,
                None => start += size,
            }
        }
        if size == 1 && kept.len() == before {
            break;
        }
        size = size.min(kept.len()).div_ceil(2);
    }
    kept
}

/// In real time, what is called after the culprit has returned can't help it.
pub(super) fn relevant<O: Object>(
    search: &Search<'_, O>,
    ops: &[usize],
    culprit: usize,
) -> Vec<usize> {
    let operations = &search.history.operations;
    let end = operations[culprit]
        .end
        .as_ref()
        .filter(|_| search.condition == Condition::Linearizable);
    let is_in_time = |op: &usize| end.is_none_or(|(end, _)| operations[*op].call < *end);
    ops.iter().copied().filter(is_in_time).collect()
}

struct Shrinker<'a, O: Object> {
    search: &'a Search<'a, O>,
    culprit: usize,
    was_possible: bool,
    budget: Budget,
    work: u64,
}

impl<O: Object> Shrinker<'_, O> {
    fn still_failing(&mut self, mut ops: Vec<usize>) -> Option<Vec<usize>> {
        for _ in 0..MAX_REPAIRS {
            // One hard candidate mustn't use up the work for all.
            let allowed = self.work.min(100_000 + 1_000 * ops.len() as u64);
            let mut left = allowed;
            let outcome = self.search.decide(&ops, self.budget, &mut left);
            self.work -= allowed - left;
            match outcome {
                Outcome::Rejected(stuck) if stuck.culprit != self.culprit => {
                    ops.retain(|op| *op != stuck.culprit)
                }
                Outcome::Rejected(stuck) => {
                    let is_same = stuck.is_longest
                        && (!self.was_possible || self.is_possible_along(&stuck.order));
                    return is_same.then_some(ops);
                }
                Outcome::Stopped(_) => {
                    self.work = 0;
                    break;
                }
                Outcome::Accepted(_) | Outcome::Undecided => break,
            }
        }
        None
    }

    /// Whether the culprit could return what it did at some point of this order, or after just one
    /// of its operations, as an element that jumps a queue could.
    fn is_possible_along(&self, order: &[usize]) -> bool {
        /// A nondeterministic object is followed in no more states than this.
        const MAX_STATES: usize = 64;
        let Search {
            history, object, ..
        } = self.search;
        let after = |states: &[O::State], op: usize| {
            let (operation, mut next) = (&history.operations[op], Vec::new());
            for state in states {
                object
                    .try_step(state, &operation.op, operation.ret(), &mut next)
                    .ok()?;
            }
            sort_distinct(&mut next);
            next.truncate(MAX_STATES);
            self.budget.check(0).ok().map(|()| next)
        };
        let initial = vec![object.initial()];
        let enables = |op: &usize| after(&after(&initial, *op)?, self.culprit)?.pop();
        if order.iter().rev().find_map(enables).is_some() {
            return true;
        }
        let (mut states, mut order) = (initial, order.iter());
        while after(&states, self.culprit).is_none_or(|next| next.is_empty()) {
            match order.next().and_then(|op| after(&states, *op)) {
                Some(next) => states = next,
                None => return false,
            }
        }
        true
    }
}
