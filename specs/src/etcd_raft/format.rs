//! The lines that etcd's library logs when it is built with the tag `with_tla`.

use std::fmt::{self, Debug, Formatter};

use serde::Deserialize;
use spec_runtime::{Seq, Set};

use super::{Body, Change, Index, Message, Node, NodeVars, Role, Term};

/// One line of a trace log.
#[derive(Debug, Deserialize)]
pub struct Line {
    pub(super) event: Record,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "RawRecord")]
pub(super) struct Record {
    pub(super) node: Node,
    pub(super) act: Act,
    pub(super) shown: Shown,
}

#[derive(Debug)]
pub(super) enum Act {
    InitState,
    BecomeFollower,
    BecomeCandidate,
    BecomeLeader,
    Replicate,
    ChangeConf(Change),
    ApplyConfChange(Set<Node>),
    Commit,
    Ready,
    Send(Header),
    Receive(Header),
}

/// The part of a node's state that every line has.
#[derive(Clone, Debug)]
pub(super) struct Shown {
    pub(super) role: Role,
    pub(super) term: Term,
    pub(super) vote: Option<Node>,
    pub(super) commit: Index,
    pub(super) log: Index,
    pub(super) voters: Set<Node>,
}

impl From<&NodeVars> for Shown {
    fn from(node: &NodeVars) -> Self {
        let NodeVars {
            role,
            term,
            vote,
            commit,
            ..
        } = *node;
        Self {
            role,
            term,
            vote,
            commit,
            log: node.log.len(),
            voters: node.voters.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(super) enum Kind {
    #[serde(rename = "MsgVote")]
    Vote,
    #[serde(rename = "MsgVoteResp")]
    VoteResp,
    #[serde(rename = "MsgApp")]
    App,
    #[serde(rename = "MsgAppResp")]
    AppResp,
    #[serde(rename = "MsgHeartbeat")]
    Heartbeat,
    #[serde(rename = "MsgHeartbeatResp")]
    HeartbeatResp,
}

impl Kind {
    /// The name of the event that logs it, after `Send` or `Receive`.
    fn event(self) -> &'static str {
        match self {
            Self::Vote => "RequestVoteRequest",
            Self::VoteResp => "RequestVoteResponse",
            Self::App | Self::Heartbeat => "AppendEntriesRequest",
            Self::AppResp | Self::HeartbeatResp => "AppendEntriesResponse",
        }
    }

    pub(super) fn is_response(self) -> bool {
        matches!(self, Self::VoteResp | Self::AppResp | Self::HeartbeatResp)
    }
}

/// A message as it is logged, with a count in place of its entries.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Header {
    #[serde(rename = "type")]
    pub(super) kind: Kind,
    #[serde(deserialize_with = "node")]
    pub(super) from: Node,
    #[serde(deserialize_with = "node")]
    pub(super) to: Node,
    pub(super) term: Term,
    pub(super) index: Index,
    log_term: Term,
    pub(super) entries: usize,
    commit: Index,
    reject: bool,
    reject_hint: Index,
}

impl From<&Message> for Header {
    fn from(
        &Message {
            from,
            to,
            term,
            ref body,
        }: &Message,
    ) -> Self {
        let blank = |kind| Self {
            kind,
            from,
            to,
            term,
            index: 0,
            log_term: 0,
            entries: 0,
            commit: 0,
            reject: false,
            reject_hint: 0,
        };
        match *body {
            Body::Vote { last_term, last } => Self {
                index: last,
                log_term: last_term,
                ..blank(Kind::Vote)
            },
            Body::Voted { granted } => Self {
                reject: !granted,
                ..blank(Kind::VoteResp)
            },
            Body::Append {
                after,
                after_term,
                commit,
                ref entries,
            } => Self {
                index: after,
                log_term: after_term,
                entries: entries.len(),
                commit,
                ..blank(Kind::App)
            },
            Body::Appended { up_to } => Self {
                index: up_to,
                ..blank(Kind::AppResp)
            },
            Body::Refused {
                after,
                hint,
                hint_term,
            } => Self {
                index: after,
                log_term: hint_term,
                reject: true,
                reject_hint: hint,
                ..blank(Kind::AppResp)
            },
            Body::Heartbeat { commit } => Self {
                commit,
                ..blank(Kind::Heartbeat)
            },
            Body::Alive => blank(Kind::HeartbeatResp),
        }
    }
}

impl Header {
    /// The body of such a message, without its entries.
    pub(super) fn least_body(&self) -> Body {
        let Self {
            index,
            log_term,
            commit,
            reject,
            ..
        } = *self;
        match self.kind {
            Kind::Vote => Body::Vote {
                last_term: log_term,
                last: index,
            },
            Kind::VoteResp => Body::Voted { granted: !reject },
            Kind::App => Body::Append {
                after: index,
                after_term: log_term,
                commit,
                entries: Seq::new(),
            },
            Kind::AppResp if reject => Body::Refused {
                after: index,
                hint: self.reject_hint,
                hint_term: log_term,
            },
            Kind::AppResp => Body::Appended { up_to: index },
            Kind::Heartbeat => Body::Heartbeat { commit },
            Kind::HeartbeatResp => Body::Alive,
        }
    }
}

/// Leaves out the fields that are zero.
impl Debug for Header {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Msg{:?} {}->{} term={}",
            self.kind, self.from, self.to, self.term
        )?;
        let numbers = [
            ("index", self.index as u64),
            ("logTerm", self.log_term),
            ("entries", self.entries as u64),
            ("commit", self.commit as u64),
            ("rejectHint", self.reject_hint as u64),
        ];
        for (name, number) in numbers.into_iter().filter(|(_, number)| *number != 0) {
            write!(f, " {name}={number}")?;
        }
        f.write_str(if self.reject { " reject" } else { "" })
    }
}

