//! One walk, as it goes from stretch to stretch and from state to state.

use std::sync::Arc;

use oorandom::Rand64;

use super::Walker;
use super::experience::{Lessons, Prefix};
use super::mix::{LEFT_OUT, Mix};
use crate::tables::{SmallSet, WordMap};
use crate::value::symmetry::mix;

/// One walk in this many goes straight on from the start.
const STRAIGHT_ONE_IN: u64 = 3;

/// A walk keeps no more prefixes once they take this many bytes.
const MAX_KEPT_BYTES: usize = 1 << 20;

/// The factor of a step that leads back to an earlier state, and how many such steps are looked at.
const RETURN: f64 = 0.02;
const MAX_RETURNS: usize = 8;

/// A step that a walk may take.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    kind: usize,
    /// A hash of the kind and the arms. A walk picks this first, and only then the arguments.
    way: u64,
}

impl Offer {
    pub(crate) fn new(kind: usize, arms: &SmallSet) -> Self {
        let way = (arms.iter()).fold(mix(1, kind as u64), |way, arm| mix(way, arm as u64));
        Self { kind, way }
    }
}

/// Each way that is among the offers, with how many it has.
fn ways(offers: &[Offer]) -> Vec<(u64, usize)> {
    let mut all = Vec::from_iter(offers.iter().map(|offer| (offer.way, 1)));
    all.sort_unstable();
    all.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        kept.1 += usize::from(is_same);
        is_same
    });
    all
}

pub(crate) struct Walk<'a, P> {
    walker: &'a Walker<P>,
    number: u64,
    random: Rand64,
    mix: Mix,
    /// The number of this stretch, and how many of its latest states have shown nothing new.
    stretch: usize,
    idle: usize,
    /// How many steps the behaviour has, and how many of them came out of each budget for faults.
    depth: usize,
    faults: Vec<u32>,
    /// The hashes of the stretch's earlier states, if its mix avoids returns.
    visited: WordMap<()>,
    /// The ways that were on offer in the state before.
    before: Vec<(u64, usize)>,
    lessons: Lessons<P>,
    /// The prefixes of this walk that showed a feature which no walk had seen.
    finds: Vec<Arc<Prefix<P>>>,
    kept_bytes: usize,
}

impl<P: Clone> Walk<'_, P> {
    /// Begins a new behaviour, and gives the prefix that it has, unless it is at the start.
    pub(crate) fn begin(&mut self) -> Option<P> {
        let prefix = match self.below(16) {
            _ if self.is_straight() => None,
            0 => None,
            1..8 if !self.finds.is_empty() => {
                let position = self.below(self.finds.len());
                Some(Arc::clone(&self.finds[position]))
            }
            _ => self.walker.experience.draw(&mut self.random).cloned(),
        };
        self.faults.fill(0);
        self.before.clear();
        self.vary();
        let prefix = prefix?;
        self.faults.clone_from(&prefix.faults);
        Some(prefix.way.clone())
    }
}

impl<'a, P> Walk<'a, P> {
    pub(super) fn new(walker: &'a Walker<P>, number: u64) -> Self {
        let seed = [mix(walker.seed, number), mix(number, !walker.seed)].map(u128::from);
        Self {
            walker,
            number,
            random: Rand64::new(seed[0] << 64 | seed[1]),
            mix: Mix::even(walker.steering.weights.len()),
            stretch: 0,
            idle: 0,
            depth: 0,
            faults: vec![0; walker.steering.budgets.len()],
            visited: WordMap::default(),
            before: Vec::new(),
            lessons: Lessons::default(),
            finds: Vec::new(),
            kept_bytes: 0,
        }
    }

    /// Whether it is one stretch, from the start to the greatest depth.
    pub(crate) fn is_straight(&self) -> bool {
        self.number.is_multiple_of(STRAIGHT_ONE_IN) || self.walker.experience.longest == 0
    }

    /// How many states it may visit over all its stretches. The depth may be far more than any
    /// behaviour has, so it goes by the longest that there has been.
    pub(crate) fn allowance(&self) -> usize {
        match self.is_straight() {
            true => self.walker.depth,
            false => self.walker.experience.longest,
        }
    }

    /// Begins a new stretch where the walk is.
    pub(crate) fn vary(&mut self) {
        if self.number > 0 {
            let (kinds, longest) = (self.mix.kinds.len(), self.walker.experience.longest);
            self.mix = Mix::draw(kinds, longest, &mut self.random);
        }
        self.stretch += 1;
        self.idle = 0;
        self.visited.clear();
    }

    /// Whether the stretch has stopped finding anything new, and should give way to another.
    pub(crate) fn is_stale(&self) -> bool {
        !self.is_straight() && self.idle > self.mix.patience
    }

