//! What termination detection means, without saying how, and Safra's algorithm seen in those terms.
//!
//! Refinement says more than the ring's invariant does: a verdict is never taken back, and work
//! never starts again. Adding the abstract spec's fairness says that a verdict comes.
//!
//! ```
//! use spec_runtime::prelude::*;
//! use specs::ewd998::{self, termination};
//!
//! let ring = ewd998::Spec { n: 2, ..Default::default() };
//! ring.checker()
//!     .refines_with_fairness(termination::Spec {}, |state| termination::of(&ring, state))
//!     .bounded_liveness(true)
//!     .deadlock(false)
//!     .run()
//!     .assert_ok();
//! ```

pub use termination::*;

spec_runtime::spec! {
    /// A computation ends, and that is noticed: then or later, but not before.
    mod termination {
        var ended: bool in [false, true];
        var noticed: bool = false;

        action end(at_once: bool in [false, true]) { await !ended; ended = true; noticed = at_once; }
        #[fair] action notice { await ended; noticed = true; }
    }
}

/// The refinement mapping. Tokens, colours and balances all vanish, so most steps of the ring
/// change nothing here.
pub fn of(ring: &super::Spec, state: &super::State) -> State {
    State {
        ended: ring.quiet(state),
        noticed: ring.detected(state),
    }
}
