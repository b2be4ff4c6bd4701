//! A mapping learns nothing from `m.state()` that its footprint leaves out.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::iter::once_with;
use std::thread;

use spec_runtime::prelude::*;

use super::trials::{Look, examine_mappings};
use store::{Note, Spec, Step};

spec! {
    mod store {
        enum Note { Blank, Text(u8, u8) }

        var table: Map<u8, u8> = map![0 => 1];
        var marks: Set<u8> = set![];
        var notes: Set<Note> = set![];
        var pairs: Set<(u8, u8)> = set![];
        var tokens: Bag<u8> = bag![];
        var items: Seq<u8> = seq![0];
        /// This and the next are long enough to become trees.
        var long: Seq<u8> = seq![0; 40];
        var wide: Map<u8, u8> = Map::from_fn(0..40, |_| 0);
        var last: u8 = 0;

        action scramble(key: u8 in 0..3) {
            either { table.insert(key, last); } or { table.remove(&key); }
            either { marks ^= set![key]; } or { marks ^= set![key + 100]; }
            either { notes ^= set![Note::Blank]; } or { notes ^= set![Note::Text(key, 0)]; }
            either { tokens.insert(key); items.push(last); } or { tokens.remove(&key); items.pop(); }
            pairs ^= set![(key, 0)];
            long[key] = last;
            wide[key] = last;
            last = key;
        }
        action adopt(new: Map<u8, u8> in [map![], map![0 => 1]]) { wide.extend(new); }

        process node(me: u8 in 0..3) {
            var term: u8 = 0;
            action copy { with other in 0..3; with extra in 0..9; term = last + other + extra; }
        }
        process keeper {
            var kept: Map<u8, u8> = map![];
            'start: loop {
                with key in 0..3;
                with extra in 0..9;
                kept.insert(key, extra);
                'rest: if last == 0 { kept.clear(); }
            }
        }
    }
}

/// Makes trials of each expression of a matcher and a key.
macro_rules! try_each {
    (|$m:ident, $key:ident| $($look:expr,)+) => {
        let looks: &[Look<Spec>] = &[$((stringify!($look), |$m, $key| {
            let _ = $key;
            Ok(format!("{:?}", $look))
        })),+];
        let changed = examine_mappings(&Spec::default(), 30, looks);
        assert!(changed >= 10 * looks.len(), "only {changed} states were changed");
    };
}

fn changed<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

fn elsewhere<T: Send, U: Send>(value: T, look: impl FnOnce(T) -> U + Send) -> U {
    thread::scope(|scope| scope.spawn(|| look(value)).join().unwrap())
}

#[test]
fn a_lookup_depends_on_its_entry_alone() {
    try_each! {
        |m, key|
        m.state().table.get(&key),
        m.state().table.clone().contains_key(&key),
        m.state().table.get_key_value(&key),
        m.state().marks.contains(&key),
        m.state().marks.contains(&(key + 100)),
        m.state().notes.get(&Note::Blank),
        m.state().notes.get(&Note::Text(key, 0)),
        m.state().pairs.contains(&(key, 0)),
        m.state().tokens.count(&key),
        m.state().items.get(key),
        m.state().items.first(),
        m.state().long[key],
        m.state().wide[key],
        m.state().node[key].term,
        m.state().keeper.kept.get(&key),
        (m.state().last, m.state().keeper.pc),
    }
}

#[test]
fn any_other_use_is_in_the_footprint() {
    try_each! {
        |m, key|
        m.state(),
        m.state().table.len(),
        m.state().table.is_empty(),
        m.state().table.first_key_value(),
        m.state().wide.last_key_value(),
        m.state().table.range(key..).next(),
        m.state().table.into_values().sum::<u8>(),
        m.state().table == map![0 => 1],
        m.state().table.cmp(&map![1 => 0]),
        m.state().node.values().map(|node| node.term).max(),
        m.state().marks.len(),
        m.state().marks.last(),
        m.state().marks.is_subset(&set![0, 1, 2, 100]),
        m.state().marks.is_superset(&set![100]),
        m.state().marks.is_disjoint(&set![key, 101]),
        m.state().notes.cmp(&set![Note::Blank]),
        m.state().pairs.is_empty(),
        &set![0, 100, 101] - m.state().marks,
        m.state().tokens.len(),
        m.state().tokens.is_empty(),
        m.state().tokens == bag![0, 1, 2],
        m.state().tokens.iter().len(),
        m.state().items.last(),
        m.state().items.contains(&key),
        m.state().items == [0],
        &m.state().long[..3],
        serde_json::to_string(&m.state().long),
        BuildHasherDefault::<DefaultHasher>::default().hash_one(m.state().wide),
    }
}

#[test]
fn a_copy_that_is_changed_is_in_the_footprint() {
    try_each! {
        |m, key|
        m.state().table.insert(key, 0),
        m.state().table.remove(&key),
        m.state().table.pop_first(),
        m.state().items.pop(),
        m.state().marks.insert(100),
        m.state().tokens.remove(&key),
        changed(m.state().table, |it| *it.entry(key).or_default() += 1),
        changed(m.state().wide, |it| it[key] = 9),
        changed(m.state().items, |it| it.push_front(key)),
        changed(m.state().items, |it| it.truncate(1)),
        changed(m.state().long, |it| it.sort_unstable()),
        changed(m.state().pairs, |it| it.retain(|pair| pair.0 != key)),
        changed(m.state().tokens, |it| it.insert(key)).len(),
    }
}

#[test]
fn a_copy_that_is_passed_on_is_in_the_footprint() {
    try_each! {
        |m, key|
        m.step(Step::Adopt { new: m.state().table }).is_ok(),
        m.choose([m.state().table, m.state().wide])?.get(&key),
        m.choose(m.state().items)?,
        m.choose(once_with(|| m.state()).flat_map(|it| [it.clone(), it]))?.last,
        {
            let before = m.state();
            m.step_where(|step| *step == Step::NodeCopy { me: before.wide[key] })?;
            (before.node[key].term, m.state().node[key].term)
        },
        elsewhere(m.state(), |state| state.table.get(&key).copied()),
        elsewhere(m.choose([m.state().table, m.state().wide])?, |map| map.get(&key).copied()),
    }
}
