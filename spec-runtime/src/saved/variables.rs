//! A state as named JSON values, so that states of two versions of a spec can be compared.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::machine::{State, Variable};

/// A state's values, keyed by names such as `net`, `manager.phase` and `server[0].term`.
pub(crate) type Variables = BTreeMap<String, Json>;

/// Names a state's variables. The names are part of the file format, and write ids as JSON.
pub(crate) fn variables(state: &State) -> Variables {
    let named = |Variable { path, value }| {
        let owner = path.instance.map(|instance| match instance.id {
            Some(id) => format!("{}[{}].", instance.process, id.to_json()),
            None => format!("{}.", instance.process),
        });
        let name = owner.unwrap_or_default() + path.name.unwrap_or_default();
        (name, value.to_json())
    };
    state.variables().into_iter().map(named).collect()
}

/// The variables of `new` that differ from those of `old`.
pub(super) fn changed(old: &State, new: &State) -> Variables {
    let old = variables(old);
    let mut new = variables(new);
    new.retain(|name, value| old.get(name) != Some(value));
    new
}

/// A variable whose value in a state differs from its saved value.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub(crate) name: String,
    pub(crate) saved: Json,
    pub(crate) now: Json,
}

pub(crate) fn differences(saved: &Variables, state: &State) -> Vec<Difference> {
    let differs = |(name, now): (String, Json)| {
        let saved = saved.get(&name).filter(|saved| **saved != now)?.clone();
        Some(Difference { name, saved, now })
    };
    variables(state).into_iter().filter_map(differs).collect()
}
