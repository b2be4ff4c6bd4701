//! Simulated systems whose logs hide the true order of their events, or some of their choices.
//! Every run is correct by construction. The benchmarks use them too.

use std::collections::VecDeque;

use oorandom::Rand32;
use spec_runtime::prelude::*;

spec! {
    pub mod mailboxes {
        const n: usize = 3;
        /// How a receipt of the wrong message is caught.
        const guard: Guard = Guard::Await;

        enum Guard { Await, Invariant, Assertion }

        var inbox: Map<usize, Seq<u32>> = Map::from_fn(0..n, |_| seq![]);
        var in_order: bool = true;

        action send(to: usize in 0..n, id: u32 in sample(0..1)) {
            inbox[to].push(id);
        }
        action receive(me: usize in 0..n, id: u32 in sample(0..1)) {
            let is_next = inbox[me].pop_front() == Some(id);
            match guard {
                Guard::Await => { await is_next; }
                Guard::Invariant => { in_order = is_next; }
                Guard::Assertion => { assert!(is_next); }
            }
        }

        invariant fifo: in_order;
    }
}

spec! {
    pub mod dispenser {
        var next: u32 = 0;

        action take(ticket: u32 in sample(0..1)) {
            await ticket == next;
            next += 1;
        }
        action work {
            skip;
        }
    }
}

spec! {
    pub mod lossy {
        var flying: Set<u32> = set![];
        var sent: u32 = 0;

        action send {
            flying.insert(sent);
            sent += 1;
        }
        action receive(id: u32 in flying, stays: bool in [false, true]) {
            if !stays {
                flying.remove(&id);
            }
        }
        action lose(id: u32 in flying) {
            flying.remove(&id);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Event<S> {
    pub node: usize,
    pub step: S,
    pub clock: Vec<u32>,
}

/// How a log tells the order of its events.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    Clocks,
    /// A file for each node, and a clock that ticks once in this many events.
    Ties(usize),
}

impl Order {
    /// The log of a run, which is given in its true order.
    pub fn log<S: Clone>(self, run: &[Event<S>]) -> Log<Event<S>> {
        let Self::Ties(per_tick) = self else {
            let log = Log::from_iter(run.iter().cloned());
            return log.causal(|it| (it.node, it.clock.clone())).unwrap();
        };
        let files = (0..run[0].clock.len()).map(|node| {
            let timed = run.iter().cloned().enumerate();
            timed.filter(|(_, it)| it.node == node).collect()
        });
        let sorted = Log::merge(files).sorted_by_key(|(index, _)| index / per_tick);
        sorted.filter_map(|(_, event)| Some(event))
    }
}

/// Lets random nodes act. `act` gets the node's clock, and may merge another into it.
fn simulate<S>(
    nodes: usize,
    events: u32,
    seed: u64,
    mut act: impl FnMut(usize, &mut Vec<u32>, &mut Rand32) -> S,
) -> Vec<Event<S>> {
    let mut random = Rand32::new(seed);
    let mut clocks = vec![vec![0; nodes]; nodes];
    let event = |_| {
        let node = random.rand_range(0..nodes as u32) as usize;
        clocks[node][node] += 1;
        let step = act(node, &mut clocks[node], &mut random);
        let clock = clocks[node].clone();
        Event { node, step, clock }
    };
    (0..events).map(event).collect()
}

/// Nodes send to each other's inboxes, and concurrent sends arrive in an order that no clock shows.
pub fn mailbox_run(nodes: usize, events: u32, seed: u64) -> Vec<Event<mailboxes::Step>> {
    let mut inboxes = vec![VecDeque::<(u32, Vec<u32>)>::new(); nodes];
    let mut id = 0;
    simulate(nodes, events, seed, |me, clock, random| {
        if random.rand_float() < 0.7
            && let Some((id, sent)) = inboxes[me].pop_front()
        {
            (clock.iter_mut().zip(sent)).for_each(|(own, heard)| *own = heard.max(*own));
            return mailboxes::Step::Receive { me, id };
        }
        let to = (me + random.rand_range(1..nodes as u32) as usize) % nodes;
        id += 1;
        inboxes[to].push_back((id, clock.clone()));
        mailboxes::Step::Send { to, id }
    })
}

/// Nodes take tickets from a counter that carries no clock, so all their events are concurrent.
pub fn dispenser_run(nodes: usize, events: u32, seed: u64) -> Vec<Event<dispenser::Step>> {
    let mut tickets = 0..;
    simulate(nodes, events, seed, |_, _, random| {
        match tickets
            .by_ref()
            .take(random.rand_range(0..2) as usize)
            .next()
        {
            Some(ticket) => dispenser::Step::Take { ticket },
            None => dispenser::Step::Work,
        }
    })
}

/// `None` is a send, and `Some` a receipt that doesn't say whether a copy stayed in the network.
pub fn explain_lossy(event: &Option<u32>, m: &Matcher<lossy::Spec>) -> Matched {
    match *event {
        None => m.step(lossy::Step::Send),
        Some(got) => m.step_where(|it| matches!(it, lossy::Step::Receive { id, .. } if *id == got)),
    }
}

/// Each message arrives at once, and at the very end the first arrives again.
pub fn late_duplicate(messages: u32) -> Log<Option<u32>> {
    let pairs = (0..messages).flat_map(|id| [None, Some(id)]);
    pairs.chain([Some(0)]).collect()
}

/// Messages are delayed, lost and duplicated.
pub fn lossy_run(events: usize, seed: u64) -> Log<Option<u32>> {
    let mut random = Rand32::new(seed);
    let (mut flying, mut ids, mut log) = (Vec::new(), 0.., Vec::new());
    while log.len() < events {
        if flying.is_empty() || random.rand_float() < 0.4 {
            flying.extend(ids.next());
            log.push(None);
            continue;
        }
        let id = flying.swap_remove(random.rand_range(0..flying.len() as u32) as usize);
        let fate = random.rand_range(0..10);
        log.extend((fate > 0).then_some(Some(id)));
        flying.extend((fate > 7).then_some(id));
    }
    log.into_iter().collect()
}
