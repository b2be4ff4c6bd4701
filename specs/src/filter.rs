//! The filter lock, with one shared read or write in each step.

pub use filter::*;

spec_runtime::spec! {
    /// The filter lock: each of `n - 1` levels holds back one of the workers that reach it.
    mod filter {
        /// How many workers there are.
        const n: u8 = 3;
        assume n >= 2;

        /// The level that each worker is trying to pass.
        var level: Map<u8, u8> = Map::from_fn(0..n, |_| 0);
        /// The worker that came last to each level, and so must wait.
        var victim: Map<u8, u8> = Map::from_fn(0..n, |_| 0);

        process worker(me: u8 in 0..n) {
            var at: u8 = 1;
            /// The next worker to compare levels with.
            var other: u8 = 0;

            'raise: level[me] = at;
            'give_way: victim[at] = me;
            'scan: if other == n {
                other = 0;
                if at == n - 1 { goto 'critical; }
                at += 1;
                goto 'raise;
            } else if other == me || level[other] < at {
                other += 1;
                goto 'scan;
            }
            'recheck: {
                if victim[at] != me { other = n; }
                goto 'scan;
            }
            'critical: {
                level[me] = 0;
                at = 1;
                goto 'raise;
            }
        }

        invariant exclusive: worker.values().filter(|w| w.pc == WorkerPc::Critical).count() <= 1;
    }
}
