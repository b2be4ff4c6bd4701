//! A blocking queue for real threads.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use spec_runtime::Recorder;

/// A line of the log. Whom a notification woke is not logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// The header.
    Start(Config),
    /// A producer added an item, which is its own number.
    Put {
        /// Its number.
        producer: u8,
    },
    /// A producer found no room, and went to sleep.
    Full {
        /// Its number.
        producer: u8,
    },
    /// A consumer removed an item.
    Take {
        /// Its number.
        consumer: u8,
        /// What it got.
        item: u8,
    },
    /// A consumer found no item, and went to sleep.
    Empty {
        /// Its number.
        consumer: u8,
    },
}

/// The size of a queue, and who uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Config {
    /// The number of threads that put.
    pub producers: u8,
    /// The number of threads that take.
    pub consumers: u8,
    /// How many items it holds.
    pub capacity: usize,
}

/// A bounded queue.
///
/// A `Condvar` may wake any number of threads, so the queue keeps its own conditions, as a monitor
/// does: each is a line of sleepers, and a notification releases just the first.
#[derive(Debug)]
pub struct Queue {
    shared: Mutex<Shared>,
    changed: Condvar,
    capacity: usize,
    /// Indices into `Shared::conditions`.
    not_full: usize,
    not_empty: usize,
    recorder: Recorder<Event>,
}

#[derive(Debug, Default)]
struct Shared {
    items: VecDeque<u8>,
    conditions: [VecDeque<u64>; 2],
    next_ticket: u64,
    is_closed: bool,
}

type Guard<'a> = MutexGuard<'a, Shared>;

impl Queue {
    /// An empty queue. `one_condition` is a bug: producers and consumers share a condition.
    pub fn new(config: Config, one_condition: bool, recorder: Recorder<Event>) -> Self {
        recorder.record(Event::Start(config));
        Self {
            shared: Mutex::default(),
            changed: Condvar::new(),
            capacity: config.capacity,
            not_full: 0,
            not_empty: if one_condition { 0 } else { 1 },
            recorder,
        }
    }

    /// Adds the producer's number once there is room, unless the queue is closed while it waits.
    pub fn put(&self, producer: u8) -> Option<()> {
        let mut shared = self.lock();
        while shared.items.len() >= self.capacity {
            self.recorder.record(Event::Full { producer });
            shared = self.wait(shared, self.not_full)?;
        }
        shared.items.push_back(producer);
        self.recorder.record(Event::Put { producer });
        self.notify(shared, self.not_empty);
        Some(())
    }

    /// Removes the oldest item once there is one, unless the queue is closed while it waits.
    pub fn take(&self, consumer: u8) -> Option<u8> {
        let mut shared = self.lock();
        loop {
            if let Some(item) = shared.items.pop_front() {
                self.recorder.record(Event::Take { consumer, item });
                self.notify(shared, self.not_full);
                return Some(item);
            }
            self.recorder.record(Event::Empty { consumer });
            shared = self.wait(shared, self.not_empty)?;
        }
    }

    /// Blocks until this many threads are asleep, so that a test can steer the schedule.
    pub fn await_sleepers(&self, count: usize) {
        let sleepers = |shared: &Shared| shared.conditions.iter().flatten().count();
        drop(self.block(self.lock(), |shared| sleepers(shared) != count));
    }

    /// Makes every wait give up, now and later.
    pub fn close(&self) {
        self.lock().is_closed = true;
        self.changed.notify_all();
    }

    fn wait<'a>(&self, mut shared: Guard<'a>, condition: usize) -> Option<Guard<'a>> {
        let ticket = shared.next_ticket;
        shared.next_ticket += 1;
        shared.conditions[condition].push_back(ticket);
        self.changed.notify_all();
        let shared = self.block(shared, |shared| {
            !shared.is_closed && shared.conditions[condition].contains(&ticket)
        });
        (!shared.is_closed).then_some(shared)
    }

    fn notify(&self, mut shared: Guard<'_>, condition: usize) {
        if shared.conditions[condition].pop_front().is_some() {
            self.changed.notify_all();
        }
    }

    fn block<'a>(&self, shared: Guard<'a>, is_blocked: impl Fn(&Shared) -> bool) -> Guard<'a> {
        let woken = self.changed.wait_while(shared, |shared| is_blocked(shared));
        woken.unwrap_or_else(PoisonError::into_inner)
    }

    fn lock(&self) -> Guard<'_> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
