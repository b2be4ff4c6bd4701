//! Finding the pieces of Rust text, be it source code or a `Debug` form, without parsing it.

/// The text's literals and comments, each as one piece, and its other characters one by one.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = match first {
            '"' => quoted_length(text, '"'),
            '\'' if is_character(text) => quoted_length(text, '\''),
            'r' => raw_length(text),
            '/' if text.starts_with("//") => Some(text.find('\n').unwrap_or(text.len())),
            '/' if text.starts_with("/*") => text[2..].find("*/").map(|end| end + 4),
            _ => None,
        };
        let piece;
        (piece, text) = text.split_at(length.unwrap_or(first.len_utf8()));
        Some(piece)
    })
}

/// Whether an apostrophe begins a `char`, and not a label or a lifetime.
fn is_character(text: &str) -> bool {
    text[1..].starts_with('\\') || text.chars().nth(2) == Some('\'')
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (_, '\\') => _ = characters.next(),
            (end, character) if character == quote => return Some(end + 1),
            _ => {}
        }
    }
}

fn raw_length(text: &str) -> Option<usize> {
    let content = text[1..].trim_start_matches('#').strip_prefix('"')?;
    let start = text.len() - content.len();
    let ending = format!("\"{}", &text[1..start - 1]);
    Some(start + content.find(&ending)? + ending.len())
}

fn is_comment(piece: &str) -> bool {
    piece.starts_with("//") || piece.starts_with("/*")
}

/// The pieces that are outside all brackets, with their offsets. A bracket that closes what the
/// text didn't open is among them.
fn outermost(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let mut depth = 0_usize;
    pieces(text).filter_map(move |piece| {
        let is_outside = depth == 0;
        match piece {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        end += piece.len();
        is_outside.then_some((end - piece.len(), piece))
    })
}

/// Splits what follows an opening bracket into the items between its commas, and the text after
/// its closing bracket. Returns `None` if it is never closed.
pub(crate) fn items(text: &str) -> Option<(Vec<&str>, &str)> {
    let mut items = Vec::new();
    let mut start = 0;
    for (at, piece) in outermost(text) {
        if matches!(piece, "," | ")" | "]" | "}") {
            items.extend(Some(text[start..at].trim()).filter(|item| !item.is_empty()));
            start = at + 1;
            if piece != "," {
                return Some((items, &text[start..]));
            }
        }
    }
    None
}

/// Splits an item of the form `key: value`.
pub(super) fn key_and_value(item: &str) -> Option<(&str, &str)> {
    let is_separator = |&(at, piece): &(usize, &str)| piece == ":" && item[at..].starts_with(": ");
    let (at, _) = outermost(item).find(is_separator)?;
    Some((&item[..at], &item[at + 2..]))
}

/// Source code on one line, without its comments.
pub(crate) fn one_line(code: &str) -> String {
    let mut line = String::new();
    let mut has_gap = false;
    for piece in pieces(code) {
        if is_comment(piece) || piece.trim().is_empty() {
            has_gap = true;
            continue;
        }
        if std::mem::take(&mut has_gap) {
            match piece {
                ")" | "]" if line.ends_with(',') => _ = line.pop(),
                "." | ")" | "]" => {}
                _ if line.is_empty() || line.ends_with(['(', '[']) => {}
                _ => line.push(' '),
            }
        }
        line += piece;
    }
    line
}
