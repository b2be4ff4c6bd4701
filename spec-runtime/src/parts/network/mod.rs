//! Messages between nodes.

mod inbox;
mod kind;
mod listing;

use std::fmt::{self, Debug, Formatter};

use serde::{Deserialize, Serialize};
use spec_macros::RankedValue;

use super::traffic::{Fate, note};
use crate::value::Repr;
use crate::value::choice::Choice;
use crate::value::comparison::same;
use crate::{Map, Set, Value};
use inbox::Inbox;
pub use kind::{DeliveryOrder, NetworkKind};
pub(crate) use listing::is_message_field;

/// A message, with its sender and its receiver.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RankedValue, Serialize, Deserialize,
)]
pub struct Envelope<N, M> {
    /// The sender.
    pub from: N,
    /// The receiver.
    pub to: N,
    /// The message.
    pub body: M,
}

/// Messages of type `M` between nodes of type `N`. Its [`NetworkKind`] says what it promises.
///
/// ```
/// use spec_runtime::parts::{Envelope, Network, NetworkKind};
///
/// let mut net = Network::new(NetworkKind::FIFO_PER_PAIR.lossy());
/// net.send(0, 1, 'a');
/// net.send(0, 1, 'b');
/// net.receive(&Envelope { from: 0, to: 1, body: 'b' });
/// assert!(net.is_empty()); // 'a' can't arrive after 'b', so it was lost
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Network<N: Value, M: Value>(Links<N, M>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, RankedValue)]
struct Links<N: Value, M: Value> {
    kind: NetworkKind,
    /// No inbox is empty.
    inboxes: Map<N, Inbox<N, M>>,
    /// Each sender and receiver that a partition keeps apart.
    cut: Set<(N, N)>,
}

impl<N: Value, M: Value> Network<N, M> {
    /// A network with no message and no partition.
    pub fn new(kind: NetworkKind) -> Self {
        Self(Links {
            kind,
            inboxes: Map::new(),
            cut: Set::new(),
        })
    }

    /// Whether a message can be sent. Only a reliable network with a bound is ever full.
    pub fn has_room(&self, from: N, to: N) -> bool {
        let kind = self.0.kind;
        let load = || self.0.inboxes.get(&to).map_or(0, |it| it.load(kind, &from));
        kind.lossy || kind.bound.is_none_or(|bound| load() < bound)
    }

    /// Sends a message.
    ///
    /// # Panics
    ///
    /// Unless the channel [has room](Self::has_room).
    #[track_caller]
    pub fn send(&mut self, from: N, to: N, body: M) {
        assert!(
            self.has_room(from.clone(), to.clone()),
            "the channel from {from:?} to {to:?} is full; `await` its `has_room` first"
        );
        let message = Envelope { from, to, body };
        note(Fate::Sent, &message);
        self.change_inbox(&message.to.clone(), |inbox, kind| inbox.add(kind, message));
    }

    /// [Sends](Self::send) a message to each of `receivers`.
    #[track_caller]
    pub fn broadcast(&mut self, from: N, receivers: impl IntoIterator<Item: Choice<N>>, body: M) {
        for to in receivers {
            self.send(from.clone(), to.into_value(), body.clone());
        }
    }

