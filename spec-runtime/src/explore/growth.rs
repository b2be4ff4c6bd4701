//! Which variables seem to grow without end, when a search has reached a limit.
//!
//! In a model that is merely large, counters and collections grow from level to level too. So the
//! question is put to a few walks that go far deeper than the search did.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use oorandom::Rand64;

use super::Expander;
use crate::machine::Variable;
use crate::search::{Expand, walk};
use crate::value::datum::Datum;

const WALKS: usize = 4;
const WALK_STATES: usize = 4_096;
/// These limits end a walk through large or slow states early.
const WALK_BYTES: usize = 8 << 20;
const WALK_TIME: Duration = Duration::from_millis(500);
/// A walk is cut into this many parts, and a few states of each are measured.
const PARTS: usize = 5;
const MEASURED: usize = 16;

/// The variables that grow in every part of a long walk, from one of the search's `last` states.
pub(crate) fn growing(expander: &mut Expander<'_>, last: &[Vec<u8>]) -> Vec<String> {
    let mut random = Rand64::new(0);
    for start in last.iter().cycle().take(WALKS) {
        let Some(walk) = long_walk(expander, start, &mut random) else {
            continue;
        };
        let parts = walk.chunks_exact(walk.len() / PARTS).map(|part| {
            let pick = |_| &part[random.rand_range(0..part.len() as u64) as usize];
            let measured = (0..MEASURED).map(pick);
            largest(measured.flat_map(|state| expander.decode(state).variables()))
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

/// Takes a random walk that prefers large states. Returns `None` if it gets stuck or is too short.
fn long_walk(expander: &mut dyn Expand, start: &[u8], random: &mut Rand64) -> Option<Vec<Vec<u8>>> {
    let began = Instant::now();
    let mut states = Vec::new();
    let mut bytes = 0;
    let mut is_stuck = false;
    let walked = walk(expander, start, &mut |state, _, batch| {
        states.push(state.to_vec());
        bytes += state.len();
        is_stuck = batch.len() == 0;
        let goes_on =
            states.len() < WALK_STATES && bytes < WALK_BYTES && began.elapsed() < WALK_TIME;
        let weight =
            |position: &usize| (batch.state(*position).map(<[u8]>::len), random.rand_u64());
        (0..batch.len()).max_by_key(weight).filter(|_| goes_on)
    });
    let least = if bytes < WALK_BYTES {
        WALK_STATES / 16
    } else {
        PARTS
    };
    (walked.is_ok() && !is_stuck && states.len() >= least).then_some(states)
}

/// The greatest size of each variable, whichever instance of its process has it.
fn largest(variables: impl Iterator<Item = Variable>) -> BTreeMap<String, u128> {
    let mut largest = BTreeMap::new();
    for Variable { mut path, value } in variables {
        path.instance
            .iter_mut()
            .for_each(|instance| instance.id = None);
        let known = largest.entry(path.to_string()).or_insert(0);
        *known = size(&value).max(*known);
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
