//! Which slots of a state one path of a step, or one evaluation of a property, reads and writes.
//!
//! A footprint may be too large, but never too small. If a slot outside its reads is changed, the
//! code takes the same course, and writes the same values to the same slots.
//!
//! Generated code is generic over a [`Tracer`]. Its [`Traced`] copy describes each access through
//! a [`variable::Variable`], and [`record`] gathers those accesses on the thread that makes them.
//! A search needs less and must be quicker, so it has a copy that only sets [`marks`].
//! A mapping isn't generated code, so it gets a state whose collections report their own reads.

pub(crate) mod lookup;
pub(crate) mod marks;
pub(crate) mod reasons;
pub(crate) mod recording;
mod slot;
mod strays;
mod tracer;
pub(crate) mod variable;
mod watcher;

use std::collections::BTreeSet;

pub use recording::{read_everything, record};
pub use slot::Slot;
pub use tracer::{Traced, Tracer, Untraced, conjuncts};

/// The slots that some code read and wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Footprint {
    /// The slots whose values the code may depend on.
    pub reads: BTreeSet<Slot>,
    /// The slots that it may have stored to, even if their values stayed the same. One that isn't
    /// also read was overwritten whole.
    pub writes: BTreeSet<Slot>,
}

impl Footprint {
    /// Whether one of the two writes a slot that overlaps a slot which the other reads or writes.
    /// If not, their code has the same effect in either order.
    #[must_use]
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let disturbs = |writer: &Self, user: &Self| {
            (writer.writes.iter()).any(|slot| user.reads_from(slot) || user.writes_to(slot))
        };
        disturbs(self, other) || disturbs(other, self)
    }

    /// Whether any part of this slot was read.
    #[must_use]
    pub fn reads_from(&self, slot: &Slot) -> bool {
        self.reads.iter().any(|read| read.overlaps(slot))
    }

    /// Whether any part of this slot was written.
    #[must_use]
    pub fn writes_to(&self, slot: &Slot) -> bool {
        self.writes.iter().any(|written| written.overlaps(slot))
    }

    /// Adds the reads and writes of `other`.
    pub fn add(&mut self, other: &Self) {
        self.reads.extend(other.reads.iter().cloned());
        self.writes.extend(other.writes.iter().cloned());
    }
}