    /// A random number below `count`, which isn't 0.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.random.rand_range(0..count as u64) as usize
    }

    /// Looks at the state that is `depth` steps from the start. `branches` were taken in checking it
    /// and in listing its `offers`. `prefix` gives the way to it, and how many bytes that takes.
    pub(crate) fn visit(
        &mut self,
        depth: usize,
        branches: &[usize],
        offers: &[Offer],
        prefix: impl Fn() -> (P, usize),
    ) {
        let ways = ways(offers);
        let mut features = Vec::from_iter(branches.iter().map(|it| mix(2, *it as u64)));
        let mut whole = features.iter().fold(0_u64, |sum, it| sum.wrapping_add(*it));
        for (way, count) in &ways {
            *self.lessons.offered.entry(*way).or_default() += 1;
            whole = whole.wrapping_add(mix(*way, count.ilog2().into()));
            features.push(mix(!way, roughly(*count)));
        }
        features.extend([mix(3, roughly(offers.len())), whole]);

        self.depth = depth;
        self.idle += 1;
        self.lessons.longest = self.lessons.longest.max(depth + 1);
        let can_go_on =
            depth + 1 < self.walker.depth && offers.iter().any(|it| self.permits(it.kind));
        let mut kept = None;
        let mut is_find = false;
        for feature in features {
            let (hits, stretch) = self.lessons.features.entry(feature).or_default();
            if std::mem::replace(stretch, self.stretch) == self.stretch {
                continue;
            }
            *hits += 1;
            is_find |= *hits == 1 && !self.walker.experience.knows(feature);
            if can_go_on
                && self.kept_bytes < MAX_KEPT_BYTES
                && self.walker.experience.is_shorter(feature, depth)
            {
                let kept = kept.get_or_insert_with(|| {
                    let ((way, bytes), faults) = (prefix(), self.faults.clone());
                    self.kept_bytes += bytes;
                    Arc::new(Prefix {
                        way,
                        bytes,
                        depth,
                        faults,
                    })
                });
                self.lessons.prefixes.push((feature, Arc::clone(kept)));
            }
        }
        if is_find {
            self.idle = 0;
            self.finds.extend(kept);
        }
    }

    /// Whether the weights and the budgets for faults allow a step of this kind now.
    pub(crate) fn permits(&self, kind: usize) -> bool {
        let steering = &self.walker.steering;
        let mut budgets = steering.budgets.iter().zip(&self.faults);
        steering.weights[kind] > 0.0
            && budgets.all(|((kinds, most), spent)| !kinds.contains(kind) || spent < most)
    }

    /// The position of the offer to take, unless none is permitted. `hash` gives a hash of the state
    /// that an offer leads to, or with `None` of this state.
    pub(crate) fn pick(
        &mut self,
        offers: &[Offer],
        hash: impl Fn(Option<usize>) -> u64,
    ) -> Option<usize> {
        let ways = ways(offers);
        let mut weights = Vec::from_iter(offers.iter().map(|offer| {
            let (_, count) = ways[ways.partition_point(|(way, _)| *way < offer.way)];
            self.weight(*offer) / count as f64
        }));
        let mut picked = self.draw(&weights)?;
        if self.mix.avoids_returns {
            let here = hash(None);
            let mut returns = Vec::new();
            // A step that changes nothing is no return. It may be the read that shows a bug.
            while returns.len() < MAX_RETURNS && !returns.contains(&picked) {
                let target = hash(Some(picked));
                if target == here || !self.visited.contains_key(&target) {
                    break;
                }
                returns.push(picked);
                weights[picked] *= RETURN;
                picked = self.draw(&weights)?;
            }
            self.visited.insert(here, ());
        }
        self.before = ways;
        for ((kinds, _), spent) in self.walker.steering.budgets.iter().zip(&mut self.faults) {
            *spent += u32::from(kinds.contains(offers[picked].kind));
        }
        Some(picked)
    }

    fn weight(&self, Offer { kind, way }: Offer) -> f64 {
        let Walker {
            steering,
            experience,
            ..
        } = self.walker;
        if !self.permits(kind) {
            return 0.0;
        }
        let is_fault = || {
            steering
                .budgets
                .iter()
                .any(|(kinds, _)| kinds.contains(kind))
        };
        let mixed = match self.depth < self.mix.faults_from && is_fault() {
            true => LEFT_OUT,
            false => self.mix.kinds[kind],
        };
        let eagerness = match self.before.binary_search_by_key(&way, |(way, _)| *way) {
            Ok(_) => 1.0,
            Err(_) => self.mix.eagerness,
        };
        steering.weights[kind] * mixed * eagerness * self.mix.rarity(experience.offered(way))
    }

    fn draw(&mut self, weights: &[f64]) -> Option<usize> {
        let mut left = self.random.rand_float() * weights.iter().sum::<f64>();
        let drawn = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        // Rounding may leave a little over.
        drawn.or_else(|| weights.iter().rposition(|weight| *weight > 0.0))
    }

    pub(crate) fn into_lessons(self) -> Lessons<P> {
        self.lessons
    }
}

/// A count that is exact if it is small, and otherwise known only by its two highest bits.
fn roughly(count: usize) -> u64 {
    let dropped = match count {
        ..=8 => 0,
        _ => count.ilog2() - 1,
    };
    (count >> dropped << dropped) as u64
}
