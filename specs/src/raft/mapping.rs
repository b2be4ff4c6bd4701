//! Which steps explain each line of a log.

use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport, LogStream};

use super::system::{Event, Packet, Rpc};
use super::{Body, Message, Server, Spec, Step, Term};
use crate::header;

/// Checks a log or a stream, in the order of its lines, against the spec of the size in its header.
///
/// # Errors
///
/// If the header is missing, or a second one differs.
pub fn validate(log: impl Into<LogStream<Event>>) -> Result<LogReport, LogError> {
    let example = r#"{"event":"start","servers":3}"#;
    let (servers, events) = header::take(log.into(), example, |event| match event {
        Event::Start { servers } => Some(*servers),
        _ => None,
    })?;
    // The bounds are there for model checking.
    let spec = Spec {
        servers,
        max_term: Term::MAX,
        max_log: usize::MAX,
        max_msgs: usize::MAX,
        half_quorum: false,
    };
    spec.validator(explain).watch(events)
}

/// The mapping. It infers the loss of messages, which is never logged.
pub fn explain(event: &Event, m: &Matcher<Spec>) -> Matched {
    match *event {
        Event::Start { .. } => Ok(()),
        Event::TimedOut { server, term } => {
            let me = Server::new(server);
            m.step(Step::ServerTimeOut { me })?;
            enter_term(m, me, term)
        }
        Event::SteppedDown(ref packet) => {
            let (me, msg) = (Server::new(packet.to), message(packet));
            m.step(Step::ServerStepDown { me, msg })?;
            enter_term(m, me, packet.term)
        }
        Event::Elected { server, term } => {
            let me = Server::new(server);
            m.step(Step::ServerBecomeLeader { me })?;
            m.require_eq(m.state().server[me].term, term)
        }
        Event::Proposed { server, length } => {
            let me = Server::new(server);
            m.step(Step::ServerPropose { me })?;
            m.require_eq(m.state().server[me].log.len(), length)
        }
        Event::Committed { server, length } => {
            let me = Server::new(server);
            m.step(Step::ServerAdvanceCommit { me, length })
        }
        Event::Sent(ref packet) => {
            let (me, to) = (Server::new(packet.from), Server::new(packet.to));
            let step = match packet.rpc {
                Rpc::RequestVote { .. } => Step::ServerRequestVote { me, to },
                _ => Step::ServerReplicate { me, to },
            };
            step_sending(m, step, packet)
        }
        Event::Answered {
            ref request,
            ref answer,
            commit,
        } => {
            let (me, msg) = (Server::new(request.to), message(request));
            let step = match request.rpc {
                Rpc::RequestVote { .. } => Step::ServerGrantVote { me, msg },
                _ => Step::ServerAcceptEntries { me, msg },
            };
            m.require_eq((request.to, request.from), (answer.from, answer.to))?;
            step_sending(m, step, answer)?;
            m.require_eq(m.state().server[me].commit, commit)
        }
        Event::Counted(ref packet) => {
            let (me, msg) = (Server::new(packet.to), message(packet));
            m.step(match packet.rpc {
                Rpc::Vote => Step::ServerCountVote { me, msg },
                _ => Step::ServerRecordMatch { me, msg },
            })
        }
    }
}

/// Takes a step that must send this packet. A copy in flight is lost first, or it could pass for
/// what the step sent.
fn step_sending(m: &Matcher<Spec>, step: Step, packet: &Packet) -> Matched {
    let logged = message(packet);
    if m.state().net.contains(&logged) {
        m.step(Step::Lose {
            msg: logged.clone(),
        })?;
    }
    let before = m.state().net;
    m.step(step)?;
    let after = m.state().net;
    let new = after.iter().find(|msg| !before.contains(msg));
    m.require_eq(new, Some(&logged))
}

/// A message that never arrives may be lost at any time, and nothing is gained by losing it early.
/// So it is lost once its receiver's term has passed it. With `hidden` in place of this, a
/// rejection would have to try every subset of the messages in flight.
fn enter_term(m: &Matcher<Spec>, me: Server, term: Term) -> Matched {
    let state = m.state();
    m.require_eq(state.server[me].term, term)?;
    let mut stale = state
        .net
        .iter()
        .filter(|msg| msg.to == me && msg.term < term);
    stale.try_for_each(|msg| m.step(Step::Lose { msg: msg.clone() }))
}

pub(super) fn message(packet: &Packet) -> Message {
    let entries = |log: &[u8]| log.iter().copied().collect();
    Message {
        from: Server::new(packet.from),
        to: Server::new(packet.to),
        term: packet.term,
        body: match packet.rpc {
            Rpc::RequestVote { ref log } => Body::RequestVote {
                entries: entries(log),
            },
            Rpc::Vote => Body::Vote,
            Rpc::Append { ref log, commit } => Body::Append {
                entries: entries(log),
                committed: commit,
            },
            Rpc::Stored { length } => Body::Appended { length },
        },
    }
}
