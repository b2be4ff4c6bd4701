//! What a line reads, which the search over orders depends on.

use std::sync::Arc;

use serde_json::json;

use super::StepLine;
use crate::machine::{Checks, Machine, Spec};
use crate::matching::matches;
use crate::model::footprint::{Traced, record};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Value)]
#[allow(
    clippy::derive_ord_xor_partial_ord,
    reason = "the order is the derived one"
)]
struct Ticket(u8);

impl Ord for Ticket {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

spec! {
    mod office {
        struct Desk { drawers: Seq<u8> }

        var inbox: Map<u8, Seq<u8>> = map![0 => seq![7], 1 => seq![8]];
        var desk: Desk = Desk { drawers: seq![1, 2] };
        var queue: Map<Ticket, u8> = map![Ticket(0) => 0];

        process clerk(me: u8 in 0..2) {
            var files: Seq<u8> = seq![5];
            action file(paper: u8 in inbox[me].clone()) { files[0] = paper; }
        }
        process boss {
            var mood: u8 = 0;
            action sulk(key: Ticket in queue.keys()) { mood = desk.drawers[0] + queue[key]; }
        }
    }
}

/// The slots that a line reads in the initial state.
fn reads(line: serde_json::Value) -> Vec<String> {
    let spec = Spec::with_tracer::<_, Traced>(&office::Spec::default());
    let machine = Arc::new(Machine::new(&spec, &Checks::of_behaviour(None)).unwrap());
    let state = machine.example().unwrap();
    let line: StepLine<office::Spec> = serde_json::from_value(line).unwrap();
    let (_, footprint) = record(|| matches(&machine, &state, &|session| line.0.explain(session)));
    let names = footprint.reads.iter().map(|slot| slot.name(spec.info));
    names.collect()
}

#[test]
fn a_value_is_a_read_of_the_smallest_slot_that_holds_it() {
    for (place, value, slot) in [
        ("inbox", json!([]), "inbox"),
        ("inbox[1]", json!([8]), "inbox[1]"),
        ("inbox[1][0]", json!(8), "inbox[1]"),
        ("inbox[9]", json!(null), "inbox[9]"),
        ("desk.drawers[1]", json!(2), "desk"),
        ("queue[[0]]", json!(0), "queue"),
        ("clerk", json!([]), "clerk"),
        ("clerk[1]", json!({"files": [5]}), "clerk[1]"),
        ("clerk[1].files[0]", json!(5), "clerk[1].files[0]"),
        ("boss.mood", json!(0), "boss.mood"),
    ] {
        assert_eq!(reads(json!({"state": {place: value}})), [slot], "{place}");
    }
}

#[test]
fn a_partly_given_step_reads_nothing_for_other_steps_or_instances() {
    let read = reads(json!({"step": "file", "args": {"me": 1}, "state": {"files": [8]}}));
    assert!(read.contains(&"inbox[1]".to_owned()), "{read:?}");
    let is_own = |slot: &String| slot == "inbox[1]" || slot.starts_with("clerk[1].files");
    assert!(read.iter().all(is_own), "{read:?}");
}
