//! The parts in which two values differ, found from their `Debug` forms.
//!
//! A hand-written form that isn't laid out as a derived one has no parts, and is shown whole.

use std::collections::BTreeMap;

use super::Commas;
use super::brackets::{items, key_and_value};

/// Each level reads its text again, so values that nest deeper than this are shown whole.
const MAX_DEPTH: usize = 32;

/// A part that two values disagree on. A side is `None` if only the other value has the part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Difference {
    /// The way into the values, such as `log[2].term`. It is empty for the values as wholes.
    pub(crate) place: String,
    pub(crate) sides: [Option<String>; 2],
}

/// The smallest parts in which two values differ, where `place` names the values. There is always
/// one, since unequal values may look alike.
pub(crate) fn differences(place: &str, sides: [Option<&str>; 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    if let [Some(left), Some(right)] = sides {
        found = within(place, left, right, 0);
    }
    if found.is_empty() {
        found.push(whole(place, sides));
    }
    found
}

fn whole(place: &str, sides: [Option<&str>; 2]) -> Difference {
    Difference {
        place: place.trim_start_matches('.').to_owned(),
        sides: sides.map(|side| side.map(str::to_owned)),
    }
}

/// A value in brackets, with the name of its struct or variant if it has one.
struct Compound<'a> {
    name: &'a str,
    bracket: char,
    items: Vec<&'a str>,
}

impl<'a> Compound<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || "_:".contains(c));
        let name = &text[..text.len() - rest.len()];
        let mut rest = rest.trim_start().chars();
        let bracket = rest.next().filter(|c| "([{".contains(*c))?;
        let (items, after) = items(rest.as_str())?;
        after.is_empty().then_some(Self {
            name,
            bracket,
            items,
        })
    }

    /// The fields of a struct or the entries of a map, unless the items are of another kind.
    fn entries(&self) -> Option<Vec<(&'a str, &'a str)>> {
        // A struct's form ends in `..` if it leaves some fields out.
        let shown = self.items.iter().filter(|item| **item != "..");
        shown.map(|item| key_and_value(item)).collect()
    }
}

fn compare(place: &str, sides: [Option<&str>; 2], depth: usize) -> Vec<Difference> {
    match sides {
        [left, right] if left == right => Vec::new(),
        [Some(left), Some(right)] => within(place, left, right, depth + 1),
        _ => vec![whole(place, sides)],
    }
}

/// The result is empty if the texts differ only in the order of a set or map.
fn within(place: &str, left: &str, right: &str, depth: usize) -> Vec<Difference> {
    let wholes = || vec![whole(place, [Some(left), Some(right)])];
    let (Some(one), Some(other)) = (Compound::of(left), Compound::of(right)) else {
        return wholes();
    };
    if depth > MAX_DEPTH || (one.name, one.bracket) != (other.name, other.bracket) {
        return wholes();
    }
    match (one.bracket, &one.items[..], &other.items[..]) {
        ('{', ..) => match (one.entries(), other.entries()) {
            (Some(left), Some(right)) => by_key(place, !one.name.is_empty(), &left, &right, depth),
            _ => by_content(place, &one.items, &other.items),
        },
        ('[', left, right) if left.len() != right.len() => by_overlap(place, left, right),
        // A wrapper such as `Some` adds nothing to a place, and stays around a value with no parts.
        ('(', [left], [right]) => match within(place, left, right, depth + 1) {
            inner if inner == [whole(place, [Some(left), Some(right)])] => wholes(),
            inner => inner,
        },
        (bracket, left, right) if left.len() == right.len() => {
            let pairs = left.iter().zip(right).enumerate();
            let at = |(index, (left, right)): (usize, (&&str, &&str))| {
                let place = match bracket {
                    '[' => format!("{place}[{index}]"),
                    _ => format!("{place}.{index}"),
                };
                compare(&place, [Some(left), Some(right)], depth)
            };
            pairs.flat_map(at).collect()
        }
        _ => wholes(),
    }
}

fn by_key<'a>(
    place: &str,
    is_struct: bool,
    left: &[(&'a str, &'a str)],
    right: &[(&'a str, &'a str)],
    depth: usize,
) -> Vec<Difference> {
    let mut values = BTreeMap::<_, [_; 2]>::new();
    for (side, entries) in [left, right].into_iter().enumerate() {
        for (key, value) in entries {
            values.entry(*key).or_default()[side] = Some(*value);
        }
    }
    let at = |(key, _): &(&'a str, &'a str)| {
        let place = match is_struct {
            true => format!("{place}.{key}"),
            false => format!("{place}[{key}]"),
        };
        compare(&place, values.remove(key).unwrap_or_default(), depth)
    };
    left.iter().chain(right).flat_map(at).collect()
}

/// The elements of a set or bag that each side has and the other lacks.
fn by_content(place: &str, left: &[&str], right: &[&str]) -> Vec<Difference> {
    let [left, right] = [without(left, right), without(right, left)];
    surplus(place, [&left, &right], ['{', '}'])
}

fn without<'a>(items: &[&'a str], others: &[&'a str]) -> Vec<&'a str> {
    let mut copies = BTreeMap::<_, isize>::new();
    for other in others {
        *copies.entry(*other).or_default() += 1;
    }
    let mut kept = items.to_vec();
    kept.retain(|item| {
        let left = copies.entry(*item).or_default();
        *left -= 1;
        *left < 0
    });
    kept
}

/// What remains of two sequences without their common start and end, so that a missing item is one
/// difference, and not one for each later item.
fn by_overlap(place: &str, mut left: &[&str], mut right: &[&str]) -> Vec<Difference> {
    let start = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    (left, right) = (&left[start..], &right[start..]);
    while let ([before @ .., last], [others @ .., other]) = (left, right)
        && last == other
    {
        (left, right) = (before, others);
    }
    surplus(&format!("{place}[{start}..]"), [left, right], ['[', ']'])
}

/// A difference for each side that has items of its own.
fn surplus(place: &str, sides: [&[&str]; 2], [open, close]: [char; 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    for (side, items) in sides.into_iter().enumerate() {
        if !items.is_empty() {
            let mut difference = whole(place, [None, None]);
            difference.sides[side] = Some(format!("{open}{}{close}", Commas(items)));
            found.push(difference);
        }
    }
    found
}
