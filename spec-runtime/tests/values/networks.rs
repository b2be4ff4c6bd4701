//! Each kind of network against a plain model, in which losing and duplicating are steps.

// Clippy sees cells within `im`'s vectors, but no comparison looks at those.
#![allow(clippy::mutable_key_type)]

use std::collections::{BTreeMap, BTreeSet};

use spec_runtime::__private::Repr;
use spec_runtime::__private::footprint::from_datum;
use spec_runtime::parts::{DeliveryOrder, Envelope, Network, NetworkKind};

type Message = Envelope<u8, char>;

/// What the nodes can see happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Send(Message),
    Receive(Message),
    /// Nodes 0 and 2 are kept apart, or let together again.
    Partition(bool),
}

const fn message(from: u8, to: u8, body: char) -> Message {
    Envelope { from, to, body }
}

const MESSAGES: [Message; 4] = [
    message(0, 2, 'a'),
    message(0, 2, 'b'),
    message(1, 2, 'a'),
    message(0, 1, 'a'),
];

/// How many events, and how many sends among them, a history has at most.
const EVENTS: usize = 6;
const SENDS: usize = 3;

fn kinds() -> impl Iterator<Item = NetworkKind> {
    let orders = [
        NetworkKind::UNORDERED,
        NetworkKind::FIFO_PER_PAIR,
        NetworkKind::FIFO_PER_RECEIVER,
    ];
    let kinds = orders.into_iter().flat_map(|it| [it, it.lossy()]);
    let kinds = kinds.flat_map(|it| [it, it.duplicating()]);
    kinds.flat_map(|it| [it, it.bounded(2)])
}

/// One copy of a message in the plain model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Copy {
    message: Message,
    /// How many messages have been sent on its channel since, if they push it out.
    age: usize,
    is_duplicate: bool,
}

/// The copies in the order of their sending, and whether there is a partition.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Plain(Vec<Copy>, bool);

fn share_channel(kind: NetworkKind, a: Message, b: Message) -> bool {
    a.to == b.to && (a.from == b.from || kind.order == DeliveryOrder::FifoPerReceiver)
}

impl Plain {
    fn after(&self, kind: NetworkKind, event: Event) -> Vec<Self> {
        let mut next = self.clone();
        match event {
            Event::Partition(is_cut) => next.1 = is_cut,
            Event::Send(message) => {
                let is_beside = |copy: &Copy| share_channel(kind, copy.message, message);
                let load = self
                    .0
                    .iter()
                    .filter(|it| is_beside(it) && !it.is_duplicate)
                    .count();
                match kind.bound {
                    Some(bound) if kind.lossy => next.0.retain_mut(|copy| {
                        copy.age += usize::from(is_beside(copy));
                        copy.age < bound
                    }),
                    Some(bound) if load == bound => return Vec::new(),
                    _ => {}
                }
                next.0.push(Copy {
                    message,
                    age: 0,
                    is_duplicate: false,
                });
            }
            Event::Receive(message) => return self.after_receipt(kind, message),
        }
        vec![next]
    }

    fn after_receipt(&self, kind: NetworkKind, message: Message) -> Vec<Self> {
        let mut all = Vec::new();
        for (index, copy) in self.0.iter().enumerate() {
            let is_first = !self.0[..index]
                .iter()
                .any(|it| share_channel(kind, it.message, message));
            let is_cut = self.1 && (message.from, message.to) == (0, 2);
            if copy.message == message
                && (is_first || kind.order == DeliveryOrder::Unordered)
                && !is_cut
            {
                let (mut once, mut twice) = (self.clone(), self.clone());
                once.0.remove(index);
                twice.0[index].is_duplicate = true;
                all.push(once);
                all.extend(kind.duplicating.then_some(twice));
            }
        }
        all
    }

    fn after_loss(&self, kind: NetworkKind) -> Vec<Self> {
        let losable = (0..self.0.len()).filter(|index| kind.lossy || self.0[*index].is_duplicate);
        let without = |index| {
            let mut next = self.clone();
            next.0.remove(index);
            next
        };
        losable.map(without).collect()
    }
}

