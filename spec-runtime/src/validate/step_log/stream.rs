//! A step log that is still being written. The clock on its first line says how to follow it.

use std::fmt::Debug;

use super::error::LineError;
use super::order::{Time, in_order};
use super::{Line, StepLine};
use crate::validate::monitor::StreamMapping;
use crate::validate::{Validation, judge};
use crate::{LogError, LogReport, LogStream, Matcher, Model, Validator};

/// What is known of how a stream's lines arrive.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrivals {
    /// For vector clocks, how many nodes there are and how late a line can be.
    pub(crate) nodes_and_delay: Option<(usize, usize)>,
    /// Whether it is no use waiting for the end.
    pub(crate) is_endless: bool,
}

impl<M: Model> Validator<'_, M, StepLine<M>> {
    /// As [`watch_causal`](Self::watch_causal), with the vector clocks that the lines have. Where
    /// lines have clocks, [`watch`](Self::watch) waits for them all and validates them as a log.
    ///
    /// # Errors
    ///
    /// As for `watch_causal`, and at a line that the spec can't have.
    pub fn watch_clocked(
        &self,
        lines: LogStream<StepLine<M>>,
        nodes: usize,
        delay: usize,
    ) -> Result<LogReport, LogError> {
        let arrivals = Arrivals {
            nodes_and_delay: Some((nodes, delay)),
            is_endless: false,
        };
        let mapping = |line: &_, session: &_| (self.mapping)(line, &Matcher::new(session));
        watch(&self.validation, lines, |line| &line.0, &mapping, arrivals)
    }
}

pub(super) fn watch<E: Clone + Debug + 'static>(
    validation: &Validation<'_>,
    mut events: LogStream<E>,
    line: fn(&E) -> &Line,
    mapping: &StreamMapping<'_, E>,
    arrivals: Arrivals,
) -> Result<LogReport, LogError> {
    let is_live = events.is_live();
    let (first, can_stream) = events.peek_within(&validation.limits, |first| {
        let stamp = first.map_or_else(Default::default, |it| line(it).stamp.clone());
        match (&stamp.clock, arrivals.nodes_and_delay) {
            (Time::None, _) | (Time::Vector(_), Some(_)) => Ok((stamp, is_live)),
            (Time::Vector(_), _) if arrivals.is_endless => Err(LineError::NoDelay),
            (Time::Number(_), _) if arrivals.is_endless => Err(LineError::Unsortable),
            _ => Ok((stamp, false)),
        }
    })?;
    if !can_stream {
        let (log, requests) = events.into_log(&validation.limits)?;
        let log = in_order(&log, line)?.unwrap_or(log);
        let mapping = |event: usize, session: &_| mapping(&log[event], session);
        return Ok(judge::judge(validation, log.view(), &mapping, &requests));
    }
    let has_clocks = matches!(first.clock, Time::Vector(_));
    let events = events.try_filter_map(move |event| match line(&event).fault(&first) {
        Some(fault) => Err(fault),
        None => Ok(Some(event)),
    });
    match arrivals.nodes_and_delay.filter(|_| has_clocks) {
        None => events.judge(validation, mapping),
        Some((nodes, delay)) => {
            let stamp = |event: &E| line(event).stamp.node_and_counts();
            events.judge_causal(validation, mapping, nodes, delay, stamp)
        }
    }
}
