//! What clients of the Confidential Consortium Framework may observe, and their logs.

mod foresight;
mod format;
mod mapping;
mod service;

pub use format::Line;
pub use mapping::validate;
pub use service::ccf_consistency::*;
