//! `specs validate`, on the logs in `specs/logs`.

use serde_json::{Value as Json, json};

use crate::{Ran, specs, specs_reading};

const QUEUE: &str = include_str!("../../logs/blocking-queue/good.ndjson");

/// Each system whose `buggy.ndjson` is rejected, and at which line.
pub const BUGGY: [(&str, usize); 4] = [
    // Producer 2 is awake, though only a producer has notified since it slept.
    ("blocking-queue", 7),
    // The token is sent after the announcements.
    ("ewd998", 20),
    // Server 0 leads with two votes of four.
    ("raft", 9),
    // Client 0 writes 1 again, having committed 1.
    ("snapshot-store", 10),
];

fn objects(ran: &Ran) -> Vec<Json> {
    let parse = |line| serde_json::from_str(line).unwrap();
    ran.stdout.lines().map(parse).collect()
}

#[test]
fn each_system_has_a_good_log_and_a_buggy_one() {
    for (name, line) in BUGGY {
        let validate = |log| specs(&format!("validate {name} logs/{name}/{log}.ndjson --json"));
        validate("good").assert_json(0, json!({"verdict": "accepted"}));
        validate("buggy").assert_json(1, json!({"verdict": "rejected", "line": line}));
    }
}

#[test]
fn a_file_from_each_node_is_merged_in_any_order() {
    for nodes in [["manager", "rm-0", "rm-1"], ["rm-1", "manager", "rm-0"]] {
        let validate = |run| {
            let files = nodes.map(|node| format!("logs/two-phase/{run}/{node}.ndjson"));
            specs(&format!(
                "validate two-phase --json --merge {}",
                files.join(" ")
            ))
        };
        validate("good").assert_json(0, json!({"verdict": "accepted", "events": 9}));
        let file = "logs/two-phase/buggy/manager.ndjson";
        validate("buggy").assert_json(1, json!({"verdict": "rejected", "file": file, "line": 4}));
    }
    let other_size = r#"{"time":0,"event":"start","rms":3}"#;
    specs_reading(
        "validate two-phase --merge logs/two-phase/good/rm-0.ndjson -",
        other_size,
    )
    .assert_refused(&["standard input:1", "header differs"]);
}

#[test]
fn many_logs_are_reported_in_order_with_their_coverage() {
    let files = ["good", "buggy", "good"].map(|log| format!("logs/blocking-queue/{log}.ndjson"));
    let command = format!("validate blocking-queue --coverage {}", files.join(" "));
    let ran = specs(&format!("{command} --json --threads 3"));
    let printed = objects(&ran);
    assert_eq!((ran.status, printed.len()), (1, 4));
    assert!(
        files
            .iter()
            .zip(&printed)
            .all(|(file, object)| object["file"] == *file)
    );
    let coverage =
        json!({"producer.put": 6, "producer.wait": 4, "consumer.take": 6, "consumer.wait": 0});
    let mut total = printed[3].clone();
    // Each of the twelve puts and takes notifies, and four of them find a producer asleep.
    let arms = total.as_object_mut().unwrap().remove("arms").unwrap();
    assert_eq!([&arms[0]["count"], &arms[1]["count"]], [4, 8]);
    assert_eq!(
        total,
        json!({"logs": 3, "accepted": 2, "coverage": coverage, "never_taken": ["consumer.wait"]})
    );
    let text = specs(&command).stdout;
    assert!(
        text.ends_with("2 of 3 logs accepted; never taken: consumer.wait\n"),
        "{text}"
    );
}

#[test]
fn an_unreadable_log_does_not_stop_the_others() {
    let ran = specs("validate raft --json missing.ndjson logs/raft/good.ndjson");
    ran.assert_json(2, json!({"verdict": "accepted"}));
    assert!(ran.stderr.contains("missing.ndjson"));
    specs("validate raft").assert_refused(&["LOG"]);
    specs("validate raft - -").assert_refused(&["only once"]);
}

#[test]
fn skipped_lines_are_counted() {
    let noisy = format!("running 1 test\n{QUEUE}{{\"level\":\"DEBUG\"}}\nok\n");
    let validate =
        |flags, log: &str| specs_reading(&format!("validate blocking-queue - {flags}"), log);
    validate("--json", &noisy).assert_refused(&["standard input:1"]);
    validate("--skip-text", &noisy).assert_refused(&["standard input:11"]);
    validate("--skip-text --skip-containing DEBUG --json", &noisy)
        .assert_json(0, json!({"events": 8, "skipped_lines": 3}));
    let text = validate("--skip-text --skip-containing DEBUG", &noisy).stdout;
    assert!(text.contains("3 lines of other output"), "{text}");
    validate("--skip-text", &QUEUE[..QUEUE.len() - 5]).assert_refused(&[":9", "cut off"]);
}

#[test]
fn every_order_is_ruled_out_with_or_without_the_flag() {
    let folder = tempfile::tempdir().unwrap();
    let files = [0, 1].map(|rm| {
        let line = |time, event| format!("{}\n", json!({"time": time, "event": event, "rm": rm}));
        let header = json!({"time": 0, "event": "start", "rms": 2});
        // The repeats are concurrent, and no order of them lets a vote be cast twice.
        let (vote, repeats) = (line(1, "prepared"), line(2, "resent").repeat(200));
        let path = folder.path().join(format!("{rm}.ndjson"));
        std::fs::write(
            &path,
            format!("{header}\n{vote}{repeats}{}", line(3, "prepared")),
        )
        .unwrap();
        path.display().to_string()
    });
    for flag in ["", " --all-orders"] {
        let files = files.join(" ");
        let ran = specs(&format!("validate two-phase --merge {files}{flag}"));
        let is_proved = ran.status == 1 && ran.stdout.contains("Every order");
        assert!(is_proved, "{}", ran.stdout);
    }
}

#[test]
fn a_node_whose_file_is_missing_is_named() {
    // Node 1 has heard from node 2. Node 0 has done nothing that anybody knows of.
    let clock = json!({"0": 0, "1": 1, "2": 1});
    let packet = json!({"snd": 2, "rcv": 1, "msg": {"type": "pl"}, "vc": clock});
    let receipt = json!({"event": "<", "node": 1, "pkt": packet});
    let ran = specs_reading("validate ewd998 -", format!("{{\"N\":3}}\n{receipt}\n"));
    assert!(ran.stdout.contains("none here: 2. "), "{}", ran.stdout);
}

#[test]
fn an_error_has_its_caveats_on_lines_of_their_own() {
    let ran = specs_reading("validate ewd998 - --skip-text", "{\"N\":3}\nok\n");
    ran.assert_refused(&["nothing was checked\nnote: 1 line of other output"]);
}
