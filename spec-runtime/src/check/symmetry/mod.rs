//! Symmetry reduction: states that differ only in the names of their ids count as one.

mod audit;
mod canonical;

use super::report::Verdict;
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

    /// The encodings of some renamings of a state, which `seed` picks. It first tests that the
    /// constants and initial states are symmetric in the ids met so far.
    fn images(
        &mut self,
        rules: &Rules<'_, M>,
        state: &M::State,
        seed: u64,
    ) -> Result<Vec<Vec<u8>>, Verdict>;

    /// Tests that each step and property does the same in a state and in its [images](Self::images).
    fn compare(&mut self, rules: &Rules<'_, M>, state: &M::State, seed: u64)
    -> Result<(), Verdict>;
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

    fn images(
        &mut self,
        rules: &Rules<'_, M>,
        state: &M::State,
        seed: u64,
    ) -> Result<Vec<Vec<u8>>, Verdict> {
        self.1.images(rules, &mut self.0, state, seed)
    }

    fn compare(
        &mut self,
        rules: &Rules<'_, M>,
        state: &M::State,
        seed: u64,
    ) -> Result<(), Verdict> {
        self.1.compare(rules, &mut self.0, state, seed)
    }
}
