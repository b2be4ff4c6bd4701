//! Ending a run from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A handle that ends runs early. Give it to a builder's `cancel_with`, and keep a clone.
///
/// A cancelled run is incomplete, with [`Limit::Interrupted`](crate::Limit::Interrupted), and its
/// report has what was known by then.
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(crate) Arc<AtomicBool>);

impl Cancel {
    /// A handle that hasn't been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every run that has this handle, and any that is given it later.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called on this handle or on a clone of it.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
