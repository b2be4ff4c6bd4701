//! Which steps explain each line of a log.

use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport, LogStream};

use super::system::Event;
use super::{Client, Key, Spec, Step};
use crate::header;

/// Checks a log or a stream, in the order of its lines, against the spec of the size in its header.
///
/// # Errors
///
/// If the header is missing, or a second one differs.
pub fn validate(log: impl Into<LogStream<Event>>) -> Result<LogReport, LogError> {
    let example = r#"{"event":"start","clients":2,"keys":2,"rounds":2}"#;
    let (config, events) = header::take(log.into(), example, |event| match event {
        Event::Start(config) => Some(*config),
        _ => None,
    })?;
    let spec = Spec {
        clients: config.clients,
        keys: config.keys,
        rounds: config.rounds,
        stale_snapshot: false,
    };
    spec.validator(explain).watch(events)
}

/// The mapping.
pub fn explain(event: &Event, m: &Matcher<Spec>) -> Matched {
    match *event {
        Event::Start(_) => Ok(()),
        Event::Begin { client } => m.step(Step::ClientBegin {
            me: Client::new(client),
        }),
        Event::Increment { client, key, value } => {
            let (me, key) = (Client::new(client), Key::new(key));
            m.step(Step::ClientIncrement { me, key })?;
            m.require_eq(m.state().client[me].snapshot[key], value)
        }
        // The store does at once what the spec does in two steps.
        Event::End { client, committed } => {
            let me = Client::new(client);
            m.step(match committed {
                true => Step::ClientCommit { me },
                false => Step::ClientAbort { me },
            })?;
            m.step(Step::ClientReset { me })
        }
    }
}
