//! A counter whose reads need only be within bounds.

use super::breach::{Breach, Findings};
use super::calls::{Operations, Reply, Request};

/// An add surely counts once it has returned, and may count from its call on unless it fails.
pub(super) fn check(operations: &Operations, findings: &mut Findings) {
    // When the lower and the upper bound change, for a read's call and for its return.
    let mut changes = [[Vec::new(), Vec::new()], [Vec::new(), Vec::new()]];
    for operation in operations.iter().filter(|it| !it.failed) {
        if let Request::Change(amount) = operation.op.request {
            let [sure, possible] = &mut changes;
            sure[usize::from(amount < 0)].push((operation.end_time(), i128::from(amount)));
            possible[usize::from(amount > 0)].push((operation.call, i128::from(amount)));
        }
    }
    for list in changes.iter_mut().flatten() {
        list.sort_unstable();
        for at in 1..list.len() {
            list[at].1 += list[at - 1].1;
        }
    }
    let before = |list: &[(usize, i128)], time: usize| {
        let earlier = &list[..list.partition_point(|(at, _)| *at < time)];
        earlier.last().map_or(0, |(_, sum)| *sum)
    };
    let mut reads = 0;
    for (read, operation) in operations.iter().enumerate() {
        if let Some((end, Reply::Number(value))) = operation.end {
            let [sure, possible] = &changes;
            let bounds =
                [0, 1].map(|it| before(&sure[it], operation.call) + before(&possible[it], end));
            if !(bounds[0]..=bounds[1]).contains(&value.into()) {
                findings.add(Breach::OutOfBounds { read, bounds });
            }
            reads += 1;
        }
    }
    findings.checked("reads", reads, "no read returned, so nothing was checked");
}
