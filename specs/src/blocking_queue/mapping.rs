//! Which steps explain each line of a log.

use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport, LogStream};

use super::system::Event;
use super::{Consumer, Producer, Spec, Step};
use crate::header;

/// Checks a log or a stream, in the order of its lines, against the spec of the size in its header.
///
/// # Errors
///
/// If the header is missing, or a second one differs.
pub fn validate(log: impl Into<LogStream<Event>>) -> Result<LogReport, LogError> {
    let example = r#"{"event":"start","producers":2,"consumers":1,"capacity":1}"#;
    let (config, events) = header::take(log.into(), example, |event| match event {
        Event::Start(config) => Some(*config),
        _ => None,
    })?;
    let spec = Spec {
        producers: config.producers,
        consumers: config.consumers,
        capacity: config.capacity,
        one_monitor: false,
    };
    spec.validator(explain).watch(events)
}

/// The mapping. A put or take may wake any of several sleepers, and later events tell which.
pub fn explain(event: &Event, m: &Matcher<Spec>) -> Matched {
    match *event {
        Event::Start(_) => Ok(()),
        Event::Put { producer } => m.step(Step::ProducerPut {
            me: Producer::new(producer),
        }),
        Event::Full { producer } => m.step(Step::ProducerWait {
            me: Producer::new(producer),
        }),
        Event::Take { consumer, item } => {
            let oldest = m.state().buffer.first().copied();
            m.step(Step::ConsumerTake {
                me: Consumer::new(consumer),
            })?;
            m.require_eq(oldest, Some(Producer::new(item)))
        }
        Event::Empty { consumer } => m.step(Step::ConsumerWait {
            me: Consumer::new(consumer),
        }),
    }
}
