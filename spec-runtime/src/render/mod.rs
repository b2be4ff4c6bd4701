//! Reports as text. Nothing here decides a verdict.

pub(crate) mod batch;
mod check;
mod counterexample;
#[cfg(feature = "cli")]
pub(crate) mod coverage;
mod excerpt;
mod history;
#[cfg(feature = "cli")]
pub(crate) mod listing;
mod numbers;
pub(crate) mod progress;
pub(crate) mod story;
pub(crate) mod validation;

pub(crate) use excerpt::Excerpt;
