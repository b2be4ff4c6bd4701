//! How often each label and action was taken, as bars.

use askama::Template;

use crate::model::info::SpecInfo;
use crate::text::Count;

#[derive(Template)]
#[template(path = "coverage.html")]
pub(super) struct Coverage {
    /// What the counts are of, such as `in the search`.
    scope: &'static str,
    steps: Vec<Step>,
    taken: usize,
}

struct Step {
    name: String,
    line: String,
    count: Count,
    /// The count as a percentage of the highest, rounded up so that a rare step still has a bar.
    percent: u128,
}

impl Coverage {
    /// Returns `None` if every count is zero, since the run may have ended before counting.
    pub(super) fn if_counted(spec: &SpecInfo, counts: &[u64], scope: &'static str) -> Option<Self> {
        Some(Self::new(spec, counts, scope)).filter(|coverage| coverage.taken > 0)
    }

    pub(super) fn new(spec: &SpecInfo, counts: &[u64], scope: &'static str) -> Self {
        let highest = counts.iter().copied().fold(1, u64::max);
        let steps = spec.steps.iter().zip(counts).map(|(step, &count)| Step {
            name: step.full_name(spec),
            line: spec.line(step.line),
            count: Count(count),
            percent: (100 * u128::from(count)).div_ceil(highest.into()),
        });
        Self {
            scope,
            steps: steps.collect(),
            taken: counts.iter().filter(|count| **count > 0).count(),
        }
    }
}
