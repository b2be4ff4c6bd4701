//! The type parameter that selects the traced or the untraced copy of a spec's code.

use super::recording::record_for_outer;

/// Whether generated code reports its accesses. A copy is compiled only if some code names it.
pub trait Tracer: 'static {
    /// Generated code tests this before each report, so the untraced copy holds none of them.
    const IS_ON: bool;

    /// Runs `code`, in a recording of its own if this tracer is on. Traced code must run through
    /// this, since only then is its footprint sound when it panics.
    #[inline(always)]
    fn run<R>(code: impl FnOnce() -> R) -> R {
        if Self::IS_ON {
            record_for_outer(code)
        } else {
            code()
        }
    }
}

/// The copy that reports nothing.
#[derive(Debug)]
pub struct Untraced;

impl Tracer for Untraced {
    const IS_ON: bool = false;
}

/// The copy that reports each access to [`record`](super::record).
#[derive(Debug)]
pub struct Traced;

impl Tracer for Traced {
    const IS_ON: bool = true;
}
