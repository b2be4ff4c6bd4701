//! The smallest race: two threads read the same count, and one update is lost.

pub use counter::*;

spec_runtime::spec! {
    /// Threads add one to a counter without a lock.
    mod counter {
        /// How many threads there are.
        const threads: u8 = 2;
        var count: u8 = 0;

        process thread(me: u8 in 0..threads) {
            var seen: u8 = 0;
            'read: seen = count;
            'write: count = seen + 1;
        }

        invariant no_lost_update:
            implies!(thread.values().all(|t| t.pc == ThreadPc::Done), count == threads);
    }
}
