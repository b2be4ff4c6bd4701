//! Which of the events that could come next need to be tried: partial-order reduction.
//!
//! A set of ready events is *stubborn* if nothing that can happen before all of them conflicts with
//! any of them. In any behaviour, the first of them to happen can then be moved to the front. And
//! if none of them happens, one that succeeds now can be put in front. So trying just those loses
//! no explanation, and no behaviour that gets further than the others.

use std::cell::Cell;

use crate::log::Causality;
use crate::log::causality::END;
use crate::validate::accesses::{Accesses, Footprints, SlotMap};

/// How many events to look ahead, for each node, before going by each node's last use of a slot.
const LOOKAHEAD: usize = 16;

/// Looking at this many events counts as one unit of work.
const LOOKS_PER_UNIT: u64 = 64;

/// The conflicts between a log's events, by what they were known to use at one time.
pub(super) struct Conflicts<'a> {
    causality: &'a Causality,
    pub(super) footprints: Footprints,
    last_uses: SlotMap<Vec<LastUse>>,
    looks: Cell<u64>,
}

/// A node's last event to read a slot, or its last to write it.
struct LastUse {
    node: usize,
    is_write: bool,
    event: usize,
}

impl<'a> Conflicts<'a> {
    pub(super) fn new(causality: &'a Causality, footprints: Footprints) -> Self {
        let mut last_uses = SlotMap::<Vec<LastUse>>::default();
        for (event, accesses) in footprints.events.iter().enumerate() {
            let node = causality.node(event);
            for access in accesses.iter() {
                let is_write = access.is_write;
                let last = || LastUse {
                    node,
                    is_write,
                    event,
                };
                last_uses.update(access.slot, |uses| {
                    match uses.binary_search_by_key(&(node, is_write), |it| (it.node, it.is_write))
                    {
                        Ok(index) => uses[index] = last(),
                        Err(index) => uses.insert(index, last()),
                    }
                });
            }
        }
        Self {
            causality,
            footprints,
            last_uses,
            looks: Cell::new(0),
        }
    }

    /// The units of work done since the last call.
    pub(super) fn take_work(&self) -> u64 {
        self.looks.replace(self.looks.get() % LOOKS_PER_UNIT) / LOOKS_PER_UNIT
    }

    /// A small set of events that is stubborn together with `failed`, in ascending order. Those are
    /// stubborn themselves and have all failed here. It is empty only if no other event is ready.
    pub(super) fn choose(&self, heads: &[usize], failed: &[usize]) -> Vec<usize> {
        let ready = self.causality.ready(heads);
        let mut best = Vec::from_iter(ready.filter(|event| !failed.contains(event)));
        best.sort_unstable();
        for seed in best.clone() {
            if let Some(smaller) = self.grow(heads, failed, seed, best.len()) {
                best = smaller;
            }
        }
        best.sort_unstable();
        best
    }

    /// A stubborn set with `seed` as its first event, unless it has `too_many`.
    fn grow(
        &self,
        heads: &[usize],
        failed: &[usize],
        seed: usize,
        too_many: usize,
    ) -> Option<Vec<usize>> {
        let mut set = vec![seed];
        loop {
            if set.len() >= too_many || set.iter().any(|event| self.needs_all(*event)) {
                return None;
            }
            let is_held = |event: usize| set.contains(&event) || failed.contains(&event);
            let rivals = self.rivals(heads, &set, &is_held);
            // Holding back the event that a node waits for holds back the node.
            let first = |node| self.causality.first_needed(heads, node);
            let mut added =
                Vec::from_iter(rivals.into_iter().map(first).filter(|it| !is_held(*it)));
            added.sort_unstable();
            added.dedup();
            match added.first() {
                None => return Some(set),
                // A set with an earlier seed in it is unlikely to be smaller than that seed's was.
                Some(event) if *event < seed => return None,
                Some(_) => set.append(&mut added),
            }
        }
    }

    /// Hidden steps can come between any two events, and so pass a conflict on to any of them.
    fn needs_all(&self, event: usize) -> bool {
        let accesses = &self.footprints.events[event];
        accesses.is_everything() || accesses.conflicts_with(&self.footprints.hidden)
    }

    /// Some nodes that could get to an event that conflicts with `set` while the held events wait.
    /// Either one of them can move now without a held event, or none can get there.
    fn rivals(
        &self,
        heads: &[usize],
        set: &[usize],
        is_held: &dyn Fn(usize) -> bool,
    ) -> Vec<usize> {
        let used = Vec::from_iter(set.iter().map(|event| &self.footprints.events[*event]));
        if used.iter().all(|accesses| accesses.is_empty()) {
            return Vec::new();
        }
        let mut ahead = heads.to_vec();
        for _ in 0..LOOKAHEAD {
            self.looks.set(self.looks.get() + heads.len() as u64);
            let (mut rivals, mut has_moved) = (Vec::new(), false);
            for node in 0..ahead.len() {
                let event = ahead[node];
                if !self.causality.is_ready(&ahead, event) || is_held(event) {
                    continue;
                }
                let accesses = &self.footprints.events[event];
                if used.iter().any(|it| it.conflicts_with(accesses)) {
                    rivals.push(node);
                } else {
                    ahead[node] = self.causality.next(event);
                    has_moved = true;
                }
            }
            if !(rivals.is_empty() && has_moved) {
                return rivals;
            }
        }
        let can_move = |node: &usize| {
            ahead[*node] != END && !is_held(self.causality.first_needed(&ahead, *node))
        };
        let later = used.iter().flat_map(|it| self.later_rivals(it, &ahead));
        later.filter(can_move).collect()
    }

    /// The nodes that have an event, at their head or later, that conflicts with `accesses`.
    fn later_rivals(&self, accesses: &Accesses, heads: &[usize]) -> impl Iterator<Item = usize> {
        accesses.iter().flat_map(move |access| {
            let uses = self.last_uses.overlapping(access.slot).flatten();
            uses.filter(move |it| (it.is_write || access.is_write) && it.event >= heads[it.node])
                .map(|it| it.node)
        })
    }
}
