//! Many logs at once, and the steps that they cover together.

use std::collections::HashSet;
use std::mem::discriminant;
use std::time::{Duration, Instant};

use super::LogReport;
use crate::control::{Warning, parallel_map, thread_count, warning};
use crate::machine::{Arm, Coverage};
use crate::{LogError, LogVerdict};

type Validated = Result<LogReport, LogError>;

/// The results of validating many logs in parallel. It displays the logs that weren't accepted,
/// and the steps that none took.
#[derive(Debug)]
#[must_use = "a batch doesn't fail a test until it is asserted on"]
#[non_exhaustive]
pub struct LogBatch {
    results: Vec<Validated>,
    elapsed: Duration,
}

impl LogBatch {
    /// Calls `validate` for each input, such as a path or a seed, on all cores.
    pub fn run<I: Sync>(
        inputs: impl IntoIterator<Item = I>,
        validate: impl Fn(&I) -> Result<LogReport, LogError> + Sync,
    ) -> Self {
        Self::run_on(0, inputs, validate)
    }

    /// As [`run`](Self::run), on at most this many threads; 0 means one for each core.
    pub fn run_on<I: Sync>(
        threads: usize,
        inputs: impl IntoIterator<Item = I>,
        validate: impl Fn(&I) -> Result<LogReport, LogError> + Sync,
    ) -> Self {
        let inputs = Vec::from_iter(inputs);
        Self::watched(threads, inputs.iter(), &validate, &mut |_| {})
    }

    /// Passes each result to `watch` as soon as all earlier results are ready.
    pub(crate) fn watched<I>(
        threads: usize,
        inputs: impl Iterator<Item = I> + Send,
        validate: &(dyn Fn(I) -> Validated + Sync),
        watch: &mut (dyn FnMut(&Validated) + Send),
    ) -> Self {
        let start = Instant::now();
        let threads = thread_count(threads).min(inputs.size_hint().1.unwrap_or(usize::MAX));
        let mut results = Vec::new();
        parallel_map(threads, inputs, validate, |result| {
            watch(&result);
            results.push(result);
        });
        Self {
            results,
            elapsed: start.elapsed(),
        }
    }

    /// How long the whole batch took. Each log's report has its own limit, error and time.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Each input's result, in the order of the inputs.
    pub fn results(&self) -> &[Result<LogReport, LogError>] {
        &self.results
    }

    /// The first of error, violated, rejected, incomplete and accepted that any log has. An input
    /// that can't be read is an error, and so is having no inputs.
    pub fn verdict(&self) -> LogVerdict {
        use LogVerdict::{Accepted, Error, Incomplete, Rejected, Violated};
        let mut verdicts = [Error, Violated, Rejected, Incomplete, Accepted].into_iter();
        let found = verdicts.find(|&verdict| self.count(verdict) > 0);
        found.unwrap_or(Error)
    }

    /// Each label and action, with the sum of the logs' [coverage](LogReport::coverage).
    pub fn coverage(&self) -> impl Iterator<Item = (String, u64)> + use<> {
        let mut sums = Vec::<(String, u64)>::new();
        for (step, count) in self.results.iter().flatten().flat_map(LogReport::coverage) {
            match sums.iter_mut().find(|(known, _)| *known == step) {
                Some((_, sum)) => *sum += count,
                None => sums.push((step, count)),
            }
        }
        sums.into_iter()
    }

    /// Each arm within a step, with the sum of the logs' [counts](LogReport::arms).
    pub fn arms(&self) -> impl Iterator<Item = (Arm, u64)> + use<> {
        self.covered().into_iter().flat_map(|it| it.placed_arms())
    }

    /// Each `reachable`, with whether it [held](LogReport::reachables) in some accepted log.
    pub fn reachables(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        self.covered().into_iter().flat_map(|it| it.reachables())
    }

    /// The logs' coverage, summed for each spec that they were validated against.
    pub(crate) fn covered(&self) -> Vec<Coverage> {
        let mut sums = Vec::<Coverage>::new();
        for coverage in self.results.iter().flatten().map(LogReport::covered) {
            let is_same = |sum: &&mut Coverage| sum.spec.digest == coverage.spec.digest;
            match sums.iter_mut().find(is_same) {
                Some(sum) => sum.add(&coverage),
                None => sums.push(coverage),
            }
        }
        sums
    }

    /// The labels and actions that no accepted log took.
    pub fn never_taken(&self) -> Vec<String> {
        let untaken = self.coverage().filter(|(_, count)| *count == 0);
        untaken.map(|(step, _)| step).collect()
    }

    /// The [warnings](LogReport::warnings) of each log in turn.
    pub fn warnings(&self) -> Vec<Warning> {
        let reports = self.results.iter().flatten();
        reports.flat_map(LogReport::warnings).collect()
    }

    /// Makes each accepted log that has warnings incomplete.
    pub fn deny_warnings(self) -> Self {
        let deny = |result: Validated| result.map(LogReport::deny_warnings);
        Self {
            results: self.results.into_iter().map(deny).collect(),
            ..self
        }
    }

    /// Panics, with the explanations, unless there are logs and all were accepted.
    #[track_caller]
    pub fn assert_accepted(&self) {
        assert!(
            self.verdict() == LogVerdict::Accepted,
            "expected every log to be accepted, but:\n{self}"
        );
        let mut kinds = HashSet::new();
        let mut warnings = self.warnings();
        warnings.retain(|warning| kinds.insert(discriminant(warning)));
        warning::print(&warnings);
    }

    pub(crate) fn count(&self, verdict: LogVerdict) -> usize {
        let of = |result: &Validated| {
            result
                .as_ref()
                .map_or(LogVerdict::Error, LogReport::verdict)
        };
        self.results.iter().filter(|r| of(r) == verdict).count()
    }
}
