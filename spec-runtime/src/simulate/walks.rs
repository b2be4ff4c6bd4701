//! The walks themselves, over encoded states.
//!
//! Driving has a walker of its own, which leans towards what it hasn't seen. It must remember all
//! earlier walks. These walks are independent, so the result doesn't depend on the thread count.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use oorandom::Rand64;

use crate::control::{CheckError, Stop, WalkPlan};
use crate::search::monitor::Monitor;
use crate::search::{Batch, Expand, Finding, on_each, walk};
use crate::value::symmetry::mix;

/// A violation, and the route to it as the breadth-first search would give it.
type Found = (Finding, Vec<usize>);

#[derive(Default)]
pub(super) struct Walked {
    /// The violation of the failing walk with the lowest number, whichever thread failed first.
    pub(super) found: Option<Found>,
    /// How many walks were taken, up to and including the failing walk.
    pub(super) walks: u64,
    pub(super) states: u64,
    pub(super) depth: usize,
}

/// A walker is aligned so that no two threads share a cache line.
#[repr(align(128))]
struct Walker<'a> {
    expander: &'a mut dyn Expand,
    walked: Walked,
    failing_walk: u64,
}

pub(super) fn take(
    mut expanders: Vec<&mut dyn Expand>,
    plan: WalkPlan,
    monitor: &Monitor<'_>,
) -> Result<Walked, Stop> {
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
        return Err(Stop::Error(CheckError::NoInitialState));
    }
    let walker = |expander| Walker {
        expander,
        walked: Walked::default(),
        failing_walk: u64::MAX,
    };
    let mut walkers: Vec<_> = expanders.into_iter().map(walker).collect();
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(plan.walks));
    on_each(&mut walkers, |walker| {
        walker.expander.move_to_thread();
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
        let mut found = None;
        let walked = walk(
            self.expander,
            &initial[route[0]],
            &mut |_, finding, batch| {
                found = finding;
                let goes_on = finding.is_none() && route.len() < depth && !monitor.is_stopped();
                let position = pick(batch, random).filter(|_| goes_on)?;
                route.push(position);
                Some(position)
            },
        );
        walked.map_err(|stop| monitor.stop(stop)).ok()?;
        if monitor.is_stopped() && found.is_none() {
            return None;
        }
        self.walked.walks += 1;
        self.walked.states += route.len() as u64;
        self.walked.depth = self.walked.depth.max(route.len());
        monitor.walked(route.len());
        Some((found?, route))
    }
}

/// Picks a label or action, and then one of its successors, so that a step with many choices
/// doesn't crowd out the rest.
fn pick(batch: &Batch, random: &mut Rand64) -> Option<usize> {
    let mut kinds: Vec<_> = batch.kinds().collect();
    kinds.sort_unstable();
    kinds.dedup();
    let mut below = |count: usize| random.rand_range(0..count.max(1) as u64) as usize;
    let kind = *kinds.get(below(kinds.len()))?;
    let positions = || {
        batch
            .kinds()
            .enumerate()
            .filter(|(_, other)| *other == kind)
    };
    Some(positions().nth(below(positions().count()))?.0)
}
