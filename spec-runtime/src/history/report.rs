//! What a check of a history found.

use std::time::Duration;

use crate::control::warning;
use crate::{Limit, Warning};

/// Whether a history has a valid order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HistoryVerdict {
    /// The history has a valid order.
    Accepted,
    /// The history has no valid order.
    Rejected,
    /// A limit was hit first.
    Incomplete(Limit),
}

impl HistoryVerdict {
    pub(super) fn limit(&self) -> Option<&Limit> {
        match self {
            Self::Incomplete(limit) => Some(limit),
            _ => None,
        }
    }

    /// Makes an acceptance incomplete.
    pub(crate) fn withhold(&mut self, reason: Limit) {
        if *self == Self::Accepted {
            *self = Self::Incomplete(reason);
        }
    }
}

/// The result of [`HistoryChecker::run`](super::HistoryChecker::run). Print it for people.
///
/// Operations are given by their index in [`History::operations`](super::History::operations).
#[derive(Clone, Debug)]
#[must_use = "a report does nothing until it is asserted on or printed"]
#[non_exhaustive]
pub struct HistoryReport {
    pub(crate) verdict: HistoryVerdict,
    pub(crate) is_sequential: bool,
    pub(crate) file: Option<String>,
    pub(crate) operations: usize,
    /// How many records the history's file has.
    pub(crate) events: usize,
    pub(crate) keys: usize,
    /// Whether no operation returned, so that any object would accept the history.
    pub(crate) is_vacuous: bool,
    pub(crate) elapsed: Duration,
    pub(crate) witness: Option<Vec<usize>>,
    pub(crate) rejection: Option<Rejection>,
    /// If a limit stopped the search, the first return that no order had explained by then.
    pub(crate) stopped_at: Option<Entry>,
    pub(crate) window: super::window::Window,
}

impl HistoryReport {
    /// The verdict.
    pub fn verdict(&self) -> &HistoryVerdict {
        &self.verdict
    }

    /// If the verdict is incomplete, the limit that was reached. A history that can't be read has
    /// no report, so there is no error to ask for.
    pub fn limit(&self) -> Option<&Limit> {
        self.verdict.limit()
    }

    /// How long the check took, without reading the history.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// If accepted, a valid order: all operations that returned, and those indeterminate ones that
    /// take effect in it.
    pub fn witness(&self) -> Option<&[usize]> {
        self.witness.as_deref()
    }

    /// If rejected, why.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }

    /// Signs that less may have been checked than it seems.
    pub fn warnings(&self) -> &[Warning] {
        match self.is_vacuous {
            true => &[Warning::NothingReturned],
            false => &[],
        }
    }

    /// Turns an acceptance that has [warnings](Self::warnings) into an incomplete run.
    pub fn deny_warnings(self) -> Self {
        match self.warnings().is_empty() {
            true => self,
            false => self.withheld(Limit::Warnings),
        }
    }

    /// Makes an acceptance incomplete.
    pub(crate) fn withheld(mut self, reason: Limit) -> Self {
        self.verdict.withhold(reason);
        self.witness = None;
        self
    }

    /// Panics with the report, unless the history is accepted. It prints any warnings.
    #[track_caller]
    pub fn assert_accepted(&self) {
        assert!(self.verdict == HistoryVerdict::Accepted, "{self}");
        warning::print(self.warnings());
    }

    /// Panics with the report, unless the history is rejected.
    #[track_caller]
    pub fn assert_rejected(&self) {
        assert!(self.verdict == HistoryVerdict::Rejected, "{self}");
    }
}

/// Why a history has no valid order. If keys were checked apart, this is about one of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rejection {
    pub(crate) culprit: Entry,
    pub(crate) order: Vec<usize>,
    pub(crate) is_longest: bool,
    pub(crate) state: String,
    pub(crate) core: Vec<usize>,
    pub(crate) order_end: Vec<Entry>,
    pub(crate) timeline: Vec<Entry>,
    pub(crate) other_start: Option<OtherStart>,
}

/// A value of `--initial` with which the operation at fault can be placed.
#[derive(Clone, Debug)]
pub(crate) struct OtherStart {
    pub(crate) json: String,
    /// Whether the whole history is known to be accepted with this value.
    pub(crate) explains_all: bool,
}

impl Rejection {
    /// The operation that can't be placed. For linearizability, no valid order has both this
    /// operation and all that returned before it. For sequential consistency, it is the first to
    /// return of the operations that the longest order leaves out.
    pub fn operation(&self) -> usize {
        self.culprit.index
    }

    /// The line on which that operation returns, if the history is from a file.
    pub fn line(&self) -> Option<usize> {
        self.culprit.lines.map(|(_, end)| end)
    }

    /// The order that gets furthest. If the search for it gave up, which the printed report says,
    /// it is the best that was found.
    pub fn longest_order(&self) -> &[usize] {
        &self.order
    }

    /// The `Debug` form of the object's state after that order.
    pub fn state(&self) -> &str {
        &self.state
    }

    /// Some operations that are rejected on their own, because the same one can't be placed.
    ///
    /// For the built-in objects they include the writer of each value that is read, and with an
    /// element or a lock that was given back, the operation that did so.
    pub fn cut_down(&self) -> &[usize] {
        &self.core
    }
}

/// An operation, as a report shows it.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) index: usize,
    pub(crate) client: usize,
    pub(crate) op: String,
    pub(crate) call: usize,
    pub(crate) end: Option<(usize, String)>,
    pub(crate) is_failed: bool,
    /// Whether it should return `None`, whatever happens.
    pub(crate) has_no_result: bool,
    pub(crate) lines: Option<(usize, usize)>,
    /// Whether another call is on the same line, as in a JSON array without line breaks.
    pub(crate) shares_line: bool,
}

impl Entry {
    /// A result is of the user's type, so only its `Debug` text can show that it is `()`.
    pub(crate) fn returns_nothing(&self) -> bool {
        self.end
            .as_ref()
            .is_some_and(|(_, ret)| ret == "()" || (self.has_no_result && ret == "None"))
    }
}
