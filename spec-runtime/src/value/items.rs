//! The parts of [`Repr`] that are alike for every collection, written over its items.

use super::Repr;
use super::datum::Datum;
use super::symmetry::Outline;

/// Encodes the count, then each item.
pub(crate) fn encode<'a, T: Repr>(items: impl ExactSizeIterator<Item = &'a T>, out: &mut Vec<u8>) {
    items.len().encode(out);
    for item in items {
        item.encode(out);
    }
}

/// Encodes the count, then each key and its value.
pub(crate) fn encode_entries<'a, K: Repr, V: Repr>(
    entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    out: &mut Vec<u8>,
) {
    entries.len().encode(out);
    for (key, value) in entries {
        key.encode(out);
        value.encode(out);
    }
}

/// Appends the count, then each item's summary.
pub(crate) fn summarise<'a, T: Repr>(
    items: impl ExactSizeIterator<Item = &'a T>,
    out: &mut Vec<u8>,
) {
    items.len().encode(out);
    items.for_each(|item| item.append_summary(out));
}

/// Reads what [`encode`] wrote, or, as pairs, what [`encode_entries`] wrote.
pub(crate) fn decode<T: Repr, C: FromIterator<T>>(input: &mut &[u8]) -> C {
    let count = usize::decode(input);
    (0..count).map(|_| T::decode(input)).collect()
}

#[inline]
pub(crate) fn differ<'a, T: Repr, I>(these: I, those: I) -> bool
where
    I: ExactSizeIterator<Item = &'a T>,
{
    these.len() != those.len() || these.zip(those).any(|(this, that)| this.differs(that))
}

pub(crate) fn entries_differ<'a, K: Repr, V: Repr, I>(these: I, those: I) -> bool
where
    I: ExactSizeIterator<Item = (&'a K, &'a V)>,
{
    let differs =
        |(this, that): (I::Item, I::Item)| this.0.differs(that.0) || this.1.differs(that.1);
    these.len() != those.len() || these.zip(those).any(differs)
}

pub(crate) fn data<'a, T: Repr>(items: impl IntoIterator<Item = &'a T>) -> Vec<Datum> {
    items.into_iter().map(T::datum).collect()
}

pub(crate) fn map_datum<'a, K: Repr, V: Repr>(
    entries: impl Iterator<Item = (&'a K, &'a V)>,
) -> Datum {
    Datum::Map(entries.map(|(k, v)| (k.datum(), v.datum())).collect())
}

/// Outlines items whose positions matter.
#[inline]
pub(crate) fn outline_sequence<'a, T: Repr>(
    items: impl Iterator<Item = &'a T>,
    place: u64,
    outline: &mut Outline,
) -> u64 {
    let mut hash = 0;
    for (position, item) in items.enumerate() {
        hash = outline.part(hash, place, position as u64, item);
    }
    hash
}

/// Outlines elements whose order renaming may change.
#[inline]
pub(crate) fn outline_elements<'a, T: Repr>(
    elements: impl Iterator<Item = &'a T>,
    place: u64,
    outline: &mut Outline,
) -> u64 {
    let mut hash = 0u64;
    for element in elements {
        hash = hash.wrapping_add(outline.member(|outline| element.outline(place, outline)));
    }
    hash
}

/// Outlines entries whose order renaming may change.
#[inline]
pub(crate) fn outline_entries<'a, K: Repr, V: Repr>(
    entries: impl Iterator<Item = (&'a K, &'a V)>,
    place: u64,
    outline: &mut Outline,
) -> u64 {
    let mut hash = 0u64;
    for (key, value) in entries {
        hash = hash.wrapping_add(outline.member(|outline| {
            let key_hash = outline.part(0, place, 0, key);
            outline.part(key_hash, place, 1, value)
        }));
    }
    hash
}
