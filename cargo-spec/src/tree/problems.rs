//! What can't be imported, and where it is.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

/// So many problems are shown, since a damaged file can have one on each line.
const MOST_SHOWN: usize = 50;

/// A line of an input file. Line 0 stands for the whole file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: usize,
    pub line: usize,
}

/// Every stage adds to these and goes on, so that one import reports them all.
#[derive(Clone, Debug, Default, thiserror::Error)]
pub struct Problems {
    files: Vec<String>,
    errors: BTreeSet<(Span, String)>,
    notes: BTreeSet<(Span, String)>,
}

impl Problems {
    /// Gives a file the number that spans know it by.
    pub fn add_file(&mut self, name: String) -> usize {
        self.files.push(name);
        self.files.len() - 1
    }

    pub fn error(&mut self, span: Span, cause: impl Into<String>) {
        self.errors.insert((span, cause.into()));
    }

    /// Records something that the output leaves out or does in another way.
    pub fn note(&mut self, span: Span, text: impl Into<String>) {
        self.notes.insert((span, text.into()));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn first_error(&self) -> Option<(Span, String)> {
        self.errors.first().cloned()
    }

    pub fn error_count(&self) -> usize {
        self.errors.len()
    }

    pub fn notes(&self) -> impl Iterator<Item = (Span, &str)> {
        let notes = self.notes.iter();
        notes.map(|(span, text)| (*span, text.as_str()))
    }

    pub fn place(&self, span: Span) -> String {
        match span.line {
            0 => self.files[span.file].clone(),
            line => format!("{}:{line}", self.files[span.file]),
        }
    }

    /// As [`Self::place`] without the folders, so that output doesn't depend on where it was made.
    pub fn short_place(&self, span: Span) -> String {
        let place = self.place(span);
        place
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .to_owned()
    }
}

impl Display for Problems {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let line =
            |(span, cause): &(Span, String)| plain(&format!("{}: {cause}", self.place(*span)));
        let mut lines = Vec::from_iter(self.errors.iter().take(MOST_SHOWN).map(line));
        if self.errors.len() > MOST_SHOWN {
            lines.push(format!("and {} more", self.errors.len() - MOST_SHOWN));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// Escapes what a terminal or a compiler would act on: control codes, and changes of direction.
pub fn plain(text: &str) -> String {
    let is_special =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let escaped = text.chars().map(|c| match is_special(c) {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    });
    escaped.collect()
}
