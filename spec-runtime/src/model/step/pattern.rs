//! A step of which only some arguments are known.

use std::any::Any;

use crate::value::reflect::Parsed;

/// The steps of one kind that have the given id and arguments. Only the others are enumerated.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(crate) kind: usize,
    /// The id of the process instance that takes the step.
    pub(crate) id: Option<Parsed>,
    pub(crate) arguments: Vec<Option<Parsed>>,
}

impl Pattern {
    pub(super) fn id(&self) -> Option<&dyn Any> {
        Some(&*self.id.as_ref()?.value)
    }

    pub(super) fn argument(&self, position: usize) -> Option<&dyn Any> {
        Some(&*self.arguments.get(position)?.as_ref()?.value)
    }
}
