//! The timely dataflow that carries messages between processes, with one worker in each.
//!
//! Timely panics when a connection breaks, in its own threads and then in its caller's. So every
//! call into it is guarded, and its panics print nothing.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::{
    CommsGuard, initialize_networking_from_sockets,
};
use timely::communication::{Allocator, Hooks};
use timely::dataflow::operators::vec::Map;
use timely::dataflow::operators::{Exchange, Probe};
use timely::dataflow::{InputHandleVec, ProbeHandle};
use timely::worker::Worker;

use super::links::Link;
use crate::control::Limit;
use crate::guard::fault::{guard, hush_thread};

/// A timestamp has the depth in its high half, and the round within that level in its low half.
pub(super) type Time = u128;

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Message {
    States(ByteBuf),
    Note {
        time: Time,
        from: usize,
        bytes: ByteBuf,
    },
    /// The sender has stopped at a limit.
    Stopped(#[serde(with = "SentLimit")] Limit),
    Failed {
        from: usize,
        cause: String,
    },
}

/// A copy of [`Limit`] for serde, so that the public type needn't implement serde's traits.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Limit")]
enum SentLimit {
    States(u64),
    Depth(usize),
    Time(Duration),
    Memory(u64),
    StateGrowth(usize),
    Step(String),
    Interrupted,
    FormulaSize,
    Constraint,
    Walks(u64),
    Warnings,
    NothingChecked,
    Budget(u64),
    InitialStates(u64),
    Transitions(u64),
    Ambiguous(usize),
    Hang(Duration),
    Untested(String),
    Unjudged(String),
    Explanations,
    Delay(usize),
}

pub(super) struct Dataflow {
    /// Takes each message with the process that it is for.
    pub(super) input: InputHandleVec<Time, (u64, Message)>,
    pub(super) worker: Worker,
    /// The probe passes a time once every process has received all messages of that time.
    pub(super) probe: ProbeHandle<Time>,
    pub(super) delivered: Rc<RefCell<Vec<Message>>>,
    threads: CommsGuard,
}

impl Dataflow {
    /// `links` has a link to each process, and `None` in this process's own place.
    pub(super) fn new(links: Vec<Option<Link>>, process: usize) -> io::Result<Self> {
        let hooks = Hooks {
            // Each of timely's threads calls this first.
            log_fn: Arc::new(|_| {
                hush_thread();
                None
            }),
            ..Hooks::default()
        };
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, links, process, 1, hooks)?;
        let allocator = Allocator::Tcp(builders.remove(0).build());
        let mut worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
        let mut input = InputHandleVec::new();
        let delivered = Rc::new(RefCell::new(Vec::new()));
        let inbox = Rc::clone(&delivered);
        let probe = worker.dataflow(|scope| {
            input
                .to_stream(scope)
                .exchange(|(to, _): &(u64, Message)| *to)
                .map(move |(_, message)| inbox.borrow_mut().push(message))
                .probe()
                .0
        });
        Ok(Self {
            input,
            worker,
            probe,
            delivered,
            threads,
        })
    }

    /// Drops the parts one at a time, since two panics in one drop would abort. Unless the links
    /// have been `cut`, closing waits for the other processes to close too.
    pub(super) fn close(self, is_orderly: bool, cut: impl Fn()) {
        let Self {
            input,
            mut worker,
            threads,
            ..
        } = self;
        if !is_orderly {
            cut();
        }
        let mut is_sound = guard(|| drop(input)).is_ok() && is_orderly;
        while is_sound && worker.has_dataflows() {
            is_sound = guard(|| worker.step_or_park(Some(super::POLL_INTERVAL))).is_ok();
        }
        if !is_sound {
            cut();
        }
        let _ = guard(|| drop(worker));
        let _ = guard(|| drop(threads));
    }
}
