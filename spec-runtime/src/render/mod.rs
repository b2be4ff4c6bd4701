//! Reports as text. Nothing here decides a verdict.

pub(crate) mod batch;
mod check;
mod counterexample;
#[cfg(feature = "cli")]
pub(crate) mod coverage;
pub(crate) mod drive;
mod formats;
mod history;
#[cfg(feature = "html")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod listing;
mod log_caveats;
pub(crate) mod progress;
pub(crate) mod story;
pub(crate) mod test;
pub(crate) mod validation;
pub(crate) mod warning;

use check::Titled;
pub use formats::DotError;
