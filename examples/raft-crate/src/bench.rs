//! What joins the cluster to the spec. Driving uses all of it, and a log needs only `explain`.

use spec_runtime::{Matched, Matcher, Model, Simulator};

use crate::cluster::{Cluster, Event, Input};
use crate::protocol::{Body, Packet, Spec, State, Step};

pub fn walks() -> Simulator<Spec> {
    Spec::default().simulator().outputs(["node.send_entries"])
}

pub fn new_cluster(state: &State) -> Cluster {
    Cluster::new(state.node.len() as u64)
}

pub fn apply(cluster: &mut Cluster, step: &Step) -> Event {
    match step.clone() {
        Step::NodeCampaign { me } => cluster.apply(me, Input::Campaign),
        Step::NodePropose { me } => cluster.apply(me, Input::Propose),
        Step::NodeHeartbeat { me } => cluster.apply(me, Input::Heartbeat),
        Step::NodeRestart { me } => cluster.apply(me, Input::Restart),
        Step::NodeReceive { me, packet } => cluster.apply(me, Input::Receive(packet)),
        Step::Lose { packet } => cluster.apply(packet.to, Input::Lose(packet)),
        Step::NodeSendEntries { .. } => unreachable!("an output is never asked for"),
    }
}

pub fn explain(event: &Event, m: &Matcher<Spec>) -> Matched {
    let me = event.node;
    let mut in_flight = Vec::from_iter(m.state().net.in_flight().cloned());
    if let Input::Receive(packet) | Input::Lose(packet) = &event.input {
        let position = in_flight.iter().position(|it| it == packet);
        position.map(|position| in_flight.remove(position));
    }
    m.step(match event.input.clone() {
        Input::Campaign => Step::NodeCampaign { me },
        Input::Propose => Step::NodePropose { me },
        Input::Heartbeat => Step::NodeHeartbeat { me },
        Input::Restart => Step::NodeRestart { me },
        Input::Receive(packet) => Step::NodeReceive { me, packet },
        Input::Lose(packet) => Step::Lose { packet },
    })?;
    for Packet { to, body, .. } in &event.sent {
        if let Body::Append { after, entries, .. } = &body.body {
            let (to, after, until) = (*to, after.index, after.index + entries.len());
            m.step(Step::NodeSendEntries {
                me,
                to,
                after,
                until,
            })?;
        }
    }

    let state = m.state();
    let node = &state.node[me];
    m.require_eq(
        (node.role, node.term, node.vote),
        (event.role, event.term, event.vote),
    )?;
    m.require_eq((&node.log, node.commit), (&event.log, event.commit))?;
    in_flight.extend(event.sent.iter().cloned());
    m.require_eq(sorted(state.net.in_flight()), sorted(in_flight.iter()))
}

fn sorted<'a>(packets: impl Iterator<Item = &'a Packet>) -> Vec<&'a Packet> {
    let mut packets = Vec::from_iter(packets);
    packets.sort();
    packets
}
