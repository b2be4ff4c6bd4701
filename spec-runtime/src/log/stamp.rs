//! A vector clock for a system to keep.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Formatter};

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Json;

use super::clock::Entries;

/// A vector clock over nodes `N`, to carry on messages and to give to
/// [`Log::causal`](super::Log::causal). As JSON, it is an object such as `{"0":2,"4":7}`.
///
/// A node [ticks](Self::tick) for each event that it logs. Before that, if the event is a receipt,
/// it [merges](Self::merge) the clock that the message was sent with.
///
/// ```
/// use spec_runtime::{Clock, Log};
///
/// let (mut client, mut server) = (Clock::new(), Clock::new());
/// let sent = client.tick("client");
/// server.merge(&sent);
/// let received = server.tick("server");
///
/// let log = Log::from_iter([("server", received), ("client", sent)]);
/// assert_eq!(log.causal(Clone::clone).unwrap()[0].0, "client");
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct Clock<N>(BTreeMap<N, u64>);

impl<N> Clock<N> {
    /// The clock before any event.
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }
}

impl<N: Ord + Clone> Clock<N> {
    /// Counts an event of `node`, and gives the clock to log with it and to put on what it sends.
    pub fn tick(&mut self, node: N) -> Self {
        let count = self.0.entry(node).or_default();
        *count = count.saturating_add(1);
        self.clone()
    }

    /// Learns of every event that `other` counts.
    pub fn merge(&mut self, other: &Self) {
        for (node, &theirs) in &other.0 {
            let count = self.0.entry(node.clone()).or_default();
            *count = theirs.max(*count);
        }
    }

    /// How many events of `node` it counts.
    pub fn get(&self, node: &N) -> u64 {
        self.0.get(node).copied().unwrap_or(0)
    }
}

impl<N> Default for Clock<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<N: Debug> Debug for Clock<N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<N> Entries<N> for Clock<N> {
    fn entries(self) -> impl Iterator<Item = Option<(N, u64)>> {
        self.0.entries()
    }
}

impl<'de, N: Ord + DeserializeOwned> Deserialize<'de> for Clock<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return BTreeMap::deserialize(deserializer).map(Self);
        }
        let entries = BTreeMap::<Key<N>, u64>::deserialize(deserializer)?.into_iter();
        Ok(Self(entries.map(|(Key(node), n)| (node, n)).collect()))
    }
}

/// A node as a key. JSON quotes a numeric key, and serde doesn't unquote it inside a tagged enum or
/// a flattened struct.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<N>(N);

impl<'de, N: DeserializeOwned> Deserialize<'de> for Key<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = Json::deserialize(deserializer)?;
        let unquoted = || serde_json::from_str(key.as_str()?).ok();
        let node = N::deserialize(&key).or_else(|error| unquoted().ok_or(error));
        node.map(Self).map_err(D::Error::custom)
    }
}
