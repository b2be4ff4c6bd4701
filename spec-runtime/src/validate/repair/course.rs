//! The one order that a repair is following, and the events that it has taken so far.

use std::borrow::Cow;
use std::collections::HashMap;

use super::effort::Reach;
use super::ways::Taker;
use crate::log::Causality;
use crate::matching::Point;
use crate::validate::accesses::Accesses;

/// How many of the latest points are all kept.
const RECENT_POINTS: usize = 1024;

/// Of earlier points, one in this many is kept, and the others are worked out again if needed.
const POINT_SPACING: usize = 256;

/// A *position* is an index into `taken`.
pub(super) struct Course<'a> {
    pub(super) causality: Cow<'a, Causality>,
    pub(super) heads: Vec<usize>,
    pub(super) taken: Vec<Taken>,
    /// The point before each position, and the point after the last.
    points: Vec<Option<Point>>,
    /// The points before this position have been thinned out.
    thinned: usize,
    /// The position of each event that is taken.
    positions: Vec<usize>,
    /// Among the events that are ready, the one of lowest rank goes first.
    pub(super) ranks: Vec<usize>,
    /// For some events, the concurrent ones that a repair has put before them.
    pub(super) learned: HashMap<usize, Vec<usize>>,
}

pub(super) struct Taken {
    pub(super) event: usize,
    pub(super) accesses: Accesses,
    pub(super) place: Reach,
    pub(super) has_choices: bool,
}

impl<'a> Course<'a> {
    pub(super) fn new(causality: Option<&'a Causality>, events: usize, start: Point) -> Self {
        let causality =
            causality.map_or_else(|| Cow::Owned(Causality::total(events)), Cow::Borrowed);
        Self {
            heads: causality.first_heads().to_vec(),
            ranks: first_ranks(&causality, events),
            causality,
            taken: Vec::new(),
            points: vec![Some(start)],
            thinned: 0,
            positions: vec![0; events],
            learned: HashMap::new(),
        }
    }

    pub(super) fn point(&self) -> &Point {
        let last = self.points.last().and_then(Option::as_ref);
        last.expect("the latest point is always kept")
    }

    /// The first event that isn't taken.
    pub(super) fn first(&self) -> usize {
        self.heads.iter().copied().fold(usize::MAX, usize::min)
    }

    /// The events that may be taken next.
    pub(super) fn ready(&self) -> impl Iterator<Item = usize> {
        let has_happened = |event: &usize| self.causality.has_happened(&self.heads, *event);
        let ready = self.causality.ready(&self.heads);
        ready.filter(move |event| self.learned_before(*event).iter().all(has_happened))
    }

    fn learned_before(&self, event: usize) -> &[usize] {
        self.learned.get(&event).map_or(&[], Vec::as_slice)
    }

    /// The positions of the events that must come directly before this one, which are all taken.
    pub(super) fn positions_before(&self, event: usize) -> impl Iterator<Item = usize> {
        let causes = self.causality.causes(event).iter();
        (causes.chain(self.learned_before(event))).map(|cause| self.positions[*cause])
    }

    pub(super) fn push(&mut self, taken: Taken, point: Point) {
        self.heads[self.causality.node(taken.event)] = self.causality.next(taken.event);
        self.positions[taken.event] = self.taken.len();
        self.taken.push(taken);
        self.points.push(Some(point));
        while self.thinned + RECENT_POINTS < self.taken.len() {
            let point = &mut self.points[self.thinned];
            let is_kept = self.thinned.is_multiple_of(POINT_SPACING);
            *point = point.as_ref().filter(|_| is_kept).map(Point::cut_back);
            self.thinned += 1;
        }
    }

    /// The point before a position. It is `None` only if the fuel runs out.
    pub(super) fn point_at(&mut self, position: usize, taker: &Taker<'_>) -> Option<Point> {
        let kept = self.points[..=position].iter().rposition(Option::is_some)?;
        let mut point = self.points[kept].clone()?;
        for (index, taken) in (kept..position).zip(&self.taken[kept..]) {
            point = taker.retake(taken.event, &point, taken.place)?;
            self.points[index + 1] = Some(point.clone());
        }
        self.thinned = self.thinned.min(kept);
        Some(point)
    }

    /// Takes back the events from `position` on, and goes on from `point`.
    pub(super) fn rewind(&mut self, position: usize, point: Point) {
        for taken in self.taken.drain(position..).rev() {
            self.heads[self.causality.node(taken.event)] = taken.event;
        }
        self.points.truncate(position);
        self.points.push(Some(point));
        self.thinned = self.thinned.min(position);
    }

    /// Gives these events each other's ranks, so that they go in this order.
    pub(super) fn rerank(&mut self, events: &[usize]) {
        let mut ranks = Vec::from_iter(events.iter().map(|event| self.ranks[*event]));
        ranks.sort_unstable();
        for (event, rank) in events.iter().zip(ranks) {
            self.ranks[*event] = rank;
        }
    }
}

/// The likeliest order. Tied timestamps leave one file's events after another's, though they
/// happened side by side, so those are interleaved.
fn first_ranks(causality: &Causality, events: usize) -> Vec<usize> {
    let mut ranks = Vec::from_iter(0..events);
    if causality.is_by_time {
        let mut depths = Vec::<usize>::with_capacity(events);
        for event in 0..events {
            let before = causality
                .causes(event)
                .iter()
                .map(|cause| depths[*cause] + 1);
            depths.push(before.max().unwrap_or(0));
        }
        let mut order = ranks.clone();
        order.sort_by_key(|event| depths[*event]);
        (0..)
            .zip(order)
            .for_each(|(rank, event)| ranks[event] = rank);
    }
    ranks
}
