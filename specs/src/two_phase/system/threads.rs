//! One transaction, with a thread for each node and channels between them.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use spec_runtime::Recorder;

use super::{Event, Line, Manager, Participant};

/// What a participant is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    /// Send its vote this many times, as it would if the answer were slow to come.
    Vote(u8),
    /// Abort.
    Refuse,
}

/// A message, with the Lamport time of its sending.
type Stamped<T> = (u64, T);

/// Runs a transaction to its end, and says whether it committed. `keeps_list` is the
/// [manager's bug](Manager::new).
///
/// `recorder` is called for each node: `None` is the manager. Plans after the 255th are ignored.
pub fn run(
    plans: &[Plan],
    keeps_list: bool,
    mut recorder: impl FnMut(Option<u8>) -> Recorder<Line>,
) -> bool {
    let rms = u8::try_from(plans.len()).unwrap_or(u8::MAX);
    let mut journal = |node| {
        let (recorder, event) = (recorder(node), Event::Start { rms });
        recorder.record(Line { time: 0, event });
        Journal { time: 0, recorder }
    };
    thread::scope(|scope| {
        let (to_manager, votes) = channel();
        let mut to_participants = Vec::new();
        for (rm, &plan) in (0..rms).zip(plans) {
            let (sender, decision) = channel();
            to_participants.push(sender);
            let (journal, to_manager) = (journal(Some(rm)), to_manager.clone());
            scope.spawn(move || participate(rm, plan, journal, to_manager, &decision));
        }
        drop(to_manager);
        let manager = Manager::new(rms, keeps_list);
        manage(manager, journal(None), &votes, &to_participants)
    })
}

fn manage(
    mut manager: Manager,
    mut journal: Journal,
    votes: &Receiver<Stamped<u8>>,
    participants: &[Sender<Stamped<bool>>],
) -> bool {
    let decision = loop {
        if let Some(decision) = manager.commit() {
            break Some(decision);
        }
        // In place of a timeout: every participant has hung up, so no further vote will come.
        let Ok((sent, rm)) = votes.recv() else {
            break manager.abort();
        };
        journal.note(sent, manager.count(rm));
    };
    let time = journal.note(0, decision);
    let commit = decision == Some(Event::Decided { commit: true });
    for participant in participants {
        let _ = participant.send((time, commit));
    }
    commit
}

fn participate(
    rm: u8,
    plan: Plan,
    mut journal: Journal,
    manager: Sender<Stamped<u8>>,
    decision: &Receiver<Stamped<bool>>,
) {
    let mut participant = Participant::new(rm);
    match plan {
        Plan::Vote(times) => (0..times).for_each(|_| {
            let _ = manager.send((journal.note(0, participant.prepare()), rm));
        }),
        Plan::Refuse => _ = journal.note(0, participant.refuse()),
    }
    drop(manager);
    if let Ok((sent, commit)) = decision.recv() {
        journal.note(sent, Some(participant.learn(commit)));
    }
}

/// A node's log and Lamport clock.
struct Journal {
    time: u64,
    recorder: Recorder<Line>,
}

impl Journal {
    /// Logs an event that follows something at time `after`, and gives the event's own time.
    fn note(&mut self, after: u64, event: Option<Event>) -> u64 {
        self.time = self.time.max(after) + 1;
        if let Some(event) = event {
            let time = self.time;
            self.recorder.record(Line { time, event });
        }
        self.time
    }
}
