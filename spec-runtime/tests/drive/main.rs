//! Driving implementations, covering tours and saved behaviours.

mod outputs;
mod printed;
mod processes;
mod progress;
mod replays;
#[path = "../support/says.rs"]
mod says;
mod threads;
mod tours;
mod walks;

use says::assert_says;
use spec_runtime::prelude::*;

spec! {
    /// A queue that may drop an item when it is put in.
    pub mod lossy {
        const capacity: usize = 3;
        var items: Seq<u8> = seq![];
        action put(item: u8 in 0..3) {
            await items.len() < capacity;
            either { items.push(item); } or { skip; }
        }
        action take {
            await !items.is_empty();
            items.remove(0);
        }
        invariant bounded: items.len() <= capacity;
    }
}

#[derive(Debug)]
enum Seen {
    Put { item: u8, length: usize },
    Took(u8),
    Nothing,
}

/// Drops every item that equals the last one.
fn apply(queue: &mut Vec<u8>, step: &lossy::Step) -> Seen {
    match *step {
        lossy::Step::Put { item } => {
            if queue.last() != Some(&item) {
                queue.push(item);
            }
            Seen::Put {
                item,
                length: queue.len(),
            }
        }
        lossy::Step::Take => Seen::Took(queue.remove(0)),
    }
}

/// Takes from the wrong end of a full queue. The shortest run to show it has four steps.
fn apply_faultily(queue: &mut Vec<u8>, step: &lossy::Step) -> Seen {
    if *step == lossy::Step::Take && queue.len() == 3 {
        queue.reverse();
    }
    apply(queue, step)
}

fn new_queue(_: &lossy::State) -> Vec<u8> {
    Vec::new()
}

fn explain(seen: &Seen, m: &Matcher<lossy::Spec>) -> Matched {
    match *seen {
        Seen::Put { item, length } => {
            m.step(lossy::Step::Put { item })?;
            m.require_eq(m.state().items.len(), length)
        }
        Seen::Took(item) => {
            m.require_eq(m.state().items.first(), Some(&item))?;
            m.step(lossy::Step::Take)
        }
        Seen::Nothing => Ok(()),
    }
}
