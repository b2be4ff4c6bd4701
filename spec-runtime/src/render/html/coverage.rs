//! How often each label, action and arm was taken, as bars.

use askama::Template;

use crate::machine;
use crate::text::{Count, Excerpt};

#[derive(Template)]
#[template(path = "coverage.html")]
pub(super) struct Coverage {
    /// What the counts are of, such as `in the search`.
    scope: &'static str,
    /// The labels and actions, and then the arms.
    tables: [Table; 2],
    reachables: Vec<(&'static str, bool)>,
}

struct Table {
    title: &'static str,
    /// What the rows are, such as `arms`.
    subject: &'static str,
    rows: Vec<Row>,
    taken: usize,
}

struct Row {
    name: String,
    line: String,
    count: Count,
    /// The count as a percentage of the highest, rounded up so that a rare step still has a bar.
    percent: u128,
}

impl Table {
    /// Each row is a name, a line and a count.
    fn new(title: &'static str, subject: &'static str, rows: Vec<(String, String, u64)>) -> Self {
        let highest = rows.iter().map(|(_, _, count)| *count).fold(1, u64::max);
        let rows = Vec::from_iter(rows.into_iter().map(|(name, line, count)| Row {
            name,
            line,
            count: Count(count),
            percent: (100 * u128::from(count)).div_ceil(highest.into()),
        }));
        let taken = rows.iter().filter(|row| row.percent > 0).count();
        Self {
            title,
            subject,
            rows,
            taken,
        }
    }
}

impl Coverage {
    /// Returns `None` if every count is zero, since the run may have ended before counting.
    pub(super) fn if_counted(counts: &machine::Coverage, scope: &'static str) -> Option<Self> {
        (counts.total() > 0).then(|| Self::new(counts, scope))
    }

    pub(super) fn new(counts: &machine::Coverage, scope: &'static str) -> Self {
        let spec = counts.spec;
        let steps = (counts.named_steps().zip(spec.steps))
            .map(|((name, count), step)| (name, spec.line(step.line), count));
        let arms = (counts.arms_by_line().into_iter())
            .map(|(line, text, count)| (Excerpt(text).to_string(), spec.line(line), count));
        Self {
            scope,
            tables: [
                Table::new("Coverage", "labels and actions", steps.collect()),
                Table::new("Arms", "arms", arms.collect()),
            ],
            reachables: counts.reachables().collect(),
        }
    }

    /// Leaves out the `reachable`s, for a page that has them among its properties.
    pub(super) fn without_reachables(self) -> Self {
        let reachables = Vec::new();
        Self { reachables, ..self }
    }
}
