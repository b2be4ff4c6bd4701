//! Which variables were still growing when a search reached a limit.

use std::collections::BTreeMap;

use crate::model::info::SpecInfo;
use crate::value::datum::Datum;

/// The variables whose largest value rose across each of the last three samples, which come from
/// ever deeper levels.
pub(super) fn growing(info: &SpecInfo, samples: &[Vec<Datum>]) -> Vec<String> {
    // The last two may be from levels that are next to each other.
    let [.., early, middle, _, last] = samples else {
        return Vec::new();
    };
    let [early, middle, last] = [early, middle, last].map(|states| largest(info, states));
    let grew =
        |name: &String| early.get(name) < middle.get(name) && middle.get(name) < last.get(name);
    last.keys().filter(|name| grew(name)).cloned().collect()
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
