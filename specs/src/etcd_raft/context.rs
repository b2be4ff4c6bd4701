//! What a line means in the light of those before it.
//!
//! The library logs from the middle of its work, so one step of the spec may take several lines.

use std::collections::HashMap;
use std::fmt::{self, Debug, Formatter};

use spec_runtime::{Log, LogError, Seq, Set};

use super::format::{Act, Header, Line, Record, Shown};
use super::{Change, Node, Spec};

/// Far more than any cluster has. Each state holds every node, and `log_matching` every pair.
const MAX_NODES: usize = 256;

pub(super) struct Event {
    pub(super) record: Record,
    pub(super) context: Context,
}

pub(super) enum Context {
    /// The line stands for a step of its own.
    Step,
    /// Its node is starting for the first time, and is on the way to its initial state.
    Starting,
    /// A founder applies an entry that it was founded with, which changes nothing.
    Founding,
    /// Its node is restarting, and has yet to load its term and commit index.
    Restarting,
    /// Its node has just restarted.
    Restarted,
    /// Its node is handling this message, which it received in this state.
    Handling(Box<(Header, Shown)>),
    /// No line has logged the sending of the message that it receives.
    NeverSent,
}

impl Debug for Event {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Record { node, act, shown } = &self.record;
        let Shown {
            role,
            term,
            vote,
            commit,
            log,
            voters,
        } = shown;
        let vote = vote.unwrap_or(0);
        write!(
            f,
            "node {node}: {act:?} as {role:?}, term={term} vote={vote} commit={commit} log={log} voters={voters:?}"
        )
    }
}

/// How far a node has got with something that takes several lines.
#[derive(Default)]
enum Phase {
    #[default]
    Starting,
    Running,
    Restarting,
    Handling(Box<(Header, Shown)>),
}

/// The cluster that a log is of: everyone that it names, and the founders in their order.
pub(super) fn cluster(log: &Log<Line>) -> Result<Spec, LogError> {
    let (mut nodes, mut running, mut founders) = (Set::new(), Set::new(), Seq::new());
    for (index, Line { event }) in log.iter().enumerate() {
        nodes.insert(event.node);
        match &event.act {
            Act::ApplyConfChange(voters)
                if !running.contains(&event.node) && voters.len() <= MAX_NODES =>
            {
                for voter in voters {
                    if !founders.contains(voter) {
                        founders.push(*voter);
                        nodes.insert(*voter);
                    }
                }
            }
            Act::InitState | Act::BecomeFollower | Act::ApplyConfChange(_) => {}
            act => {
                running.insert(event.node);
                nodes.extend(match act {
                    Act::ChangeConf(Change::Add(joiner)) => Some(*joiner),
                    _ => None,
                });
            }
        }
        if nodes.len() > MAX_NODES {
            return Err(log.error_at(index, format!("the log names more than {MAX_NODES} nodes")));
        }
    }
    if founders.is_empty() {
        return Err(log.error_at(
            0,
            "the log must begin with the lines that bootstrap its cluster",
        ));
    }
    Ok(Spec {
        nodes,
        founders,
        ..Spec::default()
    })
}

/// Gives each line its context.
pub(super) fn events(spec: &Spec, log: Log<Line>) -> Log<Event> {
    let mut phases = HashMap::<Node, Phase>::new();
    let mut founding: HashMap<_, _> = spec
        .founders
        .iter()
        .map(|founder| (*founder, spec.founders.len()))
        .collect();
    let mut unreceived = HashMap::<Header, usize>::new();
    log.filter_map(|Line { event: record }| {
        let (phase, founding) = (
            phases.entry(record.node).or_default(),
            founding.entry(record.node).or_default(),
        );
        if let Act::Send(header) = &record.act {
            *unreceived.entry(header.clone()).or_default() += 1;
        }
        let context;
        (*phase, context) = match (std::mem::take(phase), &record.act) {
            (Phase::Starting, Act::InitState | Act::BecomeFollower | Act::ApplyConfChange(_)) => {
                (Phase::Starting, Context::Starting)
            }
            (_, Act::InitState) => (Phase::Restarting, Context::Step),
            (Phase::Restarting, Act::ApplyConfChange(voters)) => {
                // Without all the founders, their entries are changes like any other.
                if voters.len() < spec.founders.len() {
                    *founding = 0;
                }
                (Phase::Restarting, Context::Restarting)
            }
            (Phase::Restarting, Act::BecomeFollower) => (Phase::Running, Context::Restarted),
            (_, Act::ApplyConfChange(_)) if *founding > 0 => {
                *founding -= 1;
                (Phase::Running, Context::Founding)
            }
            (Phase::Handling(cause), Act::BecomeFollower) if demotes(&cause) => {
                (Phase::Handling(cause.clone()), Context::Handling(cause))
            }
            (Phase::Handling(cause), Act::Send(reply))
                if reply.kind.is_response() && reply.to != record.node =>
            {
                (Phase::Running, Context::Handling(cause))
            }
            (_, Act::Receive(header)) => {
                let phase = Phase::Handling(Box::new((header.clone(), record.shown.clone())));
                match unreceived.get_mut(header) {
                    Some(copies @ 1..) => {
                        *copies -= 1;
                        (phase, Context::Step)
                    }
                    _ => (phase, Context::NeverSent),
                }
            }
            _ => (Phase::Running, Context::Step),
        };
        Some(Event { record, context })
    })
}

/// Whether a message may have made its receiver a follower. A leader that becomes one in its own
/// term has resigned, whatever it last received.
fn demotes((message, before): &(Header, Shown)) -> bool {
    message.term > before.term || before.role == super::Role::Candidate
}
