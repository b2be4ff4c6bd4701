//! The walks themselves, over encoded states.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use oorandom::Rand64;

use crate::check::report::{CheckError, Verdict};
use crate::check::search::monitor::Monitor;
use crate::check::search::{Batch, Expand, Finding, in_parallel};
use crate::value::symmetry::mix;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) walks: u64,
    pub(crate) depth: usize,
}

/// A violation, and the route to it as the breadth-first search would give it.
type Found = (Finding, Vec<usize>);

#[derive(Default)]
pub(super) struct Walked {
    /// From the failing walk with the lowest number, whichever thread came to one first.
    pub(super) found: Option<Found>,
    /// How many were taken, up to and including that one.
    pub(super) walks: u64,
    pub(super) states: u64,
    pub(super) depth: usize,
}

/// Aligned so that no two share a cache line.
#[repr(align(128))]
struct Walker<'a> {
    expander: &'a mut dyn Expand,
    batch: Batch,
    walked: Walked,
    failing_walk: u64,
}

pub(super) fn take(
    mut expanders: Vec<&mut dyn Expand>,
    plan: Plan,
    monitor: &Monitor<'_>,
) -> Result<Walked, Verdict> {
    let mut initial = Vec::new();
    let excluded = expanders[0].start(&mut |state, _| {
        initial.push(state.to_vec());
        if monitor.allocate(state.len() + 40) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    if let Some(broken) = excluded {
        return Ok(Walked {
            found: Some((Finding::here(broken), Vec::new())),
            ..Walked::default()
        });
    }
    if initial.is_empty() {
        return Err(Verdict::Error(CheckError::NoInitialState));
    }
    let walker = |expander| Walker {
        expander,
        batch: Batch::default(),
        walked: Walked::default(),
        failing_walk: u64::MAX,
    };
    let mut walkers: Vec<_> = expanders.into_iter().map(walker).collect();
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(plan.walks));
    in_parallel(&mut walkers, |walker| {
        walker.expander.settle_in();
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= end.load(Relaxed) || monitor.is_stopped() {
                return;
            }
            let mut random = Rand64::new(
                u128::from(mix(plan.seed, number)) << 64 | u128::from(mix(number, !plan.seed)),
            );
            if let Some(found) = walker.walk(&initial, plan.depth, &mut random, monitor) {
                end.fetch_min(number, Relaxed);
                (walker.walked.found, walker.failing_walk) = (Some(found), number);
                return;
            }
        }
    });
    walkers.sort_by_key(|walker| walker.failing_walk);
    let all = || walkers.iter().map(|walker| &walker.walked);
    Ok(Walked {
        walks: walkers[0]
            .failing_walk
            .checked_add(1)
            .unwrap_or_else(|| all().map(|walked| walked.walks).sum()),
        states: all().map(|walked| walked.states).sum(),
        depth: all().map(|walked| walked.depth).max().unwrap_or(0),
        found: walkers[0].walked.found.take(),
    })
}

impl Walker<'_> {
    fn walk(
        &mut self,
        initial: &[Vec<u8>],
        depth: usize,
        random: &mut Rand64,
        monitor: &Monitor<'_>,
    ) -> Option<Found> {
        let mut route = vec![random.rand_range(0..initial.len() as u64) as usize];
        let mut state = initial[route[0]].clone();
        let finding = loop {
            self.batch.clear();
            let finding = self
                .expander
                .expand(&state, &mut self.batch)
                .map_err(|verdict| monitor.stop(verdict))
                .ok()?;
            if monitor.is_stopped() && finding.is_none() {
                return None;
            }
            let Some(position) = self
                .pick(random)
                .filter(|_| finding.is_none() && route.len() < depth)
            else {
                break finding;
            };
            route.push(position);
            self.batch.state(position)?.clone_into(&mut state);
        };
        self.walked.walks += 1;
        self.walked.states += route.len() as u64;
        self.walked.depth = self.walked.depth.max(route.len());
        monitor.walked(route.len());
        Some((finding?, route))
    }

    /// Picks a label or action, and then one of its successors, so that one with many choices
    /// doesn't crowd out the rest.
    fn pick(&self, random: &mut Rand64) -> Option<usize> {
        let mut kinds: Vec<_> = self.batch.kinds().collect();
        kinds.sort_unstable();
        kinds.dedup();
        let mut below = |count: usize| random.rand_range(0..count.max(1) as u64) as usize;
        let kind = *kinds.get(below(kinds.len()))?;
        let positions = || {
            self.batch
                .kinds()
                .enumerate()
                .filter(|(_, other)| *other == kind)
        };
        positions()
            .nth(below(positions().count()))
            .map(|(position, _)| position)
    }
}
