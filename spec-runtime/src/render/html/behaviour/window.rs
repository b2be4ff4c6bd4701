//! Which states of a long behaviour are shown.

use crate::value::datum::Datum;

/// How many states are shown: fewer if they are large, since each must be unpacked and compared.
const MIN_SHOWN: usize = 16;
const MAX_SHOWN: usize = 240;
const MAX_UNPACKED_VALUES: usize = 500_000;

/// The indices to show: the first few, those round a `focus`, and mostly the last.
pub(super) fn indices(
    items: usize,
    weight: usize,
    focus: Option<usize>,
) -> impl Iterator<Item = usize> {
    let limit = (MAX_UNPACKED_VALUES / weight.max(1)).clamp(MIN_SHOWN, MAX_SHOWN);
    let few = limit / 8;
    let near = focus.map_or(0..0, |index| index.saturating_sub(few)..index + 2 * few);
    let last = items.saturating_sub(limit - few - near.len());
    (0..items).filter(move |index| {
        items <= limit || *index < few || near.contains(index) || *index >= last
    })
}

/// How many values a state is made of.
pub(super) fn weight(state: &Datum) -> usize {
    let mut count = 0;
    let mut left = vec![state];
    while let Some(value) = left.pop() {
        count += 1;
        match value {
            Datum::Tuple(_, items) | Datum::Seq(items) | Datum::Set(items) | Datum::Bag(items) => {
                left.extend(items);
            }
            Datum::Map(entries) => left.extend(entries.iter().flat_map(|(key, it)| [key, it])),
            _ => left.extend(value.fields().iter().map(|(_, field)| field)),
        }
    }
    count
}
