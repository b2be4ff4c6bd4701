//! The lines of a log.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Node, Token};

/// One line of a log of the algorithm, for [`validate`](super::validate).
///
/// The first is a header such as `{"N":5}`, with the number of nodes. The others may come in any
/// order, and look like this:
///
/// ```json
/// {"event":">","node":4,"pkt":{"snd":4,"rcv":3,"msg":{"type":"pl"},"vc":{"0":2,"4":7}}}
/// ```
///
/// `event` is `>` for a send, `<` for a receive, or `d` for going idle, whose `pkt` has only the
/// vector clock `vc`. A message's `type` is `pl` for work, `tok` for the token, which has a sum `q`
/// and a `color`, or `trm` for node 0's announcement that the computation has ended.
///
/// A header with `"logs_idle":false` says that going idle is not logged, and is to be inferred.
/// Without that, each node's own entry in `vc` must count its lines with no gaps.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Fields")]
pub struct Line(pub(super) Entry);

#[derive(Clone, Debug)]
pub(super) enum Entry {
    Header(Header),
    Event(Record),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Header {
    pub(super) nodes: u64,
    pub(super) logs_idle: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub(super) node: Node,
    pub(super) act: Act,
    pub(super) clock: BTreeMap<Node, u64>,
}

#[derive(Clone, Debug)]
pub(super) enum Act {
    Send(Packet),
    Receive(Packet),
    Deactivate,
}

#[derive(Clone, Debug)]
pub(super) struct Packet {
    pub(super) from: Node,
    pub(super) to: Node,
    pub(super) body: Body,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Work,
    Token(Token),
    Terminated,
}

/// A line as it is written. Flat structs parse faster than serde's tagged and untagged enums, and
/// give better errors.
#[derive(Deserialize)]
#[serde(expecting = "a header or an event, as a JSON object")]
struct Fields {
    #[serde(rename = "N")]
    nodes: Option<u64>,
    logs_idle: Option<bool>,
    event: Option<EventName>,
    node: Option<Node>,
    pkt: Option<PacketFields>,
}

#[derive(Deserialize)]
enum EventName {
    #[serde(rename = ">")]
    Send,
    #[serde(rename = "<")]
    Receive,
    #[serde(rename = "d")]
    Deactivate,
}

#[derive(Deserialize)]
#[serde(expecting = "a packet, as a JSON object")]
struct PacketFields {
    snd: Option<Node>,
    rcv: Option<Node>,
    msg: Option<MessageFields>,
    vc: BTreeMap<Node, u64>,
}

#[derive(Deserialize)]
#[serde(expecting = "a message, as a JSON object")]
struct MessageFields {
    r#type: MessageType,
    q: Option<i32>,
    color: Option<Color>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum MessageType {
    Pl,
    Tok,
    Trm,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Color {
    Black,
    White,
}

fn present<T>(field: Option<T>, name: &str) -> Result<T, String> {
    field.ok_or_else(|| format!("missing field `{name}`"))
}

impl TryFrom<Fields> for Line {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Self, String> {
        if let Fields {
            nodes: Some(nodes),
            event: None,
            ..
        } = fields
        {
            let logs_idle = fields.logs_idle.unwrap_or(true);
            return Ok(Self(Entry::Header(Header { nodes, logs_idle })));
        }
        let event = present(fields.event, "event")?;
        let PacketFields { snd, rcv, msg, vc } = present(fields.pkt, "pkt")?;
        let packet = || -> Result<Packet, String> {
            let body = present(msg, "msg")?.body()?;
            Ok(Packet {
                from: present(snd, "snd")?,
                to: present(rcv, "rcv")?,
                body,
            })
        };
        let act = match event {
            EventName::Send => Act::Send(packet()?),
            EventName::Receive => Act::Receive(packet()?),
            EventName::Deactivate => Act::Deactivate,
        };
        Ok(Self(Entry::Event(Record {
            node: present(fields.node, "node")?,
            act,
            clock: vc,
        })))
    }
}

impl MessageFields {
    fn body(self) -> Result<Body, String> {
        Ok(match self.r#type {
            MessageType::Pl => Body::Work,
            MessageType::Trm => Body::Terminated,
            MessageType::Tok => Body::Token(Token {
                sum: present(self.q, "q")?,
                dirty: present(self.color, "color")? == Color::Black,
            }),
        })
    }
}
