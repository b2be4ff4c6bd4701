//! Cutting a rejected history down to the few operations that matter.

use std::collections::BTreeSet;

use super::Object;
use super::evidence::Evidence;
use super::search::{Allowance, Condition, Decision, Search, Stuck};
use crate::control::Cuts;
use crate::value::codec::encoded;
use crate::value::comparison::sort_distinct;

/// How many more operations a cut may remove because they depended on the removed operations.
const MAX_REPAIRS: usize = 40;

/// A history of more operations than this is long.
const LONG: usize = 1_000;

/// A history that has been cut down.
pub(super) struct Core {
    pub(super) ops: Vec<usize>,
    /// The culprit, the writers of what it read, and every operation that those writers need.
    pinned: BTreeSet<usize>,
}

impl Core {
    /// Keeps `ops`, but for linearizability drops the calls made after the culprit returned.
    pub(super) fn uncut<O: Object>(search: &Search<'_, O>, ops: &[usize], culprit: usize) -> Self {
        let operations = &search.history.operations;
        let end = operations[culprit]
            .end
            .as_ref()
            .filter(|_| search.condition == Condition::Linearizable);
        let is_in_time = |op: &usize| end.is_none_or(|(end, _)| operations[*op].call < *end);
        Self {
            ops: ops.iter().copied().filter(is_in_time).collect(),
            pinned: BTreeSet::new(),
        }
    }

    /// Picks at most `count` operations near the culprit. Half may be further off if they aren't
    /// pinned, since unpinned operations are what blocks the culprit, such as a lost element's add.
    pub(super) fn excerpt(&self, culprit: usize, count: usize) -> Vec<usize> {
        let mut nearest = self.ops.clone();
        nearest.sort_by_key(|op| op.abs_diff(culprit));
        let in_the_way = nearest.iter().filter(|op| !self.pinned.contains(op));
        let mut shown = BTreeSet::from_iter(in_the_way.take(count / 2).copied());
        for op in nearest {
            if shown.len() == count {
                break;
            }
            shown.insert(op);
        }
        Vec::from_iter(shown)
    }
}

/// Finds a subset of `ops` that is rejected for the same reason: the same operation can't be
/// placed, and if its result was right earlier in the order, it still is. Otherwise a stale read
/// would shrink to a lone read of a value that nobody wrote. An operation stays only together with
/// the operations that the [`Evidence`] says it needs.
pub(super) fn shrink<O: Object>(
    search: &Search<'_, O>,
    ops: &[usize],
    stuck: &Stuck<O::State>,
    allowance: Allowance<'_>,
) -> Core {
    let evidence = Evidence::new(search, ops, &stuck.order);
    let uncut = Core::uncut(search, ops, stuck.culprit);
    let mut kept = Vec::from_iter(evidence.needs.reach(&uncut.ops, |_| true));
    let mut shrinker = Shrinker {
        search,
        culprit: stuck.culprit,
        pinned: evidence.needs.reach(&[stuck.culprit], |_| true),
        evidence,
        support: Support::None,
        last_tried: Vec::new(),
        allowance,
        work: 20_000_000 + 1_000 * ops.len() as u64,
    };
    shrinker.support = shrinker.support(&kept, &stuck.order);
    // Each try at a long history is dear, so the writes that may never have happened go in one.
    let is_idle = |op: &&usize| {
        let operation = &search.history.operations[**op];
        operation.end.is_none()
            && !search.object.touches(&operation.op, None).is_empty()
            && shrinker.evidence.needed_by.reach(&[**op], |_| true).len() == 1
    };
    if kept.len() > LONG {
        let unwanted = Vec::from_iter(kept.iter().filter(is_idle).copied());
        kept = shrinker.cut(&kept, &unwanted).unwrap_or(kept);
    }
    let mut cuts = Cuts::disjoint(kept.len());
    while let Some(cut) = cuts.next(kept.len()).filter(|_| shrinker.work > 0) {
        kept = shrinker.cut(&kept, &kept[cut]).unwrap_or(kept);
    }
    Core {
        ops: kept,
        pinned: shrinker.pinned,
    }
}

/// How near some operations come to explaining the culprit's result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    None,
    /// The result would be right after one operation, whatever that returned, as in a cycle.
    Unplaced,
    /// The result is right at some point of the longest order, or after just one operation of that
    /// order, as with an element that jumps a queue.
    Placed,
}

