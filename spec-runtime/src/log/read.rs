//! Reading NDJSON: one JSON value on each line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{Log, LogCause, LogError, Place};

const MAX_LINE_BYTES: usize = 16 << 20;

/// This is `serde_json`'s own limit.
const MAX_NESTING: usize = 127;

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
        let name = path.as_ref().to_string_lossy();
        let file = File::open(&path).map_err(|error| {
            let place = Place {
                file: Some(name.as_ref().into()),
                line: None,
            };
            LogError::new(place, LogCause::Io(error))
        })?;
        Self::from_reader(&name, BufReader::with_capacity(1 << 16, file))
    }

    /// As [`read`](Self::read), from any source, such as standard input. Reports and errors give
    /// `name` as the file.
    pub fn from_reader(name: &str, mut reader: impl BufRead) -> Result<Self, LogError> {
        let file = Some(Arc::from(name));
        let error = |line, cause| {
            LogError::new(
                Place {
                    file: file.clone(),
                    line,
                },
                cause,
            )
        };
        let mut log = Self::empty(vec![file.clone()]);
        let mut bytes = Vec::new();
        for line in 1.. {
            bytes.clear();
            let mut limited = reader.by_ref().take(MAX_LINE_BYTES as u64 + 1);
            let read = limited.read_until(b'\n', &mut bytes);
            if read.map_err(|cause| error(None, LogCause::Io(cause)))? == 0 {
                break;
            }
            if let Some(event) = parse(&bytes).map_err(|cause| error(Some(line), cause))? {
                log.push(event, line);
            }
        }
        Ok(log)
    }
}

/// The event on a line, unless that is blank.
fn parse<E: DeserializeOwned>(line: &[u8]) -> Result<Option<E>, LogCause> {
    if line.len() > MAX_LINE_BYTES {
        return Err(LogCause::TooLong {
            limit: MAX_LINE_BYTES,
        });
    }
    let json = line
        .strip_prefix(BYTE_ORDER_MARK)
        .unwrap_or(line)
        .trim_ascii_end();
    if json.is_empty() {
        return Ok(None);
    }
    let cause = |error| cause_of(&error, line.ends_with(b"\n"));
    // The parser's limit on nesting doesn't cover the fields that `E` ignores.
    if json
        .iter()
        .filter(|byte| matches!(byte, b'[' | b'{'))
        .count()
        > MAX_NESTING
    {
        serde_json::from_slice::<serde_json::Value>(json).map_err(cause)?;
    }
    serde_json::from_slice(json).map(Some).map_err(cause)
}

fn cause_of(error: &serde_json::Error, line_is_ended: bool) -> LogCause {
    let (text, column) = (error.to_string(), error.column());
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
