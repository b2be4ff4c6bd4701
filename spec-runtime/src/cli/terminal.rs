//! What may reach a terminal: our own colours, and no other control code.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use anstyle::{AnsiColor, Style};
use serde_json::Value as Json;

use super::output::Status;
use crate::text::{FILE_WIDTH, Plain};

/// A narrower terminal than this is left to break lines itself.
const MIN_WIDTH: usize = 40;

pub(super) fn style(status: Status) -> Style {
    let colour = match status {
        Status::Passed => AnsiColor::Green,
        Status::Incomplete => AnsiColor::Yellow,
        Status::Failed | Status::Unusable => AnsiColor::Red,
    };
    colour.on_default().bold()
}

/// How many columns a report on standard output may take.
pub(super) fn width() -> usize {
    let size = terminal_size::terminal_size_of(io::stdout());
    size.map_or(FILE_WIDTH, |(columns, _)| {
        usize::from(columns.0).max(MIN_WIDTH)
    })
}

/// Writes text, with colours only if the stream is a terminal and `NO_COLOR` and the like allow.
pub(super) fn write(stream: impl RawStream + AsLockedWrite, text: &dyn Display) -> io::Result<()> {
    let mut stream = AutoStream::auto(stream);
    stream.write_all(text.to_string().as_bytes())?;
    stream.flush()
}

/// Prints a line on stderr. If that is closed, there is nobody left to tell.
pub(super) fn remark(label: &str, status: Status, text: &dyn Display) {
    let (style, text) = (style(status), text.to_string());
    let line = format!("{style}{label}:{style:#} {}\n", Plain(&text));
    let _ = write(io::stderr().lock(), &line);
}

/// Escapes every control character. JSON escapes only the first 32, but a terminal acts on all.
pub(super) fn inert_json(json: &Json) -> String {
    let escaped = |c: char| match c.is_control() {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    json.to_string().chars().map(escaped).collect()
}
