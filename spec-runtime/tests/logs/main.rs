//! Producing, reading, ordering and validating logs.

mod batches;
mod clocks;
mod long_logs;
mod matching;
mod monitors;
mod offers;
mod orders;
mod parts;
mod reading;
mod recording;
mod reductions;
mod relevance;
mod requirements;
mod runs;
#[path = "../support/says.rs"]
mod says;
mod skipping;
mod step_logs;
mod ties;
mod tracing_layer;

use serde::{Deserialize, Serialize};
use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport};

spec! {
    mod lock {
        var holder: Option<u8> = None;

        action acquire(client: u8 in 0..4) {
            await holder.is_none();
            holder = Some(client);
        }
        action release(client: u8 in 0..4) {
            await holder == Some(client);
            holder = None;
        }
        action expire {
            holder = None;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Granted { client: u8 },
    Released { client: u8 },
}

fn explain(event: &Event, m: &Matcher<lock::Spec>) -> Matched {
    m.step(match *event {
        Event::Granted { client } => lock::Step::Acquire { client },
        Event::Released { client } => lock::Step::Release { client },
    })
}

fn validate(log: &Log<Event>) -> LogReport {
    lock::Spec::default().validator(explain).run(log)
}

fn read(text: &str) -> Result<Log<Event>, LogError> {
    Log::from_reader("lock", text.as_bytes())
}
