//! Text of any length and content, made fit for a page.

use std::fmt::Display;

use askama::Template;

use crate::text::{Escaper, clipped};

/// This is enough for any sentence of a report, or any value that someone would read through.
const MAX_BYTES: usize = 2_000;

/// A sentence of a report, with what it quotes in backticks set as code. The backticks stay,
/// since they may be part of a value.
#[derive(Template)]
#[template(path = "prose.html")]
pub(super) struct Prose<'a> {
    /// The text, split at backticks. The pieces at odd positions were quoted.
    pieces: Vec<&'a str>,
}

impl<'a> Prose<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let pieces: Vec<_> = text.split('`').collect();
        let is_balanced = pieces.len() % 2 == 1;
        Self {
            pieces: if is_balanced { pieces } else { vec![text] },
        }
    }
}

/// As [`clipped`], with a limit that only unreadably long text reaches.
pub(super) fn bounded(text: impl Display) -> String {
    clipped(text, MAX_BYTES)
}

pub(super) fn each_bounded(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    texts.into_iter().map(bounded).collect()
}

/// Spells out the characters that can't be seen, or that reorder those round them, as `\u{202e}`.
/// Escaping for HTML leaves them alone. This is run on a whole page, so that no part can miss it.
pub(super) fn with_all_visible(page: &str) -> String {
    let mut visible = String::with_capacity(page.len());
    for line in page.lines() {
        let mut escaper = Escaper::default();
        for c in line.chars() {
            match c {
                '\t' => visible.push(c),
                // Writing to a `String` can't fail.
                _ => _ = escaper.write(c, &mut visible),
            }
        }
        visible.push('\n');
    }
    visible
}
