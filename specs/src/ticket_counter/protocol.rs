//! The spec, whose history is one of its variables.

use spec_runtime::history::History;
use spec_runtime::history::objects::{Counter, CounterOp};

spec_runtime::spec! {
    /// Threads take numbered tickets from a shared counter.
    pub mod ticket_counter {
        /// How many threads there are.
        const threads: u8 = 2;
        /// How many tickets each takes.
        const tickets: u8 = 2;
        /// The bug: a thread writes without checking that the counter is as it read it.
        const read_then_write: bool = false;

        var next: i64 = 0;
        var history: History<CounterOp, Option<i64>> = History::new();

        process thread(me: u8 in 0..threads) {
            var seen: i64 = 0;
            var taken: u8 = 0;
            'call: while taken < tickets {
                history.call(usize::from(me), CounterOp::Increment);
                'read: loop {
                    seen = next;
                    'write: if read_then_write || next == seen {
                        next = seen + 1;
                        break;
                    }
                }
                'reply: history.returned(usize::from(me), Some(seen));
                taken += 1;
            }
        }

        invariant linearizable: history.is_linearizable(&Counter);
    }
}
