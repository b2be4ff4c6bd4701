//! How often each label and action was taken, as bars.

use askama::Template;

use crate::model::info::SpecInfo;
use crate::render::numbers::Count;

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
    line: u32,
    count: Count,
    /// Of the highest count, rounded up so that a rare step still has a bar.
    percent: u128,
}

impl Coverage {
    /// There is none if no step was taken, which only means that the run never came to count.
    pub(super) fn new(spec: &SpecInfo, counts: &[u64], scope: &'static str) -> Option<Self> {
        let highest = counts.iter().copied().max().filter(|most| *most > 0)?;
        let steps = spec.steps.iter().zip(counts).map(|(step, &count)| Step {
            name: step.full_name(spec),
            line: step.line,
            count: Count(count),
            percent: (100 * u128::from(count)).div_ceil(highest.into()),
        });
        Some(Self {
            scope,
            steps: steps.collect(),
            taken: counts.iter().filter(|count| **count > 0).count(),
        })
    }
}
