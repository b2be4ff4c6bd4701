//! Which ways the conditions in a spec have gone, so that an audit or a walk can look at the states
//! in which something new happens.
//!
//! A *branch* is one outcome of one part of a condition, one arm of a `match`, or the taking of a
//! label or action. Each reports to its thread once, and is silent until it is listened for again.

use std::cell::{Cell, RefCell};

/// Branches past this many share their numbers, and so count as one.
pub(crate) const MAX_BRANCHES: usize = 1 << 12;

thread_local! {
    static IS_SILENT: [Cell<bool>; MAX_BRANCHES] =
        const { [const { Cell::new(false) }; MAX_BRANCHES] };
    static HAS_REPORTS: Cell<bool> = const { Cell::new(false) };
    static REPORTS: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// Notes that the branch of this number is taken.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn branch(number: usize) {
    if !IS_SILENT.with(|is_silent| is_silent[number % MAX_BRANCHES].get()) {
        report(number % MAX_BRANCHES);
    }
}

/// Notes how a condition came out: as this branch if it is false, and as the next if it is true.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn outcome(condition: bool, number: usize) -> bool {
    if condition {
        branch(number + 1);
    } else {
        branch(number);
    }
    condition
}

#[cold]
fn report(number: usize) {
    IS_SILENT.with(|is_silent| is_silent[number].set(true));
    HAS_REPORTS.set(true);
    let _ = REPORTS.try_with(|reports| reports.borrow_mut().push(number));
}

#[inline(always)]
pub(crate) fn has_reports() -> bool {
    HAS_REPORTS.get()
}

/// The branches that have reported on this thread since the last call.
#[inline]
pub(crate) fn take_reports() -> Vec<usize> {
    match HAS_REPORTS.replace(false) {
        true => REPORTS.try_with(RefCell::take).unwrap_or_default(),
        false => Vec::new(),
    }
}

pub(crate) fn listen_for(number: usize) {
    IS_SILENT.with(|is_silent| is_silent[number].set(false));
}

/// Makes every branch report again, whatever earlier runs on this thread have taken.
pub(crate) fn listen_for_all() {
    take_reports();
    IS_SILENT.with(|all| all.iter().for_each(|is_silent| is_silent.set(false)));
}

/// Runs `code`, and gives every branch that it takes. [`listen_for_all`] must have been called since
/// anything else took reports on this thread.
pub(crate) fn census<T>(code: impl FnOnce() -> T) -> (T, Vec<usize>) {
    take_reports().into_iter().for_each(listen_for);
    let result = code();
    let taken = take_reports();
    taken.iter().copied().for_each(listen_for);
    (result, taken)
}
