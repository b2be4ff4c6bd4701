//! Where a type's own `PartialEq` and `Ord` may disagree with its encoding.
//!
//! The encoding decides whether two values are the same, so engines ask [`same`], and never `==`.
//! Only sets and maps use a type's own order, and they fail here if it would lose or misplace a
//! key.

use std::any::type_name;
use std::cmp::Ordering;

use super::Repr;
use crate::guard::fault::{Fault, is_guarded, raise};

/// Whether two values have the same encoding.
#[inline]
pub(crate) fn same<T: Repr>(one: &T, other: &T) -> bool {
    !one.differs(other)
}

/// Sorts values, and keeps one of each.
pub(crate) fn sort_distinct<T: Repr>(values: &mut Vec<T>) {
    super::sort::sort_by(values, T::order);
    values.dedup_by(|one, other| same(one, other));
}

/// Checks that two keys that compare equal are the same, so that keeping one loses nothing.
#[inline]
pub(crate) fn check_tie<T: Repr>(one: &T, other: &T) {
    if !T::IS_PLAIN && one.differs(other) {
        report_tie(one, other);
    }
}

/// Checks that a key compares with another as their places in a collection imply.
#[inline]
pub(crate) fn check_order<T: Repr>(one: &T, implied: Ordering, other: &T) {
    if !T::IS_PLAIN && one.cmp(other) != implied {
        report_order(one, implied, other);
    }
}

#[cold]
fn report_tie<T: Repr>(one: &T, other: &T) {
    report(|| {
        format!(
            "the `Ord` of `{}` takes {} and {} for equal, so a set, bag or map would lose one; \
             make it compare every field",
            type_name::<T>(),
            one.datum(),
            other.datum(),
        )
    });
}

#[cold]
fn report_order<T: Repr>(one: &T, implied: Ordering, other: &T) {
    let found = one.cmp(other);
    if found.is_eq() {
        return report_tie(one, other);
    }
    report(|| {
        format!(
            "the `Ord` of `{}` isn't a total order: comparing {} with {} gives `{found:?}`, \
             where such an order would give `{implied:?}`",
            type_name::<T>(),
            one.datum(),
            other.datum(),
        )
    });
}

/// Outside a run there is no verdict to get wrong, and a collection carries on as std's would.
fn report(cause: impl FnOnce() -> String) {
    if is_guarded() {
        raise(Fault::Inconsistent(cause()));
    }
}
