//! What a log's verdict rests on, and what it leaves open.

use std::fmt::{self, Formatter};

use super::Excerpt;
use crate::value::datum::Commas;
use crate::{LogReport, LogVerdict};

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

    /// A sentence for each reason why the verdict may say less than it seems to.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut warn = |sentence: &str| warnings.push(sentence.to_owned());
        if self.is_refused() && self.end_to_end {
            warn("The files were joined end to end: no clock or timestamp ordered them.");
        }
        if self.is_refused() && self.causal && !self.every_order {
            warn(
                "Not every order that the clocks allow was ruled out; `all_orders` insists on that.",
            );
        }
        if !self.absent.is_empty() {
            warn(&format!(
                "The clocks count events of nodes that have none here: {}. \
                 If each node has a file, `merge` them all.",
                Excerpt(&Commas(&self.absent).to_string())
            ));
        }
        if self.is_vacuous() {
            warn("The mapping took no step of the spec, so only the starting state was checked.");
        }
        if self.assumed_start {
            warn("The starting state was assumed, not taken from the spec.");
        }
        if !self.left_out.is_empty() {
            let name = |index: &usize| self.spec.properties[*index].name;
            let names: Vec<_> = self.left_out.iter().map(name).collect();
            warn(&format!("Not checked: {}.", Commas(&names)));
        }
        match self.skipped_lines {
            0 => {}
            1 => warn("1 line of other output was skipped."),
            lines => warn(&format!("{lines} lines of other output were skipped.")),
        }
        warnings
    }

    fn is_refused(&self) -> bool {
        matches!(self.verdict(), LogVerdict::Rejected | LogVerdict::Violated)
    }
}
