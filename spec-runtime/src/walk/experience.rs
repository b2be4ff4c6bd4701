//! What earlier walks have seen, and the prefixes that lead to it.
//!
//! A *feature* is a hash of something that a state shows: one outcome of one of the spec's
//! conditions, how many steps of one sort it offers, or all of those together. Features ignore which
//! ids and values are involved, so there are far fewer of them than of states.

use std::sync::Arc;

use oorandom::Rand64;

use crate::tables::WordMap;

/// Past either of these, all is forgotten, and the walks begin to learn afresh.
const MAX_FEATURES: usize = 1 << 17;
const MAX_BYTES: usize = 256 << 20;

/// A way to a state that showed something new.
pub(super) struct Prefix<P> {
    pub(super) way: P,
    pub(super) bytes: usize,
    /// How many steps it has, and how many of them came out of each budget for faults.
    pub(super) depth: usize,
    pub(super) faults: Vec<u32>,
}

/// What one walk has seen.
pub(crate) struct Lessons<P> {
    /// For each feature, in how many stretches it showed, and the number of the last.
    pub(super) features: WordMap<(u64, usize)>,
    /// For each way to go on, in how many states it was on offer.
    pub(super) offered: WordMap<u64>,
    /// The prefixes that are the first or the shortest to a feature.
    pub(super) prefixes: Vec<(u64, Arc<Prefix<P>>)>,
    /// The most states that any of its behaviours had.
    pub(super) longest: usize,
}

#[derive(Default)]
struct Feature {
    /// In how many stretches it has shown.
    hits: u64,
    /// The position of its prefix.
    prefix: Option<usize>,
}

pub(super) struct Experience<P> {
    features: WordMap<Feature>,
    offered: WordMap<u64>,
    prefixes: Vec<(u64, Arc<Prefix<P>>)>,
    /// For each prefix, the sum of the weights up to and including its own.
    sums: Vec<f64>,
    pub(super) longest: usize,
}

impl<P> Default for Lessons<P> {
    fn default() -> Self {
        Self {
            features: WordMap::default(),
            offered: WordMap::default(),
            prefixes: Vec::new(),
            longest: 0,
        }
    }
}

impl<P> Default for Experience<P> {
    fn default() -> Self {
        Self {
            features: WordMap::default(),
            offered: WordMap::default(),
            prefixes: Vec::new(),
            sums: Vec::new(),
            longest: 0,
        }
    }
}

impl<P> Experience<P> {
    pub(super) fn knows(&self, feature: u64) -> bool {
        self.features.contains_key(&feature)
    }

    /// Whether a prefix of this depth would be the shortest to the feature.
    pub(super) fn is_shorter(&self, feature: u64, depth: usize) -> bool {
        let known = self.features.get(&feature).and_then(|it| it.prefix);
        known.is_none_or(|position| depth < self.prefixes[position].1.depth)
    }

    pub(super) fn offered(&self, way: u64) -> u64 {
        self.offered.get(&way).copied().unwrap_or(0)
    }

    pub(super) fn learn(&mut self, lessons: Lessons<P>) {
        for (feature, (hits, _)) in lessons.features {
            self.features.entry(feature).or_default().hits += hits;
        }
        for (way, states) in lessons.offered {
            *self.offered.entry(way).or_default() += states;
        }
        for (feature, prefix) in lessons.prefixes {
            match &mut self.features.entry(feature).or_default().prefix {
                Some(at) if prefix.depth < self.prefixes[*at].1.depth => {
                    self.prefixes[*at].1 = prefix
                }
                Some(_) => {}
                none => {
                    *none = Some(self.prefixes.len());
                    self.prefixes.push((feature, prefix));
                }
            }
        }
        self.longest = self.longest.max(lessons.longest);
    }

    /// Weighs the prefixes for a round. Going on from a prefix shows its feature again, so its
    /// weight soon falls unless it leads to something new.
    pub(super) fn rank(&mut self, depth: usize) {
        let bytes: usize = self.prefixes.iter().map(|(_, it)| it.bytes).sum();
        if self.features.len().max(self.offered.len()) > MAX_FEATURES || bytes > MAX_BYTES {
            *self = Self::default();
        }
        let mut sum = 0.0;
        self.sums = Vec::from_iter(self.prefixes.iter().map(|(feature, prefix)| {
            if prefix.depth + 1 < depth {
                let hits = self.features[feature].hits as f64;
                sum += 1.0 / (hits * hits * hits);
            }
            sum
        }));
    }

    pub(super) fn draw(&self, random: &mut Rand64) -> Option<&Arc<Prefix<P>>> {
        let point = random.rand_float() * self.sums.last()?;
        let position = self.sums.partition_point(|sum| *sum <= point);
        Some(&self.prefixes.get(position)?.1)
    }
}
