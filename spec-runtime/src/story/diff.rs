//! What a step changed, in the smallest parts that have a name.

use std::collections::BTreeMap;

use crate::Model;
use crate::value::Repr;
use crate::value::datum::Datum;

/// One difference between two states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    /// Such as `thread[0].seen`.
    pub(crate) path: String,
    pub(crate) edit: Edit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    /// The part has this value now.
    Set(Datum),
    /// A collection gained these elements; a sequence, at its end.
    Added(Vec<Datum>),
    /// A collection lost these elements.
    Removed(Vec<Datum>),
    /// A map lost the entry that the path names.
    Deleted,
}

/// Each variable of a state with its value, and each process instance with its variables.
pub(crate) fn variables<M: Model>(state: &M::State) -> Vec<(String, Datum)> {
    let Datum::Record(_, parts) = state.datum() else {
        return Vec::new();
    };
    let mut variables = Vec::new();
    for (index, (name, value)) in parts.into_iter().enumerate() {
        match value {
            Datum::Map(instances) if index >= M::INFO.globals => {
                let named = instances
                    .into_iter()
                    .map(|(id, own)| (format!("{name}[{id}]"), own));
                variables.extend(named);
            }
            value => variables.push((name.to_owned(), value)),
        }
    }
    variables
}

pub(crate) fn changes<M: Model>(old: &M::State, new: &M::State) -> Vec<Change> {
    let mut changes = Vec::new();
    compare(String::new(), &old.datum(), &new.datum(), &mut changes);
    changes
}

fn compare(path: String, old: &Datum, new: &Datum, changes: &mut Vec<Change>) {
    match (old, new) {
        _ if old == new => {}
        (Datum::Record(old_name, old), Datum::Record(name, new)) if old_name == name => {
            for ((field, old), (_, new)) in old.iter().zip(new) {
                let dot = if path.is_empty() { "" } else { "." };
                compare(format!("{path}{dot}{field}"), old, new, changes);
            }
        }
        (Datum::Map(old), Datum::Map(new)) => {
            let mut old: BTreeMap<_, _> = old.iter().map(|(key, value)| (key, value)).collect();
            for (key, new) in new {
                let path = format!("{path}[{key}]");
                match old.remove(key) {
                    Some(old) => compare(path, old, new, changes),
                    None => changes.push(Change {
                        path,
                        edit: Edit::Set(new.clone()),
                    }),
                }
            }
            let deleted = |key| Change {
                path: format!("{path}[{key}]"),
                edit: Edit::Deleted,
            };
            changes.extend(old.into_keys().map(deleted));
        }
        (Datum::Set(old), Datum::Set(new)) | (Datum::Bag(old), Datum::Bag(new)) => {
            edit_elements(&path, surplus(old, new), surplus(new, old), changes);
        }
        (Datum::Seq(old_items), Datum::Seq(items)) if old_items.len() == items.len() => {
            for (index, (old, new)) in old_items.iter().zip(items).enumerate() {
                compare(format!("{path}[{index}]"), old, new, changes);
            }
        }
        (Datum::Seq(old), Datum::Seq(new)) if new.starts_with(old) => {
            edit_elements(&path, Vec::new(), new[old.len()..].to_vec(), changes);
        }
        (Datum::Seq(old), Datum::Seq(new)) if old.len() == new.len() + 1 => {
            let gone = old
                .iter()
                .zip(new)
                .take_while(|(old, new)| old == new)
                .count();
            if old[gone + 1..] == new[gone..] {
                edit_elements(&path, vec![old[gone].clone()], Vec::new(), changes);
            } else {
                changes.push(Change {
                    path,
                    edit: Edit::Set(Datum::Seq(new.clone())),
                });
            }
        }
        _ => changes.push(Change {
            path,
            edit: Edit::Set(new.clone()),
        }),
    }
}

fn edit_elements(path: &str, removed: Vec<Datum>, added: Vec<Datum>, changes: &mut Vec<Change>) {
    if !removed.is_empty() {
        changes.push(Change {
            path: path.to_owned(),
            edit: Edit::Removed(removed),
        });
    }
    if !added.is_empty() {
        changes.push(Change {
            path: path.to_owned(),
            edit: Edit::Added(added),
        });
    }
}

/// The copies of elements that `these` has beyond those in `others`.
fn surplus(these: &[Datum], others: &[Datum]) -> Vec<Datum> {
    let mut unmatched = BTreeMap::new();
    for other in others {
        *unmatched.entry(other).or_insert(0_usize) += 1;
    }
    let mut is_surplus = |item: &&Datum| match unmatched.get_mut(*item) {
        Some(count) if *count > 0 => {
            *count -= 1;
            false
        }
        _ => true,
    };
    these.iter().filter(&mut is_surplus).cloned().collect()
}
