//! A thread for each client, with the store behind a lock.

use std::sync::{Mutex, PoisonError};
use std::thread;

use oorandom::Rand32;
use spec_runtime::Recorder;

use super::{Config, Event, Store};

/// Runs every client's transactions. Each writes one or two keys, which `seed` picks.
pub fn run(store: Store, config: Config, seed: u64, recorder: &Recorder<Event>) {
    recorder.record(Event::Start(config));
    let store = Mutex::new(store);
    let perform = &|operation: &dyn Fn(&mut Store) -> Option<Event>| {
        let mut store = store.lock().unwrap_or_else(PoisonError::into_inner);
        // The lock is still held, so the log has the operations in their true order.
        if let Some(event) = operation(&mut store) {
            recorder.record(event);
        }
        drop(store);
        thread::yield_now();
    };
    thread::scope(|scope| {
        for client in 0..config.clients {
            let mut random = Rand32::new_inc(seed, client.into());
            scope.spawn(move || {
                for _ in 0..config.rounds {
                    perform(&|store| store.begin(client));
                    for _ in 0..config.keys.min(2) {
                        let key = random.rand_range(0..config.keys.into()) as u8;
                        perform(&|store| store.increment(client, key));
                    }
                    perform(&|store| store.end(client));
                }
            });
        }
    });
}
