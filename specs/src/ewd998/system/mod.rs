//! The algorithm for real: a thread for each node, with channels between them.
//!
//! A node logs what it sends and receives, in the format of [`Line`](super::Line), and not when it
//! goes idle.

mod worker;

use std::sync::mpsc::channel;
use std::thread;

use serde::Serialize;
use spec_runtime::{Clock, Recorder};

use worker::Worker;

/// A computation.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// The size of the ring.
    pub nodes: u16,
    /// The most work that one node hands out.
    pub jobs: u32,
    /// Picks how much work goes to whom.
    pub seed: u64,
    /// A bug: node 0 sends the token round again after it has detected termination.
    pub keeps_circling: bool,
}

/// Runs a computation until its end has been detected. `recorder` is called for each node.
pub fn run(config: Config, mut recorder: impl FnMut(u16) -> Recorder<Record>) {
    let (ring, inboxes): (Vec<_>, Vec<_>) = (0..config.nodes).map(|_| channel()).unzip();
    thread::scope(|scope| {
        for (id, inbox) in (0..config.nodes).zip(inboxes) {
            let recorder = recorder(id);
            recorder.record(Record(Entry::Header {
                nodes: config.nodes,
                logs_idle: false,
            }));
            let worker = Worker::new(id, config, &ring, recorder);
            scope.spawn(move || worker.run(&inbox));
        }
    });
}

/// A line of a node's log, as it is written.
#[derive(Clone, Debug, Serialize)]
pub struct Record(Entry);

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Entry {
    Header {
        #[serde(rename = "N")]
        nodes: u16,
        logs_idle: bool,
    },
    Event {
        event: char,
        node: u16,
        pkt: Packet,
    },
}

#[derive(Clone, Debug, Serialize)]
struct Packet {
    snd: u16,
    rcv: u16,
    msg: Content,
    vc: Clock<u16>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "type")]
enum Content {
    #[serde(rename = "pl")]
    Job,
    #[serde(rename = "tok")]
    Token { q: i64, color: Color },
    #[serde(rename = "trm")]
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Color {
    White,
    Black,
}
