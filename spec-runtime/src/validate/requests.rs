//! What the flags of `validate` ask of a run.
//!
//! A user's function stands between the command line and the validator, and may build another log
//! or use another thread. So the flags belong to the process, as its arguments do.

use std::sync::OnceLock;

static OF_PROGRAM: OnceLock<Requests> = OnceLock::new();

#[derive(Clone, Copy, Default)]
pub(crate) struct Requests {
    pub(crate) all_orders: bool,
    pub(crate) tree: bool,
    #[cfg(feature = "cli")]
    pub(crate) timeline: bool,
}

impl Requests {
    pub(super) fn of_program() -> Self {
        OF_PROGRAM.get().copied().unwrap_or_default()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn set_for_program(self) {
        OF_PROGRAM.get_or_init(|| self);
    }
}
