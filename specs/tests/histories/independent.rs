//! An object for each key.

use crate::linearize;
use crate::misreads::assert_refused;

/// Process, `f`, key and value.
type Done = (u8, &'static str, u8, &'static str);

/// Operations that don't overlap, as Jepsen's tuples and with a `key`.
fn both_forms(operations: &[Done]) -> [String; 2] {
    [true, false].map(|is_tuple| {
        let pair = |&(process, f, key, value): &Done| {
            let record = |kind, value| match is_tuple {
                true => format!("{process} :{kind} :{f} [{key} {value}]\n"),
                false => format!(
                    "{{:process {process} :type :{kind} :f :{f} :key {key} :value {value}}}\n"
                ),
            };
            record("invoke", if f == "read" { "nil" } else { value }) + &record("ok", value)
        };
        operations.iter().map(pair).collect()
    })
}

#[test]
fn each_key_holds_what_was_last_written_to_it() {
    for (key, held) in [(1, "3"), (2, "2"), (3, "nil")] {
        for read in ["nil", "1", "2", "3"] {
            for history in both_forms(&[
                (0, "write", 1, "1"),
                (1, "write", 2, "2"),
                (0, "cas", 1, "[1 3]"),
                (1, "read", key, read),
            ]) {
                let ran = linearize("cas-register --independent", &history);
                assert_eq!(
                    ran.status,
                    i32::from(read != held),
                    "{history}{}",
                    ran.stderr
                );
            }
        }
    }
}

#[test]
fn keys_are_not_split_for_sequential_consistency() {
    // Each client writes one key, and then misses the other's write.
    let missed = [
        (0, "write", 0, "1"),
        (1, "write", 1, "1"),
        (0, "read", 1, "nil"),
        (1, "read", 0, "nil"),
    ];
    for (operations, status) in [(&missed[..3], 0), (&missed[..], 1)] {
        for history in both_forms(operations) {
            assert_eq!(
                linearize("register --independent --sequential", history).status,
                status
            );
        }
    }
}

#[test]
fn keys_are_never_mixed_up() {
    for history in both_forms(&[(0, "write", 1, "7"), (0, "read", 2, "7")]) {
        assert_refused("register", &history, "pass --independent");
    }
    let arguments = "register --independent";
    assert_refused(arguments, "0 :invoke :write 7", "[key value]");
    assert_refused(
        arguments,
        "0 :invoke :read [1 nil]\n0 :ok :read [2 nil]",
        "was called on 1",
    );
}