fn after(net: &Network<u8, char>, event: Event) -> Option<Network<u8, char>> {
    let mut next = net.clone();
    match event {
        Event::Partition(true) => next.partition([0], [2]),
        Event::Partition(false) => next.heal(),
        Event::Send(it) => net
            .has_room(it.from, it.to)
            .then(|| next.send(it.from, it.to, it.body))?,
        Event::Receive(it) => net
            .deliverable_to(it.to)
            .find(|m| **m == it)
            .map(|m| next.receive(m))?,
    }
    Some(next)
}

fn after_loss(net: &Network<u8, char>) -> Vec<Network<u8, char>> {
    let without = |message| {
        let mut next = net.clone();
        next.lose(message);
        next
    };
    net.losable().map(without).collect()
}

fn closure<T: Clone + Ord>(
    start: impl Iterator<Item = T>,
    next: impl Fn(&T) -> Vec<T>,
) -> BTreeSet<T> {
    let (mut pending, mut all) = (Vec::from_iter(start), BTreeSet::new());
    while let Some(state) = pending.pop() {
        if all.insert(state.clone()) {
            pending.extend(next(&state));
        }
    }
    all
}

/// Follows every history in the model, in a network that is never told of a loss, and in one that is.
fn compare(kind: NetworkKind) -> BTreeSet<Network<u8, char>> {
    let events = MESSAGES
        .into_iter()
        .flat_map(|it| [Event::Send(it), Event::Receive(it)]);
    let events = Vec::from_iter(events.chain([true, false].map(Event::Partition)));
    let new = Network::new(kind);
    let start = (
        BTreeSet::from([Plain::default()]),
        new.clone(),
        BTreeSet::from([new]),
    );
    let mut level = BTreeMap::from([(start, Vec::new())]);
    let (mut seen, mut met) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..EVENTS {
        for ((plain, untold, told), history) in std::mem::take(&mut level) {
            let sends = history
                .iter()
                .filter(|it| matches!(it, Event::Send(_)))
                .count();
            for &event in events
                .iter()
                .filter(|it| sends < SENDS || !matches!(it, Event::Send(_)))
            {
                let plain = plain.iter().flat_map(|it| it.after(kind, event));
                let plain = closure(plain, |it| it.after_loss(kind));
                let told = closure(told.iter().filter_map(|it| after(it, event)), after_loss);
                let untold = after(&untold, event);
                let history = [&history[..], &[event]].concat();
                let is_possible = [untold.is_some(), !told.is_empty()];
                assert_eq!(is_possible, [!plain.is_empty(); 2], "{kind:?} {history:?}");
                let may_fall_silent = told
                    .iter()
                    .any(|it| it.is_empty() && it.losable().count() == 0);
                assert_eq!(
                    may_fall_silent,
                    plain.iter().any(|it| it.0.is_empty()),
                    "{kind:?} {history:?}"
                );
                met.extend(told.iter().cloned());
                if let Some(next) = untold.map(|untold| (plain, untold, told))
                    && seen.insert(next.clone())
                {
                    level.insert(next, history);
                }
            }
        }
    }
    met
}

#[test]
fn each_kind_allows_just_the_histories_of_a_plain_model() {
    for kind in kinds() {
        for net in compare(kind).into_iter().step_by(7) {
            let json = serde_json::to_string(&net).unwrap();
            assert_eq!(serde_json::from_str::<Network<_, _>>(&json).unwrap(), net);
            assert_eq!(from_datum::<Network<_, _>>(&net.datum()), Some(net));
        }
    }
}

#[test]
#[should_panic = "the channel from 0 to 1 is full"]
fn a_full_channel_drops_nothing_silently() {
    Network::new(NetworkKind::UNORDERED.bounded(1)).broadcast(0, [1, 2, 1], ());
}
