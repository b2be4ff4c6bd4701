//! Symmetry reduction: states that differ only in the names of their ids count as one.

mod audit;
mod canonical;

use super::report::CheckError;
use super::rules::Rules;
use crate::Model;
use audit::Auditor;
use canonical::Canonicaliser;

/// One thread's reduction. Being behind a trait, it is compiled only for the specs that ask for it.
pub(super) trait Symmetry<M: Model>: Send {
    /// Appends the encoding that stands for every renaming of a state.
    fn encode(&mut self, state: &M::State, out: &mut Vec<u8>);

    /// The state that was last encoded, as it was renamed.
    fn renamed(&self) -> &M::State;

    /// Tests that the spec is symmetric in this state, if it is in the sample.
    fn audit(
        &mut self,
        rules: &Rules<'_, M>,
        state: &M::State,
        fingerprint: u64,
    ) -> Result<(), CheckError>;
}

/// Makes one from any state.
pub(super) type NewSymmetry<M> = fn(&<M as Model>::State) -> Box<dyn Symmetry<M>>;

pub(super) fn new<M: Model>(example: &M::State) -> Box<dyn Symmetry<M>> {
    Box::new((Canonicaliser::new(example), Auditor::default()))
}

impl<M: Model> Symmetry<M> for (Canonicaliser<M>, Auditor) {
    fn encode(&mut self, state: &M::State, out: &mut Vec<u8>) {
        self.0.encode(state, out);
    }

    fn renamed(&self) -> &M::State {
        self.0.renamed()
    }

    fn audit(
        &mut self,
        rules: &Rules<'_, M>,
        state: &M::State,
        fingerprint: u64,
    ) -> Result<(), CheckError> {
        self.1.audit(rules, &mut self.0, state, fingerprint)
    }
}
