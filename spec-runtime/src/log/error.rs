//! Input that can't be used, and where it is.

use std::fmt::{self, Display, Formatter};
use std::io;
use std::sync::Arc;

use crate::control::Limit;
use crate::text::{Advice, Counted, Excerpt};

/// A log can't be read or put in order. This says nothing of whether it fits a spec.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct LogError {
    place: Place,
    cause: LogCause,
}

impl LogError {
    pub(crate) fn new(place: Place, cause: LogCause) -> Self {
        Self { place, cause }
    }

    pub(crate) fn in_file(name: &str, line: Option<usize>, cause: LogCause) -> Self {
        let file = Some(name.into());
        Self::new(Place { file, line }, cause)
    }

    pub(crate) fn place(&self) -> &Place {
        &self.place
    }

    /// The file at fault, unless the events were collected in memory.
    pub fn file(&self) -> Option<&str> {
        self.place.file.as_deref()
    }

    /// The line at fault, counted from 1, unless it is the file as a whole.
    pub fn line(&self) -> Option<usize> {
        self.place.line
    }

    /// What is wrong there.
    pub fn cause(&self) -> &LogCause {
        &self.cause
    }
}

/// What is wrong with a log's file or line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LogCause {
    /// The file can't be opened or read.
    #[error("can't be read: {0}")]
    Io(io::Error),
    /// The line isn't JSON, or isn't the JSON of an event.
    #[error("{}{}{}", Excerpt(message), at_column(*column), workaround(message))]
    #[non_exhaustive]
    Malformed {
        /// What the parser expected.
        message: String,
        /// How many bytes into the line it got, or 0 if that isn't known.
        column: usize,
    },
    /// The input ends in the middle of an event.
    #[error("the last line is cut off; if its writer was stopped in mid-line, remove it")]
    CutOff,
    /// The line is too long.
    #[error("the line is longer than {limit} bytes; a log has one JSON value on each line")]
    #[non_exhaustive]
    TooLong {
        /// The most bytes that a line may have.
        limit: usize,
    },
    /// The line's arrays and objects nest too deeply.
    #[error("arrays and objects nest more than {limit} deep")]
    #[non_exhaustive]
    TooDeep {
        /// The most levels that a line may have.
        limit: usize,
    },
    /// Lines are being skipped, and this event is of a form that can't be told from them.
    #[error("where lines are skipped, an event must be a JSON object or string")]
    LikeOtherOutput,
    /// A vector clock has a negative entry, or more entries than the type of nodes can number.
    #[error("the vector clock has an entry that is negative, or that no node can have")]
    BadClock,
    /// A vector clock doesn't count its own event.
    #[error("the vector clock must count this event, but its own node's entry is 0 or missing")]
    NoOwnEntry,
    /// Two events of one node have the same own entry.
    #[error(
        "duplicate vector clock: {} has the same node and own entry",
        Excerpt(other)
    )]
    #[non_exhaustive]
    DuplicateClock {
        /// The file and line of the other event.
        other: String,
    },
    /// The clocks put two events each before the other.
    #[error(
        "cyclic vector clocks: this event is both before and after {}",
        Excerpt(other)
    )]
    #[non_exhaustive]
    CyclicClocks {
        /// The file and line of the other event.
        other: String,
    },
    /// In a stream, an event comes after one that follows it was let through.
    #[error(
        "this event is a duplicate, or came more than the {} of {} after one that follows it", Advice("`delay`"),
        Counted(*delay as u64, "event")
    )]
    #[non_exhaustive]
    Late {
        /// How far apart two events may be that come in the wrong order.
        delay: usize,
    },
    /// A stream has events of more nodes than it was said to have.
    #[error(
        "this event is of a new node, and {} says that there are only {limit}",
        Advice("`nodes`")
    )]
    #[non_exhaustive]
    TooManyNodes {
        /// How many nodes there were said to be.
        limit: usize,
    },
    /// The run reached this limit while it waited for a stream's first event, or for all of them.
    #[error("{0}, while waiting for events")]
    Stopped(Limit),
    /// The message given to [`Log::error_at`](super::Log::error_at).
    #[error("{}", Excerpt(.0))]
    Invalid(String),
}

fn at_column(column: usize) -> String {
    match column {
        0 => String::new(),
        _ => format!(" (column {column})"),
    }
}

/// Suggests a workaround if the message comes from serde's buffer. Serde buffers tagged and
/// untagged enums and flattened fields, and can't read back 128-bit integers or quoted keys.
fn workaround(message: &str) -> &'static str {
    let quoted = (message.strip_prefix("invalid type: string \""))
        .and_then(|rest| rest.split_once("\", expected "));
    let could_be_key = |(text, expected): (&str, &str)| match expected.strip_prefix(['u', 'i']) {
        Some(width) if width.starts_with("size") || width.starts_with(char::is_numeric) => {
            text.parse::<i128>().is_ok()
        }
        _ => expected.starts_with("a boolean") && text.parse::<bool>().is_ok(),
    };
    if message.starts_with("u128 is not supported") || message.starts_with("i128 is not supported")
    {
        "; serde can't read 128-bit integers under `tag`, `untagged` or `flatten`, so use a 64-bit \
         type, or an enum without those attributes"
    } else if quoted.is_some_and(could_be_key) {
        "; if that is a key of a `BTreeMap` or `HashMap`, serde can't unquote it under `tag`, \
         `untagged` or `flatten`, so use `spec_runtime::Map` or `Clock`"
    } else {
        ""
    }
}

/// An event's file and line, or a whole log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) file: Option<Arc<str>>,
    pub(crate) line: Option<usize>,
}

impl Place {
    /// A whole log of events that were never in a file.
    pub(crate) const IN_MEMORY: Self = Self {
        file: None,
        line: None,
    };

    /// This line of the same file.
    pub(crate) fn at(&self, line: usize) -> Self {
        Self {
            file: self.file.clone(),
            line: Some(line),
        }
    }

    /// An error here, in the words of whoever found it.
    pub(crate) fn invalid(self, message: impl Display) -> LogError {
        LogError::new(self, LogCause::Invalid(message.to_string()))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}", Excerpt(file)),
            (Some(file), None) => write!(f, "{}", Excerpt(file)),
            (None, Some(line)) => write!(f, "event {line}"),
            (None, None) => f.write_str("the log"),
        }
    }
}
