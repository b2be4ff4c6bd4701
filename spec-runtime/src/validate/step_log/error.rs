//! The ways in which a line can fail to be one of a spec's step log.

use crate::text::{Commas, clipped, suggestion};

/// A name or value from a log is cut off here, to leave room for the advice that follows it.
const MAX_QUOTED_BYTES: usize = 120;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum LineError {
    #[error("{owner} has no {kind} named `{}`; {advice}", quoted(name))]
    Unknown {
        owner: String,
        kind: &'static str,
        name: String,
        advice: String,
    },
    #[error("a line has no field `{}`; {advice} Anything else goes in `note`", quoted(.0), advice = field_advice(.0))]
    UnknownField(String),
    #[error("several processes have a step `{0}`; write one of {list}", list = Commas(.1))]
    AmbiguousStep(String, Vec<String>),
    #[error("`{}` is given twice", quoted(.0))]
    Repeated(String),
    #[error("the line has neither a `step` nor any `state`")]
    Empty,
    #[error("the line has `args` but no `step`")]
    NoStep,
    #[error("`{}`: {cause}", quoted(place))]
    BadValue { place: String, cause: String },
    #[error("`{}` isn't a place such as `count`, `store[3]` or `thread[0].seen`", quoted(.0))]
    MalformedPlace(String),
    #[error("`{}` isn't a map or a sequence, so it has no entries", quoted(.0))]
    NoEntries(String),
    #[error("`{0}` has entries and no fields; write `{0}[KEY].{field}`", field = quoted(.1))]
    NoFields(String, String),
    #[error(
        "each `{process}` has its own `{variable}`; give `{id}` in `args`, or write \
         `{process}[ID].{variable}`"
    )]
    NoId {
        process: &'static str,
        variable: String,
        id: &'static str,
    },
    #[error("the line's values can't be read: {0}")]
    Fault(String),
    #[error("`node` must be a string or an integer")]
    BadNode,
    #[error("`clock` must be a number, or an object or array with a count for each node")]
    BadClock,
    #[error("a line with a vector clock needs a `node`")]
    NoNode,
    #[error("this line has {0}, but the first line has {1}")]
    MixedClocks(&'static str, &'static str),
    #[error("to --follow lines with vector clocks, say how late one can be with --delay")]
    NoDelay,
    #[error(
        "lines whose clocks are numbers must all be read to be sorted, so --follow can't be used"
    )]
    Unsortable,
}

impl LineError {
    pub(super) fn unknown(owner: &str, kind: &'static str, name: &str, known: &[String]) -> Self {
        Self::Unknown {
            owner: format!("`{}`", quoted(owner)),
            kind,
            name: name.to_owned(),
            advice: suggestion(&quoted(name), known),
        }
    }

    pub(super) fn bad_value(place: &str) -> impl FnOnce(String) -> Self {
        move |cause| Self::BadValue {
            place: place.to_owned(),
            cause,
        }
    }
}

fn quoted(text: &str) -> String {
    clipped(text, MAX_QUOTED_BYTES)
}

fn field_advice(name: &str) -> String {
    let known = ["step", "args", "state", "node", "clock", "note"].map(str::to_owned);
    let advice = suggestion(&quoted(name), &known);
    let stop = if advice.ends_with('?') { "" } else { "." };
    advice + stop
}
