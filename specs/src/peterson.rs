//! Peterson's lock for any number of threads, with its promise that nobody starves.

pub use peterson::*;

spec_runtime::spec! {
    /// Peterson's lock: a thread climbs `n - 1` stages, and at each the last to arrive gives way.
    ///
    /// With `n = 2` it is the classic algorithm. Unlike `filter`, it reads all the other threads'
    /// levels in one step.
    mod peterson {
        /// The number of threads.
        const n: u8 = 3;
        /// A bug: a thread gives way before it announces its level.
        const yield_first: bool = false;

        /// The stage that each thread has announced; 0 if it doesn't want the lock.
        var level: Map<u8, u8> = Map::from_fn(0..n, |_| 0);
        /// The thread that came last to each stage, and so must wait.
        var yielder: Map<u8, Option<u8>> = Map::from_fn(1..n, |_| None);

        #[fair]
        process thread(me: u8 in 0..n) {
            /// The stage that it is trying to pass.
            var stage: u8 = 0;

            macro announce() { level[me] = stage; }
            macro give_way() { yielder[stage] = Some(me); }

            fn is_ahead_of_all() -> bool {
                forall!(other in 0..n => other == me || level[other] < stage)
            }

            // Nothing makes a thread want the lock.
            #[unfair]
            'idle: loop {
                stage = 1;
                'climb: while stage < n {
                    if yield_first { give_way(); } else { announce(); }
                    'second: if yield_first { announce(); } else { give_way(); }
                    'wait: await yielder[stage] != Some(me) || is_ahead_of_all();
                    stage += 1;
                }
                'critical: level[me] = 0;
                stage = 0;
            }
        }

        invariant mutual_exclusion:
            thread.values().filter(|t| t.pc == ThreadPc::Critical).count() <= 1;
        property starvation_free(t: u8 in 0..n):
            leads_to(thread[t].pc == ThreadPc::Climb, thread[t].pc == ThreadPc::Critical);
    }
}
