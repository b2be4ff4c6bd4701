//! A thread for each server, and channels between them that lose packets.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use spec_runtime::Recorder;

use super::{Event, Packet, Replica};

/// Running servers. Their timers and clients are the caller.
pub struct Cluster<'a> {
    inboxes: Vec<Sender<Input>>,
    /// How many inputs are waiting or being handled.
    pending: Mutex<usize>,
    settled: Condvar,
    loses: &'a (dyn Fn(&Packet) -> bool + Sync),
    recorder: &'a Recorder<Event>,
}

enum Input {
    Packet(Packet),
    TimeOut,
    Propose,
    Stop,
}

impl Cluster<'_> {
    /// Starts the servers, lets `drive` act on them, and stops them once all is quiet.
    ///
    /// The network drops the packets that `loses` picks. `half_quorum` is the
    /// [servers' bug](Replica::new).
    pub fn run(
        servers: u8,
        half_quorum: bool,
        loses: impl Fn(&Packet) -> bool + Sync,
        recorder: &Recorder<Event>,
        drive: impl FnOnce(&Cluster<'_>),
    ) {
        recorder.record(Event::Start { servers });
        let (inboxes, receivers): (_, Vec<_>) = (0..servers).map(|_| channel()).unzip();
        let cluster = &Cluster {
            inboxes,
            pending: Mutex::new(0),
            settled: Condvar::new(),
            loses: &loses,
            recorder,
        };
        thread::scope(|scope| {
            let _stop = Stopper(cluster);
            for (id, inbox) in (0..servers).zip(receivers) {
                let replica = Replica::new(id, servers, half_quorum);
                scope.spawn(move || cluster.serve(replica, servers, &inbox));
            }
            drive(cluster);
            cluster.settle();
        });
    }

    /// Fires a server's election timer.
    pub fn time_out(&self, server: u8) {
        self.post(server, Input::TimeOut);
    }

    /// Asks a server to add an entry, which only a leader does.
    pub fn propose(&self, server: u8) {
        self.post(server, Input::Propose);
    }

    /// Blocks until no server has anything left to do.
    pub fn settle(&self) {
        drop(self.settled.wait_while(self.pending(), |count| *count > 0));
    }

    fn serve(&self, mut replica: Replica, servers: u8, inbox: &Receiver<Input>) {
        let mut last_requests = HashMap::new();
        for input in inbox {
            match input {
                Input::Packet(packet) => {
                    self.publish(replica.step_down(&packet));
                    self.publish(replica.receive(&packet));
                }
                Input::TimeOut => self.publish(replica.time_out()),
                Input::Propose => self.publish(replica.propose()),
                Input::Stop => return,
            }
            self.publish(replica.take_office());
            self.publish(replica.advance_commit());
            // Nothing is sent twice: the next entry or election makes up for a loss.
            for to in 0..servers {
                let request = replica.request(to);
                if last_requests.insert(to, request.clone()).as_ref() != Some(&request) {
                    self.publish(request);
                }
            }
            *self.pending() -= 1;
            self.settled.notify_all();
        }
    }

    /// Logs an event before sending its packet, so that a receipt is never logged first.
    fn publish(&self, event: Option<Event>) {
        let Some(event) = event else { return };
        let packet = event.outgoing().cloned();
        self.recorder.record(event);
        if let Some(packet) = packet.filter(|packet| !(self.loses)(packet)) {
            self.post(packet.to, Input::Packet(packet));
        }
    }

    fn post(&self, server: u8, input: Input) {
        let mut pending = self.pending();
        let inbox = self.inboxes.get(usize::from(server));
        if inbox.is_some_and(|inbox| inbox.send(input).is_ok()) {
            *pending += 1;
        }
    }

    fn pending(&self) -> MutexGuard<'_, usize> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Stops the servers even if the caller panics, which would otherwise wait for them for ever.
struct Stopper<'a>(&'a Cluster<'a>);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        for inbox in &self.0.inboxes {
            let _ = inbox.send(Input::Stop);
        }
    }
}
