//! The results of many logs as text.

use std::fmt::{self, Display, Formatter};

use super::coverage::gaps;
use super::write_lines;
use crate::text::Count;
use crate::{LogBatch, LogVerdict};

/// How many of the logs that weren't accepted are explained.
const MAX_EXPLAINED: usize = 5;

impl Display for LogBatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let numbered = (1..).zip(self.results());
        let mut failures = numbered.filter_map(|(number, result)| match result {
            Ok(report) if report.verdict() == LogVerdict::Accepted => None,
            Ok(report) => Some(format!("log {number}, {report}")),
            Err(error) => Some(format!("log {number}, error: {error}\n")),
        });
        for failure in failures.by_ref().take(MAX_EXPLAINED) {
            writeln!(f, "{failure}")?;
        }
        match failures.count() {
            0 => {}
            more => writeln!(f, "and {more} more\n")?,
        }
        Tally(self).fmt(f)
    }
}

/// How many logs were accepted, and the parts of the spec that they never came to.
pub(crate) struct Tally<'a>(pub(crate) &'a LogBatch);

impl Display for Tally<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (accepted, all) = (self.0.count(LogVerdict::Accepted), self.0.results().len());
        if all == 0 {
            return writeln!(f, "error: there are no logs, so nothing was checked");
        }
        let plural = if all == 1 { "" } else { "s" };
        let (some, all) = (Count(accepted as u64), Count(all as u64));
        write!(f, "{some} of {all} log{plural} accepted")?;
        match self.0.never_taken().as_slice() {
            _ if accepted == 0 => return writeln!(f),
            [] => writeln!(f, "; every step was taken")?,
            steps => writeln!(f, "; never taken: {}", steps.join(", "))?,
        }
        write_lines(f, self.0.covered().iter().flat_map(gaps))
    }
}
