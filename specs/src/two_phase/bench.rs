//! The implementation without threads, to be driven a step at a time.

use spec_runtime::prelude::*;

use super::system::{Event, Manager, Participant};
use super::{Outcome, Spec, Step};

/// A manager and its participants.
#[derive(Debug)]
pub struct Bench {
    manager: Manager,
    participants: Vec<Participant>,
}

/// What came of a step.
#[derive(Debug)]
pub enum Observed {
    /// A node did this.
    Did(Event),
    /// It wouldn't take the step.
    Refused,
    /// The manager's thread would end here, which no node takes part in.
    Finished,
}

impl Bench {
    /// The nodes as they start. `keeps_list` is the [manager's bug](Manager::new).
    pub fn new(rms: u8, keeps_list: bool) -> Self {
        Self {
            manager: Manager::new(rms, keeps_list),
            participants: (0..rms).map(Participant::new).collect(),
        }
    }

    /// Has a node take a step.
    pub fn apply(&mut self, step: &Step) -> Observed {
        let event = match *step {
            Step::ManagerReceiveVote { from } => self.manager.count(from.index() as u8),
            Step::ManagerCommit => self.manager.commit(),
            Step::ManagerAbort => self.manager.abort(),
            Step::ManagerFinish => return Observed::Finished,
            Step::RmPrepare { me } => self.participants[me.index()].prepare(),
            Step::RmRefuse { me } => self.participants[me.index()].refuse(),
            Step::RmLearn { me, decision } => {
                Some(self.participants[me.index()].learn(decision == Outcome::Commit))
            }
        };
        event.map_or(Observed::Refused, Observed::Did)
    }
}

/// The mapping of logs, and what to make of no event.
pub fn explain(observed: &Observed, m: &Matcher<Spec>) -> Matched {
    match observed {
        Observed::Did(event) => super::explain(event, m),
        Observed::Refused => m.require(false),
        Observed::Finished => m.step(Step::ManagerFinish),
    }
}
