//! Small files that are easy to misjudge, each with its right verdict.

use std::fs;
use std::path::Path;

use crate::{ACCEPTED, INCOMPLETE, REFUSED, REJECTED, linearize};

pub fn case(file: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/histories/cases");
    fs::read_to_string(folder.join(file)).unwrap()
}

#[test]
fn each_case_has_its_verdict() {
    for (file, arguments, status) in [
        ("all-timed-out.edn", "cas-register", INCOMPLETE),
        ("array.json", "cas-register", ACCEPTED),
        ("counter-bigint.edn", "counter", ACCEPTED),
        ("counter-wraps.ndjson", "counter", REJECTED),
        ("error-of-two-lines.txt", "cas-register", ACCEPTED),
        ("jepsen-print.log", "cas-register", ACCEPTED),
        ("jepsen.log", "cas-register", ACCEPTED),
        ("misnamed-result.ndjson", "kv", REFUSED),
        ("nanoseconds.ndjson", "cas-register", REJECTED),
        ("nemesis-decimal.edn", "cas-register", ACCEPTED),
        ("nemesis-infinity.edn", "cas-register", ACCEPTED),
        ("nemesis-regex.edn", "cas-register", ACCEPTED),
        (
            "one-bad-key.edn",
            "cas-register --independent --sequential",
            REJECTED,
        ),
        ("other-process.edn", "cas-register", ACCEPTED),
        (
            "phantom-zero.edn",
            "multi-register --initial null",
            REJECTED,
        ),
        ("set-is-no-vector.edn", "cas-register", REJECTED),
        ("starts-at-zero.edn", "cas-register --initial 0", ACCEPTED),
        ("two-way-cycle.ndjson", "multi-register", REJECTED),
        ("unicode-escape.edn", "cas-register", ACCEPTED),
        (
            "unwritten-key.edn",
            "multi-register --initial null",
            ACCEPTED,
        ),
        ("whole-float.ndjson", "cas-register", ACCEPTED),
    ] {
        // Each is easy, so a search that needs more memory than this has gone astray.
        let ran = linearize(&format!("{arguments} --max-memory 8M"), case(file));
        assert_eq!(ran.status, status, "{file}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_history_in_which_nothing_returned_passes_only_if_that_is_allowed() {
    for history in [case("all-timed-out.edn"), String::new()] {
        for (flags, status) in [
            ("", INCOMPLETE),
            (" --count-orders", INCOMPLETE),
            (" --allow-empty", ACCEPTED),
            (" --allow-empty --deny-warnings", INCOMPLETE),
        ] {
            let ran = linearize(&format!("cas-register --json{flags}"), &history);
            assert_eq!(ran.status, status, "{flags}: {}", ran.stdout);
            assert_eq!(ran.json()["warnings"].as_array().map(Vec::len), Some(1));
        }
    }
    let ran = linearize("cas-register --deny-warnings", case("array.json"));
    assert_eq!(ran.status, ACCEPTED, "{}", ran.stdout);
}
