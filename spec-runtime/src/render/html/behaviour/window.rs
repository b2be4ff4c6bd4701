//! Which states of a long behaviour are shown.

use super::End;
use crate::value::datum::Datum;

/// How many states are shown: fewer if they are large, since each must be unpacked and compared.
const MIN_SHOWN: usize = 16;
const MAX_SHOWN: usize = 240;
const MAX_UNPACKED_VALUES: usize = 500_000;

/// The indices to show: the first few, those round the start of a cycle, and mostly the last.
pub(super) fn indices(items: usize, weight: usize, end: End) -> impl Iterator<Item = usize> {
    let limit = (MAX_UNPACKED_VALUES / weight.max(1)).clamp(MIN_SHOWN, MAX_SHOWN);
    let few = limit / 8;
    let cycle = match end {
        End::Cycle(start) => start.saturating_sub(few)..start + 2 * few,
        End::Well | End::Short | End::Badly => 0..0,
    };
    let last = items.saturating_sub(limit - few - cycle.len());
    (0..items).filter(move |index| {
        items <= limit || *index < few || cycle.contains(index) || *index >= last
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
