//! The variables that a condition read, and the steps that gave them their values.

use std::collections::{BTreeMap, BTreeSet};

use super::{Path, State, Trace};
use crate::model::footprint::Slot;
use crate::value::datum::Datum;

/// A variable, or one entry of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) path: Path,
    pub(crate) key: Option<Datum>,
}

pub(crate) struct Reading {
    pub(crate) place: Place,
    /// It is `None` for an entry that isn't there.
    pub(crate) value: Option<Datum>,
    /// How many of the trace's steps had been taken when it came to have this value.
    pub(crate) since: usize,
}

fn variables(state: &State) -> BTreeMap<Path, Datum> {
    state
        .variables()
        .into_iter()
        .map(|it| (it.path, it.value))
        .collect()
}

impl Place {
    fn value<'a>(&self, variables: &'a BTreeMap<Path, Datum>) -> Option<&'a Datum> {
        match (variables.get(&self.path)?, &self.key) {
            (whole, None) => Some(whole),
            (Datum::Map(entries), Some(key)) => {
                entries.iter().find(|it| it.0 == *key).map(|it| &it.1)
            }
            (Datum::Seq(items), Some(Datum::Int { magnitude, .. })) => {
                items.get(usize::try_from(*magnitude).ok()?)
            }
            _ => None,
        }
    }
}

impl Trace {
    /// What these slots hold after this many steps, the most recently changed first.
    pub(crate) fn readings(&self, steps: usize, slots: &BTreeSet<Slot>) -> Vec<Reading> {
        let info = self.initial.info;
        let now = variables(self.state(steps));
        let mut readings = Vec::new();
        for (path, whole) in &now {
            // An element of a set says little without the others.
            let has_entries = matches!(whole, Datum::Map(_) | Datum::Seq(_));
            let own = slots.iter().filter(|slot| path.overlaps(slot, info));
            let mut keys =
                BTreeSet::from_iter(own.map(|it| it.entry.clone().filter(|_| has_entries)));
            if keys.contains(&None) {
                keys = BTreeSet::from([None]);
            }
            readings.extend(keys.into_iter().map(|key| {
                let place = Place {
                    path: path.clone(),
                    key,
                };
                Reading {
                    value: place.value(&now).cloned(),
                    place,
                    since: 0,
                }
            }));
        }
        for before in (0..steps).rev() {
            let mut open = readings.iter_mut().filter(|it| it.since == 0).peekable();
            if open.peek().is_none() {
                break;
            }
            let then = variables(self.state(before));
            open.filter(|it| it.place.value(&then) != it.value.as_ref())
                .for_each(|it| it.since = before + 1);
        }
        readings.sort_by_key(|it| std::cmp::Reverse(it.since));
        readings
    }
}
