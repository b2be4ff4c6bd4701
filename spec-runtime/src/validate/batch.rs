//! Many logs at once, and the steps that they cover together.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use super::{LogReport, LogVerdict};
use crate::render::warning;
use crate::{LogError, Warning};

/// That of a main thread, so that a log does no worse here than alone.
const STACK_BYTES: usize = 8 << 20;

type Outcome = Result<LogReport, LogError>;

/// The results of validating many logs in parallel. It displays the logs that weren't accepted,
/// and the steps that none took.
#[derive(Debug)]
#[must_use = "a batch doesn't fail a test until it is asserted on"]
#[non_exhaustive]
pub struct LogBatch {
    results: Vec<Outcome>,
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
        Self::watched(threads, &Vec::from_iter(inputs), validate, |_| {})
    }

    /// Shows `watch` each result as soon as all before it are there.
    pub(crate) fn watched<I: Sync>(
        threads: usize,
        inputs: &[I],
        validate: impl Fn(&I) -> Outcome + Sync,
        mut watch: impl FnMut(&Outcome),
    ) -> Self {
        let threads = match threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let mut results = Vec::with_capacity(inputs.len());
        if threads.min(inputs.len()) > 1 {
            in_parallel(threads.min(inputs.len()), inputs, &validate, |result| {
                watch(&result);
                results.push(result);
            });
        }
        let left = inputs[results.len()..].iter();
        results.extend(left.map(validate).inspect(watch));
        Self { results }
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
        let deny = |result: Outcome| result.map(LogReport::deny_warnings);
        Self {
            results: self.results.into_iter().map(deny).collect(),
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
        let of = |result: &Outcome| {
            result
                .as_ref()
                .map_or(LogVerdict::Error, LogReport::verdict)
        };
        self.results.iter().filter(|r| of(r) == verdict).count()
    }
}

/// Delivers results in the order of the inputs: all of them, or none if no thread can be started.
fn in_parallel<I: Sync>(
    threads: usize,
    inputs: &[I],
    validate: &(impl Fn(&I) -> Outcome + Sync),
    mut deliver: impl FnMut(Outcome),
) {
    let next = &AtomicUsize::new(0);
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        let start = move |_| {
            let sender = sender.clone();
            let work = move || {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                for index in indices.take_while(|&index| index < inputs.len()) {
                    let _ = sender.send((index, validate(&inputs[index])));
                }
            };
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, work).ok()
        };
        let workers: Vec<_> = (0..threads).map_while(start).collect();
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in finished {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                deliver(result);
                due += 1;
            }
        }
        for worker in workers {
            if let Err(panic) = worker.join() {
                std::panic::resume_unwind(panic);
            }
        }
    });
}
