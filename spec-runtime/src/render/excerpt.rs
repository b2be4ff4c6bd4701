//! Text that may be of any length.

use std::fmt::{self, Display, Formatter};

use super::story::Plain;

const MAX_CHARS: usize = 400;

/// As [`Plain`], but cut short if it would flood a report.
pub(crate) struct Excerpt<'a>(pub(crate) &'a str);

impl Display for Excerpt<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(MAX_CHARS) {
            Some((end, _)) => {
                write!(
                    f,
                    "{}... ({} more bytes)",
                    Plain(&self.0[..end]),
                    self.0.len() - end
                )
            }
            None => Plain(self.0).fmt(f),
        }
    }
}
