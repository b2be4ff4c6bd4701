//! Fixes that need several changes at once: a search of the near suspects' orders and choices.

use std::collections::HashSet;

use super::fix::Fix;
use super::suspects::Suspects;
use super::trial::Trials;
use super::ways::Way;
use crate::matching::Point;

/// A set of members, one bit for each.
type Members = u64;

struct Rearrangement<'r, 't, 'a> {
    trials: &'r Trials<'t, 'a>,
    /// The positions of the suspects in ascending order, and then of the failed event.
    members: Vec<usize>,
    /// For each member, those that it must follow.
    before: Vec<Members>,
    /// The members that must pass. The others are later in the log, and may wait.
    required: Members,
    seen: HashSet<u128>,
    fix: Fix,
}

impl Trials<'_, '_> {
    pub(super) fn rearrange(&mut self, suspects: &mut Suspects) -> Option<Fix> {
        let mut near = self.near(suspects);
        near.truncate(Members::BITS as usize - 1);
        let first = *near.last()?;
        let from = self.course.point_at(first, self.taker)?;
        let members = self.in_order(&near);
        (self.is_faithful(&from, &members, self.effort.reach())).then_some(())?;

        let mut ancestors = Vec::<Members>::new();
        let mut before = Vec::new();
        for position in first..=self.end() {
            let direct = self.before(position).filter_map(|it| it.checked_sub(first));
            let mut all = direct.fold(0, |all, offset| all | ancestors[offset]);
            if members[before.len()] == position {
                before.push(all);
                all |= 1 << (before.len() - 1);
            }
            ancestors.push(all);
        }
        self.look(ancestors.len())?;
        let last_required = self.stall.first.max(self.failure.event);
        let required = (0..members.len()).filter(|it| self.event_at(members[*it]) <= last_required);
        let mut search = Rearrangement {
            trials: self,
            required: required.map(|member| 1 << member).sum(),
            members,
            before,
            seen: HashSet::new(),
            fix: Fix::default(),
        };
        search.extend(0, &from).then_some(search.fix)
    }
}

impl Rearrangement<'_, '_, '_> {
    /// Whether the members that are `done`, which lead to `point`, can be extended to a new fix.
    fn extend(&mut self, done: Members, point: &Point) -> bool {
        let Self { trials, .. } = *self;
        let left = (0..self.members.len()).filter(|member| done >> member & 1 == 0);
        if done & self.required == self.required {
            let length = self.fix.order.len();
            self.fix
                .order
                .extend(left.map(|member| self.members[member]));
            let is_new = !trials.stall.made.contains(&trials.id(&self.fix));
            if !is_new {
                self.fix.order.truncate(length);
            }
            return is_new;
        }
        let position = [done as usize, (done >> 32) as usize];
        let fingerprint = (trials.taker.session.walker).fingerprint(&position, point.state());
        if self.seen.len() >= trials.effort.arrangements() || !self.seen.insert(fingerprint) {
            return false;
        }
        let mut ready = Vec::from_iter(left.filter(|member| self.before[*member] & !done == 0));
        // The failed event is tried wherever it can be, and the others keep their order at first.
        ready.sort_by_key(|member| (!self.only_reads(*member), *member + 1 != self.members.len()));
        for member in ready {
            let outcomes = self.outcomes(self.members[member], point);
            // Taking an event that only reads loses nothing, so no other needs to be tried here.
            let is_forced = self.only_reads(member) && !outcomes.is_empty();
            for (point, way) in outcomes {
                let ways = self.fix.ways.len();
                self.fix.order.push(self.members[member]);
                (self.fix.ways).extend(way.map(|way| (self.members[member], way)));
                if self.extend(done | 1 << member, &point) {
                    return true;
                }
                self.fix.order.pop();
                self.fix.ways.truncate(ways);
            }
            if is_forced {
                break;
            }
        }
        false
    }

    fn only_reads(&self, member: usize) -> bool {
        let taken = self.trials.course.taken.get(self.members[member]);
        taken.is_some_and(|it| !it.has_choices && it.accesses.writes().next().is_none())
    }

    /// Where the event at a position leads, and the way there unless that is its usual one.
    fn outcomes(&self, position: usize, from: &Point) -> Vec<(Point, Option<Way>)> {
        let Trials { taker, effort, .. } = self.trials;
        let (event, reach) = (self.trials.event_at(position), effort.reach());
        let Some(usual) = taker.take(event, from, reach) else {
            return Vec::new();
        };
        let ways =
            (usual.has_choices).then(|| taker.ways(event, from, reach.like(usual.way.place)));
        let others = (ways.into_iter().flatten()).filter(|it| it.way.place != usual.way.place);
        let others = others
            .take(effort.ways())
            .map(|it| (it.point, Some(it.way)));
        [(usual.point, None)].into_iter().chain(others).collect()
    }
}