/// A node's id, which is a number in a string.
#[derive(Deserialize)]
struct Id(#[serde(deserialize_with = "node")] Node);

fn node<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Node, D::Error> {
    let text = String::deserialize(from)?;
    text.parse()
        .map_err(|_| serde::de::Error::custom(format!("{text:?} isn't a node's id")))
}

#[derive(Deserialize)]
struct RawRecord {
    name: String,
    nid: Id,
    state: RawState,
    role: RawRole,
    log: Index,
    conf: (Vec<Id>, Vec<Id>),
    msg: Option<Header>,
    prop: Option<Properties>,
}

#[derive(Deserialize)]
struct RawState {
    term: Term,
    vote: Id,
    commit: Index,
}

#[derive(Deserialize)]
enum RawRole {
    #[serde(rename = "StateFollower")]
    Follower,
    #[serde(rename = "StateCandidate")]
    Candidate,
    #[serde(rename = "StateLeader")]
    Leader,
}

#[derive(Deserialize)]
struct Properties {
    cc: Option<Membership>,
}

#[derive(Deserialize)]
struct Membership {
    #[serde(default)]
    changes: Vec<RawChange>,
    #[serde(default)]
    newconf: Vec<Id>,
}

#[derive(Deserialize)]
#[serde(tag = "action")]
enum RawChange {
    AddNewServer { nid: Id },
    RemoveServer { nid: Id },
}

#[derive(Debug, thiserror::Error)]
enum Malformed {
    #[error("there is no event named {0:?}")]
    UnknownEvent(String),
    #[error("this event needs the field `{0}`")]
    Missing(&'static str),
    #[error("{0} doesn't log a Msg{1:?}")]
    WrongMessage(String, Kind),
    #[error("the spec changes one voter at a time, and has no joint configurations")]
    Joint,
}

fn ids(ids: Vec<Id>) -> Set<Node> {
    ids.into_iter().map(|Id(id)| id).collect()
}

impl TryFrom<RawRecord> for Record {
    type Error = Malformed;

    fn try_from(
        RawRecord {
            name,
            nid,
            state,
            role,
            log,
            conf,
            msg,
            prop,
        }: RawRecord,
    ) -> Result<Self, Malformed> {
        if !conf.1.is_empty() {
            return Err(Malformed::Joint);
        }
        let role = match role {
            RawRole::Follower => Role::Follower,
            RawRole::Candidate => Role::Candidate,
            RawRole::Leader => Role::Leader,
        };
        let RawState {
            term,
            vote: Id(vote),
            commit,
        } = state;
        let shown = Shown {
            role,
            term,
            vote: (vote != 0).then_some(vote),
            commit,
            log,
            voters: ids(conf.0),
        };
        Ok(Self {
            node: nid.0,
            act: act(name, msg, prop.and_then(|prop| prop.cc))?,
            shown,
        })
    }
}

fn act(
    name: String,
    msg: Option<Header>,
    membership: Option<Membership>,
) -> Result<Act, Malformed> {
    let membership = membership.ok_or(Malformed::Missing("prop.cc"));
    let header = |event: &str| match msg {
        Some(header) if header.kind.event() == event => Ok(header),
        Some(header) => Err(Malformed::WrongMessage(name.clone(), header.kind)),
        None => Err(Malformed::Missing("msg")),
    };
    Ok(match name.as_str() {
        "InitState" => Act::InitState,
        "BecomeFollower" => Act::BecomeFollower,
        "BecomeCandidate" => Act::BecomeCandidate,
        "BecomeLeader" => Act::BecomeLeader,
        "Replicate" => Act::Replicate,
        "Commit" => Act::Commit,
        "Ready" => Act::Ready,
        "ApplyConfChange" => Act::ApplyConfChange(ids(membership?.newconf)),
        "ChangeConf" => Act::ChangeConf(match membership?.changes.as_slice() {
            [] => return Err(Malformed::Missing("prop.cc.changes")),
            [RawChange::AddNewServer { nid }] => Change::Add(nid.0),
            [RawChange::RemoveServer { nid }] => Change::Remove(nid.0),
            _ => return Err(Malformed::Joint),
        }),
        _ => match (name.strip_prefix("Send"), name.strip_prefix("Receive")) {
            (Some(event), _) => Act::Send(header(event)?),
            (_, Some(event)) => Act::Receive(header(event)?),
            _ => return Err(Malformed::UnknownEvent(name)),
        },
    })
}
