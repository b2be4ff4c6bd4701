//! The monitor for a FIFO queue.
//!
//! There is an order unless an element surely went in before another and came out after it, or a
//! dequeue found nothing while some element was always there. Both get only rarer as an element's
//! dequeue is called earlier. So it is best that the elements which went in first get the first
//! of the indeterminate dequeues.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Judgement;
use super::stays::{Stay, Stays};
use crate::history::search::NEVER;

pub(super) fn judge(mut all: Stays) -> Judgement {
    let mut untaken = all.untaken();
    untaken.sort_by_key(|it| all.stays[*it].put.end);
    all.share_out(untaken);
    order(&all).map_or_else(Judgement::Refuted, Judgement::Order)
}

fn order(all: &Stays) -> Result<Vec<usize>, usize> {
    let mut empties = all.empty_moments(&all.cover())?.into_iter().peekable();
    let (mut timed, mut put_at, mut taken_at) = (Vec::new(), 0, 0);
    for Stay { put, take } in in_line(&all.stays)? {
        // An element that can't be out by an empty moment goes in after it.
        while let Some(empty) = empties.next_if(|(moment, _)| *moment < put.call.max(take.call)) {
            put_at = put_at.max(empty.0);
            timed.push(empty);
        }
        put_at = put_at.max(put.call);
        taken_at = taken_at.max(take.call).max(put_at);
        timed.push((put_at, put.op));
        timed.extend((taken_at != NEVER).then_some((taken_at, take.op)));
    }
    timed.extend(empties);
    timed.sort_by_key(|(moment, _)| *moment);
    Ok(timed.into_iter().filter_map(|(_, op)| op).collect())
}

/// The elements in an order for the queue. Of those that can go in next, it takes the one that can
/// come out first. It fails with the return of a dequeue whose element is stuck behind another.
fn in_line(stays: &[Stay]) -> Result<Vec<Stay>, usize> {
    let sorted = |deadline: fn(&Stay) -> usize| {
        let mut deadlines = Vec::from_iter(stays.iter().map(deadline).zip(0_usize..));
        deadlines.sort_unstable();
        deadlines.into_iter().peekable()
    };
    let mut deadlines = [
        sorted(|it| it.put.end.min(it.take.end)),
        sorted(|it| it.take.end),
    ];
    let (mut line, mut is_placed) = (Vec::new(), vec![false; stays.len()]);
    let (mut uncalled, mut ready) = (stays.iter().enumerate().peekable(), BinaryHeap::new());
    loop {
        let [put_by, take_by] = deadlines.each_mut().map(|deadlines| {
            while deadlines.next_if(|(_, it)| is_placed[*it]).is_some() {}
            deadlines.peek().map_or(NEVER, |(time, _)| *time)
        });
        while let Some((element, stay)) = uncalled.next_if(|(_, it)| it.put.call < put_by) {
            ready.push(Reverse((stay.put.call.max(stay.take.call), element)));
        }
        let Some(Reverse((out_from, element))) = ready.pop() else {
            return Ok(line);
        };
        if out_from > take_by {
            return Err(take_by);
        }
        is_placed[element] = true;
        line.push(stays[element]);
    }
}
