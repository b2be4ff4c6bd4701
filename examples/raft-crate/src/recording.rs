//! A run that the spec has no say in: the nodes' own timers start elections and heartbeats.

use crate::cluster::{Cluster, Event, Input};

/// Node 1 is cut off for these ticks, while it leads, and goes on taking entries that can't commit.
const PARTITION: std::ops::Range<usize> = 30..70;

pub fn record(ticks: usize) -> Vec<Event> {
    let mut cluster = Cluster::new(3);
    let mut events = Vec::new();
    for tick in 0..ticks {
        for packet in Vec::from_iter(cluster.in_flight()) {
            let (to, is_cut) = (packet.to, [packet.from, packet.to].contains(&1));
            let input = match is_cut && PARTITION.contains(&tick) {
                true => Input::Lose(packet),
                false => Input::Receive(packet),
            };
            events.push(cluster.apply(to, input));
        }
        for id in 1..=3 {
            events.extend(cluster.tick(id));
            if cluster.leads(id) && tick % 10 == 0 {
                events.push(cluster.apply(id, Input::Propose));
            }
        }
        if tick % 45 == 44 {
            events.push(cluster.apply(3, Input::Restart));
        }
    }
    events
}
