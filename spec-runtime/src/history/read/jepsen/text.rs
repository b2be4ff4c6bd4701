//! `history.txt` and `jepsen.log`: lines of `PROCESS TYPE F VALUE`, perhaps followed by an error.
//!
//! In a log, a logger's prefix comes before each record, and other output stands between records.
//! In both formats, an error is printed raw and may run over several lines. Skipping a damaged
//! operation along with such text could change the verdict, so a line like an operation is refused.

use super::edn::field;
use super::tokens::{Tokens, is_blank};
use crate::history::read::record::{Field, Fields};
use crate::history::read::{Fault, Form};

/// Jepsen has logged its operations under each of these names.
const LOGGERS: [&str; 2] = ["jepsen.util", "jepsen.print"];
const TYPES: [&str; 4] = ["invoke", "ok", "fail", "info"];
/// Jepsen logs this before the first operation of each run.
const START_OF_RUN: &str = "Relative time begins now";

pub(super) fn read(
    text: &str,
    mut add: impl FnMut(usize, Fields) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let is_log = text
        .lines()
        .filter_map(message)
        .any(|it| head(it).is_some() || has_operation(it));
    let mut is_in_error = false;
    let mut has_begun = false;
    for (line, content) in (1..).zip(text.lines()) {
        let refuse = |cause: &str| {
            let example = "INFO  jepsen.util - 0 :invoke :read nil";
            (
                line,
                format!("expected EDN, NDJSON, or a line such as `{example}`: {cause}"),
            )
        };
        let own = if is_log {
            message(content)
        } else {
            Some(content)
        };
        if let Some((fields, rest)) = own.and_then(head) {
            let (fields, has_error) = record(fields, rest).map_err(|cause| refuse(&cause))?;
            (is_in_error, has_begun) = (has_error, true);
            add(line, fields)?;
        } else if own.is_some_and(starts_as_operation)
            || starts_as_operation(content)
            || has_operation(content)
        {
            return Err(refuse(
                "it looks like an operation, but is damaged or in another layout",
            ));
        } else if is_log && has_begun && content.trim_end().ends_with(START_OF_RUN) {
            return Err((
                line,
                "a second run starts here; give each run its own file".to_owned(),
            ));
        } else if !is_log && !is_in_error && !content.trim().is_empty() {
            return Err(refuse("it has no process number and type"));
        }
    }
    Ok(())
}

/// What follows the prefix, if the line is from a logger of operations.
fn message(line: &str) -> Option<&str> {
    let after = |logger| line.split_once(logger);
    let (prefix, rest) = LOGGERS
        .into_iter()
        .filter_map(after)
        .min_by_key(|it| it.0.len())?;
    let rest = rest.strip_prefix([':', ' ', '\t'])?.trim_start();
    let is_prefix = head(prefix).is_none() && !has_operation(prefix);
    is_prefix.then(|| rest.strip_prefix("- ").unwrap_or(rest).trim_start())
}

/// The process and type that start a record, and the rest of its line.
fn head(text: &str) -> Option<(Fields, Tokens<'_>)> {
    let mut tokens = Tokens { rest: text };
    let (process, kind) = (tokens.form().ok()?, tokens.form().ok()?);
    let fields = Fields {
        process: field(process),
        kind: field(kind),
        ..Fields::default()
    };
    let has_process = matches!(fields.process.form(), Ok(Form::Number(_)))
        || fields.process.text() == Some("nemesis")
        || (process.starts_with(':') && kind == ":info");
    (has_process && TYPES.contains(&fields.kind.text()?)).then_some((fields, tokens))
}

/// The whole record, and whether it ends with text that may go on in the next line.
fn record(mut fields: Fields, mut tokens: Tokens<'_>) -> Result<(Fields, bool), String> {
    if has_operation(tokens.rest) {
        return Err("it has a second record".to_owned());
    }
    fields.f = field(tokens.form()?);
    let is_used =
        fields.process.text().is_none() && matches!(fields.kind.text(), Some("invoke" | "ok"));
    match tokens.form() {
        Ok(value) => fields.value = field(value),
        Err(error) if is_used => return Err(error.into()),
        // An exception is printed over several lines.
        Err(error) => {
            fields.value = Field::Unusable(error.into());
            return Ok((fields, true));
        }
    }
    Ok((fields, !tokens.rest.is_empty()))
}

/// Whether text starts with a process number, and then ends or goes on as an operation would.
fn starts_as_operation(text: &str) -> bool {
    let rest = text.trim_start_matches(|char: char| char.is_ascii_digit());
    let has_keyword = || {
        rest.split_whitespace()
            .take(2)
            .any(|it| it.starts_with(':'))
    };
    rest.len() < text.len()
        && (rest.trim().is_empty()
            || rest.starts_with('\t')
            || (rest.starts_with(' ') && has_keyword()))
}

/// Whether text has a number, a tab and a keyword; or a type and then a keyword, unless the type is
/// in a collection or the value of a key, as in the maps that a checker prints.
fn has_operation(text: &str) -> bool {
    let ends_with_number = |text: &str| text.ends_with(|char: char| char.is_ascii_digit());
    let is_tabbed = |(at, _)| ends_with_number(&text[..at]);
    let is_type = |word: &str| {
        word.rsplit_once(':').is_some_and(|(before, name)| {
            TYPES.contains(&name) && !before.ends_with(['{', '[', '('])
        })
    };
    let mut words = text.split(is_blank).filter(|word| !word.is_empty());
    let (mut before, mut word) = ("", "");
    text.match_indices("\t:").any(is_tabbed)
        || words.any(|next| {
            let is_data = is_keyword(before.trim_start_matches(['#', '{', '[', '(']));
            let is_found =
                is_type(word) && is_keyword(next) && (!is_data || ends_with_number(before));
            (before, word) = (word, next);
            is_found
        })
}

fn is_keyword(word: &str) -> bool {
    word.len() > 1 && word.starts_with(':')
}
