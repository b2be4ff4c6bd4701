//! Fixes that change one choice: how an event was taken, or which state the behaviour began in.

use super::effort::{Effort, Reach};
use super::fix::Fix;
use super::suspects::Suspects;
use super::trial::Trials;
use super::ways::Outcome;
use crate::matching::Point;
use crate::validate::accesses::SlotMap;

impl Trials<'_, '_> {
    /// Takes one suspect in another way. With detours, that is too slow for the far suspects.
    pub(super) fn retake(&mut self, suspects: &mut Suspects, reach: Reach) -> Option<Fix> {
        let far = match reach.detours {
            0 => self.gather(suspects, self.effort.far_suspects(), self.end()),
            _ => self.taker.goal.hidden.map(|_| self.near(suspects))?,
        };
        let mut writers = SlotMap::<Vec<usize>>::default();
        for (index, &position) in far.iter().enumerate() {
            let is_near = index < self.effort.near_suspects();
            for Outcome { point, way, .. } in self.other_ways(position, reach) {
                if !(is_near || self.may_help(position, &point, &writers)) {
                    continue;
                }
                let rest = self.in_order(&far[..index]);
                let fix = Fix {
                    ways: vec![(position, way)],
                    ..Fix::default()
                };
                let unchanged = self.course.point_at(position + 1, self.taker)?;
                if self.passes(&point, &rest, reach)
                    && self.is_faithful(&unchanged, &rest, reach)
                    && let fix @ Some(_) = self.if_new(fix)
                {
                    return fix;
                }
            }
            for slot in self.accesses_at(position).writes() {
                writers.update(slot, |positions| positions.push(position));
            }
            self.look(1)?;
        }
        None
    }

    fn other_ways(&mut self, position: usize, reach: Reach) -> Vec<Outcome> {
        let taken = &self.course.taken[position];
        let (event, place) = (taken.event, taken.place);
        if !taken.has_choices && reach.detours == 0 {
            return Vec::new();
        }
        let reach = match reach.detours {
            0 => self.effort.reach().like(place),
            _ => reach,
        };
        let from = self.course.point_at(position, self.taker);
        let ways = (from.iter()).flat_map(|from| self.taker.ways(event, from, reach));
        let others = ways.filter(|outcome| outcome.way.place != place);
        others.take(self.effort.ways()).collect()
    }

    /// A quick look at another way of a far suspect, which leads to `point`. It takes only the few
    /// later events that write the same slots, and then the failed event.
    fn may_help(&self, position: usize, point: &Point, writers: &SlotMap<Vec<usize>>) -> bool {
        let most = self.effort.near_suspects();
        let written = self.accesses_at(position).writes();
        let later = written.flat_map(|slot| writers.overlapping(slot).flatten());
        let mut later = Vec::from_iter(later.copied().take(most + 1));
        later.sort_unstable_by(|one, other| other.cmp(one));
        let is_few = later.len() <= most;
        later.dedup();
        is_few
            && self.passes(
                point,
                &self.in_order(&later),
                Effort::default().reach().without_detours(),
            )
    }

    /// Takes every event again, from another start.
    pub(super) fn restart(&self) -> Option<Fix> {
        let most = self.effort.far_suspects();
        (self.starts.len() > 1 && self.end() <= most).then_some(())?;
        let all = Vec::from_iter(0..=self.end());
        let mut starts = self.starts.iter().take(most).enumerate();
        starts.find_map(|(index, start)| {
            let fix = self.if_new(Fix {
                start: Some(index),
                ..Fix::default()
            })?;
            self.passes(start, &all, self.effort.reach()).then_some(fix)
        })
    }
}
