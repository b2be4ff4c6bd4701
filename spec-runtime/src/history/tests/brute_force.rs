//! The definitions of the two conditions, checked by brute force.

use crate::history::{History, Object};

pub(super) struct Oracle<'a, O: Object> {
    pub(super) history: &'a History<O::Op, O::Ret>,
    pub(super) object: &'a O,
    pub(super) sequential: bool,
}

impl<O: Object> Oracle<'_, O> {
    pub(super) fn end(&self, op: usize) -> Option<usize> {
        self.history.operations[op]
            .end
            .as_ref()
            .map(|(end, _)| *end)
    }

    fn may_follow(&self, ops: &[usize], order: &[usize], op: usize) -> bool {
        let operations = &self.history.operations;
        let precedes = |other: usize| {
            self.end(other).is_some_and(|end| {
                let is_own = operations[other].client == operations[op].client && other < op;
                is_own || (!self.sequential && end < operations[op].call)
            })
        };
        !operations[op].failed
            && !order.contains(&op)
            && ops
                .iter()
                .all(|other| order.contains(other) || !precedes(*other))
    }

    fn after(&self, states: &[O::State], op: usize) -> Vec<O::State> {
        let operation = &self.history.operations[op];
        let mut next = Vec::new();
        for state in states {
            self.object
                .step(state, &operation.op, operation.ret(), &mut next);
        }
        next
    }

    /// Every legal order of some of `ops` that leaves out nothing that has to come earlier.
    pub(super) fn beginnings(&self, ops: &[usize]) -> Vec<Vec<usize>> {
        let mut all = Vec::new();
        let mut stack = vec![(Vec::new(), vec![self.object.initial()])];
        while let Some((order, states)) = stack.pop() {
            for &op in ops.iter().filter(|op| self.may_follow(ops, &order, **op)) {
                let next = self.after(&states, op);
                if !next.is_empty() {
                    stack.push(([&order[..], &[op]].concat(), next));
                }
            }
            all.push(order);
        }
        all
    }

    /// The first of `ops` to return that the order leaves out.
    pub(super) fn overdue(&self, ops: &[usize], order: &[usize]) -> Option<usize> {
        let missing = ops
            .iter()
            .filter(|op| self.end(**op).is_some() && !order.contains(op));
        missing.min_by_key(|op| self.end(**op)).copied()
    }

    /// The first return that no order explains with all earlier ones.
    pub(super) fn culprit(&self, ops: &[usize], beginnings: &[Vec<usize>]) -> Option<usize> {
        let overdue: Option<Vec<_>> = beginnings
            .iter()
            .map(|order| self.overdue(ops, order))
            .collect();
        overdue?.into_iter().max_by_key(|op| self.end(*op))
    }
}
