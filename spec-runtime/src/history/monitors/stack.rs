//! The monitor for a stack.
//!
//! Where the periods in which elements are surely there overlap into one, some element must be at
//! the bottom throughout: one that can go in before it all, and come out after. Any such element
//! will do, and without it the period may fall apart into several.
//!
//! That is exact once each indeterminate pop has its element. They are shared out by urgency, and
//! if that fails although it is neither the only way nor hopeless, the monitor doesn't know.

use std::collections::BTreeMap;

use super::Judgement;
use super::stays::{Event, Stay, Stays};
use crate::history::search::NEVER;

pub(super) fn judge(mut all: Stays) -> Judgement {
    let urgent = deadlines(&all);
    for (rank, (deadline, ..)) in urgent.iter().enumerate() {
        if *deadline != NEVER && all.pending.get(rank).is_none_or(|pop| pop.call > *deadline) {
            return Judgement::Refuted(*deadline);
        }
    }
    all.share_out(urgent.iter().map(|(.., element)| *element));
    let time = match order(&all) {
        Ok(order) => return Judgement::Order(order),
        Err(time) => time,
    };
    let Some(first) = all.pending.first().filter(|_| urgent.len() > 1) else {
        return Judgement::Refuted(time);
    };
    for (.., element) in &urgent {
        all.stays[*element].take = *first;
    }
    order(&all).map_or_else(Judgement::Refuted, |_| Judgement::Unknown)
}

/// The elements that no pop is known to have had, sorted by when they must be gone and by their
/// push. One must be gone by the return of a pop that found nothing, or that took one below it.
fn deadlines(all: &Stays) -> Vec<(usize, usize, usize)> {
    // This maps calls to returns. A pop that another is called after, and returns before, is left out.
    let mut pops = BTreeMap::new();
    let add = |pops: &mut BTreeMap<usize, usize>, pop: &Event| {
        if pops
            .range(pop.call..)
            .next()
            .is_none_or(|(_, end)| pop.end < *end)
        {
            while let Some((&call, _)) = pops
                .range(..pop.call)
                .next_back()
                .filter(|(_, end)| **end > pop.end)
            {
                pops.remove(&call);
            }
            pops.insert(pop.call, pop.end);
        }
    };
    all.empties.iter().for_each(|empty| add(&mut pops, empty));
    let mut below = Vec::from_iter(all.stays.iter().filter(|it| it.take.end != NEVER));
    below.sort_by_key(|stay| stay.put.end);
    let mut below = below.into_iter().peekable();
    let mut deadlines = Vec::new();
    for element in all.untaken() {
        let push = all.stays[element].put;
        while let Some(stay) = below.next_if(|stay| stay.put.end < push.call) {
            add(&mut pops, &stay.take);
        }
        let deadline = pops.range(push.end..).next().map_or(NEVER, |(_, end)| *end);
        deadlines.push((deadline, push.end, element));
    }
    deadlines.sort_unstable();
    deadlines
}

/// What happens within one moment, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Pop,
    /// The stack is left as it was.
    Between,
    Push,
}

fn order(all: &Stays) -> Result<Vec<usize>, usize> {
    let mut cover = all.cover();
    let empties = all.empty_moments(&cover)?.into_iter();
    let mut timed = Vec::from_iter(empties.map(|(moment, op)| (moment, Phase::Between, op)));
    let (brief, lasting): (Vec<&Stay>, Vec<_>) =
        all.stays.iter().partition(|it| it.period().is_empty());
    for Stay { put, take } in brief {
        timed.extend([put.op, take.op].map(|op| (put.call.max(take.call), Phase::Between, op)));
    }

    let mut starts = Vec::from_iter(lasting.iter().map(|stay| stay.put.end));
    starts.sort_unstable();
    let mut uncalled = lasting.into_iter().peekable();
    // The elements that are left, and that can go in before the first period that is left.
    let (mut ready, mut pops) = (Vec::<&Stay>::new(), Vec::new());
    for start in starts {
        ready.extend(std::iter::from_fn(|| {
            uncalled.next_if(|it| it.put.call < start)
        }));
        while ready.iter().any(|stay| stay.put.end == start) {
            let end = cover.first_gap(start).unwrap_or(NEVER);
            let within = || ready.iter().enumerate().filter(|(_, it)| it.put.end < end);
            let latest = within()
                .max_by_key(|(_, it)| it.take.end)
                .map_or(0, |(at, _)| at);
            let bottom = ready.swap_remove(latest);
            if bottom.take.end < end {
                return Err(bottom.take.end);
            }
            cover.remove(bottom.period());
            timed.push((start - 1, Phase::Push, bottom.put.op));
            pops.extend((end != NEVER).then_some((end, Phase::Pop, bottom.take.op)));
        }
    }
    timed.extend(pops.into_iter().rev());
    timed.sort_by_key(|(moment, phase, _)| (*moment, *phase));
    Ok(timed.into_iter().filter_map(|(.., op)| op).collect())
}
