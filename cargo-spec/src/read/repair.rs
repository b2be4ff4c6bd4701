//! Where TLA+'s own tools and the grammar read a file differently. No repair moves a line.

use tree_sitter::Tree;

use super::source::tokens;

/// A bullet's column decides which list it is in, and TLA+ has a tab stop every eight columns.
pub(super) fn columns(text: &str) -> String {
    let (mut spaced, mut column) = (String::new(), 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for next in text.chars() {
        let width = if next == '\t' { 8 - column % 8 } else { 1 };
        match next {
            '\t' if !is_quoted => spaced.push_str(&" ".repeat(width)),
            _ => spaced.push(next),
        }
        column = if next == '\n' { 0 } else { column + width };
        is_quoted = next != '\n' && is_quoted != (next == '"' && !is_escaped);
        is_escaped = is_quoted && next == '\\' && !is_escaped;
    }
    spaced
}

/// In the syntax with braces, a `;` may stand before `else` and `or`.
pub(super) fn semicolons(text: &str, tree: &Tree) -> Option<String> {
    let mut repaired = text.to_owned();
    for pair in tokens(tree).windows(2) {
        let [word, next] = [pair[0], pair[1]].map(|it| text[it.byte_range()].trim());
        if word == ";" && matches!(next, "else" | "or") {
            repaired.replace_range(
                pair[0].byte_range(),
                &" ".repeat(pair[0].byte_range().len()),
            );
        }
    }
    (repaired != text).then_some(repaired)
}

/// Makes the algorithm an ordinary comment, if the file has its translation too.
pub(super) fn without_algorithm(text: &str) -> Option<String> {
    let (_, translation) = text.split_once("BEGIN TRANSLATION")?;
    translation
        .split_once("END TRANSLATION")?
        .0
        .contains("Next ==")
        .then(|| {
            text.replace("--algorithm", "  algorithm")
                .replace("--fair", "  fair")
        })
}
