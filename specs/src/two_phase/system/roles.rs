//! The two roles, without threads or a network. An operation returns what it did, if anything.

use super::Event;

/// Collects votes and decides.
#[derive(Clone, Debug)]
pub struct Manager {
    participants: u8,
    keeps_list: bool,
    voters: Vec<u8>,
    has_decided: bool,
}

impl Manager {
    /// A manager with no votes. `keeps_list` is a bug: it doesn't look for a voter before adding it.
    pub fn new(participants: u8, keeps_list: bool) -> Self {
        Self {
            participants,
            keeps_list,
            voters: Vec::new(),
            has_decided: false,
        }
    }

    /// Takes a vote, while any is still needed.
    pub fn count(&mut self, rm: u8) -> Option<Event> {
        if self.has_decided || self.is_unanimous() {
            return None;
        }
        if self.keeps_list || !self.voters.contains(&rm) {
            self.voters.push(rm);
        }
        Some(Event::Counted { rm })
    }

    /// Decides to commit, if everyone has voted.
    pub fn commit(&mut self) -> Option<Event> {
        self.is_unanimous().then(|| self.decide(true))?
    }

    /// Decides to abort, unless it has decided already.
    pub fn abort(&mut self) -> Option<Event> {
        self.decide(false)
    }

    fn decide(&mut self, commit: bool) -> Option<Event> {
        let had_decided = std::mem::replace(&mut self.has_decided, true);
        (!had_decided).then_some(Event::Decided { commit })
    }

    fn is_unanimous(&self) -> bool {
        self.voters.len() == usize::from(self.participants)
    }
}

/// A resource manager.
#[derive(Clone, Debug)]
pub struct Participant {
    rm: u8,
    has_voted: bool,
    is_finished: bool,
}

impl Participant {
    /// The participant with this number, still at work.
    pub fn new(rm: u8) -> Self {
        Self {
            rm,
            has_voted: false,
            is_finished: false,
        }
    }

    /// Votes to commit, or repeats that vote, unless it has finished.
    pub fn prepare(&mut self) -> Option<Event> {
        if self.is_finished {
            return None;
        }
        Some(match std::mem::replace(&mut self.has_voted, true) {
            false => Event::Prepared { rm: self.rm },
            true => Event::Resent { rm: self.rm },
        })
    }

    /// Aborts, unless it has voted or finished.
    pub fn refuse(&mut self) -> Option<Event> {
        if self.has_voted || self.is_finished {
            return None;
        }
        self.is_finished = true;
        Some(Event::Refused { rm: self.rm })
    }

    /// Obeys the manager's decision.
    pub fn learn(&mut self, commit: bool) -> Event {
        self.is_finished = true;
        Event::Learned {
            rm: self.rm,
            commit,
        }
    }
}
