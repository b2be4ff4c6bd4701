//! The algorithm.

spec_runtime::spec! {
    /// A bounded buffer behind a lock: a thread that can't go on sleeps, and each put or take wakes
    /// one sleeper.
    ///
    /// A step is all that a thread does while it holds the lock. With one condition variable for
    /// producers and another for consumers, the thread that is woken is one that can go on. With
    /// a single one, a producer may wake a producer, and in the end nobody is awake.
    pub mod blocking_queue {
        symmetric!(
            /// A thread that puts.
            pub Producer
        );
        symmetric!(
            /// A thread that takes.
            pub Consumer
        );

        /// A thread of either kind.
        enum Thread { Producer(Producer), Consumer(Consumer) }

        /// The number of producers.
        const producers: u8 = 4;
        /// The number of consumers.
        const consumers: u8 = 3;
        /// How many items the buffer holds.
        const capacity: usize = 3;
        /// A bug: both kinds of thread wait on one condition variable. It deadlocks if there are
        /// more than `2 * capacity` threads.
        const one_monitor: bool = false;

        /// The items, oldest first. An item is the name of its producer.
        var buffer: Seq<Producer> = seq![];
        /// The threads that wait to be notified.
        var asleep: Set<Thread> = set![];

        process producer(me: Producer in Producer::all(producers)) {
            /// Adds an item and notifies a consumer.
            action put {
                await is_awake(Thread::Producer(me)) && buffer.len() < capacity;
                buffer.push(me);
                notify_one(Condition::NotEmpty);
            }

            /// Finds the buffer full and goes to sleep.
            action wait {
                await is_awake(Thread::Producer(me)) && buffer.len() == capacity;
                asleep.insert(Thread::Producer(me));
            }
        }

        process consumer(me: Consumer in Consumer::all(consumers)) {
            /// Removes the oldest item and notifies a producer.
            action take {
                await is_awake(Thread::Consumer(me)) && !buffer.is_empty();
                buffer.pop_front();
                notify_one(Condition::NotFull);
            }

            /// Finds the buffer empty and goes to sleep.
            action wait {
                await is_awake(Thread::Consumer(me)) && buffer.is_empty();
                asleep.insert(Thread::Consumer(me));
            }
        }

        /// What a sleeper waits for.
        enum Condition { NotFull, NotEmpty }

        fn is_awake(thread: Thread) -> bool {
            !asleep.contains(&thread)
        }

        fn hears(thread: &Thread, condition: Condition) -> bool {
            let awaited = match thread {
                Thread::Producer(_) => Condition::NotFull,
                Thread::Consumer(_) => Condition::NotEmpty,
            };
            one_monitor || awaited == condition
        }

        /// Wakes any one of the sleepers that hear it. With none, the notification is lost.
        macro notify_one(condition: Condition) {
            if asleep.iter().any(|thread| hears(thread, condition)) {
                with woken in asleep.iter().filter(|thread| hears(thread, condition));
                asleep.remove(&woken);
            }
        }

        invariant within_capacity: buffer.len() <= capacity;
    }
}
