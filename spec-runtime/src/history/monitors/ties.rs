//! Equal times, which make a client's operations overlap although they must stay in its order.
//!
//! A monitor knows only times. So where its order breaks a client's, the equal times are told
//! apart in one of the ways that keep every client's order, and it is asked again.

use super::Span;
use crate::history::search::{NEVER, Shape};

/// Times within those of `spans` at which no client's operations overlap. Among clients, the turns
/// follow `order` as far as they can, since what it needed may well be needed again.
pub(super) fn told_apart(spans: &[Span], shapes: &[Shape], order: &[usize]) -> Vec<Span> {
    let previous = |op: usize| {
        Some(shapes[op].after as usize)
            .filter(|it| spans.get(*it).is_some_and(|it| it.end > spans[op].call))
    };
    let mut positions = vec![usize::MAX; spans.len()];
    order
        .iter()
        .enumerate()
        .for_each(|(position, op)| positions[*op] = position);
    // For an operation that its client's next overlaps, when the one hands over to the other.
    let mut turns = vec![None; spans.len()];
    for op in 0..spans.len() {
        if let Some(first) = previous(op) {
            let earlier = previous(first).and_then(|it| turns[it]);
            turns[first] = Some(positions[first].min(positions[op])).max(earlier);
        }
    }

    let mut events = Vec::new();
    for (op, span) in spans.iter().enumerate() {
        events.push((span.call, op, false));
        events.extend((span.end != NEVER).then_some((span.end, op, true)));
    }
    events.sort_unstable();
    let times = Vec::from_iter(events.iter().map(|(time, ..)| *time));
    // Events at one time are calls and then returns, so they are within such a run.
    for run in events.chunk_by_mut(|one, next| next.2 || !one.2) {
        run.sort_by_key(|&(_, op, is_end)| match (is_end, previous(op)) {
            (false, None) => (0, None, 0, 0),
            (false, Some(first)) => (1, turns[first], first, 1),
            (true, _) if turns[op].is_some() => (1, turns[op], op, 0),
            (true, _) => (2, None, 0, 0),
        });
    }
    let mut spans = spans.to_vec();
    for (time, (_, op, is_end)) in times.into_iter().zip(events) {
        *if is_end {
            &mut spans[op].end
        } else {
            &mut spans[op].call
        } = time;
    }
    spans
}
