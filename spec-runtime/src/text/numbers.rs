//! Numbers as people read them.

use std::fmt::{self, Display, Formatter};

/// A number with commas between its thousands.
pub(crate) struct Count(pub(crate) u64);

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            0..1000 => f.pad(&self.0.to_string()),
            _ => f.pad(&format!("{},{:03}", Self(self.0 / 1000), self.0 % 1000)),
        }
    }
}

/// A count with its noun, such as `1 state` or `1,024 states`.
pub(crate) struct Counted(pub(crate) u64, pub(crate) &'static str);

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
