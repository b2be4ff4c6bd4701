//! Symmetry reduction: states that differ only in the names of their ids count as one.

mod audit;
mod canonical;

pub(super) use audit::Auditor;
pub(super) use canonical::Canonicaliser;
