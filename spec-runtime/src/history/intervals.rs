//! Histories from operations with start and end times.

use std::collections::HashMap;

use super::{History, Operation};

/// An operation with the times, of any ordered type, at which it started and ended.
#[derive(Clone, Debug)]
pub struct Interval<Op, Ret, T> {
    client: usize,
    op: Op,
    start: T,
    end: Option<(T, Ret)>,
    pub(super) failed: bool,
}

impl<Op, Ret, T> Interval<Op, Ret, T> {
    /// An operation that returned `ret`.
    pub fn returned(client: usize, op: Op, start: T, end: T, ret: Ret) -> Self {
        Self {
            end: Some((end, ret)),
            ..Self::indeterminate(client, op, start)
        }
    }

    /// An operation that may take effect at any time from `start` on, or never.
    pub fn indeterminate(client: usize, op: Op, start: T) -> Self {
        Self {
            client,
            op,
            start,
            end: None,
            failed: false,
        }
    }
}

/// Why some intervals don't form a history.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IntervalError {
    /// The interval at this index ends before it starts.
    #[error("the interval at index {0} ends before it starts")]
    EndsBeforeStart(usize),
    /// The interval at the first index starts within the same client's interval at the second.
    #[error("the interval at index {0} starts before the same client's at index {1} has ended")]
    Overlap(usize, usize),
}

impl<Op, Ret> History<Op, Ret> {
    /// The history of these intervals, which may come in any order.
    ///
    /// Equal times are concurrent, except that a client's own operations stay in their order.
    ///
    /// # Errors
    ///
    /// If an interval ends before it starts, or two of one client overlap.
    pub fn from_intervals<T: Ord>(
        intervals: impl IntoIterator<Item = Interval<Op, Ret, T>>,
    ) -> Result<Self, IntervalError> {
        arrange(intervals).map(|(history, _)| history)
    }
}

/// Builds the history, and gives the index of the interval that each operation came from.
pub(super) fn arrange<Op, Ret, T: Ord>(
    intervals: impl IntoIterator<Item = Interval<Op, Ret, T>>,
) -> Result<(History<Op, Ret>, Vec<usize>), IntervalError> {
    let mut intervals: Vec<_> = intervals.into_iter().enumerate().collect();
    // If a client's two intervals start together, the interval that takes time must be the later.
    let lasts = |it: &Interval<Op, Ret, T>| it.end.as_ref().is_some_and(|(end, _)| *end > it.start);
    intervals.sort_by(|(_, a), (_, b)| (&a.start, lasts(a)).cmp(&(&b.start, lasts(b))));

    let mut latest = HashMap::<usize, (usize, &T)>::new();
    let mut events = Vec::new();
    for (at, (index, interval)) in intervals.iter().enumerate() {
        if let Some(&(other, end)) = latest.get(&interval.client)
            && interval.start < *end
        {
            return Err(IntervalError::Overlap(*index, other));
        }
        events.push((&interval.start, false, at));
        if let Some((end, _)) = &interval.end {
            if *end < interval.start {
                return Err(IntervalError::EndsBeforeStart(*index));
            }
            latest.insert(interval.client, (*index, end));
            events.push((end, true, at));
        }
    }
    events.sort();
    let mut times = vec![[0; 2]; intervals.len()];
    for (time, (_, is_end, at)) in events.iter().enumerate() {
        times[*at][usize::from(*is_end)] = time;
    }

    let mut history = History {
        clock: events.len(),
        ..History::new()
    };
    let origins = intervals.iter().map(|(index, _)| *index).collect();
    for ((_, interval), [call, end]) in intervals.into_iter().zip(times) {
        history.operations.push(Operation {
            client: interval.client,
            op: interval.op,
            call,
            end: interval.end.map(|(_, ret)| (end, ret)),
            failed: interval.failed,
        });
    }
    Ok((history, origins))
}
