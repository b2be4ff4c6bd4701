//! Symmetry reduction: states that differ only in the names of their ids count as one.

mod audit;
mod canonical;
mod renamer;

use std::any::TypeId;

pub(crate) use renamer::{NewRenamer, new_renamer};

use crate::machine::AnyValue;
use canonical::Canonicaliser;
use renamer::Renamer;

/// One thread's reduction.
pub(crate) struct Symmetry {
    canonicaliser: Canonicaliser,
    /// Each type and number of ids with which the constants and initial states were last audited.
    audited_domains: Option<Vec<(TypeId, usize)>>,
}

impl Symmetry {
    pub(super) fn new(renamer: Box<dyn Renamer>) -> Self {
        Self {
            canonicaliser: Canonicaliser::new(renamer),
            audited_domains: None,
        }
    }

    /// Appends the encoding that stands for every renaming of a state.
    pub(super) fn encode(&mut self, state: &dyn AnyValue, out: &mut Vec<u8>) {
        self.canonicaliser.encode(state, out);
    }

    /// The state that was last encoded, as it was renamed.
    pub(super) fn renamed(&self) -> &dyn AnyValue {
        self.canonicaliser.renamer.scratch()
    }
}
