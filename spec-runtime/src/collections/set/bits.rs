//! Elements kept as the bits of a word, one for each rank.

use crate::collections::key::Key;
use crate::value::Repr;

/// The bit that stands for `element`, or 0 if none does.
#[inline]
pub(super) fn of<T: Repr, Q: Key<T> + ?Sized>(element: &Q) -> u64 {
    if const { T::TABLE.is_some() }
        && let Some(rank) = element.key_rank()
    {
        1 << rank
    } else {
        0
    }
}

/// Whether any bit is set. For a type without a table this is false at compile time.
#[inline]
pub(super) fn any<T: Repr>(bits: u64) -> bool {
    (const { T::TABLE.is_some() }) && bits != 0
}

/// The element that the bit at `rank` stands for.
#[inline]
fn element<T: Repr>(rank: u32) -> &'static T {
    match T::TABLE {
        Some(table) => &table()[rank as usize],
        None => unreachable!("only a type with a table has bits"),
    }
}

/// Takes the least element out of `bits`, unless there is none or `rival` is less.
#[inline]
pub(super) fn pop_least<T: Repr>(bits: &mut u64, rival: Option<&T>) -> Option<&'static T> {
    if !any::<T>(*bits) {
        return None;
    }
    let least = element(bits.trailing_zeros());
    if matches!(rival, Some(rival) if rival < least) {
        return None;
    }
    *bits &= *bits - 1;
    Some(least)
}

/// Takes the greatest element out of `bits`, unless there is none or `rival` is greater.
#[inline]
pub(super) fn pop_greatest<T: Repr>(bits: &mut u64, rival: Option<&T>) -> Option<&'static T> {
    if !any::<T>(*bits) {
        return None;
    }
    let rank = bits.ilog2();
    let greatest = element(rank);
    if matches!(rival, Some(rival) if rival > greatest) {
        return None;
    }
    *bits ^= 1 << rank;
    Some(greatest)
}

/// The bits whose elements `keep` is true for.
#[inline]
pub(super) fn filter<T: Repr>(mut bits: u64, keep: impl FnMut(&T) -> bool) -> u64 {
    filter_below(&mut bits, None, keep)
}

/// Takes the elements below `limit` out of `bits`, and returns those that `keep` is true for.
#[inline]
pub(super) fn filter_below<T: Repr>(
    bits: &mut u64,
    limit: Option<&T>,
    mut keep: impl FnMut(&T) -> bool,
) -> u64 {
    let mut kept = 0;
    while let Some(element) = pop_least(bits, limit) {
        if keep(element) {
            kept |= of::<T, T>(element);
        }
    }
    kept
}
