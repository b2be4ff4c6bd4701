//! Which parts of a spec a run has exercised, in words.

use std::fmt::{self, Display, Formatter};

use crate::control::warning::arm_lines;
use crate::machine::Coverage;
use crate::text::{Commas, Count};

pub(crate) struct CoverageTable<'a>(pub(crate) &'a Coverage);

impl Display for CoverageTable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_counts(f, "step", self.0.named_steps())?;
        if self.0.arms.is_empty() {
            return Ok(());
        }
        writeln!(f)?;
        write_counts(f, "arm", self.0.placed_arms())
    }
}

fn write_counts(
    f: &mut Formatter<'_>,
    heading: &str,
    mut rows: impl Iterator<Item = (impl Display, u64)>,
) -> fmt::Result {
    writeln!(f, "{:>15}  {heading}", "times taken")?;
    rows.try_for_each(|(name, count)| {
        let never = if count == 0 { "  (never)" } else { "" };
        writeln!(f, "{:>15}  {name}{never}", Count(count))
    })
}

/// A line for each arm that wasn't taken.
pub(super) fn untaken_arms(coverage: &Coverage) -> Vec<String> {
    arm_lines("", Vec::from_iter(coverage.untaken_arms()))
}

/// The arms that weren't taken, and the `reachable`s that never held.
pub(super) fn gaps(coverage: &Coverage) -> Vec<String> {
    let mut lines = untaken_arms(coverage);
    match Vec::from_iter(coverage.unreached()).as_slice() {
        [] => {}
        names => lines.push(format!("never reached: {}", Commas(names))),
    }
    lines
}
