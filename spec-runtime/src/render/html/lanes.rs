//! Which processes or nodes get a lane of their own.

use std::collections::BTreeSet;

/// More lanes than this would leave no room for the text beside them.
const MAX_LANES: usize = 12;

/// Lanes in the order of their keys, and a last lane that all other keys share.
pub(super) struct Lanes<K> {
    keys: Vec<K>,
    is_shared: bool,
}

impl<K: Ord> Lanes<K> {
    /// Gives lanes to the first keys of `wanted`, which must list the most important keys first.
    pub(super) fn new(wanted: impl IntoIterator<Item = K>) -> Self {
        let (mut keys, mut is_shared) = (BTreeSet::new(), false);
        for key in wanted {
            if keys.len() < MAX_LANES {
                keys.insert(key);
            } else {
                is_shared |= !keys.contains(&key);
            }
        }
        Self {
            keys: keys.into_iter().collect(),
            is_shared,
        }
    }

    pub(super) fn of(&self, key: &K) -> usize {
        self.keys.binary_search(key).unwrap_or(self.keys.len())
    }

    pub(super) fn has_own(&self, key: &K) -> bool {
        self.of(key) < self.keys.len()
    }

    pub(super) fn names(&self, name: impl FnMut(&K) -> String) -> Vec<String> {
        let shared = self.is_shared.then(|| "rest".to_owned());
        self.keys.iter().map(name).chain(shared).collect()
    }
}
