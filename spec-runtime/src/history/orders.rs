//! Every valid order of a small history. Nothing is pruned, since each order counts.

use super::Object;
use super::search::{Allowance, Condition, Search};
use crate::Limit;
use crate::value::Repr;
use crate::value::comparison::sort_distinct;

/// The states in which an order can end, and the next operation to try after that order.
struct Level<S> {
    states: Vec<S>,
    next: usize,
    bytes: usize,
}

/// Calls `found` with each valid order. `found` returns how many bytes it now holds.
pub(super) fn visit<O: Object>(
    search: &Search<'_, O>,
    allowance: Allowance<'_>,
    mut found: impl FnMut(&[usize]) -> usize,
) -> Result<(), Limit> {
    let operations = &search.history.operations;
    let precedes = |earlier: usize, later: usize| {
        let (a, b) = (&operations[earlier], &operations[later]);
        a.end.as_ref().is_some_and(|(end, _)| {
            (a.client == b.client && earlier < later)
                || (search.condition == Condition::Linearizable && *end < b.call)
        })
    };
    let mut is_out = Vec::from_iter(operations.iter().map(|it| it.failed));
    let mut due = operations.iter().filter(|it| it.end.is_some()).count();
    let mut levels = vec![Level {
        states: vec![search.object.initial()],
        next: 0,
        bytes: 0,
    }];
    let mut order = Vec::<usize>::new();
    let mut encoding = Vec::new();
    let mut held = if due == 0 { found(&order) } else { 0 };
    while let Some(level) = levels.last_mut() {
        allowance.check(held + level.bytes)?;
        let op = level.next;
        level.next += 1;
        let Some(operation) = operations.get(op) else {
            levels.pop();
            if let Some(last) = order.pop() {
                is_out[last] = false;
                due += usize::from(operations[last].end.is_some());
            }
            continue;
        };
        if is_out[op] || (0..op).any(|other| !is_out[other] && precedes(other, op)) {
            continue;
        }
        let mut states = Vec::new();
        for state in &level.states {
            search
                .object
                .try_step(state, &operation.op, operation.ret(), &mut states)?;
        }
        if states.is_empty() {
            continue;
        }
        sort_distinct(&mut states);
        encoding.clear();
        Repr::encode_all(&states, &mut encoding);
        let bytes = level.bytes + encoding.len() + size_of_val(states.as_slice());
        levels.push(Level {
            states,
            next: 0,
            bytes,
        });
        order.push(op);
        is_out[op] = true;
        due -= usize::from(operation.end.is_some());
        if due == 0 {
            held = found(&order);
        }
    }
    Ok(())
}
