//! The messages that are on their way to one receiver.
//!
//! A log needs no hidden step, since nothing here has to guess. A lossy channel keeps each message
//! until a receipt rules it out, and a duplicating one keeps a message that has arrived.

use spec_macros::RankedValue;

use super::{Envelope, NetworkKind};
use crate::parts::traffic::{Fate, note};
use crate::{Bag, Map, Seq, Set, Value};

/// A channel's messages, oldest first. Within a window, one that is gone still takes up its place,
/// so that whether another can arrive doesn't depend on when the first was lost.
type Queue<N, M> = Seq<Option<Envelope<N, M>>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, RankedValue)]
pub(super) struct Inbox<N: Value, M: Value> {
    /// The messages, unless the kind has queues.
    loose: Bag<Envelope<N, M>>,
    /// No queue is empty, or begins with a gap.
    queues: Map<Option<N>, Queue<N, M>>,
    /// On a reliable network, the messages that have arrived and may again. On a lossy one they stay
    /// where they were, since no message there has to arrive.
    pub(super) duplicates: Set<Envelope<N, M>>,
}

impl<N: Value, M: Value> Default for Inbox<N, M> {
    fn default() -> Self {
        Self {
            loose: Bag::new(),
            queues: Map::new(),
            duplicates: Set::new(),
        }
    }
}

impl<N: Value, M: Value> Inbox<N, M> {
    pub(super) fn is_empty(&self) -> bool {
        self.loose.is_empty() && self.queues.is_empty() && self.duplicates.is_empty()
    }

    /// Each message but the duplicates, and each gap, channel by channel.
    pub(super) fn places(&self) -> impl Iterator<Item = Option<&Envelope<N, M>>> {
        let queued = self.queues.values().flatten().map(Option::as_ref);
        self.loose.iter().map(Some).chain(queued)
    }

    /// How many messages the channel from this sender holds.
    pub(super) fn load(&self, kind: NetworkKind, from: &N) -> usize {
        match self.queues.get(&kind.channel(from)) {
            Some(queue) => queue.len(),
            None => self.loose.iter().filter(|it| it.from == *from).count(),
        }
    }

    pub(super) fn add(&mut self, kind: NetworkKind, message: Envelope<N, M>) {
        if kind.has_queues() {
            self.add_place(kind, &message.from.clone(), Some(message));
        } else if !(kind.lossy && kind.duplicating && self.loose.contains(&message)) {
            self.loose.insert(message);
        }
    }

    pub(super) fn add_place(&mut self, kind: NetworkKind, from: &N, place: Option<Envelope<N, M>>) {
        self.change_queue(kind, from, |queue| {
            queue.push(place);
            if kind.window().is_some_and(|window| queue.len() > window) {
                queue.pop_front();
            }
        });
    }

    /// The messages that can arrive next. Some may be equal.
    pub(super) fn next(&self, kind: NetworkKind) -> impl Iterator<Item = &Envelope<N, M>> {
        let queued = self.queues.values();
        let queued = queued.flat_map(move |queue| queue.iter().take(reach(kind)).flatten());
        self.loose.distinct().chain(queued).chain(&self.duplicates)
    }

    pub(super) fn is_next(&self, kind: NetworkKind, message: &Envelope<N, M>) -> bool {
        self.loose.contains(message)
            || self.position(kind, message).is_some()
            || self.duplicates.contains(message)
    }

    /// The first place from which a message can arrive. Taking it leaves open all that a later equal
    /// message would.
    fn position(&self, kind: NetworkKind, message: &Envelope<N, M>) -> Option<usize> {
        let queue = self.queues.get(&kind.channel(&message.from))?;
        (queue.iter().take(reach(kind))).position(|it| it.as_ref() == Some(message))
    }

    /// Takes a message that [can arrive next](Self::is_next).
    pub(super) fn take(&mut self, kind: NetworkKind, message: &Envelope<N, M>) {
        let stays = kind.lossy && kind.duplicating;
        if let Some(position) = self.position(kind, message) {
            self.change_queue(kind, &message.from, |queue| {
                if !stays {
                    queue[position] = None;
                }
                if kind.is_ordered() {
                    let passed_over = (0..position).filter_map(|_| queue.pop_front().flatten());
                    // With duplicates, one that is passed over may have arrived already.
                    passed_over.for_each(|lost| {
                        if !stays {
                            note(Fate::Lost, &lost)
                        }
                    });
                }
            });
        } else if stays || !self.loose.remove(message) {
            return;
        }
        if kind.duplicating && !kind.lossy {
            if kind.is_ordered() {
                let channel = kind.channel(&message.from);
                (self.duplicates).retain(|it| kind.channel(&it.from) != channel);
            }
            self.duplicates.insert(message.clone());
        }
    }

    /// Loses a message, and returns whether it could.
    pub(super) fn lose(&mut self, kind: NetworkKind, message: &Envelope<N, M>) -> bool {
        if !kind.lossy {
            return self.duplicates.remove(message);
        }
        let Some(position) = self.position(kind, message) else {
            return self.loose.remove(message);
        };
        self.change_queue(kind, &message.from, |queue| match kind.window() {
            Some(_) => queue[position] = None,
            None => drop(queue.remove(position)),
        });
        true
    }

    fn change_queue(&mut self, kind: NetworkKind, from: &N, change: impl FnOnce(&mut Queue<N, M>)) {
        let channel = kind.channel(from);
        let queue = self.queues.entry(channel.clone()).or_default();
        change(queue);
        while matches!(queue.first(), Some(None)) {
            queue.pop_front();
        }
        if queue.is_empty() {
            self.queues.remove(&channel);
        }
    }
}

/// How many of a queue's first messages can arrive next. A lossy one may pass over any.
fn reach(kind: NetworkKind) -> usize {
    if kind.lossy { usize::MAX } else { 1 }
}
