//! Running a user's code so that a panic, or a step that never ends, becomes a value.

pub(crate) mod branches;
pub(crate) mod fault;
mod hook;
pub(crate) mod limits;
pub(crate) mod watchdog;
