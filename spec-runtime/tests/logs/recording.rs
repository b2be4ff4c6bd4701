//! The recorder, and the clock.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::{Mutex, mpsc};
use std::thread;

use serde::{Deserialize, Serialize};
use spec_runtime::{Clock, Log, Recorder};

use crate::Event::{self, Granted, Released};
use crate::validate;

/// Four threads take a lock 50 times each.
fn contend(recorder: &Recorder<Event>) {
    let lock = &Mutex::new(());
    thread::scope(|scope| {
        for client in 0..4 {
            let recorder = recorder.clone();
            scope.spawn(move || {
                for _ in 0..50 {
                    let _held = lock.lock().unwrap();
                    recorder.record(Granted { client });
                    recorder.record(Released { client });
                }
            });
        }
    });
}

#[test]
fn threads_record_in_memory_or_to_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lock.ndjson");
    let (memory, file) = (Recorder::in_memory(), Recorder::create(&path).unwrap());
    for recorder in [&memory, &file] {
        contend(recorder);
        recorder.flush().unwrap();
    }
    for log in [memory.take_log(), Log::read(&path).unwrap()] {
        assert_eq!(log.len(), 400);
        validate(&log).assert_accepted();
    }
    assert!(memory.take_log().is_empty());
    assert!(Recorder::<Event>::create(folder.path()).is_err());
}

/// Fails its second write, and passes the others on.
struct Flaky(usize, mpsc::Sender<Vec<u8>>);

impl Write for Flaky {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += 1;
        if self.0 == 2 {
            return Err(ErrorKind::StorageFull.into());
        }
        self.1.send(bytes.to_vec()).unwrap();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_write_error_ends_the_log_and_is_returned() {
    let (sender, written) = mpsc::channel();
    let recorder = Recorder::to_writer(Flaky(0, sender.clone()));
    (1..=3).for_each(|event| recorder.record(event));
    for _ in 0..2 {
        assert_eq!(recorder.flush().unwrap_err().kind(), ErrorKind::StorageFull);
    }
    assert_eq!(Vec::from_iter(written.try_iter()), [b"1\n"]);

    let buffered = Recorder::to_writer(BufWriter::new(Flaky(1, sender)));
    buffered.record(1);
    assert!(buffered.flush().is_err());
}

#[test]
fn an_event_that_is_not_json_is_an_error() {
    let recorder = Recorder::to_writer(io::sink());
    recorder.record(BTreeMap::from([((1, 2), 3)]));
    assert!(recorder.flush().unwrap_err().to_string().contains("key"));
}

#[test]
fn a_clock_survives_json_even_in_a_tagged_enum() {
    #[derive(Debug, PartialEq, Deserialize, Serialize)]
    #[serde(tag = "event")]
    enum Stamped {
        Sent { clock: Clock<u8> },
    }

    let (mut first, mut second) = (Clock::new(), Clock::new());
    let old = first.tick(0);
    second.merge(&first.tick(0));
    second.merge(&old);
    let clock = second.tick(4);
    assert_eq!([0, 1, 4].map(|node| clock.get(&node)), [2, 0, 1]);

    let (event, json) = (
        Stamped::Sent { clock },
        r#"{"event":"Sent","clock":{"0":2,"4":1}}"#,
    );
    assert_eq!(serde_json::to_string(&event).unwrap(), json);
    assert_eq!(serde_json::from_str::<Stamped>(json).unwrap(), event);

    let named: Clock<String> = serde_json::from_str(r#"{"7":1}"#).unwrap();
    assert_eq!(named.get(&"7".to_owned()), 1);
    for bad in [r#"{"x":1}"#, r#"{"256":1}"#, r#"{"0":-1}"#] {
        assert!(serde_json::from_str::<Clock<u8>>(bad).is_err(), "{bad}");
    }
}
