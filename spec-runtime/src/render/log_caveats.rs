//! What a log's verdict rests on, and what it leaves open.

use std::fmt::{self, Formatter};

use crate::LogReport;

impl LogReport {
    pub(super) fn caveats(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_refused() && (self.causal || self.end_to_end) {
            writeln!(f)?;
        }
        if self.is_refused() && self.causal && self.every_order {
            writeln!(f, "  Every order that the clocks allow was ruled out.")?;
        }
        (self.warnings().iter()).try_for_each(|warning| writeln!(f, "  {warning}"))
    }
}
