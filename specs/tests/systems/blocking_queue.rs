//! The blocking queue.

use std::thread;

use spec_runtime::{Log, LogBatch, Recorder};
use specs::blocking_queue::system::{Config, Event, Queue};
use specs::blocking_queue::validate;

use crate::assert_says;

/// Threads run freely, until all that was put has been taken.
fn contend(config: Config) -> Log<Event> {
    let recorder = Recorder::in_memory();
    let queue = &Queue::new(config, false, recorder.clone());
    thread::scope(|scope| {
        for me in 0..config.producers {
            scope.spawn(move || (0..5 * config.consumers).try_for_each(|_| queue.put(me)));
        }
        for me in 0..config.consumers {
            scope.spawn(move || (0..5 * config.producers).all(|_| queue.take(me).is_some()));
        }
    });
    recorder.take_log()
}

/// Two producers are asleep when the first of them gets to put, and to notify.
fn put_while_a_producer_sleeps(one_condition: bool) -> Log<Event> {
    let config = Config {
        producers: 3,
        consumers: 1,
        capacity: 1,
    };
    let recorder = Recorder::in_memory();
    let queue = Queue::new(config, one_condition, recorder.clone());
    thread::scope(|scope| {
        queue.put(0);
        let first = scope.spawn(|| queue.put(1));
        queue.await_sleepers(1);
        scope.spawn(|| queue.put(2));
        queue.await_sleepers(2);
        queue.take(0);
        first.join().unwrap();
        queue.await_sleepers(1);
        queue.close();
    });
    recorder.take_log()
}

#[test]
fn correct_runs_are_accepted() {
    let batch = LogBatch::run(0..48_u8, |&run| {
        validate(contend(Config {
            producers: 1 + run % 4,
            consumers: 1 + run % 3,
            capacity: 1 + usize::from(run / 24),
        }))
    });
    batch.assert_accepted();
    let steered = validate(put_while_a_producer_sleeps(false)).unwrap();
    steered.assert_accepted();
}

#[test]
fn a_producer_that_a_producer_woke_is_rejected() {
    let log = put_while_a_producer_sleeps(true);
    // After the header: put, full, full, take, put, and the sleeper finds the queue full again.
    assert_eq!(log[6..], [Event::Full { producer: 2 }]);
    let report = validate(log).unwrap();
    report.assert_rejected_at(7);
    assert_says(&report, "`is_awake(Thread::Producer(me))` doesn't hold");
}
