//! When each element of a queue or a stack can go in, and when it can come out.

use std::ops::Range;

use super::cover::Cover;
use super::{Judgement, Span};
use crate::history::search::{NEVER, Role, Values};

/// Judges a queue or a stack, as `by` does once it has the stays.
///
/// A take that is still open is given the element that it later returned. That is exact unless an
/// indeterminate take might have had the element instead. Then a refutation must also hold with
/// every open take free to have any element, or with each as early as the first indeterminate one.
pub(super) fn judge(
    spans: &[Span],
    roles: &[Role],
    values: &Values,
    by: fn(Stays) -> Judgement,
) -> Judgement {
    let with = |spans: &[Span], roles: &[Role]| {
        Stays::new(spans, roles, values).map_or_else(Judgement::Refuted, by)
    };
    let bound = with(spans, roles);
    let is_open = |op: &usize| spans[*op].end == NEVER && matches!(roles[*op], Role::Take(_));
    let open = Vec::from_iter((0..spans.len()).filter(is_open));
    let pending = (0..spans.len()).find(|op| matches!(roles[*op], Role::MaybeTake));
    let (Some(pending), Judgement::Refuted(_), false) = (pending, &bound, open.is_empty()) else {
        return bound;
    };
    let (mut early, mut free) = (spans.to_vec(), roles.to_vec());
    for op in open {
        (early[op].call, free[op]) = (spans[op.min(pending)].call, Role::MaybeTake);
    }
    let mut relaxed = [(&early[..], roles), (spans, &free[..])].into_iter();
    match relaxed.any(|(spans, roles)| matches!(with(spans, roles), Judgement::Refuted(_))) {
        true => bound,
        false => Judgement::Unknown,
    }
}

/// An operation with its times.
#[derive(Clone, Copy)]
pub(super) struct Event {
    /// This is `None` for the put of an initial element, and the take of one that is never taken.
    pub(super) op: Option<usize>,
    pub(super) call: usize,
    pub(super) end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub(super) put: Event,
    pub(super) take: Event,
}

impl Stay {
    /// The moments at which the element is surely there. There may be none.
    pub(super) fn period(&self) -> Range<usize> {
        self.put.end..self.take.call
    }
}

pub(super) struct Stays {
    /// The elements that were surely put in, in the order of their puts' calls.
    pub(super) stays: Vec<Stay>,
    pub(super) empties: Vec<Event>,
    /// The takes that may have had any element, in the order of their calls.
    pub(super) pending: Vec<Event>,
    moments: usize,
}

impl Stays {
    /// Fails with the return of a take whose element can't have been there.
    fn new(spans: &[Span], roles: &[Role], values: &Values) -> Result<Self, usize> {
        let never = Event {
            op: None,
            call: NEVER,
            end: NEVER,
        };
        let initial = values.initial().iter().enumerate();
        let initial = initial.map(|(at, value)| {
            (
                Event {
                    op: None,
                    call: 2 * at,
                    end: 2 * at + 1,
                },
                Role::Put(*value),
            )
        });
        let events = spans.iter().zip(roles).enumerate();
        let events = events.map(|(op, (&Span { call, end }, role))| {
            (
                Event {
                    op: Some(op),
                    call,
                    end,
                },
                *role,
            )
        });
        let mut all = Self {
            stays: Vec::new(),
            empties: Vec::new(),
            pending: Vec::new(),
            moments: 2 * (values.initial().len() + spans.len()),
        };
        let (mut places, mut takes) = (vec![usize::MAX; values.count()], Vec::new());
        for (event, role) in initial.chain(events) {
            match role {
                Role::Put(value) => {
                    places[value as usize] = all.stays.len();
                    all.stays.push(Stay {
                        put: event,
                        take: never,
                    });
                }
                Role::Take(value) => takes.push((event, value)),
                Role::FindEmpty if event.end == NEVER => {}
                Role::FindEmpty => all.empties.push(event),
                Role::MaybeTake => all.pending.push(event),
            }
        }
        takes.sort_by_key(|(take, _)| take.end);
        for (take, value) in takes {
            match all.stays.get_mut(places[value as usize]) {
                Some(stay) if stay.take.op.is_none() && stay.put.call < take.end => {
                    stay.take = take
                }
                _ if take.end == NEVER => {}
                _ => return Err(take.end),
            }
        }
        all.stays
            .retain(|stay| stay.put.end != NEVER || stay.take.end != NEVER);
        all.stays.sort_by_key(|stay| stay.put.call);
        all.pending.sort_by_key(|take| take.call);
        Ok(all)
    }

    /// The elements that no take is known to have had.
    pub(super) fn untaken(&self) -> Vec<usize> {
        let all = 0..self.stays.len();
        all.filter(|it| self.stays[*it].take.op.is_none()).collect()
    }

    /// Gives the first of these elements the first pending take, and so on.
    pub(super) fn share_out(&mut self, elements: impl IntoIterator<Item = usize>) {
        for (element, take) in elements.into_iter().zip(&self.pending) {
            self.stays[element].take = *take;
        }
    }

    pub(super) fn cover(&self) -> Cover {
        let periods = self.stays.iter().map(Stay::period);
        Cover::new(self.moments, periods.filter(|period| !period.is_empty()))
    }

    /// A moment for each take that found nothing, or else the return of one that has none.
    pub(super) fn empty_moments(
        &self,
        cover: &Cover,
    ) -> Result<Vec<(usize, Option<usize>)>, usize> {
        let moment = |empty: &Event| {
            let gap = cover.first_gap(empty.call).filter(|gap| *gap < empty.end);
            Ok((gap.ok_or(empty.end)?, empty.op))
        };
        self.empties.iter().map(moment).collect()
    }
}
