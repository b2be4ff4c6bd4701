//! A state as named JSON values, so that states of two versions of a spec can be compared.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::Model;
use crate::value::Repr;
use crate::value::datum::Datum;

/// By names such as `net`, `manager.phase` and `server[0].term`.
pub(crate) type Variables = BTreeMap<String, Json>;

pub(crate) fn variables<M: Model>(state: &M::State) -> Variables {
    let (state, mut variables) = (state.datum(), Variables::new());
    let (globals, processes) = state.fields().split_at(M::INFO.globals);
    let mut add = |prefix: &str, fields: &[(&str, Datum)]| {
        let named = fields
            .iter()
            .map(|(name, value)| (format!("{prefix}{name}"), value.to_json()));
        variables.extend(named);
    };
    add("", globals);
    for (name, process) in processes {
        match process {
            Datum::Map(instances) => {
                for (id, own) in instances {
                    add(&format!("{name}[{}].", id.to_json()), own.fields());
                }
            }
            own => add(&format!("{name}."), own.fields()),
        }
    }
    variables
}

/// The variables of `new` that differ from those of `old`.
pub(super) fn changed<M: Model>(old: &M::State, new: &M::State) -> Variables {
    let (old, mut new) = (variables::<M>(old), variables::<M>(new));
    new.retain(|name, value| old.get(name) != Some(value));
    new
}

/// A variable that a state and a saved one both have, with different values.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub(crate) name: String,
    pub(crate) saved: Json,
    pub(crate) now: Json,
}

pub(crate) fn differences<M: Model>(saved: &Variables, state: &M::State) -> Vec<Difference> {
    let differs = |(name, now): (String, Json)| {
        let saved = saved.get(&name).filter(|saved| **saved != now)?.clone();
        Some(Difference { name, saved, now })
    };
    variables::<M>(state)
        .into_iter()
        .filter_map(differs)
        .collect()
}
