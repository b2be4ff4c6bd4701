//! Reading NDJSON: one JSON value on each line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::skip::Skips;
use super::{Log, LogCause, LogError, Next};
use crate::text::Advice;

/// This limit doesn't count a line's ending or a byte-order mark.
const MAX_LINE_BYTES: usize = 16 << 20;

/// This is `serde_json`'s own limit.
const MAX_NESTING: usize = 127;

pub(super) const BUFFER_BYTES: usize = 1 << 16;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

impl<E: DeserializeOwned> Log<E> {
    /// Reads a UTF-8 file that has one JSON event on each line.
    ///
    /// Blank lines, CRLF and a byte-order mark make no difference. Nor do extra fields, unless
    /// `E` denies them.
    ///
    /// # Errors
    ///
    /// If the file can't be read, or at the first line that isn't an `E`, is longer than 16 MiB,
    /// or nests more than 127 deep.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, LogError> {
        LogReader::new().read(path)
    }

    /// As [`read`](Self::read), from any source, such as standard input. Reports and errors give
    /// `name` as the file.
    pub fn from_reader(name: &str, reader: impl BufRead) -> Result<Self, LogError> {
        LogReader::new().read_from(name, reader)
    }
}

/// Reads logs that have other output mixed in, and [counts](Log::skipped_lines) what it skips.
///
/// It never skips an event, or a line that starts as JSON and is cut off or isn't well formed. To
/// be told from other output, events must be JSON objects or strings.
#[derive(Clone, Debug, Default)]
#[must_use = "a reader does nothing until it is given a log"]
pub struct LogReader {
    skips: Skips,
}

impl LogReader {
    /// A reader that skips nothing, as [`Log::read`] does.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to skip lines of plain text. A line with a trace of JSON may be a damaged event, so
    /// it is still an error: one that starts with `{` or `"`, has `{"` or `":` in it, or ends with
    /// a `}` that it didn't open.
    pub fn skip_text(mut self, skip: bool) -> Self {
        self.skips.text = skip;
        self
    }

    /// Skips the lines that contain `text` and aren't events, such as another logger's JSON. One
    /// where an event or a broken object follows other output is still an error. A further call
    /// skips further lines.
    pub fn skip_containing(mut self, text: impl Into<String>) -> Self {
        self.skips.markers.push(text.into());
        self
    }

    /// As [`Log::read`].
    pub fn read<E: DeserializeOwned>(&self, path: impl AsRef<Path>) -> Result<Log<E>, LogError> {
        let (name, file) = open(path.as_ref())?;
        self.read_from(&name, BufReader::with_capacity(BUFFER_BYTES, file))
    }

    /// As [`Log::from_reader`].
    pub fn read_from<E: DeserializeOwned>(
        &self,
        name: &str,
        reader: impl BufRead,
    ) -> Result<Log<E>, LogError> {
        let mut lines = Lines::new(self, name, reader);
        Log::gather(Some(Arc::from(name)), || lines.next())
    }

    /// Gives `add` each event with its line, and keeps none.
    pub(crate) fn for_each<E: DeserializeOwned>(
        &self,
        name: &str,
        reader: impl BufRead,
        mut add: impl FnMut(usize, E) -> Result<(), LogError>,
    ) -> Result<(), LogError> {
        let mut lines = Lines::new(self, name, reader);
        loop {
            match lines.next()? {
                Next::Event(event, line) => add(line, event)?,
                Next::Skipped | Next::Idle => {}
                Next::End => return Ok(()),
            }
        }
    }
}

/// Opens a file, and gives the name that reports have for it.
pub(crate) fn open(path: &Path) -> Result<(String, File), LogError> {
    let name = path.to_string_lossy().into_owned();
    match File::open(path) {
        Ok(file) => Ok((name, file)),
        Err(cause) => Err(LogError::in_file(&name, None, LogCause::Io(cause))),
    }
}

/// An input that is being read a line at a time.
pub(super) struct Lines<'a, R> {
    pub(super) input: R,
    name: &'a str,
    skips: &'a Skips,
    /// The last line that was read, and its number.
    bytes: Vec<u8>,
    line: usize,
}

impl<'a, R: BufRead> Lines<'a, R> {
    pub(super) fn new(reader: &'a LogReader, name: &'a str, input: R) -> Self {
        Self {
            input,
            name,
            skips: &reader.skips,
            bytes: Vec::new(),
            line: 0,
        }
    }

    /// Reads one line. A blank one is idle.
    pub(super) fn next<E: DeserializeOwned>(&mut self) -> Result<Next<E>, LogError> {
        let error = |line, cause| LogError::in_file(self.name, line, cause);
        let most = BYTE_ORDER_MARK.len() + MAX_LINE_BYTES + "\r\n".len();
        self.bytes.clear();
        self.line += 1;
        let mut limited = self.input.by_ref().take(most as u64);
        match limited.read_until(b'\n', &mut self.bytes) {
            Ok(0) => Ok(Next::End),
            Ok(_) => self.decode().map_err(|cause| error(Some(self.line), cause)),
            Err(cause) => Err(error(None, LogCause::Io(cause))),
        }
    }

    fn decode<E: DeserializeOwned>(&self) -> Result<Next<E>, LogCause> {
        let bytes = self.bytes.as_slice();
        let json = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        let unended = json.strip_suffix(b"\n").unwrap_or(json);
        if unended.strip_suffix(b"\r").unwrap_or(unended).len() > MAX_LINE_BYTES {
            return Err(LogCause::TooLong {
                limit: MAX_LINE_BYTES,
            });
        }
        let content = json.trim_ascii();
        let Some(first) = content.first() else {
            return Ok(Next::Idle);
        };
        match parse(json.trim_ascii_end(), bytes.ends_with(b"\n")) {
            Ok(_) if self.skips.is_on() && !matches!(first, b'{' | b'"') => {
                Err(LogCause::LikeOtherOutput)
            }
            Ok(event) => Ok(Next::Event(event, self.line)),
            Err(_) if self.skips.covers::<E>(content) => Ok(Next::Skipped),
            Err(LogCause::Malformed { message, .. }) if Skips::TEXT.covers::<E>(content) => {
                let message = format!("{message}; {}", Advice("`skip_text` skips other output"));
                Err(LogCause::Malformed { message, column: 0 })
            }
            Err(cause) => Err(cause),
        }
    }
}

fn parse<E: DeserializeOwned>(json: &[u8], line_is_ended: bool) -> Result<E, LogCause> {
    let cause = |error| cause_of(&error, line_is_ended);
    // The parser's limit on nesting doesn't cover the fields that `E` ignores.
    let brackets = json.iter().filter(|byte| matches!(byte, b'[' | b'{'));
    if json.len() > MAX_NESTING && brackets.count() > MAX_NESTING {
        serde_json::from_slice::<serde_json::Value>(json).map_err(cause)?;
    }
    serde_json::from_slice(json).map_err(cause)
}

fn cause_of(error: &serde_json::Error, line_is_ended: bool) -> LogCause {
    let text = error.to_string();
    let column = error.column();
    // The parser sees one line at a time, so its own line number would mislead.
    let message = text
        .strip_suffix(&format!(" at line 1 column {column}"))
        .unwrap_or(&text);
    if error.is_eof() && !line_is_ended {
        LogCause::CutOff
    } else if message == "recursion limit exceeded" {
        LogCause::TooDeep { limit: MAX_NESTING }
    } else if error.is_data() {
        LogCause::Malformed {
            message: message.to_owned(),
            column,
        }
    } else {
        LogCause::Malformed {
            message: format!("the line isn't one JSON value: {message}"),
            column,
        }
    }
}
