//! Fixes that reverse two concurrent events, without putting any before one that it must follow.

use super::fix::Fix;
use super::suspects::Suspects;
use super::trial::Trials;

/// Puts the event at the position `early` before the one at the lower position `late`.
struct Swap {
    late: usize,
    early: usize,
    /// For each position from `late` to `early`, whether it ends up after `early`.
    goes_after: Vec<bool>,
}

impl Swap {
    /// The fix that reorders these ascending positions, which are `late` or later.
    fn fix(&self, positions: &[usize]) -> Fix {
        let mut order = positions.to_vec();
        order.sort_by_key(|position| self.goes_after.get(position - self.late) != Some(&false));
        Fix {
            order,
            learned: Some([self.early, self.late]),
            ..Fix::default()
        }
    }
}

impl Trials<'_, '_> {
    /// Swaps two suspects, or one with the failed event. The smallest swap comes first, since a
    /// larger one that also works would teach an order that needn't be true.
    pub(super) fn swap(&mut self, suspects: &mut Suspects) -> Option<Fix> {
        // However long a message was on its way, the clocks point to its sending.
        let has_clocks = !self.taker.goal.causality?.is_by_time;
        let node = |position| self.course.causality.node(self.event_at(position));
        let is_sending = |position: &usize| {
            node(*position) != node(self.end()) && suspects.includes(self.accesses_at(*position))
        };
        let causes = self.before(self.end());
        let mut sendings = Vec::from_iter(causes.filter(|it| has_clocks && is_sending(it)));
        sendings.sort_unstable();
        let of_sending = sendings.into_iter().rev().find_map(|sending| {
            self.look(suspects.gather(self.course, usize::MAX, sending))?;
            let later = suspects.since(sending).len();
            let lates = self.gather(suspects, later + self.effort.near_suspects(), sending);
            self.try_swaps(suspects, &lates[later..], &[sending], false)
        });
        of_sending.or_else(|| {
            let near = self.near(suspects);
            self.try_swaps(suspects, &near, &self.in_order(&near), false)
        })
    }

    /// Puts the failed event before a suspect, which may then have to wait, as for a lock.
    pub(super) fn undo(&mut self, suspects: &mut Suspects) -> Option<Fix> {
        self.taker.goal.causality?;
        let near = self.near(suspects);
        self.try_swaps(suspects, &near, &[self.end()], true)
    }

    /// With `may_undo`, the events that end up after the failed one needn't pass.
    fn try_swaps(
        &mut self,
        suspects: &Suspects,
        lates: &[usize],
        earlies: &[usize],
        may_undo: bool,
    ) -> Option<Fix> {
        let reach = self.effort.reach();
        for &late in lates {
            let unchanged = self.in_order(suspects.since(late));
            let mut previous = Vec::new();
            for swap in self.swaps(late, earlies)? {
                let fix = swap.fix(&unchanged);
                if std::mem::replace(&mut previous, fix.order.clone()) == fix.order {
                    continue;
                }
                let from = self.course.point_at(late, self.taker)?;
                let mut parts = fix
                    .order
                    .split_inclusive(|it| may_undo && *it == self.end());
                if self.passes(&from, parts.next()?, reach)
                    && self.is_faithful(&from, &unchanged, reach)
                    && let fix @ Some(_) = self.if_new(fix)
                {
                    return fix;
                }
            }
        }
        None
    }

    /// The ways to put `late` after each of `earlies` that conflicts with it and needn't follow it.
    /// Either `late` moves back with all that must follow it, or the other moves forward with all
    /// that must precede it. The two differ in where the unrelated events end up.
    fn swaps(&self, late: usize, earlies: &[usize]) -> Option<Vec<Swap>> {
        let offsets = |offset| (self.before(late + offset)).filter_map(|it| it.checked_sub(late));
        let mut follows = vec![true];
        let mut swaps = Vec::new();
        for &early in earlies {
            if early <= late
                || !self
                    .accesses_at(early)
                    .conflicts_with(self.accesses_at(late))
            {
                continue;
            }
            let span = early - late;
            while follows.len() <= span {
                follows.push(offsets(follows.len()).any(|offset| follows[offset]));
            }
            if follows[span] {
                continue;
            }
            let mut is_free = vec![true; span + 1];
            is_free[span] = false;
            for offset in (0..=span).rev() {
                if !is_free[offset] {
                    offsets(offset).for_each(|offset| is_free[offset] = false);
                }
            }
            swaps.extend([follows.clone(), is_free].map(|goes_after| Swap {
                late,
                early,
                goes_after,
            }));
        }
        self.look(follows.len() * (1 + swaps.len()))?;
        Some(swaps)
    }
}
