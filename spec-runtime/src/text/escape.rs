//! Spelling out the characters that can't be seen, or that act on those round them.

use std::fmt::{self, Debug, Display, Formatter, Write};

/// A letter keeps this many combining marks. More would spill over the lines round it.
const MAX_MARKS: u8 = 4;

/// Writes characters one by one. A combining mark stays as it is only if it follows a letter.
#[derive(Default)]
pub(crate) struct Escaper {
    /// How many more marks the last letter can take.
    room: u8,
}

impl Escaper {
    pub(crate) fn write(&mut self, c: char, out: &mut impl Write) -> fmt::Result {
        if self.combines(c) {
            return out.write_char(c);
        }
        let is_plain = matches!(c, ' '..='~') || c.escape_debug().len() == 1;
        self.room = MAX_MARKS * u8::from(is_plain && c.is_alphanumeric());
        match is_plain {
            true => out.write_char(c),
            false => write!(out, "{}", c.escape_debug()),
        }
    }

    /// Whether this is a visible mark that the last letter has room for. If so, it takes the room.
    fn combines(&mut self, c: char) -> bool {
        let is_invisible = matches!(c, '\u{34f}' | '\u{17b4}'..='\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..);
        // Rust escapes a combining mark by itself, but not within a string.
        let is_mark = || c.escape_debug().len() > 1 && format!("a{c}").escape_debug().count() == 2;
        let combines = self.room > 0 && !c.is_ascii() && !is_invisible && is_mark();
        self.room -= u8::from(combines);
        combines
    }
}

/// Text from a spec or a log, with control characters escaped so that it can't act on a terminal.
pub(crate) struct Plain<'a>(pub(crate) &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut escaper = Escaper::default();
        self.0.chars().try_for_each(|c| escaper.write(c, f))
    }
}

/// A value's `Debug` form, without the escapes that it gives to visible combining marks.
pub(crate) struct Debugged<'a>(pub(crate) &'a dyn Debug);

impl Display for Debugged<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut unescaper = Unescaper {
            out: f,
            escape: String::new(),
            letters: Escaper::default(),
        };
        write!(unescaper, "{:?}", self.0)?;
        unescaper.out.write_str(&unescaper.escape)
    }
}

struct Unescaper<'a, 'f> {
    out: &'a mut Formatter<'f>,
    /// The escape that is being read, from its backslash on.
    escape: String,
    letters: Escaper,
}

impl Write for Unescaper<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|c| self.write_char(c))
    }

    fn write_char(&mut self, c: char) -> fmt::Result {
        if self.escape.is_empty() && c != '\\' {
            self.letters.room = MAX_MARKS * u8::from(c.is_alphanumeric());
            return self.out.write_char(c);
        }
        self.escape.push(c);
        let is_numeric = self.escape.starts_with("\\u") && self.escape.len() < "\\u{10ffff}".len();
        if self.escape == "\\" || (is_numeric && c != '}') {
            return Ok(());
        }
        let escape = std::mem::take(&mut self.escape);
        let digits = escape
            .strip_prefix("\\u{")
            .and_then(|it| it.strip_suffix('}'));
        let meant = digits.and_then(|it| char::from_u32(u32::from_str_radix(it, 16).ok()?));
        if let Some(mark) = meant.filter(|it| self.letters.combines(*it)) {
            return self.out.write_char(mark);
        }
        self.letters.room = 0;
        self.out.write_str(&escape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_visible_marks_on_letters_stay() {
        for (text, shown) in [
            ("नमस्ते", "नमस्ते"),
            ("e\u{301}", "e\u{301}"),
            ("\u{301}e", r"\u{301}e"),
            ("a\u{202e}\u{301}", r"a\u{202e}\u{301}"),
            ("a\u{fe0f}\u{200c}\n", r"a\u{fe0f}\u{200c}\n"),
        ] {
            assert_eq!(Plain(text).to_string(), shown);
            assert_eq!(Debugged(&text).to_string(), format!("\"{shown}\""));
        }
        assert_eq!(Debugged(&r"e\u{301}").to_string(), r#""e\\u{301}""#);
    }
}
