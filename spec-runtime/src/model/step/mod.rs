//! Taking steps: the runtime half of the successor function, which every engine shares.
//!
//! Generated code offers each label and action to a [`stepper::Stepper`], which runs it once for
//! each [`path::Path`] through its choices.

pub(crate) mod attempt;
pub(crate) mod choices;
mod detailed;
mod forks;
pub(crate) mod in_place;
pub(crate) mod instances;
pub(crate) mod named;
pub(crate) mod operand;
pub(crate) mod overflow;
pub(crate) mod path;
pub(crate) mod pattern;
pub(crate) mod stack;
pub(crate) mod start;
pub(crate) mod stepper;
