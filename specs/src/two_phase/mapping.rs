//! Which steps explain each line of a log.

use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport};

use super::system::{Event, Line};
use super::{Message, Outcome, Rm, Spec, Step};
use crate::header;

/// Checks the nodes' merged logs, in the order of their Lamport clocks, against the spec of the
/// size in the header.
///
/// # Errors
///
/// If the header is missing, or a second one differs.
pub fn validate(log: Log<Line>) -> Result<LogReport, LogError> {
    let example = r#"{"time":0,"event":"start","rms":3}"#;
    let (rms, lines) = header::split(log, example, |line| match line.event {
        Event::Start { rms } => Some(rms),
        _ => None,
    })?;
    let spec = Spec {
        rms,
        count_repeats: false,
    };
    let sorted = lines.sorted_by_key(|line| line.time);
    let events = sorted.filter_map(|line| Some(line.event));
    Ok(spec.validator(explain).run(&events))
}

/// The mapping.
pub fn explain(event: &Event, m: &Matcher<Spec>) -> Matched {
    match *event {
        Event::Start { .. } => Ok(()),
        Event::Prepared { rm } => m.step(Step::RmPrepare { me: Rm::new(rm) }),
        // The spec's messages stay for ever, so a repeat is no step.
        Event::Resent { rm } => m.require(m.state().sent.contains(&Message::Prepared(Rm::new(rm)))),
        Event::Refused { rm } => m.step(Step::RmRefuse { me: Rm::new(rm) }),
        Event::Counted { rm } => m.step(Step::ManagerReceiveVote { from: Rm::new(rm) }),
        Event::Decided { commit: true } => m.step(Step::ManagerCommit),
        Event::Decided { commit: false } => m.step(Step::ManagerAbort),
        Event::Learned { rm, commit } => m.step(Step::RmLearn {
            me: Rm::new(rm),
            decision: if commit {
                Outcome::Commit
            } else {
                Outcome::Abort
            },
        }),
    }
}
