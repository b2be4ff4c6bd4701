//! The `workload` command. The verdicts follow the documentation of Jepsen's checkers.

use serde_json::json;

use crate::binary::specs_reading;
use crate::{ACCEPTED, INCOMPLETE, REFUSED, REJECTED, edn};

/// `calls` are operations that overlap nothing, such as `ok add 1`, or else whole records.
#[track_caller]
fn assert_ends(arguments: &str, calls: &str, status: i32, anomalies: &[&str]) {
    let records = calls
        .split("; ")
        .map(|call| match call.split_once(' ').unwrap() {
            (process, _) if process.parse::<u8>().is_ok() => call.to_owned(),
            (_, rest) => format!("9 invoke {rest}; 9 {call}"),
        });
    let history = edn(&Vec::from_iter(records).join(";"));
    let ran = specs_reading(&format!("workload {arguments} --json -"), history);
    assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
    if status != REFUSED {
        assert_eq!(ran.json()["anomalies"], json!(anomalies));
    }
}

#[test]
fn set() {
    assert_ends(
        "set",
        "ok add 1; info add 2; info add 3; ok read #{1 2}",
        ACCEPTED,
        &[],
    );
    assert_ends(
        "set",
        "ok add 1; ok add 2; ok read [2 3]",
        REJECTED,
        &["lost", "unexpected"],
    );
    assert_ends(
        "set",
        "info add 1; ok read [1]; ok read []",
        REJECTED,
        &["lost"],
    );
    assert_ends("set", "ok add 1", INCOMPLETE, &[]);
    let overlapping = "ok add 1; 0 invoke read nil; ok add 2; 0 ok read [1]";
    assert_ends("set --strict", overlapping, ACCEPTED, &[]);
    let stale = "ok broadcast 1; ok read []; ok read [1 1]";
    assert_ends("set", stale, ACCEPTED, &[]);
    assert_ends("set --strict", stale, REJECTED, &["duplicated", "stale"]);
}

#[test]
fn counter() {
    let adds = "ok add 2; info add 3; fail add 100";
    for (value, status) in [
        (1, REJECTED),
        (2, ACCEPTED),
        (4, ACCEPTED),
        (5, ACCEPTED),
        (6, REJECTED),
    ] {
        let names = &["out-of-bounds"][..usize::from(status == REJECTED)];
        assert_ends(
            "counter",
            &format!("{adds}; ok read {value}"),
            status,
            names,
        );
    }
    assert_ends(
        "counter",
        "0 invoke read nil; ok add 2; ok add -3; 0 ok read 2",
        ACCEPTED,
        &[],
    );
    assert_ends(
        "counter",
        "ok add 2; ok add -3; ok read 0",
        REJECTED,
        &["out-of-bounds"],
    );
    assert_ends(
        "counter",
        "ok read 1; ok add 1",
        REJECTED,
        &["out-of-bounds"],
    );
    assert_ends("counter", adds, INCOMPLETE, &[]);
}

#[test]
fn unique_ids() {
    assert_ends(
        "unique-ids",
        "ok generate 1; ok generate \"1\"; fail generate 1",
        ACCEPTED,
        &[],
    );
    assert_ends(
        "unique-ids",
        "ok generate [1 :a]; ok generate [1 :a]",
        REJECTED,
        &["duplicated"],
    );
}

#[test]
fn bank() {
    let reads =
        "ok read {0 10, 1 0}; ok transfer {:from 0, :to 1, :amount 11}; ok read {0 -1, 1 11}";
    assert_ends("bank", reads, REJECTED, &["negative-value"]);
    assert_ends("bank --negative-balances", reads, ACCEPTED, &[]);
    assert_ends("bank --total 9", reads, REJECTED, &["wrong-total"]);
    assert_ends("bank --accounts 0,2", reads, REJECTED, &["unexpected-key"]);
    assert_ends(
        "bank",
        "ok read [5 5]; ok read [5 6]; ok read {0 10, 1 nil}",
        REJECTED,
        &["nil-balance", "wrong-total"],
    );
    assert_ends("bank", "ok read [5 5]", INCOMPLETE, &[]);
    assert_ends("bank", "ok read {}; ok read {}", INCOMPLETE, &[]);
}

#[test]
fn total_queue() {
    let puts = "ok enqueue 1; ok enqueue 1; info enqueue 2; ok dequeue 1; ok dequeue nil";
    assert_ends(
        "total-queue",
        &format!("{puts}; ok drain [2 2 1]"),
        ACCEPTED,
        &[],
    );
    assert_ends(
        "total-queue --strict",
        &format!("{puts}; ok drain [2 2 1]"),
        REJECTED,
        &["duplicated"],
    );
    assert_ends(
        "total-queue",
        &format!("{puts}; ok drain [3]"),
        REJECTED,
        &["lost", "unexpected"],
    );
    assert_ends(
        "total-queue",
        &format!("{puts}; info drain nil"),
        INCOMPLETE,
        &[],
    );
}

#[test]
fn what_would_be_misread_is_refused() {
    assert_ends(
        "set",
        "ok add [0 1]; 0 invoke read [0 nil]; 0 ok read [0 #{1}]",
        REFUSED,
        &[],
    );
    assert_ends("counter", "ok increment 5; ok read 5", REFUSED, &[]);
    assert_ends("unique-ids", "ok generate nil", REFUSED, &[]);
    assert_ends("bank", "ok read {0 1.5}", REFUSED, &[]);
}

#[test]
fn operations_can_have_other_names() {
    let calls = "ok insert 1; ok refresh nil; ok read []";
    assert_ends("set", calls, REFUSED, &[]);
    assert_ends(
        "set --operation insert=add --operation refresh=skip",
        calls,
        REJECTED,
        &["lost"],
    );
}
