//! Validating events as they arrive.
//!
//! A monitor begins by keeping every explanation of the events so far, so that it has a proof when
//! none is left: `line` does that for events in order, and `lattice` for vector clocks. If there
//! come to be too many, `window` takes over. It keeps one explanation of the recent events, and
//! searches them again when that one is stuck. It can still accept a stream, but never reject one.

mod anchor;
mod explanations;
mod follower;
mod handle;
mod intake;
mod lattice;
mod line;
mod stepper;
mod stream;
mod verdict;
mod window;

pub use handle::Monitor;
pub use stream::LogStream;
pub(super) use stream::{StreamMapping, Watch};