struct Shrinker<'a, O: Object> {
    search: &'a Search<'a, O>,
    culprit: usize,
    /// The culprit and every operation that it needs.
    pinned: BTreeSet<usize>,
    evidence: Evidence,
    /// The support in the whole history, which a cut must keep.
    support: Support,
    /// Where nearly all is pinned, many cuts in a row leave the same operations.
    last_tried: Vec<usize>,
    allowance: Allowance<'a>,
    work: u64,
}

impl<O: Object> Shrinker<'_, O> {
    /// What is left without the `unwanted` operations, if that fails for the same reason.
    fn cut(&mut self, ops: &[usize], unwanted: &[usize]) -> Option<Vec<usize>> {
        let fewer = self
            .without(ops, unwanted)
            .filter(|fewer| *fewer != self.last_tried)?;
        self.last_tried.clone_from(&fewer);
        self.still_failing(fewer)
    }

    /// Removes the unpinned `unwanted` operations and their dependents. `None` if all are pinned.
    fn without(&self, ops: &[usize], unwanted: &[usize]) -> Option<Vec<usize>> {
        let unpinned = unwanted.iter().filter(|op| !self.pinned.contains(op));
        let unpinned = Vec::from_iter(unpinned.copied());
        let is_present = |op: &usize| ops.binary_search(op).is_ok();
        let gone = self.evidence.needed_by.reach(&unpinned, is_present);
        let kept = ops.iter().copied().filter(|op| !gone.contains(op));
        (!gone.is_empty()).then(|| kept.collect())
    }

    fn still_failing(&mut self, mut ops: Vec<usize>) -> Option<Vec<usize>> {
        for _ in 0..MAX_REPAIRS {
            // One hard candidate mustn't use up the whole shrinker's work.
            let allowed = self.work.min(100_000 + 1_000 * ops.len() as u64);
            let mut left = allowed;
            let outcome = self.search.decide(&ops, self.allowance, &mut left);
            self.work -= allowed - left;
            match outcome {
                Decision::Rejected(stuck) if stuck.culprit != self.culprit => {
                    ops = self.without(&ops, &[stuck.culprit])?;
                }
                Decision::Rejected(stuck) => {
                    let is_same = stuck.is_longest
                        && (self.support == Support::None
                            || self.support(&ops, &stuck.order) >= self.support);
                    return is_same.then_some(ops);
                }
                Decision::Stopped(..) => {
                    self.work = 0;
                    break;
                }
                Decision::Accepted(_) | Decision::Undecided => break,
            }
        }
        None
    }

    fn support(&self, ops: &[usize], order: &[usize]) -> Support {
        /// A nondeterministic object is followed in no more states than this.
        const MAX_STATES: usize = 64;
        /// Each step copies the state, so a large collection is followed only part of the way.
        const MAX_BYTES: usize = 1 << 21;
        let Search {
            history, object, ..
        } = self.search;
        let after = |states: &[O::State], op: usize, is_placed: bool| {
            let operation = &history.operations[op];
            let mut next = Vec::new();
            let ret = operation.ret().filter(|_| is_placed);
            for state in states {
                object.try_step(state, &operation.op, ret, &mut next).ok()?;
            }
            sort_distinct(&mut next);
            next.truncate(MAX_STATES);
            self.allowance.check(0).ok().map(|()| next)
        };
        let fits = |states: &[O::State]| {
            after(states, self.culprit, true).is_some_and(|it| !it.is_empty())
        };
        let initial = vec![object.initial()];
        let enables =
            |op: usize, is_placed| after(&initial, op, is_placed).is_some_and(|it| fits(&it));
        let mut rest = order.iter();
        let mut bytes = 0;
        let mut along = std::iter::successors(Some(initial.clone()), |states| {
            bytes += encoded(states).len();
            after(states, *rest.next().filter(|_| bytes < MAX_BYTES)?, true)
        });
        if order.iter().rev().any(|op| enables(*op, true)) || along.any(|states| fits(&states)) {
            Support::Placed
        } else if ops
            .iter()
            .any(|op| *op != self.culprit && enables(*op, false))
        {
            Support::Unplaced
        } else {
            Support::None
        }
    }
}
