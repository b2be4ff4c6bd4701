//! Which variables seem to grow without end, when a search has reached a limit.
//!
//! In a model that is merely large, counters and collections grow from level to level too. So the
//! question is put to a few walks that go far deeper than the search did.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use oorandom::Rand64;

use super::expander::Expander;
use super::search::{Batch, Expand};
use crate::Model;
use crate::model::info::SpecInfo;
use crate::value::Repr;
use crate::value::datum::Datum;

const WALKS: usize = 4;
const WALK_STATES: usize = 4_096;
/// A walk through large or slow states ends sooner.
const WALK_BYTES: usize = 8 << 20;
const WALK_TIME: Duration = Duration::from_millis(500);
/// A walk is cut into this many parts, and a few states of each are measured.
const PARTS: usize = 5;
const MEASURED: usize = 16;

/// The variables that grow in every part of a long walk, from one of the search's `last` states.
pub(super) fn growing<M: Model>(expander: &mut Expander<'_, M>, last: &[Vec<u8>]) -> Vec<String> {
    let mut random = Rand64::new(0);
    for start in last.iter().cycle().take(WALKS) {
        let Some(walk) = walk(expander, start, &mut random) else {
            continue;
        };
        let parts = walk.chunks_exact(walk.len() / PARTS).map(|part| {
            let pick = |_| &part[random.rand_range(0..part.len() as u64) as usize];
            let data = (0..MEASURED)
                .map(pick)
                .map(|state| expander.decode(state).datum());
            largest(M::INFO, &Vec::from_iter(data))
        });
        let parts = Vec::from_iter(parts);
        let grew = |name: &&String| parts.is_sorted_by(|a, b| a.get(*name) < b.get(*name));
        let growing = Vec::from_iter(parts.iter().take(1).flat_map(BTreeMap::keys).filter(grew));
        if !growing.is_empty() {
            return growing.into_iter().cloned().collect();
        }
    }
    Vec::new()
}

/// A random walk that prefers the largest states, unless it comes to an end or is too slow to tell.
fn walk(expander: &mut dyn Expand, start: &[u8], random: &mut Rand64) -> Option<Vec<Vec<u8>>> {
    let (mut states, mut batch) = (vec![start.to_vec()], Batch::default());
    let (began, mut bytes) = (Instant::now(), 0);
    while states.len() < WALK_STATES && bytes < WALK_BYTES && began.elapsed() < WALK_TIME {
        batch.clear();
        expander.expand(states.last()?, &mut batch).ok()?;
        let successors = (0..).map_while(|index| batch.state(index));
        let next = successors.max_by_key(|state| (state.len(), random.rand_u64()))?;
        bytes += next.len();
        states.push(next.to_vec());
    }
    let least = if bytes < WALK_BYTES {
        WALK_STATES / 16
    } else {
        PARTS
    };
    (states.len() >= least).then_some(states)
}

fn largest(info: &SpecInfo, states: &[Datum]) -> BTreeMap<String, u128> {
    let mut largest = BTreeMap::new();
    let mut note = |name: String, value: &Datum| {
        let known = largest.entry(name).or_insert(0);
        *known = size(value).max(*known);
    };
    for state in states {
        for (index, (part, value)) in state.fields().iter().enumerate() {
            let instances = match value {
                _ if index < info.globals => {
                    note((*part).to_owned(), value);
                    continue;
                }
                Datum::Map(instances) => instances.iter().map(|(_, own)| own).collect(),
                single => vec![single],
            };
            for (name, value) in instances.into_iter().flat_map(Datum::fields) {
                note(format!("{part}.{name}"), value);
            }
        }
    }
    largest
}

/// A measure that rises with a number's magnitude and a collection's length.
fn size(value: &Datum) -> u128 {
    let total = |parts: &mut dyn Iterator<Item = &Datum>| {
        parts.fold(0_u128, |total, part| {
            total.saturating_add(size(part)).saturating_add(1)
        })
    };
    match value {
        Datum::Bool(_) | Datum::Char(_) | Datum::Id(..) => 0,
        Datum::Int { magnitude, .. } => *magnitude,
        Datum::Text(text) => text.len() as u128,
        Datum::Tuple(_, items) | Datum::Seq(items) | Datum::Set(items) | Datum::Bag(items) => {
            total(&mut items.iter())
        }
        Datum::Record(_, fields) => total(&mut fields.iter().map(|(_, field)| field)),
        Datum::Map(entries) => total(&mut entries.iter().flat_map(|(key, value)| [key, value])),
    }
}
