//! What every run is governed by, whichever engine it is of.

pub(crate) mod memory;
