//! One node. It is idle whenever it waits for its inbox.

use std::sync::mpsc::{Receiver, Sender};

use oorandom::Rand32;
use spec_runtime::{Clock, Recorder};

use super::{Color, Config, Content, Entry, Packet, Record};

pub(super) struct Worker<'a> {
    id: u16,
    config: Config,
    ring: &'a [Sender<Packet>],
    random: Rand32,
    jobs_sent: i64,
    jobs_received: i64,
    color: Color,
    clock: Clock<u16>,
    recorder: Recorder<Record>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        id: u16,
        config: Config,
        ring: &'a [Sender<Packet>],
        recorder: Recorder<Record>,
    ) -> Self {
        Self {
            id,
            config,
            ring,
            random: Rand32::new_inc(config.seed, id.into()),
            jobs_sent: 0,
            jobs_received: 0,
            color: Color::White,
            clock: Clock::new(),
            recorder,
        }
    }

    pub(super) fn run(mut self, inbox: &Receiver<Packet>) {
        if self.id == 0 {
            self.pass_token(0, Color::White);
        }
        self.work();
        for packet in inbox {
            self.clock.merge(&packet.vc);
            self.log('<', packet.snd, self.id, packet.msg);
            match packet.msg {
                Content::Job => {
                    self.jobs_received += 1;
                    self.color = Color::Black;
                    self.work();
                }
                Content::Token { q, color } => {
                    if self.hold_token(q, color) {
                        return;
                    }
                }
                Content::Stop => return,
            }
        }
    }

    /// A job consists of handing out up to three more.
    fn work(&mut self) {
        let others = u32::from(self.config.nodes) - 1;
        for _ in 0..self.random.rand_range(0..4) {
            if others > 0 && self.jobs_sent < self.config.jobs.into() {
                let pick = self.random.rand_range(0..others) as u16;
                self.jobs_sent += 1;
                self.send(pick + u16::from(pick >= self.id), Content::Job);
            }
        }
    }

    /// Says whether it has detected termination.
    fn hold_token(&mut self, q: i64, color: Color) -> bool {
        let in_flight = q + self.jobs_sent - self.jobs_received;
        let color = if color == Color::White {
            self.color
        } else {
            color
        };
        if self.id != 0 {
            self.pass_token(in_flight, color);
            return false;
        }
        let has_ended = color == Color::White && in_flight == 0;
        if has_ended {
            (1..self.config.nodes).for_each(|to| self.send(to, Content::Stop));
        }
        if !has_ended || self.config.keeps_circling {
            self.pass_token(0, Color::White);
        }
        has_ended
    }

    fn pass_token(&mut self, q: i64, color: Color) {
        let next = self.id.checked_sub(1).unwrap_or(self.config.nodes - 1);
        self.color = Color::White;
        self.send(next, Content::Token { q, color });
    }

    fn send(&mut self, to: u16, content: Content) {
        let packet = self.log('>', self.id, to, content);
        // It fails only if the receiver has been told to stop.
        let _ = self.ring[usize::from(to)].send(packet);
    }

    fn log(&mut self, event: char, snd: u16, rcv: u16, msg: Content) -> Packet {
        let (node, vc) = (self.id, self.clock.tick(self.id));
        let packet = Packet { snd, rcv, msg, vc };
        let pkt = packet.clone();
        self.recorder
            .record(Record(Entry::Event { event, node, pkt }));
        packet
    }
}
