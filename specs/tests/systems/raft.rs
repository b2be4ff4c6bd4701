//! Raft.

use std::sync::Mutex;

use oorandom::Rand32;
use spec_runtime::{Log, LogBatch, Model, Recorder};
use specs::raft::system::{Cluster, Event, Packet};
use specs::raft::{Spec, explain, validate};

use crate::{assert_says, line_of};

/// Timers and clients act at random, often at once, and one packet in five is lost.
fn stormy(seed: u64) -> Log<Event> {
    let servers = 3 + seed as u8 % 3;
    let (mut random, network) = (Rand32::new(seed), Mutex::new(Rand32::new(!seed)));
    let loses = |_: &Packet| network.lock().unwrap().rand_range(0..5) == 0;
    let recorder = Recorder::in_memory();
    Cluster::run(servers, false, loses, &recorder, |cluster| {
        for _ in 0..24 {
            match random.rand_range(0..4) {
                0 => cluster.time_out(random.rand_range(0..servers.into()) as u8),
                1 => (0..servers).for_each(|server| cluster.propose(server)),
                _ => cluster.settle(),
            }
        }
    });
    recorder.take_log()
}

/// Four servers are split in halves, and one in each half stands for election.
fn split(half_quorum: bool) -> Log<Event> {
    let recorder = Recorder::in_memory();
    let loses = |packet: &Packet| packet.from / 2 != packet.to / 2;
    Cluster::run(4, half_quorum, loses, &recorder, |cluster| {
        cluster.time_out(0);
        cluster.settle();
        cluster.time_out(2);
    });
    recorder.take_log()
}

fn elected(server: u8) -> Event {
    Event::Elected { server, term: 1 }
}

#[test]
fn correct_runs_are_accepted_despite_unlogged_losses() {
    let batch = LogBatch::run(0..40, |&seed| validate(stormy(seed)));
    batch.assert_accepted();
    assert!(batch.never_taken().is_empty(), "{batch}");
    validate(split(false)).unwrap().assert_accepted();
}

#[test]
fn the_first_of_two_leaders_in_a_term_is_rejected() {
    let log = split(true);
    let [first, second] = [0, 2].map(|server| line_of(&log, |event| *event == elected(server)));
    let report = validate(log.clone()).unwrap();
    report.assert_rejected_at(first);
    assert_says(&report, "votes.len() = 2, quorum = 3");

    // A spec with the same mistake explains the log, but only by breaking its invariant.
    let mistaken = Spec {
        servers: 4,
        max_msgs: usize::MAX,
        half_quorum: true,
        ..Spec::default()
    };
    let report = mistaken.validator(explain).run(&log);
    report.assert_violates("one_leader_per_term");
    assert_eq!(report.line(), Some(second));
}

#[test]
fn a_packet_that_the_spec_would_not_send_is_rejected() {
    let log = split(false);
    let line = line_of(&log, |event| matches!(event, Event::Sent(_)));
    let forged = log.filter_map(|event| match event {
        Event::Sent(packet) => Some(Event::Sent(Packet { term: 2, ..packet })),
        event => Some(event),
    });
    validate(forged).unwrap().assert_rejected_at(line);
}

#[test]
fn an_old_packet_in_flight_does_not_pass_for_one_that_is_sent() {
    let lines: Vec<_> = include_str!("../../logs/raft/good.ndjson")
        .lines()
        .collect();
    let (without_entry, with_entry) = (lines[14], lines[20]);
    let verdict = |last| {
        let text = [&lines[..21], &[last]].concat().join("\n");
        validate(Log::from_reader("run", text.as_bytes()).unwrap()).unwrap()
    };
    verdict(with_entry).assert_accepted();
    verdict(without_entry).assert_rejected_at(22);
}
