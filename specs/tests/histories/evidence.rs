//! A cut-down history shows what really went wrong.

use spec_runtime::history::{History, Object};

use crate::cases::case;
use crate::files::in_turn;
use crate::linearize;

/// The first line of each operation of the cut-down history.
pub fn lines_kept(arguments: &str, history: impl AsRef<[u8]>) -> Vec<usize> {
    let printed = linearize(arguments, history).stdout;
    let (_, timeline) = printed.split_once("it still fails").expect(&printed);
    let line = |place: &str| place.split('-').next()?.trim().parse().ok();
    let places = timeline.split("(lines").skip(1);
    places.map(|place| line(place).expect(place)).collect()
}

#[test]
fn the_operations_that_matter_are_kept() {
    let [acquire, release] = ["acquire", "release"].map(|f| [f, "nil", "nil"]);
    let (write, add) = (
        |value| ["write", value, value],
        |value| ["add", value, value],
    );
    let (append, txn) = (
        |text| ["append", text, text],
        |accesses| ["txn", accesses, accesses],
    );
    let (enqueue, dequeue) = (
        |item| ["enqueue", item, item],
        |item| ["dequeue", "nil", item],
    );
    type Operations<'a> = &'a [[&'a str; 3]];
    let cases: [(&str, Operations, &[usize]); 8] = [
        (
            "mutex",
            &[acquire, release, acquire, release, acquire, acquire],
            &[4, 5],
        ),
        (
            "mutex",
            &[acquire, release, acquire, release, release],
            &[2, 3, 4],
        ),
        (
            "register",
            &[
                write("1"),
                write("2"),
                write("1"),
                write("3"),
                ["read", "nil", "1"],
            ],
            &[2, 3, 4],
        ),
        // The value is read before it is written.
        (
            "register",
            &[write("1"), ["read", "nil", "2"], write("2"), write("3")],
            &[1, 2],
        ),
        // The read sees half of a transaction.
        (
            "multi-register",
            &[
                txn("[[:w :z 1]]"),
                txn("[[:w :x 1] [:w :y 1]]"),
                txn("[[:r :x 1] [:r :y 0]]"),
            ],
            &[1, 2],
        ),
        (
            "kv",
            &[
                append(":a"),
                append(":b"),
                append(":c"),
                ["get", "nil", ":ac"],
            ],
            &[0, 1, 2, 3],
        ),
        (
            "set",
            &[
                add("1"),
                ["remove", "1", "1"],
                add("2"),
                add("3"),
                add("4"),
                ["read", "nil", "#{2 4}"],
            ],
            &[2, 3, 4, 5],
        ),
        (
            "queue",
            &[enqueue("1"), dequeue("1"), enqueue("2"), dequeue("nil")],
            &[2, 3],
        ),
    ];
    for (object, operations, kept) in cases {
        let lines = Vec::from_iter(kept.iter().map(|op| 2 * op + 1));
        for arguments in [object.to_owned(), format!("{object} --independent")] {
            assert_eq!(
                lines_kept(&arguments, in_turn(operations)),
                lines,
                "{arguments}: {operations:?}"
            );
        }
    }
}

#[test]
fn a_lost_element_is_shown_though_most_of_the_others_are_not() {
    let items = Vec::from_iter((0..60).map(|item| item.to_string()));
    let mut operations = Vec::from_iter(items.iter().map(|item| ["add", item, item]));
    let all_but_first = format!("[{}]", items[1..].join(" "));
    operations.push(["read", "nil", &all_but_first]);
    let shown = lines_kept("set", in_turn(&operations));
    assert_eq!((shown.len(), shown[0], shown[23]), (24, 1, 121));
}

#[test]
fn both_halves_of_a_cycle_are_kept() {
    for arguments in ["multi-register", "multi-register --sequential"] {
        assert_eq!(lines_kept(arguments, case("two-way-cycle.ndjson")), [1, 2]);
    }
}

/// Stores a number, and returns the one before.
struct Swap;

impl Object for Swap {
    type Op = u8;
    type Ret = u8;
    type State = u8;

    fn initial(&self) -> u8 {
        0
    }

    fn step(&self, old: &u8, new: &u8, ret: Option<&u8>, next: &mut Vec<u8>) {
        next.extend(ret.is_none_or(|ret| ret == old).then_some(*new));
    }
}

#[test]
fn so_are_they_for_an_object_of_ones_own() {
    let mut history = History::new();
    history.call(0, 1);
    history.call(1, 2);
    history.returned(0, 2);
    history.returned(1, 1);
    let report = history.checker(&Swap).run();
    assert_eq!(report.rejection().unwrap().cut_down(), [0, 1]);
}
