//! What a step changed, in the smallest parts that have a name.

use super::parts::{self, Key, Part};
use super::{Instance, State};
use crate::parts::is_message_field;
use crate::parts::traffic::Traffic;
use crate::value::datum::Datum;

/// One difference between two states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    /// The process instance that owns the variable, unless the variable is global.
    pub(crate) instance: Option<Instance>,
    /// The variable and the way into it, such as `log[2].term`.
    pub(crate) place: String,
    pub(crate) edit: Edit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    /// The part has this value now.
    Set(Datum),
    /// A collection gained these elements. A sequence gained them at its end.
    Added(Vec<Datum>),
    /// A collection lost these elements.
    Removed(Vec<Datum>),
    /// A map lost the entry at the change's `place`.
    Deleted,
    /// A network took or gave a message. Such a change has no `place`.
    Message(Traffic),
}

pub(crate) fn changes(old: &State, new: &State) -> Vec<Change> {
    changes_with(&[], old, new)
}

/// The changes of a step that had this traffic, which stands for what became of any messages.
pub(super) fn changes_with(traffic: &[Traffic], old: &State, new: &State) -> Vec<Change> {
    let mut changes = Vec::from_iter(traffic.iter().map(|it| Change {
        instance: None,
        place: String::new(),
        edit: Edit::Message(it.clone()),
    }));
    let watched = old.watches().len().min(new.watches().len());
    let [old, new] = [old, new].map(|it| [&it.variables(), &it.watches()[..watched]].concat());
    for part in parts::of_variables(&old, &new) {
        let Key::Variable(path) = part.key else {
            continue;
        };
        let place = path.name.unwrap_or_default().to_owned();
        edits(place, &part, !traffic.is_empty(), &mut |place, edit| {
            let instance = path.instance.clone();
            changes.push(Change {
                instance,
                place,
                edit,
            });
        });
    }
    changes
}

/// Gives `add` each edit within a part, with its place.
fn edits(place: String, part: &Part<'_>, has_traffic: bool, add: &mut dyn FnMut(String, Edit)) {
    if !part.is_changed {
        return;
    }
    if part.is_removed {
        return add(place, Edit::Deleted);
    }
    let inner = part
        .old
        .and_then(|old| parts::of_value(old, part.value))
        .unwrap_or_default();
    let values = |is_removed: bool| {
        let changed = inner
            .iter()
            .filter(|it| it.is_changed && it.is_removed == is_removed);
        Vec::from_iter(changed.map(|it| it.value.clone()))
    };
    let whole = || Edit::Set(part.value.clone());
    match (part.old, part.value) {
        _ if inner.is_empty() => add(place, whole()),
        (_, Datum::Tuple(..)) => add(place, whole()),
        (_, Datum::Set(_) | Datum::Bag(_)) => {
            for (items, edit) in [
                (values(true), Edit::Removed as fn(_) -> _),
                (values(false), Edit::Added),
            ] {
                if !items.is_empty() {
                    add(place.clone(), edit(items));
                }
            }
        }
        (Some(Datum::Seq(old)), Datum::Seq(new)) if old.len() != new.len() => {
            let edit = match values(true) {
                _ if new.starts_with(old) => Edit::Added(new[old.len()..].to_vec()),
                gone if gone.len() == 1
                    && values(false).is_empty()
                    && is_one_run(old, &gone[0]) =>
                {
                    Edit::Removed(gone)
                }
                _ => whole(),
            };
            add(place, edit);
        }
        _ => {
            let is_told = |inner: &Part<'_>| match (part.value, inner.key) {
                (Datum::Record(name, _), Key::Name(field)) => {
                    has_traffic && is_message_field(name, field)
                }
                _ => false,
            };
            for part in inner.iter().filter(|it| it.is_changed && !is_told(it)) {
                let place = match part.key {
                    Key::Name(field) => format!("{place}.{field}"),
                    Key::Index(index) => format!("{place}[{index}]"),
                    Key::Entry(key) => format!("{place}[{key}]"),
                    Key::Variable(_) | Key::Element => place.clone(),
                };
                edits(place, part, has_traffic, add);
            }
        }
    }
}

/// Whether all copies of `item` stand together, so that it doesn't matter which one was removed.
fn is_one_run(items: &[Datum], item: &Datum) -> bool {
    let from_first = items.iter().skip_while(|it| *it != item);
    from_first.skip_while(|it| *it == item).all(|it| it != item)
}
