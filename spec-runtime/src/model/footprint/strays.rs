//! Reads that no tracer hears, because a step or property made them on a thread of its own.
//!
//! Such a read can't be traced to its run. So they are counted for the whole process, and any run
//! during which the count rose is taken to have read everything.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

static STRAYS: AtomicU64 = AtomicU64::new(0);

#[cold]
pub(super) fn note_stray() {
    STRAYS.fetch_add(1, SeqCst);
}

#[inline]
pub(super) fn strays() -> u64 {
    STRAYS.load(SeqCst)
}
