//! `--initial`, and rejections that are down to it.

use crate::files::in_turn;
use crate::misreads::assert_refused;
use crate::{ACCEPTED, REJECTED, linearize};

const ADVICE: &str = "another initial value";

/// Each object, the only value that it can have started with, and operations that show it.
const STARTS: [(&str, &str, &[[&str; 3]]); 9] = [
    ("register", "0", &[["read", "nil", "0"]]),
    (
        "cas-register",
        "\"a\"",
        &[["cas", "[:a 1]", "nil"], ["read", "nil", "1"]],
    ),
    (
        "multi-register",
        "null",
        &[[
            "txn",
            "[[:r :x nil] [:r :y nil]]",
            "[[:r :x nil] [:r :y nil]]",
        ]],
    ),
    (
        "kv",
        "\"a\"",
        &[["append", "\"b\"", "nil"], ["get", "nil", "\"ab\""]],
    ),
    (
        "queue",
        "[1,2]",
        &[
            ["enqueue", "3", "3"],
            ["dequeue", "nil", "1"],
            ["dequeue", "nil", "2"],
            ["dequeue", "nil", "3"],
        ],
    ),
    (
        "stack",
        "[1,2]",
        &[
            ["pop", "nil", "2"],
            ["pop", "nil", "1"],
            ["pop", "nil", "nil"],
        ],
    ),
    (
        "set",
        "[1,2]",
        &[
            ["remove", "1", "true"],
            ["add", "3", "true"],
            ["read", "nil", "#{2 3}"],
        ],
    ),
    (
        "counter",
        "-7",
        &[["add", "2", "2"], ["increment", "nil", "-5"]],
    ),
    (
        "mutex",
        "true",
        &[["release", "nil", "nil"], ["acquire", "nil", "nil"]],
    ),
];

#[test]
fn every_object_starts_as_it_is_told_and_a_rejection_names_the_value() {
    for (object, initial, operations) in STARTS {
        let one = in_turn(operations);
        let two = one.clone() + &one.replace(":key 1", ":key 2");
        for (flags, history) in [
            ("", &one),
            (" --sequential", &one),
            (" --independent", &two),
        ] {
            let told = linearize(&format!("{object}{flags} --initial {initial}"), history);
            assert_eq!(told.status, ACCEPTED, "{object}{flags}: {}", told.stderr);

            let untold = linearize(&format!("{object}{flags}"), history);
            let advice = format!("with --initial {initial} the history is accepted");
            assert!(
                untold.status == REJECTED && untold.stdout.replace('\'', "").contains(&advice),
                "{object}{flags}: {}",
                untold.stdout
            );
        }
    }
}

#[test]
fn no_value_is_named_that_would_not_help() {
    let read = |value| ["read", "nil", value];
    for history in [
        in_turn(&[["write", "1", "1"], read("0")]),
        in_turn(&[read("nil"), read("0")]),
        in_turn(&[read("nil")]) + &in_turn(&[read("0")]).replace(":key 1", ":key 2"),
        // No JSON is a set.
        in_turn(&[read("#{1}")]),
    ] {
        let ran = linearize("register --independent", &history);
        assert!(
            ran.status == REJECTED && !ran.stdout.contains(ADVICE),
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn a_value_that_explains_only_the_first_read_promises_no_more() {
    let history = in_turn(&[["read", "nil", "0"], ["read", "nil", "5"]]);
    let printed = linearize("register", &history).stdout;
    assert!(
        printed.contains("with --initial 0 the history fits at least this far"),
        "{printed}"
    );
    assert!(
        !linearize("register --sequential", history)
            .stdout
            .contains(ADVICE)
    );
}

#[test]
fn a_value_that_the_object_cannot_hold_is_refused() {
    for (arguments, cause) in [
        ("register --initial nil", "isn't JSON"),
        ("kv --initial 1", "must be a string"),
        ("queue --initial 1", "must be an array"),
        ("set --initial [null]", "other than null"),
        ("counter --initial 0.5", "must be an integer"),
        ("mutex --initial 0", "true if it is held"),
    ] {
        assert_refused(arguments, "", cause);
    }
}

#[test]
fn a_page_names_the_value_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let history = in_turn(&[["read", "nil", "\"<blink>\""]]);
    linearize(
        &format!("register --json --html {}", path.display()),
        history,
    );
    let page = std::fs::read_to_string(path).unwrap();
    assert!(page.contains("with --initial") && !page.contains("<blink>"));
}