    /// Each message that can arrive next, at any node.
    pub fn deliverable(&self) -> Deliverable<'_, N, M> {
        Deliverable {
            network: self,
            to: None,
            rest: None,
        }
    }

    /// Each message that can arrive next at this node.
    pub fn deliverable_to(&self, to: N) -> Deliverable<'_, N, M> {
        Deliverable {
            to: Some(to),
            ..self.deliverable()
        }
    }

    /// Has a message arrive.
    ///
    /// # Panics
    ///
    /// Unless it is [deliverable](Self::deliverable).
    #[track_caller]
    pub fn receive(&mut self, message: &Envelope<N, M>) {
        assert!(
            self.can_deliver(message),
            "{message:?} can't arrive now; choose it from `deliverable_to`"
        );
        note(Fate::Received, message);
        self.change_inbox(&message.to, |inbox, kind| inbox.take(kind, message));
    }

    /// Each message that needn't arrive: any on a lossy network, and otherwise the duplicates.
    pub fn losable(&self) -> impl Iterator<Item = &Envelope<N, M>> {
        let kind = self.0.kind;
        let inboxes = self.0.inboxes.values();
        distinct(inboxes.flat_map(|inbox| {
            let lossy = kind.lossy.then(|| inbox.next(kind));
            lossy.into_iter().flatten().chain(&inbox.duplicates)
        }))
    }

    /// Loses a message.
    ///
    /// # Panics
    ///
    /// Unless it is [losable](Self::losable).
    #[track_caller]
    pub fn lose(&mut self, message: &Envelope<N, M>) {
        assert!(
            self.change_inbox(&message.to, |inbox, kind| inbox.lose(kind, message)),
            "{message:?} can't be lost; choose it from `losable`"
        );
        note(Fate::Lost, message);
    }

    /// Keeps messages between the two sides from arriving, until the network [heals](Self::heal).
    /// Any earlier partition stays.
    pub fn partition(
        &mut self,
        one_side: impl IntoIterator<Item: Choice<N>>,
        other_side: impl IntoIterator<Item: Choice<N>>,
    ) {
        let others = Vec::from_iter(other_side.into_iter().map(Choice::into_value));
        for one in one_side.into_iter().map(Choice::into_value) {
            for other in others.iter().filter(|other| **other != one) {
                self.0.cut.insert((one.clone(), other.clone()));
                self.0.cut.insert((other.clone(), one.clone()));
            }
        }
    }

    /// Ends every partition.
    pub fn heal(&mut self) {
        self.0.cut.clear();
    }

    /// Whether any two nodes are kept apart.
    pub fn is_partitioned(&self) -> bool {
        !self.0.cut.is_empty()
    }

    /// Each message that may yet arrive, now or later. A reliable network's duplicates don't count.
    pub fn in_flight(&self) -> impl Iterator<Item = &Envelope<N, M>> {
        self.0.inboxes.values().flat_map(Inbox::places).flatten()
    }

    /// How many messages are [in flight](Self::in_flight).
    pub fn len(&self) -> usize {
        self.in_flight().count()
    }

    /// Whether no message is [in flight](Self::in_flight).
    pub fn is_empty(&self) -> bool {
        self.in_flight().next().is_none()
    }

    fn is_cut(&self, Envelope { from, to, .. }: &Envelope<N, M>) -> bool {
        self.is_partitioned() && self.0.cut.contains(&(from.clone(), to.clone()))
    }

    fn can_deliver(&self, message: &Envelope<N, M>) -> bool {
        let inbox = self.0.inboxes.get(&message.to);
        inbox.is_some_and(|it| it.is_next(self.0.kind, message)) && !self.is_cut(message)
    }

    fn change_inbox<T>(
        &mut self,
        to: &N,
        change: impl FnOnce(&mut Inbox<N, M>, NetworkKind) -> T,
    ) -> T {
        let inbox = self.0.inboxes.entry(to.clone()).or_default();
        let result = change(inbox, self.0.kind);
        if inbox.is_empty() {
            self.0.inboxes.remove(to);
        }
        result
    }
}

/// The messages that can arrive next, each once. [`Network::deliverable`] makes one.
#[derive(Clone)]
pub struct Deliverable<'a, N: Value, M: Value> {
    network: &'a Network<N, M>,
    to: Option<N>,
    /// The messages are listed only on demand, since a log asks about just one.
    rest: Option<std::vec::IntoIter<&'a Envelope<N, M>>>,
}

impl<N: Value, M: Value> Deliverable<'_, N, M> {
    pub(crate) fn includes(mut self, message: &Envelope<N, M>) -> bool {
        // A hand-written comparison may find a message that differs from the one asked about.
        if self.rest.is_some() || !message.has_plain_order() {
            return self.any(|it| same(it, message));
        }
        self.to.is_none_or(|to| to == message.to) && self.network.can_deliver(message)
    }
}

impl<'a, N: Value, M: Value> Iterator for Deliverable<'a, N, M> {
    type Item = &'a Envelope<N, M>;

    fn next(&mut self) -> Option<Self::Item> {
        let (network, to) = (self.network, &self.to);
        let list = || {
            let Links { kind, inboxes, .. } = &network.0;
            let wanted = inboxes
                .iter()
                .filter(|(node, _)| to.as_ref().is_none_or(|to| to == *node));
            let next = wanted.flat_map(|(_, inbox)| inbox.next(*kind));
            distinct(next.filter(|message| !network.is_cut(message)))
        };
        self.rest.get_or_insert_with(list).next()
    }
}

impl<N: Value, M: Value> Debug for Deliverable<'_, N, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

fn distinct<'a, T: Value>(items: impl Iterator<Item = &'a T>) -> std::vec::IntoIter<&'a T> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|a, b| a.order(b));
    items.dedup_by(|a, b| same(*a, *b));
    items.into_iter()
}
