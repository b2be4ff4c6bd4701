//! Which steps explain each line of a log.

use std::collections::{BTreeMap, VecDeque};

use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport, LogVerdict};

use super::format::{Act, Body, Entry, Line, Packet, Record};
use super::ring::{find_token, first_inboxes};
use super::{Message, Node, NodeVars, Spec, State, Step, Token};
use crate::header;

/// Each node takes memory whether or not it logs anything, so a header can't ask for any number.
const MAX_NODES: Node = 10_000;

/// A ring has 2^n initial states. Above this size, the right one is built and not searched for.
const MAX_NODES_TO_SEARCH: Node = 8;

/// Checks a log against the spec, for a ring of the size in its header.
///
/// # Errors
///
/// If the header is missing or out of range, if a second one differs, if a line names a node that
/// isn't on the ring, if the vector clocks give no order, or if they show that a line is missing
/// from a log that would otherwise be accepted.
pub fn validate(log: Log<Line>) -> Result<LogReport, LogError> {
    let header = header::find(&log, r#"{"N":5}"#, |Line(entry)| match entry {
        Entry::Header(header) => Some(*header),
        Entry::Event(_) => None,
    })?;
    let spec = Spec {
        n: ring_size(&log, header.nodes)?,
        ..Spec::default()
    };
    let records = log.filter_map(|Line(entry)| match entry {
        Entry::Header(_) => None,
        Entry::Event(record) => Some(record),
    });
    let records = records.causal(|record| (record.node, record.clock.clone()))?;
    // Steps that go unlogged may still be counted.
    let gap = header
        .logs_idle
        .then(|| first_gap(&records, spec.n))
        .flatten();
    let mut channels = Channels::new(spec.n);
    let events = records.filter_map(|record| Some(channels.trace(record)));
    let validator = spec.validator(|event, m| {
        if !header.logs_idle {
            infer_idleness(event, m)?;
        }
        explain(&spec, event, m)
    });
    let validator = match spec.n {
        ..=MAX_NODES_TO_SEARCH => validator.initially(|s| s.node.values().all(|node| node.active)),
        n => validator.starting_from([all_active(n)]),
    };
    let report = validator.run(&events);
    match gap {
        Some(error) if report.verdict() == LogVerdict::Accepted => Err(error),
        _ => Ok(report),
    }
}

/// A node counts its events 1, 2, 3 and so on, so a jump shows that a line was lost.
fn first_gap(records: &Log<Record>, n: Node) -> Option<LogError> {
    let mut counts = vec![0; usize::from(n)];
    records
        .iter()
        .enumerate()
        .find_map(|(index, Record { node, clock, .. })| {
            let count = &mut counts[usize::from(*node)];
            *count += 1;
            (clock.get(node) != Some(count)).then(|| {
                let message =
                    format!("a line is missing: no clock shows event {count} of node {node}");
                records.error_at(index, message)
            })
        })
}

/// The header's number of nodes, once every other line is seen to keep within it.
fn ring_size(log: &Log<Line>, nodes: u64) -> Result<Node, LogError> {
    let n = Node::try_from(nodes)
        .ok()
        .filter(|n| (2..=MAX_NODES).contains(n))
        .ok_or_else(|| {
            log.error_at(
                0,
                format!("N is {nodes}, but a ring has from 2 to {MAX_NODES} nodes"),
            )
        })?;
    for (index, Line(entry)) in log.iter().enumerate().skip(1) {
        let Entry::Event(Record { node, act, clock }) = entry else {
            continue;
        };
        let in_packet = match act {
            Act::Send(packet) | Act::Receive(packet) => packet.from.max(packet.to),
            Act::Deactivate => 0,
        };
        let highest = clock.keys().copied().fold(in_packet.max(*node), Node::max);
        if highest >= n {
            let message = format!(
                "there is no node {highest}: the header gives 0 to {}",
                n - 1
            );
            return Err(log.error_at(index, message));
        }
    }
    Ok(n)
}

/// The initial state that a log begins in.
fn all_active(n: Node) -> State {
    let node = Map::from_fn(0..n, |_| NodeVars {
        active: true,
        black: false,
        balance: 0,
    });
    State {
        inbox: first_inboxes(n),
        node,
    }
}

#[derive(Debug)]
struct Event {
    node: Node,
    act: Act,
    /// Where a received packet came from, by the clocks.
    origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    SentBy(Node),
    NoEarlierSendIsLeft,
}

/// Only passing the token and announcing the end need a node to be idle, and no step of another
/// node needs it to be. So if it went idle at all, it may as well have done so just before those.
fn infer_idleness(event: &Event, m: &Matcher<Spec>) -> Matched {
    let needs_it = match &event.act {
        Act::Send(packet) => match packet.body {
            Body::Work => false,
            Body::Token(_) => event.node != 0,
            Body::Terminated => true,
        },
        Act::Receive(_) | Act::Deactivate => false,
    };
    if needs_it {
        m.maybe(Step::NodeDeactivate { me: event.node })?;
    }
    Ok(())
}

