//! TLC's order on collections, which compares sizes before items.

use std::cmp::Ordering;

use super::Repr;

pub(crate) fn of_sequences<'a, T: Repr, I>(these: I, those: I) -> Ordering
where
    I: ExactSizeIterator<Item = &'a T>,
{
    these.len().cmp(&those.len()).then_with(|| {
        let mut orders = these.zip(those).map(|(this, that)| this.tlc_order(that));
        orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal)
    })
}

pub(crate) fn of_sets<'a, T: Repr, I: Iterator<Item = &'a T>>(these: I, those: I) -> Ordering {
    let entry = |element| (element, &());
    of_maps(these.map(entry), those.map(entry))
}

/// All keys are compared before any value.
pub(crate) fn of_maps<'a, K: Repr, V: Repr, I>(these: I, those: I) -> Ordering
where
    I: Iterator<Item = (&'a K, &'a V)>,
{
    let [these, those] = [these, those].map(|entries| {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|a, b| a.0.tlc_order(b.0));
        entries.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
    });
    of_sequences(these.0.into_iter(), those.0.into_iter())
        .then_with(|| of_sequences(these.1.into_iter(), those.1.into_iter()))
}
