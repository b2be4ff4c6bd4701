//! Every explanation of events that come in the order in which they happened.

use super::explanations::Explanations;
use super::stepper::{Divergence, Halt, Stepper};
use crate::validate::EventMapping;

pub(super) struct Line {
    pub(super) explanations: Explanations,
    /// An empty set, kept for its memory.
    spare: Explanations,
}

impl Line {
    pub(super) fn new(explanations: Explanations) -> Self {
        Self {
            explanations,
            spare: Explanations::default(),
        }
    }

    /// Takes the next event.
    pub(super) fn take(
        &mut self,
        stepper: &mut Stepper<'_>,
        event: usize,
        mapping: &EventMapping<'_>,
    ) -> Result<Option<Divergence>, Halt> {
        stepper.advance(&mut self.explanations, event, mapping, &mut self.spare)?;
        if self.spare.sound().is_none() {
            let divergence = stepper.divergence(&self.explanations.points, event, mapping);
            return divergence.map(Some).map_err(Halt::Stop);
        }
        std::mem::swap(&mut self.explanations, &mut self.spare);
        self.spare.clear();
        Ok(None)
    }
}
