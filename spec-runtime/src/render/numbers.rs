//! Numbers as people read them.

use std::fmt::{self, Display, Formatter};

/// A number with commas between its thousands.
pub(super) struct Count(pub(super) u64);

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            0..1000 => f.pad(&self.0.to_string()),
            _ => f.pad(&format!("{},{:03}", Self(self.0 / 1000), self.0 % 1000)),
        }
    }
}

/// A count with its noun, such as `1 state` or `1,024 states`.
pub(super) struct Counted(pub(super) u64, pub(super) &'static str);

impl Display for Counted {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}{}",
            Count(self.0),
            self.1,
            if self.0 == 1 { "" } else { "s" }
        )
    }
}
