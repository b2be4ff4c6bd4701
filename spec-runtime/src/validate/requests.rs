//! What the flags of `validate` ask of a run.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use crate::control::{Cancel, Limits};

/// `Cli::validator` calls a user's function, which builds the validator itself and may run it on
/// another thread. So while that function runs, and only then, the flags belong to the process.
static OF_PROGRAM: RwLock<Option<Requests>> = RwLock::new(None);

#[derive(Clone, Debug, Default)]
pub(crate) struct Requests {
    pub(crate) all_orders: bool,
    pub(crate) tree: bool,
    pub(crate) timeline: bool,
    /// Whether to keep the whole of the behaviour that explains the log.
    pub(crate) course: bool,
    pub(crate) max_time: Option<Duration>,
    pub(crate) cancel: Option<Cancel>,
}

impl Requests {
    pub(crate) fn of_program() -> Self {
        let requests = OF_PROGRAM.read().unwrap_or_else(PoisonError::into_inner);
        requests.clone().unwrap_or_default()
    }

    /// Runs `code` while every validator in the process heeds these requests.
    pub(crate) fn for_program<T>(&self, code: impl FnOnce() -> T) -> T {
        struct Reset;
        impl Drop for Reset {
            fn drop(&mut self) {
                *OF_PROGRAM.write().unwrap_or_else(PoisonError::into_inner) = None;
            }
        }
        *OF_PROGRAM.write().unwrap_or_else(PoisonError::into_inner) = Some(self.clone());
        let _reset = Reset;
        code()
    }

    /// A validator's own limits, with those that the flags ask for in their place.
    pub(super) fn applied_to(&self, limits: &Limits) -> Limits {
        Limits {
            time: self.max_time.or(limits.time),
            cancels: limits.cancels.iter().chain(&self.cancel).cloned().collect(),
            ..limits.clone()
        }
    }
}
