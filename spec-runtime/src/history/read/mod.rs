//! Reading histories from files.

mod assemble;
mod datum;
mod form;
#[cfg(feature = "edn")]
mod jepsen;
mod json;
mod number;
mod record;

use std::io::Read;
use std::path::Path;

pub(crate) use datum::Datum;
pub(crate) use form::Form;
#[cfg(feature = "cli")]
pub(crate) use record::Field;
pub use record::Record;

use super::History;
use crate::log::open;
use crate::{LogCause, LogError, LogReader};
use assemble::Assembler;

/// A line number, and what is wrong on that line.
type Fault = (usize, String);

impl<Op, Ret> History<Op, Ret> {
    /// Reads a UTF-8 file of Jepsen's records, or of intervals. They may be NDJSON, one JSON array
    /// or, with the `edn` feature, EDN or one of Jepsen's text logs; the content tells which.
    ///
    /// `op` makes an operation of a call, and `ret` its result of an `ok` completion.
    ///
    /// ```no_run
    /// use spec_runtime::history::History;
    /// use spec_runtime::history::objects::CounterOp;
    ///
    /// let history = History::read(
    ///     "tickets.ndjson",
    ///     |call| match call.f() {
    ///         "take" => Ok(CounterOp::Increment),
    ///         other => Err(format!("unknown operation `{other}`")),
    ///     },
    ///     |_, done| done.value::<i64>().map(Some),
    /// )?;
    /// # Ok::<(), spec_runtime::LogError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file can't be read, a record is malformed or out of turn, or `op` or `ret` fails.
    pub fn read(
        path: impl AsRef<Path>,
        op: impl Fn(&Record) -> Result<Op, String>,
        ret: impl Fn(&Op, &Record) -> Result<Ret, String>,
    ) -> Result<Self, LogError> {
        let (name, file) = open(path.as_ref())?;
        Self::from_reader(&name, file, op, ret)
    }

    /// As [`read`](Self::read), from any source. Reports and errors give `name` as the file.
    pub fn from_reader(
        name: &str,
        mut reader: impl Read,
        op: impl Fn(&Record) -> Result<Op, String>,
        ret: impl Fn(&Op, &Record) -> Result<Ret, String>,
    ) -> Result<Self, LogError> {
        let error = |line, cause| LogError::in_file(name, line, cause);
        let invalid = |(line, message): Fault| error(Some(line), LogCause::Invalid(message));
        let mut bytes = Vec::new();
        reader
            .read_to_end(&mut bytes)
            .map_err(|cause| error(None, LogCause::Io(cause)))?;
        let text = str::from_utf8(&bytes).map_err(|cause| {
            let line = 1 + newlines(&bytes[..cause.valid_up_to()]);
            invalid((line, "the file isn't UTF-8".to_owned()))
        })?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let with_newlines = text
            .contains('\r')
            .then(|| text.replace("\r\n", "\n").replace('\r', "\n"));
        let text = with_newlines.as_deref().unwrap_or(text);

        let mut assembler = Assembler::new(&op, &ret);
        let mut start = text.chars().filter(|char| !char.is_whitespace());
        match [start.next(), start.next(), start.next()] {
            [None, ..] => {}
            [Some('{'), Some('"'), _] => {
                let add = |line, fields| assembler.add(line, fields).map_err(invalid);
                LogReader::new().for_each(name, text.as_bytes(), add)?;
            }
            [Some('['), Some('{'), Some('"')] | [Some('['), Some(']'), None] => {
                json::read_array(text, |line, fields| assembler.add(line, fields))
                    .map_err(invalid)?;
            }
            #[cfg(feature = "edn")]
            _ => jepsen::read(text, |line, fields| assembler.add(line, fields)).map_err(invalid)?,
            #[cfg(not(feature = "edn"))]
            _ => {
                let message = "this isn't JSON, and other formats need the `edn` feature";
                return Err(invalid((1, message.to_owned())));
            }
        }
        assembler.finish(name).map_err(invalid)
    }
}

/// Finds the line numbers of slices of a text. The slices must be asked for in order.
struct Lines<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str) -> Self {
        Self {
            rest: text,
            line: 1,
        }
    }

    /// The line on which `part`, a slice of the text, starts.
    fn at(&mut self, part: &str) -> usize {
        let passed;
        (passed, self.rest) = self
            .rest
            .split_at(part.as_ptr().addr() - self.rest.as_ptr().addr());
        self.line += newlines(passed.as_bytes());
        self.line
    }
}

fn newlines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte == b'\n').count()
}
