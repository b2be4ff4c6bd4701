//! `--shiviz` and `to_shiviz`, against the rules that ShiViz has for a log.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use spec_runtime::Log;

use crate::{Folder, HOSTILE, specs};

type Clock = BTreeMap<String, usize>;

struct Event {
    text: String,
    host: String,
    clock: Clock,
}

/// The events of a file, which must be one that ShiViz takes.
fn read(file: &str) -> Vec<Event> {
    let lines = Vec::from_iter(file.lines());
    assert_eq!(
        lines[..2],
        [r"(?<event>.*)\n(?<host>\S*) (?<clock>{.*})", ""]
    );
    let events = Vec::from_iter(lines[2..].chunks(2).map(|pair| {
        let (host, clock) = pair[1].split_once(char::is_whitespace).unwrap();
        Event {
            text: pair[0].to_owned(),
            host: host.to_owned(),
            clock: serde_json::from_str(clock).unwrap(),
        }
    }));
    let mut counts = Clock::new();
    for Event { host, clock, .. } in &events {
        *counts.entry(host.clone()).or_default() += 1;
        assert_eq!(clock[host], counts[host], "{file}");
        let is_known = |(other, count): (&String, &usize)| (1..=counts[other]).contains(count);
        assert!(clock.iter().all(is_known), "{file}");
    }
    events
}

fn stamps(events: &[Event]) -> Json {
    (events.iter().map(|event| json!([event.host, event.clock]))).collect()
}

#[test]
fn clocks_without_gaps_are_as_they_were_logged() {
    let (folder, log) = (Folder::new(), "logs/ewd998/buggy.ndjson");
    let ran = specs(&format!(
        "validate ewd998 {log} --shiviz {}",
        folder.path("s.log")
    ));
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
    let (events, logged) = (
        read(&folder.read("s.log")),
        std::fs::read_to_string(log).unwrap(),
    );
    assert_eq!(events.len(), 21);
    for (number, line) in (1..).zip(logged.lines()).skip(1) {
        let line: Json = serde_json::from_str(line).unwrap();
        let is_it = |event: &&Event| event.text.contains(&format!("{log}:{number}: "));
        let event = events.iter().find(is_it).unwrap();
        assert_eq!(event.host, line["node"].to_string());
        assert_eq!(json!(event.clock), line["pkt"]["vc"]);
    }
}

#[test]
fn gaps_are_closed_and_what_passed_through_a_dropped_event_is_kept() {
    let log = Log::from_iter([
        ("a", vec![("a", 10)]),
        ("a", vec![("a", 30)]),
        ("relay", vec![("relay", 1), ("a", 20)]),
        ("b", vec![("b", 50), ("relay", 1), ("silent", 4)]),
    ]);
    let log = log.causal(|(node, clock)| (*node, BTreeMap::from_iter(clock.clone())));
    let log = log
        .unwrap()
        .filter_map(|(node, _)| (node != "relay").then_some(node));
    assert_eq!(
        stamps(&read(&log.to_shiviz())),
        json!([["a", {"a": 1}], ["a", {"a": 2}], ["b", {"a": 1, "b": 1}]])
    );
}

#[test]
fn any_name_makes_a_host_of_its_own_and_any_event_one_line() {
    let nodes = ["", "a b", "a_b", "a\nb", HOSTILE];
    let log = Log::from_iter(nodes).causal(|node| (*node, BTreeMap::from([(*node, 1)])));
    let file = log.unwrap().to_shiviz();
    let events = read(&file);
    assert_eq!(events.len(), nodes.len());
    assert!(
        events.iter().all(|event| event.clock.values().eq([&1])),
        "{file}"
    );
    assert!(!file.contains('\x1b'));
}

#[test]
fn without_vector_clocks_each_file_is_a_host() {
    let folder = Folder::new();
    let [manager, first, second] =
        ["manager", "rm-0", "rm-1"].map(|node| format!("logs/two-phase/good/{node}.ndjson"));
    let ran = specs(&format!(
        "validate two-phase --merge {manager} {first} {second} --shiviz {}",
        folder.path("s.log")
    ));
    assert!(ran.status == 0 && ran.stderr.contains("no vector clocks"));
    // Both learn at time 6, after all else.
    assert_eq!(
        stamps(&read(&folder.read("s.log"))[7..]),
        json!([
            [first, {&manager: 4, &first: 3, &second: 1}],
            [second, {&manager: 4, &first: 2, &second: 2}],
        ])
    );
    assert_eq!(
        stamps(&read(&Log::from_iter(['x', 'y']).to_shiviz())),
        json!([["log", {"log": 1}], ["log", {"log": 2}]])
    );
}
