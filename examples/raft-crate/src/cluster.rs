//! Nodes of the `raft` crate in one thread, with their disks and the messages between them.

use raft::eraftpb::{self, ConfState, MessageType};
use raft::storage::MemStorage;
use raft::{Config, RawNode, StateRole};
use serde::{Deserialize, Serialize};
use spec_runtime::Seq;

use crate::protocol::{Body, Id, Index, Mark, Message, Packet, Role, Term};

/// What can be done to a node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    Campaign,
    Propose,
    Heartbeat,
    Restart,
    Receive(Packet),
    /// A message to the node is dropped.
    Lose(Packet),
}

/// What was done to a node, and how the node came out of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub node: Id,
    pub input: Input,
    pub sent: Vec<Packet>,
    pub role: Role,
    pub term: Term,
    pub vote: Option<Id>,
    pub log: Seq<Term>,
    pub commit: Index,
}

pub struct Cluster {
    nodes: Vec<RawNode<MemStorage>>,
    in_flight: Vec<eraftpb::Message>,
}

impl Cluster {
    pub fn new(size: Id) -> Self {
        let disk = || MemStorage::new_with_conf_state(ConfState::from((1..=size, [])));
        Self {
            nodes: (1..=size).map(|id| boot(id, disk())).collect(),
            in_flight: Vec::new(),
        }
    }

    pub fn in_flight(&self) -> impl Iterator<Item = Packet> {
        self.in_flight.iter().map(packet)
    }

    pub fn leads(&self, id: Id) -> bool {
        self.nodes[id as usize - 1].raft.state == StateRole::Leader
    }

    pub fn apply(&mut self, id: Id, input: Input) -> Event {
        let node = &mut self.nodes[id as usize - 1];
        let mut take = |wanted: &Packet| {
            let position = self.in_flight.iter().position(|it| packet(it) == *wanted);
            self.in_flight
                .remove(position.expect("the message is in flight"))
        };
        match &input {
            Input::Campaign => node.campaign().expect("a node can stand"),
            Input::Propose => node
                .propose(Vec::new(), vec![1])
                .expect("a leader takes entries"),
            Input::Heartbeat => node.ping(),
            Input::Restart => *node = boot(id, node.store().clone()),
            Input::Receive(packet) => node.step(take(packet)).expect("a peer's message is taken"),
            Input::Lose(packet) => drop(take(packet)),
        }
        self.conclude(id, input)
    }

    /// Lets a node's clock tick. There is an event if one of its timers went off.
    pub fn tick(&mut self, id: Id) -> Option<Event> {
        let input = if self.leads(id) {
            Input::Heartbeat
        } else {
            Input::Campaign
        };
        (self.nodes[id as usize - 1].tick()).then(|| self.conclude(id, input))
    }

    fn conclude(&mut self, id: Id, input: Input) -> Event {
        let node = &mut self.nodes[id as usize - 1];
        let messages = persist(node);
        let sent = messages.iter().map(packet).collect();
        self.in_flight.extend(messages);
        let raft = &node.raft;
        Event {
            node: id,
            input,
            sent,
            role: match raft.state {
                StateRole::Follower => Role::Follower,
                StateRole::Candidate | StateRole::PreCandidate => Role::Candidate,
                StateRole::Leader => Role::Leader,
            },
            term: raft.term,
            vote: Some(raft.vote).filter(|vote| *vote != raft::INVALID_ID),
            log: raft
                .raft_log
                .all_entries()
                .iter()
                .map(|it| it.term)
                .collect(),
            commit: raft.raft_log.committed as Index,
        }
    }
}

fn boot(id: Id, disk: MemStorage) -> RawNode<MemStorage> {
    // Each node has a timeout of its own in place of a random one, so that a run can be repeated.
    let timeout = 8 + 3 * id as usize;
    let config = Config {
        id,
        heartbeat_tick: 3,
        election_tick: timeout,
        min_election_tick: timeout,
        max_election_tick: timeout + 1,
        // Two or three entries fit in a message, so a follower may get just a part of what it lacks.
        max_size_per_msg: 14,
        ..Config::default()
    };
    let silent = slog::Logger::root(slog::Discard, slog::o!());
    RawNode::new(&config, disk, &silent).expect("the configuration is valid")
}

/// Writes all that a node wants written, and gives the messages that it wants sent.
fn persist(node: &mut RawNode<MemStorage>) -> Vec<eraftpb::Message> {
    let mut messages = Vec::new();
    while node.has_ready() {
        let mut ready = node.ready();
        node.store()
            .wl()
            .append(ready.entries())
            .expect("memory doesn't fail");
        if let Some(state) = ready.hs() {
            node.store().wl().set_hardstate(state.clone());
        }
        messages.extend(ready.take_messages());
        messages.extend(ready.take_persisted_messages());
        let mut rest = node.advance(ready);
        if let Some(commit) = rest.commit_index() {
            node.store().wl().mut_hard_state().commit = commit;
        }
        messages.extend(rest.take_messages());
        node.advance_apply();
    }
    messages
}

/// What the spec knows of a message.
fn packet(message: &eraftpb::Message) -> Packet {
    let (index, commit) = (message.index as Index, message.commit as Index);
    let entry = Mark {
        term: message.log_term,
        index,
    };
    let committed = Mark {
        term: message.commit_term,
        index: commit,
    };
    let body = match (message.msg_type, message.reject) {
        (MessageType::MsgRequestVote, _) => Body::RequestVote {
            last: entry,
            committed,
        },
        (MessageType::MsgRequestVoteResponse, false) => Body::Grant,
        (MessageType::MsgRequestVoteResponse, true) => Body::Refuse { committed },
        (MessageType::MsgAppend, _) => Body::Append {
            after: entry,
            entries: message.entries.iter().map(|it| it.term).collect(),
            commit,
        },
        (MessageType::MsgAppendResponse, false) => Body::Accept { index },
        (MessageType::MsgAppendResponse, true) => Body::Reject,
        (MessageType::MsgHeartbeat, _) => Body::Heartbeat { commit },
        (MessageType::MsgHeartbeatResponse, _) => Body::Alive,
        (other, _) => panic!("the spec has no {other:?}"),
    };
    Packet {
        from: message.from,
        to: message.to,
        body: Message {
            term: message.term,
            body,
        },
    }
}
