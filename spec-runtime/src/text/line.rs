//! The lines of a spec that may have items in several files.

use std::fmt::{self, Display, Formatter};

/// A line as generated code gives it. Its top byte is 0 in the spec's own file, and otherwise the
/// number of an extended spec's file.
#[derive(Clone, Copy)]
pub(crate) struct SpecLine(pub(crate) u32);

impl SpecLine {
    pub(crate) fn number(self) -> u32 {
        self.0 & 0x00ff_ffff
    }

    pub(crate) fn file(self) -> u32 {
        self.0 >> 24
    }
}

/// The form for code that doesn't know the spec, and so can't name the file.
impl Display for SpecLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.file() {
            0 => write!(f, "line {}", self.number()),
            _ => write!(f, "line {} of an extended spec", self.number()),
        }
    }
}