fn explain(spec: &Spec, event: &Event, m: &Matcher<Spec>) -> Matched {
    let me = event.node;
    match &event.act {
        Act::Deactivate => m.step(Step::NodeDeactivate { me }),
        Act::Send(Packet { from, to, body }) => {
            m.require_eq(me, *from)?;
            match body {
                Body::Work => m.step(Step::NodeSend { me, to: *to }),
                Body::Token(token) => {
                    m.step(match me {
                        0 => Step::NodeStartRound { me },
                        _ => Step::NodePassToken { me },
                    })?;
                    m.require_eq(token_at(&m.state(), *to).as_ref(), Some(token))
                }
                Body::Terminated => {
                    m.require_eq(0, me)?;
                    require_detected(spec, m)
                }
            }
        }
        Act::Receive(Packet { from, to, body }) => {
            m.require_eq(me, *to)?;
            m.require_eq(event.origin, Some(Origin::SentBy(*from)))?;
            match body {
                // All work is alike, so the first will do; with none, no slot is on offer.
                Body::Work => {
                    let slot = m.state().inbox[me].iter().position(|m| *m == Message::Work);
                    m.step(Step::NodeReceive {
                        me,
                        slot: slot.unwrap_or(0),
                    })
                }
                // Seeing the token is no step, and is logged again and again while it waits.
                Body::Token(token) => m.require_eq(token_at(&m.state(), me).as_ref(), Some(token)),
                Body::Terminated => require_detected(spec, m),
            }
        }
    }
}

/// Requires the spec's `detected`, and gives a rejection the reason why it doesn't hold.
fn require_detected(spec: &Spec, m: &Matcher<Spec>) -> Matched {
    const DETECTED: &str = "termination is detected";
    let state = m.state();
    let found = match token_at(&state, 0) {
        _ if spec.detected(&state) => DETECTED,
        None => "node 0 doesn't have the token",
        Some(_) if state.node[0].active => "node 0 is active",
        Some(_) if state.node[0].black => "node 0 is black",
        Some(token) if token.dirty => "the token is black",
        Some(Token { sum, .. }) => {
            let balance = state.node[0].balance;
            &format!("the token's sum {sum} and node 0's balance {balance} don't add up to 0")
        }
    };
    m.require_eq(found, DETECTED)
}

fn token_at(state: &State, node: Node) -> Option<Token> {
    find_token(&state.inbox[node]).map(|(_, token)| token)
}

/// Pairs receives with sends. The spec's messages don't say who sent them, so the spec alone would
/// let a receive take some other node's work, and notice only when the inbox ran dry.
struct Channels {
    n: Node,
    /// For each sender, receiver and kind, the sender's own clock at each send not yet used up.
    sends: BTreeMap<(Node, Node, Kind), VecDeque<u64>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Work,
    Token,
    Terminated,
}

impl Channels {
    fn new(n: Node) -> Self {
        // The first token is logged as coming from node 0 itself.
        Self {
            n,
            sends: BTreeMap::from([((0, 0, Kind::Token), VecDeque::from([0]))]),
        }
    }

    /// Takes the records in a causal order; the results are the same in each.
    fn trace(&mut self, Record { node, act, clock }: Record) -> Event {
        let time_at = |node| clock.get(&node).copied().unwrap_or(0);
        let origin = match &act {
            Act::Deactivate => None,
            Act::Send(packet) => {
                self.send(node, packet, time_at(node));
                None
            }
            Act::Receive(packet) => Some(self.receive(node, packet, time_at(packet.from))),
        };
        Event { node, act, origin }
    }

    fn send(&mut self, node: Node, packet: &Packet, time: u64) {
        let kind = Kind::of(&packet.body);
        if kind == Kind::Token {
            // It is passing the token on that uses it up, since its receipt may be repeated.
            let first = self.channel(node, node, kind).pop_front();
            first.or_else(|| self.channel((node + 1) % self.n, node, kind).pop_front());
        }
        self.channel(node, packet.to, kind).push_back(time);
    }

    /// `known` is how much of the sender's history the receiver's clock covers.
    fn receive(&mut self, node: Node, packet: &Packet, known: u64) -> Origin {
        let kind = Kind::of(&packet.body);
        let sends = self.channel(packet.from, node, kind);
        if sends.front().is_none_or(|&sent| sent > known) {
            return Origin::NoEarlierSendIsLeft;
        }
        if kind != Kind::Token {
            sends.pop_front();
        }
        Origin::SentBy(packet.from)
    }

    fn channel(&mut self, from: Node, to: Node, kind: Kind) -> &mut VecDeque<u64> {
        self.sends.entry((from, to, kind)).or_default()
    }
}

impl Kind {
    fn of(body: &Body) -> Self {
        match body {
            Body::Work => Self::Work,
            Body::Token(_) => Self::Token,
            Body::Terminated => Self::Terminated,
        }
    }
}

#[cfg(test)]
mod tests {
    use spec_runtime::__private::footprint::Probe;

    use super::*;

    #[test]
    fn a_look_at_an_inbox_conflicts_only_with_what_changes_that_inbox() {
        let spec = Spec::default();
        let probe = Probe::new(&spec);
        let footprint = |node, act| {
            let origin = Some(Origin::SentBy(2));
            let event = Event { node, act, origin };
            let mut runs = probe.mapping(&all_active(3), &|m| explain(&spec, &event, m));
            runs.remove(0).1
        };
        let work = |from, to| Packet {
            from,
            to,
            body: Body::Work,
        };
        let receive = footprint(1, Act::Receive(work(2, 1)));
        assert!(!receive.conflicts_with(&footprint(2, Act::Send(work(2, 0)))));
        assert!(!receive.conflicts_with(&footprint(0, Act::Deactivate)));
        assert!(receive.conflicts_with(&footprint(2, Act::Send(work(2, 1)))));
    }

    #[test]
    fn the_assumed_start_is_an_initial_state() {
        let spec = Spec {
            n: 4,
            ..Spec::default()
        };
        let validator = spec.validator(|(), m| m.require_eq(m.state(), all_active(4)));
        validator.run(&Log::from_iter([()])).assert_accepted();
    }
}
