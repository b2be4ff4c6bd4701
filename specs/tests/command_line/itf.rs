//! `--itf` and `to_itf`, read back with the `itf` crate.

use std::collections::{BTreeMap, BTreeSet};

use itf::Trace;
use serde::Deserialize;
use serde_json::Value as Json;
use spec_runtime::prelude::*;

use crate::{Folder, HOSTILE, specs};

#[derive(Debug, PartialEq, Deserialize)]
struct Counter {
    count: u8,
    thread: BTreeMap<u8, Thread>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Thread {
    pc: Label,
    seen: u8,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Label {
    tag: String,
}

#[test]
fn a_lost_update_is_read_back_from_each_command() {
    let folder = Folder::new();
    let saved = folder.path("saved.json");
    for (index, command) in [
        format!("check counter --save {saved}"),
        "simulate counter --seed 1".to_owned(),
        format!("replay counter {saved}"),
    ]
    .iter()
    .enumerate()
    {
        let name = format!("{index}.itf.json");
        let ran = specs(&format!("{command} --itf {}", folder.path(&name)));
        assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
        let trace: Trace<Counter> = itf::trace_from_str(&folder.read(&name)).unwrap();
        assert_eq!(trace.params, ["threads"]);
        assert_eq!(trace.vars, ["count", "thread"]);
        assert_eq!(trace.loop_index, None);

        // Both threads read 0, and then both write 1.
        let counts = Vec::from_iter(trace.states.iter().map(|state| state.value.count));
        assert_eq!(counts, [0, 0, 0, 1, 1]);
        let last = &trace.states[4];
        assert_eq!(last.meta.index, Some(4));
        assert!(last.meta.other["action"].ends_with("].write"));
        let ends = (last.value.thread.iter()).map(|(id, own)| (*id, &*own.pc.tag, own.seen));
        assert_eq!(Vec::from_iter(ends), [(0, "Done", 0), (1, "Done", 0)]);
    }
}

spec! {
    mod kinds {
        symmetric!(pub Node);
        enum Shape { Dot, Line(u8), Pair(u8, bool), Frame { width: i8 } }
        struct Wrapped(u16);

        const words: String = String::new();
        var text: String = words.clone();
        var letter: char = 'é';
        var extremes: (i128, u128) = (i128::MIN, u128::MAX);
        var shapes: Seq<Shape> =
            seq![Shape::Dot, Shape::Line(1), Shape::Pair(2, true), Shape::Frame { width: -3 }];
        var nodes: Set<Node> = Node::all(2);
        var copies: Bag<u8> = bag![7, 7, 9];
        var table: Map<(u8, bool), Wrapped> = map![(1, true) => Wrapped(2)];
        var options: [Option<bool>; 2] = [None, Some(true)];

        action look { let _ = (letter, extremes, &shapes, &nodes, &copies, &table, options); }
        invariant is_blank: text.is_empty();
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Kinds {
    words: String,
    text: String,
    letter: char,
    extremes: (i128, u128),
    shapes: (Shape, Shape, Shape, Shape),
    nodes: BTreeSet<u8>,
    copies: BTreeMap<u8, usize>,
    table: BTreeMap<(u8, bool), u16>,
    #[serde(with = "itf::de::As::<Vec<itf::de::Option<bool>>>")]
    options: Vec<Option<bool>>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "tag", content = "value")]
enum Shape {
    Dot,
    Line(u8),
    Pair(u8, bool),
    Frame { width: i8 },
}

fn has_bare_number(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(has_bare_number),
        Json::Object(fields) => {
            (fields.iter()).any(|(name, value)| name != "#meta" && has_bare_number(value))
        }
        other => other.is_number(),
    }
}

#[test]
fn every_kind_of_value_is_read_back() {
    let words = HOSTILE.to_owned();
    let text = kinds::Spec { words }.check().to_itf().unwrap();
    let trace: Trace<Kinds> = itf::trace_from_str(&text).unwrap();
    let expected = Kinds {
        words: HOSTILE.to_owned(),
        text: HOSTILE.to_owned(),
        letter: 'é',
        extremes: (i128::MIN, u128::MAX),
        shapes: (
            Shape::Dot,
            Shape::Line(1),
            Shape::Pair(2, true),
            Shape::Frame { width: -3 },
        ),
        nodes: [0, 1].into(),
        copies: [(7, 2), (9, 1)].into(),
        table: [((1, true), 2)].into(),
        options: vec![None, Some(true)],
    };
    assert_eq!(trace.states[0].value, expected);

    // The reader is lenient in these two things.
    let json: Json = serde_json::from_str(&text).unwrap();
    assert!(!has_bare_number(&json), "{text}");
    let state = &json["states"][0];
    assert!(state["nodes"]["#set"].is_array() && state["extremes"]["#tup"].is_array());
    assert!(state["shapes"].is_array());

    assert_eq!(kinds::Spec::default().check().to_itf(), None);
}

spec! {
    /// Counts 0, 1, 2, 3 and then goes back to 2, unless it stops at 3.
    mod dial {
        const stops: bool = false;
        var at: u8 = 0;
        #[fair]
        action turn {
            await !(stops && at == 3);
            at = if at == 3 { 2 } else { at + 1 };
        }
        property returns: always(eventually(at == 0));
    }
}

#[derive(Deserialize)]
struct Dial {
    at: u8,
}

#[test]
fn a_loop_starts_at_the_state_that_the_last_one_equals() {
    for (stops, states, start) in [(false, &[0, 1, 2, 3, 2][..], 2), (true, &[0, 1, 2, 3], 3)] {
        let spec = dial::Spec { stops };
        let found = spec.checker().deadlock(false).run();
        let replayed = spec.replay(&found.behaviour().unwrap()).run();
        for text in [found.to_itf(), replayed.to_itf()] {
            let trace: Trace<Dial> = itf::trace_from_str(&text.unwrap()).unwrap();
            let read = Vec::from_iter(trace.states.iter().map(|state| state.value.at));
            assert_eq!((&read[..], trace.loop_index), (states, Some(start)));
        }
    }
}
