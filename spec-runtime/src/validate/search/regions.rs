//! A state cut into *regions*, as finely as a log's footprints allow: a variable, a process, or one
//! entry of a map of either. Each region is used by some of the log's events.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::log::Causality;
use crate::machine::{Machine, State};
use crate::validate::accesses::{Accesses, RegionId, hashed};

/// The most entries of all events' vector clocks together.
const MAX_CLOCK_ENTRIES: usize = 64 << 20;

/// Each event's past: for each node, the first of its events that doesn't precede or equal it.
pub(super) struct Pasts<'a> {
    causality: &'a Causality,
    nodes: usize,
    bounds: Vec<u32>,
}

impl<'a> Pasts<'a> {
    /// It is `None` if it would take too much memory.
    pub(super) fn new(causality: &'a Causality, events: usize) -> Option<Self> {
        let nodes = causality.first_heads().len();
        let size = events.checked_mul(nodes)?;
        let mut bounds = (size <= MAX_CLOCK_ENTRIES).then(|| vec![0; size])?;
        for event in 0..events {
            let (earlier, own) = bounds.split_at_mut(event * nodes);
            for cause in causality.causes(event) {
                let known = own.iter_mut().zip(&earlier[cause * nodes..][..nodes]);
                known.for_each(|(own, known): (&mut u32, _)| *own = (*own).max(*known));
            }
            own[causality.node(event)] = event as u32 + 1;
        }
        Some(Self {
            causality,
            nodes,
            bounds,
        })
    }

    pub(super) fn precedes(&self, event: usize, later: usize) -> bool {
        let bound = self.bounds[later * self.nodes + self.causality.node(event)];
        event != later && event < bound as usize
    }
}

pub(super) struct Region {
    id: RegionId,
    /// The events that use it, in one list for each node that has any.
    pub(super) chains: Vec<Vec<usize>>,
    pub(super) is_written: bool,
}

impl Region {
    /// `onto`, with this region as it is in `from`. It is `None` if the entry can't be copied alone.
    pub(super) fn graft(&self, machine: &Machine, onto: &State, from: &State) -> Option<State> {
        graft(self.id, machine, onto, from)
    }
}

fn graft((part, key): RegionId, machine: &Machine, onto: &State, from: &State) -> Option<State> {
    match key {
        Some(key) => (machine.program).graft(onto, from, part, Some(&|it| hashed(it) == key)),
        None => machine.program.graft(onto, from, part, None),
    }
}

pub(super) struct Regions {
    pub(super) all: Vec<Region>,
    indices: HashMap<RegionId, usize>,
}

impl Regions {
    /// The regions for these events, in ascending order. It is `None` if one may use the whole state.
    pub(super) fn new<'f>(
        events: impl Iterator<Item = (usize, &'f Accesses)> + Clone,
        pasts: &Pasts<'_>,
        machine: &Machine,
        example: &State,
    ) -> Option<Self> {
        let mut ids = BTreeSet::new();
        for access in events.clone().flat_map(|(_, accesses)| accesses.iter()) {
            ids.insert(access.slot.region()?);
        }
        let mut regions = Self {
            all: Vec::new(),
            indices: HashMap::new(),
        };
        // A whole part sorts before its entries, and then takes them in.
        for (part, key) in ids {
            if !regions.indices.contains_key(&(part, None)) {
                let is_separable = graft((part, key), machine, example, example).is_some();
                let id = (part, key.filter(|_| is_separable));
                regions.indices.insert(id, regions.all.len());
                regions.all.push(Region {
                    id,
                    chains: Vec::new(),
                    is_written: false,
                });
            }
        }
        let mut chains = BTreeMap::<_, Vec<usize>>::new();
        for (event, accesses) in events {
            for (index, is_write) in regions.used_by(accesses) {
                regions.all[index].is_written |= is_write;
                (chains
                    .entry((index, pasts.causality.node(event)))
                    .or_default())
                .push(event);
            }
        }
        for ((index, _), chain) in chains {
            regions.all[index].chains.push(chain);
        }
        Some(regions)
    }

    /// The index of each region that one of the events uses, and whether it may write it.
    pub(super) fn used_by(&self, accesses: &Accesses) -> Vec<(usize, bool)> {
        let index = |(part, key)| {
            let whole = self.indices.get(&(part, None));
            whole.or_else(|| self.indices.get(&(part, key))).copied()
        };
        let used = accesses.iter();
        let mut used =
            Vec::from_iter(used.filter_map(|it| Some((index(it.slot.region()?)?, it.is_write))));
        used.sort_unstable_by_key(|&(index, is_write)| (index, !is_write));
        used.dedup_by_key(|(index, _)| *index);
        used
    }
}
