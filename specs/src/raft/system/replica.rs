//! One server, without a thread or a network. An operation returns what it did, if anything.

use std::collections::{HashMap, HashSet};

use super::{Event, Packet, Rpc};

/// A server's state and rules.
#[derive(Clone, Debug)]
pub struct Replica {
    id: u8,
    majority: usize,
    term: u8,
    vote: Option<u8>,
    log: Vec<u8>,
    commit: usize,
    mode: Mode,
}

#[derive(Clone, Debug)]
enum Mode {
    Following,
    Campaigning { supporters: HashSet<u8> },
    Leading { stored: HashMap<u8, usize> },
}

impl Replica {
    /// Server `id` of `servers`, as it starts. `half_quorum` is a bug: half pass for a majority.
    pub fn new(id: u8, servers: u8, half_quorum: bool) -> Self {
        let majority = usize::from(servers) / 2 + usize::from(!half_quorum);
        Self {
            id,
            majority,
            term: 0,
            vote: None,
            log: Vec::new(),
            commit: 0,
            mode: Mode::Following,
        }
    }

    /// Stands for election, unless it leads or the terms have run out.
    pub fn time_out(&mut self) -> Option<Event> {
        if matches!(self.mode, Mode::Leading { .. }) {
            return None;
        }
        self.term = self.term.checked_add(1)?;
        self.vote = Some(self.id);
        let supporters = HashSet::from([self.id]);
        self.mode = Mode::Campaigning { supporters };
        let (server, term) = (self.id, self.term);
        Some(Event::TimedOut { server, term })
    }

    /// What it has to ask of another server: a candidate its vote, a leader to store the log.
    pub fn request(&self, to: u8) -> Option<Event> {
        let (log, commit) = (self.log.clone(), self.commit);
        let rpc = match &self.mode {
            Mode::Campaigning { supporters } if !supporters.contains(&to) => {
                Rpc::RequestVote { log }
            }
            Mode::Leading { .. } if to != self.id => Rpc::Append { log, commit },
            _ => return None,
        };
        Some(Event::Sent(self.packet(to, rpc)))
    }

    /// Follows in the packet's term, if that is a later one. It comes before
    /// [`receive`](Self::receive).
    pub fn step_down(&mut self, packet: &Packet) -> Option<Event> {
        if packet.term <= self.term {
            return None;
        }
        (self.term, self.vote, self.mode) = (packet.term, None, Mode::Following);
        Some(Event::SteppedDown(packet.clone()))
    }

    /// Handles a packet of its own term.
    pub fn receive(&mut self, packet: &Packet) -> Option<Event> {
        if packet.term != self.term {
            return None;
        }
        let counted = || Event::Counted(packet.clone());
        let answer = match (&packet.rpc, &mut self.mode) {
            (Rpc::Vote, Mode::Campaigning { supporters }) => {
                return supporters.insert(packet.from).then(counted);
            }
            (&Rpc::Stored { length }, Mode::Leading { stored }) => {
                let known = stored.entry(packet.from).or_default();
                return (length > *known)
                    .then(|| *known = length)
                    .map(|()| counted());
            }
            (Rpc::RequestVote { log }, _) => self.consider(packet.from, log)?,
            (Rpc::Append { log, commit }, Mode::Following | Mode::Campaigning { .. }) => {
                self.store(log, *commit)
            }
            _ => return None,
        };
        Some(Event::Answered {
            request: packet.clone(),
            answer: self.packet(packet.from, answer),
            commit: self.commit,
        })
    }

    /// Starts to lead, if it has the votes.
    pub fn take_office(&mut self) -> Option<Event> {
        match &self.mode {
            Mode::Campaigning { supporters } if supporters.len() >= self.majority => {}
            _ => return None,
        }
        let stored = HashMap::new();
        self.mode = Mode::Leading { stored };
        let (server, term) = (self.id, self.term);
        Some(Event::Elected { server, term })
    }

    /// Adds an entry, if it leads.
    pub fn propose(&mut self) -> Option<Event> {
        matches!(self.mode, Mode::Leading { .. }).then(|| {
            self.log.push(self.term);
            let (server, length) = (self.id, self.log.len());
            Event::Proposed { server, length }
        })
    }

    /// Commits all that a majority has stored, if it leads and that ends in its own term.
    pub fn advance_commit(&mut self) -> Option<Event> {
        let Mode::Leading { stored } = &self.mode else {
            return None;
        };
        let mut lengths: Vec<_> = stored.values().copied().chain([self.log.len()]).collect();
        lengths.sort_unstable();
        let length = lengths[lengths.len().checked_sub(self.majority.max(1))?];
        if length <= self.commit || self.log.get(length - 1) != Some(&self.term) {
            return None;
        }
        self.commit = length;
        let server = self.id;
        Some(Event::Committed { server, length })
    }

    fn consider(&mut self, candidate: u8, log: &[u8]) -> Option<Rpc> {
        let is_behind = (log.last(), log.len()) < (self.log.last(), self.log.len());
        (!is_behind && *self.vote.get_or_insert(candidate) == candidate).then_some(Rpc::Vote)
    }

    fn store(&mut self, log: &[u8], commit: usize) -> Rpc {
        self.mode = Mode::Following;
        for (index, entry) in log.iter().enumerate() {
            if self.log.get(index) != Some(entry) {
                self.log.truncate(index);
                self.log.push(*entry);
            }
        }
        self.commit = self.commit.max(commit);
        Rpc::Stored { length: log.len() }
    }

    fn packet(&self, to: u8, rpc: Rpc) -> Packet {
        Packet {
            from: self.id,
            to,
            term: self.term,
            rpc,
        }
    }
}
