//! Fitting a report's lines to a width.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

/// The width of text that doesn't go to a terminal.
pub(crate) const FILE_WIDTH: usize = 120;

/// A phrase up to this long is kept on one line.
const MAX_PHRASE: usize = 48;

/// Breaks each line that is too long, and indents the rest of it.
pub(crate) fn wrapped(text: &str, width: usize) -> String {
    let fit = |line: &str| {
        if display_width(line) <= width {
            return line.to_owned();
        }
        let indent = " ".repeat(hanging_indent(line, width));
        let options = Options::new(width)
            .subsequent_indent(&indent)
            .word_separator(WordSeparator::Custom(phrases))
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit);
        textwrap::fill(line, options)
    };
    Vec::from_iter(text.split('\n').map(fit)).join("\n")
}

/// A row of a table goes on in its last column, if that leaves room. Any other line is indented.
fn hanging_indent(line: &str, width: usize) -> usize {
    let text = line.trim_start_matches(' ');
    let margin = line.len() - text.len();
    let column = text
        .rfind("  ")
        .map(|gap| margin + display_width(&text[..gap]) + 2);
    (column.filter(|column| *column <= width / 2)).unwrap_or((margin + 4).min(width / 2))
}

fn phrases(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut last = ' ';
    let ends_phrase = move |c| ",;".contains(std::mem::replace(&mut last, c)) && c == ' ';
    let phrases = line.split_inclusive(ends_phrase);
    let pieces = phrases.flat_map(|phrase| {
        let is_long = phrase.len() > MAX_PHRASE;
        phrase.split_inclusive(move |c| is_long && c == ' ')
    });
    Box::new(pieces.map(Word::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_breaks_between_its_changes_and_goes_on_in_their_column() {
        let row = "   2  go  left = 1, right = 2, middle = 3\nshort\n";
        let expected = "   2  go  left = 1,\n          right = 2,\n          middle = 3\nshort\n";
        assert_eq!(wrapped(row, 28), expected);
    }

    #[test]
    fn nothing_is_lost_and_no_line_is_too_long() {
        let text = format!(
            "  name = {}, then {}",
            "x".repeat(300),
            "some words ".repeat(30)
        );
        for width in 20..130 {
            let fitted = wrapped(&text, width);
            assert!(fitted.lines().all(|line| line.len() <= width), "{fitted}");
            assert_eq!(fitted.replace([' ', '\n'], ""), text.replace(' ', ""));
        }
    }
}
