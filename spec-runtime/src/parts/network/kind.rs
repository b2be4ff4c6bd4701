//! What a network promises.

use serde::{Deserialize, Serialize};
use spec_macros::RankedValue;

/// Which messages arrive in the order in which they were sent.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RankedValue, Serialize, Deserialize,
)]
pub enum DeliveryOrder {
    /// Any message may overtake any other.
    Unordered,
    /// Those from one sender to one receiver, as over a connection.
    FifoPerPair,
    /// All those to one receiver, as in a mailbox.
    FifoPerReceiver,
}

/// What a [`Network`](super::Network) promises. Make it a constant, and one spec serves for all.
///
/// ```
/// use spec_runtime::parts::NetworkKind;
///
/// let tcp = NetworkKind::FIFO_PER_PAIR;
/// let udp = NetworkKind::UNORDERED.lossy().duplicating();
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, RankedValue, Serialize, Deserialize,
)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkKind {
    /// Which messages keep their order.
    pub order: DeliveryOrder,
    /// Whether a message may never arrive.
    pub lossy: bool,
    /// Whether a message may arrive any number of times.
    pub duplicating: bool,
    /// How many messages a channel holds. A *channel* leads from one sender to one receiver or, with
    /// [`DeliveryOrder::FifoPerReceiver`], from all senders.
    ///
    /// A reliable channel that is full has no room. A lossy one always has, and only the last
    /// `bound` messages that were sent on it can still arrive.
    pub bound: Option<usize>,
}

impl NetworkKind {
    /// Each message arrives once, in any order.
    pub const UNORDERED: Self = Self::reliable(DeliveryOrder::Unordered);

    /// Each message arrives once, after all earlier ones between the same two nodes.
    pub const FIFO_PER_PAIR: Self = Self::reliable(DeliveryOrder::FifoPerPair);

    /// Each message arrives once, after all earlier ones to the same node.
    pub const FIFO_PER_RECEIVER: Self = Self::reliable(DeliveryOrder::FifoPerReceiver);

    const fn reliable(order: DeliveryOrder) -> Self {
        Self {
            order,
            lossy: false,
            duplicating: false,
            bound: None,
        }
    }

    /// The same, but a message may never arrive.
    #[must_use]
    pub const fn lossy(mut self) -> Self {
        self.lossy = true;
        self
    }

    /// The same, but a message may arrive again. Where there is an order, it can do so only until a
    /// later message of its channel has arrived.
    #[must_use]
    pub const fn duplicating(mut self) -> Self {
        self.duplicating = true;
        self
    }

    /// The same, with this [`bound`](Self::bound).
    #[must_use]
    pub const fn bounded(mut self, messages: usize) -> Self {
        self.bound = Some(messages);
        self
    }

    pub(super) fn is_ordered(self) -> bool {
        self.order != DeliveryOrder::Unordered
    }

    /// How many of a channel's last messages can still arrive, if older ones can't.
    pub(super) fn window(self) -> Option<usize> {
        self.bound.filter(|_| self.lossy)
    }

    /// Whether it matters in which order messages were sent.
    pub(super) fn has_queues(self) -> bool {
        self.is_ordered() || self.window().is_some()
    }

    /// What tells the channel from this sender apart from the receiver's others.
    pub(super) fn channel<N: Clone>(self, from: &N) -> Option<N> {
        (self.order != DeliveryOrder::FifoPerReceiver).then(|| from.clone())
    }
}

impl Default for NetworkKind {
    fn default() -> Self {
        Self::UNORDERED
    }
}
