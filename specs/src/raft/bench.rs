//! The replicas without threads, to be driven a step at a time.

use spec_runtime::prelude::*;

use super::mapping::message;
use super::system::{Event, Packet, Replica, Rpc};
use super::{Message, Server, Spec, Step};

/// Replicas, and the packets that they have sent.
#[derive(Debug)]
pub struct Bench {
    replicas: Vec<Replica>,
    in_flight: Vec<Packet>,
}

/// One thing that came of a step.
#[derive(Debug)]
pub enum Observed {
    /// A replica did this.
    Did(Event),
    /// The receiver of this packet made nothing of it.
    Ignored(Packet),
    /// The network dropped this packet.
    Lost(Packet),
    /// A replica wouldn't take the step.
    Refused,
}

impl Bench {
    /// The replicas as they start. `half_quorum` is [their bug](Replica::new).
    pub fn new(servers: u8, half_quorum: bool) -> Self {
        Self {
            replicas: (0..servers)
                .map(|id| Replica::new(id, servers, half_quorum))
                .collect(),
            in_flight: Vec::new(),
        }
    }

    /// Has a replica or the network take a step. As on its thread, a replica then takes office if
    /// it thinks that it has the votes.
    ///
    /// # Panics
    ///
    /// If the step is of a message that no replica has sent.
    pub fn apply(&mut self, step: &Step) -> Vec<Observed> {
        let did = |event: Option<Event>| event.map_or(Observed::Refused, Observed::Did);
        let (me, observed) = match step {
            Step::Lose { msg } => return vec![Observed::Lost(self.remove(msg))],
            Step::ServerTimeOut { me } => (me, did(self.replica(me).time_out())),
            Step::ServerBecomeLeader { me } => (me, did(self.replica(me).take_office())),
            Step::ServerPropose { me } => (me, did(self.replica(me).propose())),
            Step::ServerAdvanceCommit { me, .. } => (me, did(self.replica(me).advance_commit())),
            Step::ServerRequestVote { me, to } | Step::ServerReplicate { me, to } => {
                (me, did(self.replica(me).request(to.index() as u8)))
            }
            Step::ServerStepDown { me, msg } => {
                let packet = self.in_flight[self.position(msg)].clone();
                (me, did(self.replica(me).step_down(&packet)))
            }
            Step::ServerGrantVote { me, msg }
            | Step::ServerCountVote { me, msg }
            | Step::ServerAcceptEntries { me, msg }
            | Step::ServerRecordMatch { me, msg } => {
                let packet = self.remove(msg);
                let event = self.replica(me).receive(&packet);
                (me, event.map_or(Observed::Ignored(packet), Observed::Did))
            }
        };
        if let Observed::Did(event) = &observed {
            self.in_flight.extend(event.outgoing().cloned());
        }
        let elected = self.replica(me).take_office().map(Observed::Did);
        [observed].into_iter().chain(elected).collect()
    }

    fn replica(&mut self, id: &Server) -> &mut Replica {
        &mut self.replicas[id.index()]
    }

    fn position(&self, msg: &Message) -> usize {
        let found = self
            .in_flight
            .iter()
            .position(|packet| message(packet) == *msg);
        found.expect("the spec has a message in flight that no replica sent")
    }

    fn remove(&mut self, msg: &Message) -> Packet {
        self.in_flight.remove(self.position(msg))
    }
}

/// The mapping of logs, and what to make of no event.
pub fn explain(all: &impl AsRef<[Observed]>, m: &Matcher<Spec>) -> Matched {
    all.as_ref().iter().try_for_each(|observed| match observed {
        Observed::Did(event) => super::explain(event, m),
        Observed::Lost(packet) => m.step(Step::Lose {
            msg: message(packet),
        }),
        // Only an answer that says nothing new may be ignored.
        Observed::Ignored(packet) => {
            m.require(matches!(packet.rpc, Rpc::Vote | Rpc::Stored { .. }))?;
            let before = m.state().server;
            super::explain(&Event::Counted(packet.clone()), m)?;
            m.require_eq(m.state().server, before)
        }
        Observed::Refused => m.require(false),
    })
}
