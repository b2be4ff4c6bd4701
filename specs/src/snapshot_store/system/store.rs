//! The store, without threads. An operation returns what it did, if anything.

use std::collections::{BTreeMap, HashMap};

use super::Event;

/// Counts commits. Nothing has been written at time 0.
type Time = u64;

/// Counters that start at 0. Every version is kept, so a snapshot is only a time.
#[derive(Clone, Debug, Default)]
pub struct Store {
    versions: BTreeMap<(u8, Time), u32>,
    now: Time,
    open: HashMap<u8, Transaction>,
    forgets_snapshot: bool,
}

#[derive(Clone, Debug, Default)]
struct Transaction {
    began: Time,
    reads_at: Time,
    writes: BTreeMap<u8, u32>,
}

impl Store {
    /// An empty store. `forgets_snapshot` is a bug: a transaction's snapshot is left at time 0.
    pub fn new(forgets_snapshot: bool) -> Self {
        Self {
            forgets_snapshot,
            ..Self::default()
        }
    }

    /// Opens a transaction, unless the client has one.
    pub fn begin(&mut self, client: u8) -> Option<Event> {
        if self.open.contains_key(&client) {
            return None;
        }
        let transaction = self.open.entry(client).or_default();
        transaction.began = self.now;
        if !self.forgets_snapshot {
            transaction.reads_at = self.now;
        }
        Some(Event::Begin { client })
    }

    /// Adds one to a key, in an open transaction that has not yet written it.
    pub fn increment(&mut self, client: u8, key: u8) -> Option<Event> {
        let transaction = self.open.get_mut(&client)?;
        if transaction.writes.contains_key(&key) {
            return None;
        }
        let mut visible = self.versions.range((key, 0)..=(key, transaction.reads_at));
        let value = visible.next_back().map_or(0, |(_, &value)| value) + 1;
        transaction.writes.insert(key, value);
        Some(Event::Increment { client, key, value })
    }

    /// Commits an open transaction, or aborts it if a key that it wrote has a newer version.
    pub fn end(&mut self, client: u8) -> Option<Event> {
        let Transaction { began, writes, .. } = self.open.remove(&client)?;
        let newer = |&key: &u8| self.versions.range((key, began + 1)..=(key, Time::MAX));
        let committed = writes.keys().flat_map(newer).next().is_none();
        if committed {
            self.now += 1;
            for (key, value) in writes {
                self.versions.insert((key, self.now), value);
            }
        }
        Some(Event::End { client, committed })
    }
}
