//! Shortening text that may be of any length.

use std::fmt::{self, Display, Formatter, Write};

use super::Plain;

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

/// The start of `text`, with `…` if there is more. The rest is never formatted.
pub(crate) fn clipped(text: impl Display, max_bytes: usize) -> String {
    struct Clip(String, usize);

    impl Write for Clip {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let room = self.1 - self.0.len();
            let fits = |end: &usize| text.is_char_boundary(*end);
            let end = (0..=room.min(text.len())).rfind(fits).unwrap_or(0);
            self.0 += &text[..end];
            (end == text.len()).then_some(()).ok_or(fmt::Error)
        }
    }

    let mut clip = Clip(String::new(), max_bytes);
    if write!(clip, "{text}").is_err() {
        clip.0.push('…');
    }
    clip.0
}
