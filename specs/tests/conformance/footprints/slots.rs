//! Lists and copies the slots of states, which it sees as untyped trees.

use std::collections::BTreeSet;

use spec_runtime::__private::footprint::Slot;
use spec_runtime::__private::{Datum, Repr, SpecInfo};

/// A state as a tree whose fields have the names that slots use. A report's tree differs only in
/// giving the call stack, which follows the `pc`, the name `calls`.
pub fn tree(state: &impl Repr) -> Datum {
    let mut tree = state.datum();
    name_stacks(&mut tree);
    tree
}

fn name_stacks(tree: &mut Datum) {
    match tree {
        Datum::Record(_, fields) => match fields.as_mut_slice() {
            [("pc", _), (name, _), ..] if *name == "calls" => *name = "__stack",
            _ => fields.iter_mut().for_each(|(_, part)| name_stacks(part)),
        },
        Datum::Map(instances) => instances.iter_mut().for_each(|(_, own)| name_stacks(own)),
        _ => {}
    }
}

/// A slot for each global variable, and for each variable of each instance of a process.
pub fn variables(spec: &SpecInfo, state: &Datum) -> Vec<Slot> {
    let Datum::Record(_, parts) = state else {
        return Vec::new();
    };
    let mut slots = Vec::new();
    for (index, (_, value)) in parts.iter().enumerate() {
        let part = Slot {
            part: Some(index),
            ..Slot::EVERYTHING
        };
        let instances = match value {
            _ if index < spec.globals => {
                slots.push(part);
                continue;
            }
            Datum::Map(all) => all.iter().map(|(id, own)| (Some(id), own)).collect(),
            only => vec![(None, only)],
        };
        for (id, own) in instances {
            let Datum::Record(_, fields) = own else {
                panic!("a process's variables are a struct, not {own}");
            };
            slots.extend(fields.iter().map(|(name, _)| Slot {
                instance: id.cloned(),
                variable: Some(name),
                ..part.clone()
            }));
        }
    }
    slots
}

/// A slot for each entry that this variable has in either state.
pub fn entries(variable: &Slot, states: [&Datum; 2]) -> Vec<Slot> {
    let mut keys = BTreeSet::new();
    for state in states {
        match locate(&mut state.clone(), variable) {
            Datum::Map(entries) => keys.extend(entries.iter().map(|(key, _)| key.clone())),
            Datum::Set(elements) | Datum::Bag(elements) => keys.extend(elements.iter().cloned()),
            Datum::Seq(items) => keys.extend((0..items.len()).map(|index| Datum::Int {
                negative: false,
                magnitude: index as u128,
            })),
            Datum::Record("Network", fields) => {
                keys.extend(messages(fields).flatten().map(|it| receiver(it).clone()));
            }
            _ => {}
        }
    }
    let entry = |key| Slot {
        entry: Some(key),
        ..variable.clone()
    };
    keys.into_iter().map(entry).collect()
}

/// Gives a slot of `target` the value that it has in `source`, and says whether that changed it.
/// An item of a sequence is added or removed only at the end, where no other item moves.
pub fn copy(slot: &Slot, source: &Datum, target: &mut Datum) -> bool {
    let mut source = source.clone();
    let source = locate(&mut source, slot);
    let target = locate(target, slot);
    let before = target.clone();
    match (&slot.entry, source, &mut *target) {
        (None, source, target) => *target = source.clone(),
        (Some(key), Datum::Map(source), Datum::Map(target)) => {
            copy_matching(source, target, |(other, _)| other == key);
        }
        (Some(key), Datum::Set(source), Datum::Set(target))
        | (Some(key), Datum::Bag(source), Datum::Bag(target)) => {
            copy_matching(source, target, |other| other == key);
        }
        (Some(Datum::Int { magnitude, .. }), Datum::Seq(source), Datum::Seq(target)) => {
            let index = *magnitude as usize;
            match source.get(index) {
                Some(item) if index < target.len() => target[index] = item.clone(),
                Some(item) if index == target.len() => target.push(item.clone()),
                None if index + 1 == target.len() => drop(target.pop()),
                _ => {}
            }
        }
        (Some(key), Datum::Record("Network", source), Datum::Record(_, target)) => {
            for (source, target) in messages(source).zip(messages(target)) {
                copy_matching(source, target, |message| receiver(message) == key);
            }
        }
        (Some(key), source, _) => panic!("{source} has no entries, so none for {key}"),
    }
    *target != before
}

/// A network's two lists of messages.
fn messages<'a>(fields: &'a mut [(&str, Datum)]) -> impl Iterator<Item = &'a mut Vec<Datum>> {
    fields[..2].iter_mut().map(|(_, list)| match list {
        Datum::Seq(messages) | Datum::Set(messages) => messages,
        other => panic!("{other} is no list of messages"),
    })
}

fn receiver(message: &Datum) -> &Datum {
    match message {
        Datum::Record("Envelope", fields) => &fields[1].1,
        other => panic!("{other} is no message"),
    }
}

/// Replaces the items of `target` that match by those of `source`, unless they are the same.
fn copy_matching<T: Clone + PartialEq>(
    source: &[T],
    target: &mut Vec<T>,
    matches: impl Fn(&T) -> bool,
) {
    let wanted = source.iter().filter(|item| matches(item));
    if !wanted
        .clone()
        .eq(target.iter().filter(|item| matches(item)))
    {
        target.retain(|item| !matches(item));
        target.extend(wanted.cloned());
    }
}

/// The variable that a slot is, or is an entry of.
fn locate<'a>(state: &'a mut Datum, slot: &Slot) -> &'a mut Datum {
    let (Datum::Record(_, parts), Some(part)) = (state, slot.part) else {
        panic!("{slot:?} is in no part of the state");
    };
    let mut found = &mut parts[part].1;
    if let Some(id) = &slot.instance {
        let Datum::Map(instances) = found else {
            panic!("{slot:?} is of a process without ids");
        };
        found = &mut instances.iter_mut().find(|it| it.0 == *id).unwrap().1;
    }
    if let Some(name) = slot.variable {
        let Datum::Record(_, fields) = found else {
            panic!("{slot:?} is of no one process");
        };
        found = &mut fields.iter_mut().find(|it| it.0 == name).unwrap().1;
    }
    found
}
